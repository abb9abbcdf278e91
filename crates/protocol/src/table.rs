//! The job that makes a table of documents, for the Convert tab.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Diagnostic, Location};

use crate::{Download, Job, Kind, SchemaChoice};

/// Makes one table of the documents that have the root element of one of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabulate {
    /// That document.
    pub path: String,
    /// The element that is a row. Without one that the documents have, the likeliest is taken.
    pub record: Option<String>,
    /// Whether the download is JSON Lines rather than CSV.
    pub json_lines: bool,
    /// The schema that orders the columns, unless the user set it aside.
    pub schema: Option<SchemaChoice>,
}

/// The result of [`Tabulate`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tabulated {
    /// The documents that were read.
    pub documents: Vec<String>,
    /// How many others there are, with another root element.
    pub other_documents: u64,
    /// The entry schema, if one was used.
    pub entry: Option<String>,
    /// The table, unless a document has errors.
    pub grid: Option<Grid>,
    /// Those errors, or the warnings.
    pub diagnostics: Vec<Diagnostic>,
}

/// A table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// The element that is a row.
    pub record: String,
    /// The others that could be.
    pub other_records: Vec<String>,
    /// The names of the columns.
    pub columns: Vec<String>,
    /// The first rows, with the text and place of each cell that has a value.
    pub rows: Vec<Vec<Option<(String, Location)>>>,
    /// How many rows there are in all.
    pub total: u64,
    /// What repeats beside the records, and so is in no row.
    pub left_out: Vec<String>,
    /// All of it.
    pub download: Download,
}

impl Job for Tabulate {
    const NAME: &'static str = "tabulate";
    type Output = Tabulated;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        path == self.path
            || kind == Kind::Document
            || self.schema.as_ref().is_some_and(|schema| schema.reads(path, kind))
    }
}
