//! Quality SQL: the statements that DuckDB runs, and what its answers mean.
//!
//! The engine runs no SQL itself. A host (the command, the page, a JavaScript caller) takes an [`SqlJob`] to DuckDB.
//! The database is sealed before it gets any data, the data comes as literals, and a rule's text is only ever an
//! argument of DuckDB's `query` function, whose own parser admits one `SELECT`. So a rule can read the tables and
//! nothing else, and change nothing.

mod answers;
mod brackets;
mod counting;
mod numbers;
mod origins;
mod placeholders;
mod tables;
mod tokens;

use serde::{Deserialize, Serialize};
use xmlproof_datatypes::DateTime;
use xmlproof_diagnostics::limits::SQL_MEMORY_BYTES;

pub(crate) use answers::{Measured, PendingJob};
use counting::Counting;
pub(crate) use placeholders::fill_placeholders;
pub(crate) use tables::Tables;

use crate::model::variables;
use crate::records::Layout;

/// Statements for a new in-memory DuckDB 1.4 database, to be run in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SqlJob {
    /// Statements that not every build of DuckDB can run. A failure is ignored.
    pub optional: Vec<String>,
    /// Statements that seal and fill the database. If one fails, no query may run.
    pub setup: Vec<String>,
    /// Queries that each yield at most one row, of one text column. One that fails does not stop the next.
    pub queries: Vec<String>,
    /// The positions of the queries that may be answered with a null, unrun, when the answer before them is `0`.
    pub skippable: Vec<usize>,
}

/// The value of one query (`None` for a null, or for no row), or DuckDB's error message.
pub type SqlAnswer = Result<Option<String>, String>;

/// An answer for each query of a job, or why none could run.
pub type SqlAnswers = Result<Vec<SqlAnswer>, String>;

const NO_EXTENSIONS: [&str; 3] = [
    "SET autoinstall_known_extensions = false",
    "SET autoload_known_extensions = false",
    "SET allow_community_extensions = false",
];
/// DuckDB exempts its folder for temporary files from [`NO_ACCESS`], after which this cannot be set again.
const NO_TEMPORARY_FILES: &str = "SET temp_directory = ''";
const NO_ACCESS: &str = "SET enable_external_access = false";
const LOCK: [&str; 2] = [
    "SELECT CASE WHEN current_setting('temp_directory') <> '' THEN error('the database could not be sealed') END",
    "SET lock_configuration = true",
];

/// How many times the size of its text the data may take in DuckDB, on top of the memory for queries.
const ROOM_FOR_DATA: u64 = 8;

/// The query of a rule or of a filter.
pub(crate) struct Query {
    text: String,
    /// The variables that went into the text.
    variables: variables::Used,
    /// If it counts the rows that meet a condition: a query that also says which.
    with_rows: Option<String>,
}

impl Query {
    pub fn new(text: String, variables: variables::Used, rows_named: usize) -> Self {
        let with_rows = Counting::read(&text).filter(|_| rows_named > 0).and_then(|count| count.with_rows(rows_named));
        Self { text, variables, with_rows }
    }

    /// A query for which rows of `table` meet `predicate`: a `1` or `0` for each, in order.
    pub fn selection(table: &str, predicate: &str) -> Self {
        let marks = format!(
            "SELECT row_number() OVER () AS n, CASE WHEN ({predicate}\n) THEN '1' ELSE '0' END AS mark FROM {}",
            identifier(table)
        );
        Self::new(format!("SELECT string_agg(mark, '' ORDER BY n) FROM ({marks})"), variables::Used::default(), 0)
    }
}

impl SqlJob {
    /// A job that loads `tables` and runs `queries`, for which the time is `now`.
    pub(crate) fn new<'a>(
        tables: Tables,
        layout: &mut Layout,
        queries: impl Iterator<Item = &'a Query>,
        now: &DateTime,
    ) -> (Self, PendingJob) {
        let (tables, mut asked) = tables.finish(layout);
        let ask = |(query, needs_rows): (&String, bool)| {
            let views = asked.origins.with_clause(query, needs_rows);
            format!("{views}SELECT CAST(#1 AS VARCHAR) FROM query({}) LIMIT 1", literal(query))
        };
        let both =
            queries.flat_map(|query| [Some(&query.text), query.with_rows.as_ref()].into_iter().zip([false, true]));
        let both: Vec<_> = both.filter_map(|(query, needs_rows)| Some((query?, needs_rows))).collect();
        let skippable = (0..both.len()).filter(|&position| both[position].1).collect();
        let queries: Vec<_> = both.into_iter().map(ask).collect();
        asked.count = queries.len();

        let data: u64 = tables.iter().map(|statement| statement.len() as u64).sum();
        // DuckDB in a browser counts bytes in 32 bits.
        let bytes = (SQL_MEMORY_BYTES as u64 + ROOM_FOR_DATA * data).min(usize::MAX as u64);
        let memory = format!("SET memory_limit = '{}MB'", bytes / 1_000_000);
        let (zoned, plain) = clock(now);
        // The macros that may fail come after access is cut off, or DuckDB in a browser would try to download ICU for them.
        let settings = NO_EXTENSIONS.into_iter().chain(["SET GLOBAL TimeZone = 'UTC'", NO_TEMPORARY_FILES, NO_ACCESS]);
        let seal = NO_EXTENSIONS.into_iter().chain([NO_ACCESS, &memory]).chain(LOCK);
        let job = Self {
            optional: settings.map(String::from).chain(zoned).collect(),
            setup: seal.map(String::from).chain(plain).chain(tables).collect(),
            queries,
            skippable,
        };
        (job, asked)
    }
}

/// Macros that stop DuckDB's clock at `now`: first those that need ICU, then all of them for a build without it.
///
/// Such a build, as in the browser, lacks these functions or cannot calculate with their timezone.
fn clock(now: &DateTime) -> (Vec<String>, Vec<String>) {
    const ZONED: &str = "now get_current_timestamp transaction_timestamp";
    let now = format!("TIMESTAMP '{}'", DateTime { timezone: None, ..*now });
    let define = |names: &str, value: &str| -> Vec<String> {
        names.split(' ').map(|name| format!("CREATE MACRO IF NOT EXISTS \"{name}\"() AS {value}")).collect()
    };
    let plain = [
        define(ZONED, &now),
        define("current_localtimestamp", &now),
        define("current_date today", &format!("CAST({now} AS DATE)")),
        define("get_current_time current_localtime", &format!("CAST({now} AS TIME)")),
    ];
    (define(ZONED, &format!("timezone('UTC', {now})")), plain.concat())
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', "\u{FFFD}"))
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
