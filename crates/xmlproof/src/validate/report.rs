//! The outcome of a validation, in the shape that `--output-format json` and JavaScript share.

use serde::Serialize;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Verdict, serialize_flat};
use xmlproof_xsd::Compilation;

/// The outcome for a schema and some documents.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// `None` when no schema was given.
    pub schema: Option<SchemaReport>,
    /// In the order given.
    pub documents: Vec<DocumentReport>,
}

/// The outcome of compiling a schema.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SchemaReport {
    /// Whether it can be used.
    pub valid: bool,
    /// The version it was read as: `1.0` or `1.1`.
    pub xsd_version: &'static str,
    /// Its mistakes and warnings.
    #[serde(serialize_with = "serialize_flat")]
    pub diagnostics: Vec<Diagnostic>,
}

impl From<&Compilation> for SchemaReport {
    fn from(Compilation { schema, diagnostics, version, .. }: &Compilation) -> Self {
        Self { valid: schema.is_some(), xsd_version: version.name(), diagnostics: diagnostics.kept.clone() }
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
        Self { file: file.into(), valid: verdict == Verdict::Valid, verdict, error_count, diagnostics: kept }
    }

    /// The report on a document that could not be checked, for the reasons given.
    pub fn unchecked(file: impl Into<String>, reasons: Vec<Diagnostic>) -> Self {
        let error_count = reasons.iter().filter(|reason| reason.is_error()).count() as u64;
        Self { file: file.into(), valid: false, verdict: Verdict::CouldNotCheck, error_count, diagnostics: reasons }
    }

    /// How many errors were only counted.
    pub fn omitted_errors(&self) -> u64 {
        self.error_count - self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64
    }
}
