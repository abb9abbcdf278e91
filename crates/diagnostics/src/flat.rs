//! The shape of a diagnostic in JSON reports and in JavaScript.

use serde::{Serialize, Serializer};

use crate::{Diagnostic, Location, Range, Setting, Severity};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    setting: Option<Setting>,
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
            setting: diagnostic.setting,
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
