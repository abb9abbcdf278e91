//! The outcome of a validation, in the shape that `--output-format json` and JavaScript share.

use serde::{Serialize, Serializer};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Location, Range, Severity, UNREADABLE_FILE};
use xmlproof_xml::codes::{EXTERNAL_ENTITY, UNSUPPORTED_ENCODING};
use xmlproof_xsd::Compilation;

/// What became of a document. The worst of several is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every check was made and passed.
    Valid,
    /// The document breaks a rule.
    Invalid,
    /// Some check could not be made, and none that was made failed.
    CouldNotCheck,
}

impl Verdict {
    /// The verdict that a document's diagnostics amount to.
    pub fn of(diagnostics: &Diagnostics) -> Self {
        let is_obstacle = |diagnostic: &Diagnostic| {
            [UNREADABLE_FILE, LIMIT_EXCEEDED, EXTERNAL_ENTITY, UNSUPPORTED_ENCODING]
                .into_iter()
                .any(|code| diagnostic.is(code))
        };
        if diagnostics.is_valid() {
            Self::Valid
        } else if diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()).all(is_obstacle) {
            Self::CouldNotCheck
        } else {
            Self::Invalid
        }
    }
}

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

/// Serialises diagnostics as [`FlatDiagnostic`]s. For use with `#[serde(serialize_with)]`.
pub fn serialize_flat<S: Serializer>(diagnostics: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(diagnostics.iter().map(FlatDiagnostic::from))
}

/// A diagnostic as scripts read it: `file`, `line`, `column`, `endLine` and `endColumn` beside the message.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FlatDiagnostic<'a> {
    severity: Severity,
    code: &'a str,
    rule: Option<&'a str>,
    message: &'a str,
    help: Option<&'a str>,
    file: &'a str,
    line: u64,
    column: u64,
    end_line: u64,
    end_column: u64,
    path: Option<&'a str>,
    schema_location: Option<FlatPoint<'a>>,
    related: Vec<FlatRelated<'a>>,
    fixes: Vec<FlatFix<'a>>,
}

#[derive(Debug, Serialize)]
struct FlatPoint<'a> {
    file: &'a str,
    line: u64,
    column: u64,
}

#[derive(Debug, Serialize)]
struct FlatRelated<'a> {
    message: &'a str,
    file: &'a str,
    line: u64,
    column: u64,
}

#[derive(Debug, Serialize)]
struct FlatFix<'a> {
    title: &'a str,
    edits: Vec<FlatEdit<'a>>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct FlatEdit<'a> {
    line: u64,
    column: u64,
    end_line: u64,
    end_column: u64,
    text: &'a str,
}

impl<'a> From<&'a Location> for FlatPoint<'a> {
    fn from(Location { file, range }: &'a Location) -> Self {
        Self { file, line: range.start.line, column: range.start.column }
    }
}

impl<'a> From<&'a Diagnostic> for FlatDiagnostic<'a> {
    fn from(diagnostic: &'a Diagnostic) -> Self {
        let Range { start, end } = diagnostic.location.range;
        let related = diagnostic.related.iter().map(|related| {
            let FlatPoint { file, line, column } = (&related.location).into();
            FlatRelated { message: &related.message, file, line, column }
        });
        let fixes = diagnostic.fixes.iter().map(|fix| {
            let edits = fix.edits.iter().map(|edit| {
                let Range { start, end } = edit.range;
                FlatEdit {
                    line: start.line,
                    column: start.column,
                    end_line: end.line,
                    end_column: end.column,
                    text: &edit.text,
                }
            });
            FlatFix { title: &fix.title, edits: edits.collect() }
        });
        Self {
            severity: diagnostic.severity,
            code: &diagnostic.code,
            rule: diagnostic.rule.as_deref(),
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            file: &diagnostic.location.file,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            path: diagnostic.path.as_deref(),
            schema_location: diagnostic.schema_location.as_ref().map(FlatPoint::from),
            related: related.collect(),
            fixes: fixes.collect(),
        }
    }
}
