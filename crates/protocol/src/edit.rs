//! Jobs that make a text for an editor.

use serde::{Deserialize, Serialize};

use crate::{Job, Kind, SchemaChoice};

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
    /// Its text, unless it is too large to edit or its bytes break its encoding.
    pub text: Option<String>,
}

impl Job for Open {
    const NAME: &'static str = "open";
    type Output = Vec<Opened>;
}

/// A text that the engine wrote.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Written {
    /// The text, unless none could be made.
    pub text: Option<String>,
    /// Why there is none, or what is wrong with it.
    pub problem: Option<String>,
}

impl From<Result<String, String>> for Written {
    fn from(result: Result<String, String>) -> Self {
        match result {
            Ok(text) => Self { text: Some(text), problem: None },
            Err(problem) => Self { text: None, problem: Some(problem) },
        }
    }
}

/// Indents the XML or JSON file at this path.
#[derive(Debug, Serialize, Deserialize)]
pub struct Format(pub String);

impl Job for Format {
    const NAME: &'static str = "format";
    type Output = Written;
}

/// Makes a valid document from the chosen schema.
#[derive(Debug, Serialize, Deserialize)]
pub struct Sample(pub SchemaChoice);

impl Job for Sample {
    const NAME: &'static str = "sample";
    type Output = Written;
}

/// Infers a schema from the document at this path, and from the others that have the same root element.
#[derive(Debug, Serialize, Deserialize)]
pub struct Infer(pub String);

impl Job for Infer {
    const NAME: &'static str = "infer";
    type Output = Written;
}
