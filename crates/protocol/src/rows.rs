//! Jobs of the Rows tab.
//!
//! The worker keeps the rows of the last [`Route`], and the page asks for the few that are in view.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Diagnostic;

use crate::{Bytes, Download, Job, Kind, SchemaChoice};

/// Routes the rows of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The file.
    pub path: String,
    /// Its bytes, where they are not its text: with a byte order mark, other line ends or another encoding.
    pub saved: Option<Bytes>,
    /// The field that the user picked. Without one that the rows have, the one that holds XML is taken.
    pub field: Option<String>,
    /// The path of the array of rows inside one JSON object; empty to find it.
    pub array: String,
    /// Whether the rows are CSV without a header.
    pub no_header: bool,
    /// The schema to validate against.
    pub schema: SchemaChoice,
}

/// The result of [`Route`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routing {
    /// The fields of the first rows.
    pub fields: Vec<String>,
    /// The one that was checked.
    pub field: Option<String>,
    /// The encoding that the rows were read in, if it is not UTF-8 and no byte order mark names it.
    pub encoding: Option<String>,
    /// The entry schema.
    pub entry: Option<String>,
    /// The rule sets that were applied, each with its phase.
    pub rules: Vec<(String, Option<String>)>,
    /// The rows, or why they could not be routed.
    pub routed: Result<Routed, Obstacle>,
    /// The diagnostics of the input as a whole, or of a broken schema.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors of the first rows that give no XML, placed in the input.
    pub broken_rows: Vec<Diagnostic>,
    /// Whether the input is CSV.
    pub is_csv: bool,
}

/// Why rows could not be routed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    /// There is no schema.
    NoSchema,
    /// No schema declares the root of the rows' XML.
    Undeclared,
    /// Several schemas do, and none was picked.
    SeveralSchemas,
    /// The schema has errors.
    BrokenSchema,
    /// A rule set that applies has errors.
    BrokenRules,
    /// No field looks like XML, and none was picked.
    NoField,
    /// The input cannot be read as rows.
    Unreadable,
}

/// Both outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routed {
    /// The rows whose XML is valid.
    pub valid: Output,
    /// All others.
    pub rejected: Output,
    /// The commonest reasons for rejection.
    pub causes: Vec<Cause>,
    /// The path of the array of rows, if that is inside an object.
    pub array: Option<String>,
}

/// One output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// How many rows it has.
    pub count: u64,
    /// How many of them [`List`] can give. Only for a very long input is that fewer.
    pub listed: u32,
    /// All of it.
    pub download: Download,
}

/// The rows that break one rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// How many there are.
    pub count: u64,
    /// The first of them.
    pub row: u64,
    /// Its message.
    pub message: String,
}

/// Some consecutive rows of one output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    /// The routing that they are from.
    pub route: Route,
    /// Whether they are of the rejected rows.
    pub rejected: bool,
    /// The index of the first in that output.
    pub first: u32,
    /// How many.
    pub count: u32,
}

/// One rejected row in full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspect {
    /// The routing that it is from.
    pub route: Route,
    /// Its number. If that row is valid, the next rejected one is given, or else the first.
    pub row: u64,
}

/// The result of [`Inspect`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    /// The row's number.
    pub row: u64,
    /// Its XML or, if it has none, the row itself.
    pub text: String,
    /// Whether `text` is the XML. If so the diagnostics are placed in it, and if not, in the file of rows.
    pub is_xml: bool,
    /// What is wrong.
    pub diagnostics: Vec<Diagnostic>,
    /// If `text` is the row itself: what is wrong, placed in it.
    pub marks: Vec<Diagnostic>,
}

impl Job for Route {
    const NAME: &'static str = "route";
    const WORKER: &'static str = "rows";
    type Output = Routing;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        path == self.path || self.schema.checks_with(path, kind)
    }
}

impl Job for List {
    const NAME: &'static str = "list-rows";
    const WORKER: &'static str = Route::WORKER;
    /// Each row's number, with the start of its text or of its error.
    type Output = Vec<(u64, String)>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.route.reads(path, kind)
    }
}

impl Job for Inspect {
    const NAME: &'static str = "inspect-row";
    const WORKER: &'static str = Route::WORKER;
    type Output = Option<Inspection>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.route.reads(path, kind)
    }
}
