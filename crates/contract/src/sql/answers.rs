//! What DuckDB's answers mean, and how much of them a report may show.
//!
//! DuckDB quotes values and queries in its errors, and a query may return either. Neither a classified value nor a
//! variable may reach a report that way.

use xmlproof_datatypes::Decimal;
use xmlproof_diagnostics::Location;
use xmlproof_diagnostics::limits::SQL_MEMORY_BYTES;

use super::counting::Counting;
use super::origins::Origins;
use super::tokens::mentions;
use super::{Query, SqlAnswer};

/// What a query gave.
pub(crate) struct Measured {
    pub value: Option<String>,
    /// The value, if a report may show it.
    pub shown: Option<String>,
    /// The first of the rows that it counted.
    pub rows: Vec<Location>,
}

/// What is remembered of a job until its answers come.
#[derive(Default)]
pub(crate) struct PendingJob {
    pub(super) origins: Origins,
    /// The columns of the classified fields in the tables, in lower case.
    pub(super) classified: Vec<String>,
    /// How many answers there must be.
    pub count: usize,
}

impl PendingJob {
    /// Takes the answers to `query` from `answers`. An error is the reason of its check.
    pub fn read(&self, query: &Query, answers: &mut impl Iterator<Item = SqlAnswer>) -> Result<Measured, String> {
        let answer = answers.next().unwrap_or(Ok(None));
        let with_rows = query.with_rows.as_ref().and_then(|_| answers.next()?.ok()?).unwrap_or_default();
        let value = answer.map_err(|message| self.explain(&message, Some(query)))?;
        let mut words = with_rows.split(' ');
        let agrees = words.next() == value.as_deref();
        let mut rows: Vec<_> = words.filter(|_| agrees).filter_map(|number| self.origins.place(number)).collect();
        rows.dedup();
        Ok(Measured { shown: value.clone().filter(|value| self.may_show(value, query)), value, rows })
    }

    fn may_show(&self, value: &str, query: &Query) -> bool {
        if matches!(value, "true" | "false") || Counting::read(&query.text).is_some() {
            return true;
        }
        if Decimal::parse_scientific(value).is_none() {
            return self.classified.is_empty() && query.variables.is_empty();
        }
        let text = query.text.to_lowercase();
        let takes_any_column = text.trim_start().starts_with("from")
            || ["select *", ".*", "columns(", "#"].iter().any(|sign| text.contains(sign));
        !self.classified.iter().any(|column| takes_any_column || mentions(&text, column) > 0)
            && query.variables.conceal(value) == value
    }

    /// The reason of a check for which DuckDB gave the error `message`, to `query` or else while it loaded the tables.
    pub fn explain(&self, message: &str, query: Option<&Query>) -> String {
        // What follows the first paragraph quotes our wrapper rather than the user's query.
        let message = message.split("\n\n").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let is_class = |class: &str| class.chars().all(|one| one.is_ascii_alphabetic() || one == ' ');
        // The host's own errors, such as that of the time limit, have no class.
        let (class, why) =
            message.split_once(" Error: ").filter(|(class, _)| is_class(class)).unwrap_or(("", &message));
        let has_seen_values = !["", "Parser", "Binder", "Catalog", "Permission"].contains(&class);
        let hidden =
            |because| format!("Error evaluating check: {class} Error. Its details are not shown, as {because}.");
        match class {
            "Parser" if why.starts_with("Expected a single SELECT") => {
                "A quality rule query must be a single read-only query, so it was not executed.".into()
            }
            "Out of Memory" => format!(
                "Error evaluating check: the query needs more memory than the limit of {} MB.",
                SQL_MEMORY_BYTES / 1_000_000
            ),
            _ if !class.is_empty() && query.is_some_and(|query| !query.variables.is_empty()) => {
                hidden("they may quote the value of a variable")
            }
            _ if has_seen_values && !self.classified.is_empty() => hidden("they may quote a classified value"),
            "Parser" => format!("The query could not be read as duckdb SQL: {why}, so it was not executed."),
            _ if message.contains("exists in the") && message.contains("extension") => format!(
                "Error evaluating check: {} Quality SQL cannot load extensions, and DuckDB in a browser has neither json nor icu.",
                message.split(" Please try").next().unwrap_or_default()
            ),
            _ => format!("Error evaluating check: {message}"),
        }
    }
}
