//! The outcome of a validation, in the shape that `--output-format json` and JavaScript share.

use serde::Serialize;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Verdict, serialize_flat};
use xmlproof_protocol::validate::unchecked_remark;
use xmlproof_xsd::codes::{UNCHECKED_CONTENT, UNCHECKED_ENVELOPE};

use crate::{Compiled, RulesReport};

/// The outcome for a schema and some documents.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// `None` when no schema was given.
    pub schema: Option<SchemaReport>,
    /// Those that the project file gave to any of the documents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub project_schemas: Vec<SchemaReport>,
    /// The rule sets that were given, or that the project file gave to any of the documents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RulesReport>,
    /// In the order given.
    pub documents: Vec<DocumentReport>,
    /// The files in a given folder that were left out because they are not XML.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
}

/// The outcome of compiling a schema.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SchemaReport {
    /// Whether it can be used.
    pub valid: bool,
    /// The version it was read as: `1.0` or `1.1`.
    pub xsd_version: &'static str,
    /// The files that were named.
    pub entries: Vec<String>,
    /// Every file that is a part of it.
    pub files: Vec<String>,
    /// Its mistakes and warnings.
    #[serde(serialize_with = "serialize_flat")]
    pub diagnostics: Vec<Diagnostic>,
}

impl From<&Compiled> for SchemaReport {
    fn from(compiled: &Compiled) -> Self {
        Self {
            valid: compiled.compilation.schema.is_some(),
            xsd_version: compiled.compilation.version.name(),
            entries: compiled.entries.clone(),
            files: compiled.files().map(Into::into).collect(),
            diagnostics: compiled.compilation.diagnostics.kept.clone(),
        }
    }
}

/// The outcome for one document.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentReport {
    /// The document's name.
    pub file: String,
    /// Whether the verdict is [`Verdict::Valid`].
    pub valid: bool,
    /// Tells an invalid document from one that could not be checked.
    pub verdict: Verdict,
    /// The schema files that it was checked against, without those that they bring in. Empty if none ran.
    pub schemas: Vec<String>,
    /// The rule sets that applied to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// What the rules found, as SVRL, if the settings ask for that and the rules ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub svrl: Option<String>,
    /// How many of its warnings are about a part of it that was not checked.
    pub unchecked_count: u64,
    /// All errors, also those beyond the number that is kept.
    pub error_count: u64,
    /// The errors and warnings that were kept.
    #[serde(serialize_with = "serialize_flat")]
    pub diagnostics: Vec<Diagnostic>,
}

impl DocumentReport {
    /// The report on a document that was checked.
    pub fn new(file: impl Into<String>, diagnostics: Diagnostics) -> Self {
        let verdict = Verdict::of(&diagnostics);
        let Diagnostics { kept, error_count, .. } = diagnostics;
        let unchecked = kept.iter().filter(|found| found.is(UNCHECKED_CONTENT) || found.is(UNCHECKED_ENVELOPE));
        let (valid, unchecked_count) = (verdict == Verdict::Valid, unchecked.count() as u64);
        Self {
            file: file.into(),
            valid,
            verdict,
            schemas: Vec::new(),
            rules: Vec::new(),
            svrl: None,
            unchecked_count,
            error_count,
            diagnostics: kept,
        }
    }

    /// The report on a document that could not be checked, for the reasons given.
    pub fn unchecked(file: impl Into<String>, reasons: Vec<Diagnostic>) -> Self {
        Self { valid: false, verdict: Verdict::CouldNotCheck, ..Self::new(file, reasons.into()) }
    }

    /// "1 part was not checked", for the end of a verdict line, unless all was.
    pub fn unchecked_remark(&self) -> Option<String> {
        unchecked_remark(self.unchecked_count)
    }

    /// The schema files and the rule sets that it was checked against.
    pub fn checked_against(&self) -> Vec<String> {
        [&self.schemas[..], &self.rules].concat()
    }

    /// How many errors were only counted.
    pub fn omitted_errors(&self) -> u64 {
        self.error_count - self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64
    }
}
