//! Jobs of the Contract tab.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Diagnostic, Location};

use crate::{Download, Job, Kind, SchemaChoice};

/// Makes a contract from the chosen schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The schema.
    pub schema: SchemaChoice,
    /// The element to describe. By default it is the root of the chosen document, if the schema has it.
    pub root: Option<String>,
    /// Whether to keep only the properties that the documents use, and the required ones.
    pub only_used: bool,
}

/// The result of an [`Import`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// The entry schema, if there is any schema.
    pub entry: Option<String>,
    /// The contract, unless there are flaws.
    pub yaml: Option<Rc<str>>,
    /// Whether it is long enough for [`Import::only_used`] to be of help.
    pub is_large: bool,
    /// The documents that it was narrowed to.
    pub data: Vec<String>,
    /// The elements that could be the root.
    pub roots: Vec<String>,
    /// The mistakes in the schema, or in a document that it was to be narrowed to.
    pub flaws: Vec<Diagnostic>,
    /// The places where the contract says less than the schema.
    pub losses: Vec<Diagnostic>,
}

impl Job for Import {
    const NAME: &'static str = "import";
    type Output = Imported;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.schema.reads(path, kind) || (self.only_used && kind == Kind::Document)
    }
}

/// The contract in the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Its path.
    pub path: String,
    /// Its text, while it follows the schema and so is no file.
    pub draft: Option<Rc<str>>,
}

/// What the pane of results shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// The checks, failures first.
    #[default]
    Checks,
    /// The records as they were read.
    Records,
    /// What the import left out.
    Losses,
    /// The contract exported as an XSD.
    Xsd,
    /// The JSON report.
    Json,
    /// The JUnit report.
    Junit,
}

/// Lints a contract, and tests the documents that its server names against it, or else all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// The contract.
    pub contract: Source,
    /// What to work out besides the checks.
    pub view: View,
    /// DuckDB's answers to the [`Tested::sql`] of the same job without them: a value or an error for each query.
    pub answers: Option<SqlAnswers>,
}

/// A value or an error for each query, or why none could run.
pub type SqlAnswers = Result<Vec<Result<Option<String>, String>>, String>;

/// Statements for a new DuckDB database. `www/glue/duckdb.ts` runs them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SqlJob {
    /// Settings whose failure is ignored.
    pub optional: Vec<String>,
    /// Statements that must all succeed.
    pub setup: Vec<String>,
    /// Queries for one text each.
    pub queries: Vec<String>,
}

/// How a [`Test`] ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The contract is not valid ODCS.
    #[default]
    BrokenContract,
    /// The contract is fine, and there is no document.
    NoDocument,
    /// Some check could not be run, and none failed.
    Error,
    /// The documents break the contract.
    Failed,
    /// There are warnings only.
    Warning,
    /// No check found a problem.
    Passed,
}

/// A check that found no problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuietCheck {
    /// What it checks.
    pub name: String,
    /// Why it was not run. `None` if it passed.
    pub skipped: Option<String>,
    /// Where the contract asks for it.
    pub rule: Option<Location>,
}

/// The first records of one schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Records {
    /// The name of the schema.
    pub schema: String,
    /// The names of its properties, those that have values first.
    pub columns: Vec<String>,
    /// Where each record starts, and its values. A null is `None`.
    pub rows: Vec<(Location, Vec<Option<String>>)>,
    /// How many records there are in all.
    pub total: u64,
}

/// The result of a [`Test`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tested {
    /// How it ended.
    pub outcome: Outcome,
    /// What it found, as in "3 of 16 checks failed on 3 records".
    pub summary: String,
    /// The mistakes in the contract, then one diagnostic for each check that found a problem.
    pub problems: Vec<Diagnostic>,
    /// What to underline: those mistakes, and each offending value.
    pub marks: Vec<Diagnostic>,
    /// The first of the other checks.
    pub quiet: Vec<QuietCheck>,
    /// How many other checks there are.
    pub quiet_count: usize,
    /// What the checks alone would not show, such as a property that no record has.
    pub notes: Vec<(String, Location)>,
    /// For [`View::Xsd`]: where the XSD differs from the contract, or why there is none.
    pub export_problems: Vec<Diagnostic>,
    /// For [`View::Records`].
    pub records: Vec<Records>,
    /// The XSD or report that the view shows.
    pub text: Option<Rc<str>>,
    /// The documents that the command must be given to read the same. None, if the contract's server names them.
    pub data: Vec<String>,
    /// The SQL that must run before the result is complete.
    pub sql: Option<SqlJob>,
}

impl Job for Test {
    const NAME: &'static str = "test";
    const WORKER: &'static str = "contract";
    type Output = Tested;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        kind == Kind::Document || path == self.contract.path
    }
}

/// Writes every record that a [`Test`] of this contract reads, as JSON Lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllRecords(pub Source);

impl Job for AllRecords {
    const NAME: &'static str = "all-records";
    /// The records, or why they cannot all be read.
    type Output = Result<Download, String>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        kind == Kind::Document || path == self.0.path
    }
}
