//! Jobs that make a text for an editor.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Diagnostic;

use crate::{Bytes, Job, Kind, SchemaChoice};

/// Reads every file, which the user has just dropped or picked. Those that xmlproof has no use for are left out.
#[derive(Debug, Serialize, Deserialize)]
pub struct Open;

/// A file that was dropped or picked.
#[derive(Debug, Serialize, Deserialize)]
pub struct Opened {
    /// Its path.
    pub path: String,
    /// What it is, by its name or else by its first character.
    pub kind: Kind,
    /// Its text with any byte order mark, unless it is too large to edit or its bytes break its encoding.
    pub text: Option<String>,
    /// Its bytes, unless it is too large to edit or they are its text in UTF-8.
    pub bytes: Option<Bytes>,
}

impl Job for Open {
    const NAME: &'static str = "open";
    type Output = Vec<Opened>;
}

/// Indents an XML or JSON file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Format {
    /// The file.
    pub path: String,
    /// The schema that says which elements of a document hold text.
    pub schema: SchemaChoice,
    /// Whether to format a signed document.
    pub force: bool,
}

impl Job for Format {
    const NAME: &'static str = "format";
    /// The text, or the first error.
    type Output = Result<String, Box<Diagnostic>>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        path == self.path || self.schema.reads(path, kind)
    }
}

/// Makes a valid document from the chosen schema. Here and below, an error says what stood in the way.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sample {
    /// The schema.
    pub schema: SchemaChoice,
    /// The root element, or `None` for the likeliest.
    pub root: Option<String>,
}

/// The result of a [`Sample`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Sampled {
    /// The document.
    pub text: String,
    /// The entry file of the schema that it was made from.
    pub schema: String,
    /// The name of its root element.
    pub root: String,
    /// The other elements that look like roots.
    pub other_roots: Vec<String>,
}

impl Job for Sample {
    const NAME: &'static str = "sample";
    type Output = Result<Sampled, String>;
}

/// Infers a schema from a document, and from the others that have the same root element.
#[derive(Debug, Serialize, Deserialize)]
pub struct Infer {
    /// The document.
    pub path: String,
    /// The documents that were made from a schema. They are read only if there is no other.
    pub samples: Vec<String>,
}

/// The result of an [`Infer`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Inferred {
    /// The name and text of each schema file, the entry first. They import each other by these names.
    pub files: Vec<(String, String)>,
    /// The documents that were read.
    pub documents: Vec<String>,
    /// Those that were not, because they are not well-formed.
    pub malformed: Vec<String>,
}

impl Job for Infer {
    const NAME: &'static str = "infer";
    const WORKER: &'static str = "stream";
    type Output = Result<Inferred, String>;
}
