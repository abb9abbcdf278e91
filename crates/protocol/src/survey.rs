//! Jobs about all the documents of a workspace at once.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Location;

use crate::validate::Outcome;
use crate::{Job, Kind, SchemaChoice};

/// What decides the schema of each document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices {
    /// What holds for all of them. It names neither a document nor an entry.
    pub common: SchemaChoice,
    /// The documents for which the user has picked a schema, in the order of their paths, each with that schema.
    pub picked: Vec<(String, String)>,
}

impl Choices {
    /// The choice for the document at `path`.
    pub fn of(&self, path: &str) -> SchemaChoice {
        let picked = self.picked.binary_search_by(|(document, _)| document.as_str().cmp(path)).ok();
        let entry = picked.map(|index| self.picked[index].1.clone());
        SchemaChoice { document: Some(path.to_owned()), entry, ..self.common.clone() }
    }
}

/// Checks every document that is held as text, each against its own schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Survey(pub Choices);

/// [`Survey`] for these documents, which are not held as text. Typing in another does not start it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurveyStreams(pub Choices, pub Vec<String>);

/// What a survey found in a document, or in a schema file that has errors.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The file.
    pub path: String,
    /// How its check ended.
    pub outcome: Outcome,
    /// The errors in it.
    pub error_count: u64,
    /// The parts of it that were not checked.
    pub unchecked_count: u64,
    /// Why it is not valid, or not checked in full.
    pub causes: Vec<Cause>,
}

/// The problems of one file that break the same rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    /// The same for the same rule in any file.
    pub key: String,
    /// How many there are.
    pub count: u64,
    /// The message of the first.
    pub message: String,
    /// The place of the first.
    pub location: Location,
}

impl Job for Survey {
    const NAME: &'static str = "survey";
    const DEBOUNCE_MS: u32 = 250;
    type Output = Vec<Mark>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        kind == Kind::Document || self.0.common.checks_with(path, kind)
    }
}

impl Job for SurveyStreams {
    const NAME: &'static str = "survey-streams";
    const WORKER: &'static str = "stream";
    const DEBOUNCE_MS: u32 = 1_000;
    type Output = Vec<Mark>;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.1.iter().any(|document| document == path) || kind == Kind::Rules || self.0.common.reads(path, kind)
    }
}

/// Writes the command's JSON report on every document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteReport {
    /// What decides their schemas.
    pub choices: Choices,
    /// The files that were dropped and not added.
    pub skipped: Vec<String>,
}

impl Job for WriteReport {
    const NAME: &'static str = "write-report";
    const WORKER: &'static str = SurveyStreams::WORKER;
    type Output = String;
}

/// Lists the schemas and rule sets that the documents use or could use, and the schema that is in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListSchemas(pub Choices);

/// A schema or a rule set, with all that it brings in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UsedSchema {
    /// The file that it starts from.
    pub entry: String,
    /// All its files.
    pub files: Vec<String>,
}

impl Job for ListSchemas {
    const NAME: &'static str = "list-schemas";
    type Output = Vec<UsedSchema>;
}

/// Lists the documents for which no schema declares the root, or a payload in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindUndeclared(pub Choices);

impl Job for FindUndeclared {
    const NAME: &'static str = "find-undeclared";
    type Output = Vec<String>;
}
