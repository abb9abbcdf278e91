//! Reports for CI systems: GitHub annotations, JUnit XML and SARIF.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use xmlproof::Diagnostic;
use xmlproof::diagnostics::{Location, Range};
use xmlproof::validate::{DocumentReport, Verdict};
use xmlproof::xml::{Unwritable, Writer, is_char};

use super::help::help;
use super::text::one_line;
use super::{inert, label, level};

fn with_help(diagnostic: &Diagnostic) -> String {
    help(diagnostic).map_or_else(|| diagnostic.message.clone(), |help| format!("{}\n{help}", diagnostic.message))
}

/// The workflow command that makes GitHub Actions show `diagnostic` at its place, with a line end.
pub fn github(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| inert(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let Location { file, range: Range { start, end } } = &diagnostic.location;
    let file = data(file).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line, and counts the last one in.
    let last_column = (end.column - 1).max(start.column);
    let columns =
        if start.line == end.line { format!(",col={},endColumn={last_column}", start.column) } else { String::new() };
    let (level, code, message) =
        (level(diagnostic), label(diagnostic).replace(':', "%3A"), data(&with_help(diagnostic)));
    format!("::{level} file={file},line={},endLine={}{columns},title={code}::{message}\n", start.line, end.line)
}

/// One test case per file. An invalid file is a failure, and one that could not be checked is an error.
pub fn junit(cases: &[DocumentReport]) -> Result<String, Unwritable> {
    let writable = |text: &str| text.replace(|character| !is_char(character), "\u{FFFD}");
    let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    let mut writer = Writer::indented(2);
    writer.declaration();
    for element in ["testsuites", "testsuite"] {
        writer.start(element);
        writer.attribute("name", "xmlproof validate")?;
        for (name, number) in
            [("tests", cases.len()), ("failures", count(Verdict::Invalid)), ("errors", count(Verdict::CouldNotCheck))]
        {
            writer.attribute(name, &number.to_string())?;
        }
    }
    for case in cases {
        writer.start("testcase");
        let suite = format!("xmlproof {}", case.checked_against().join(", "));
        writer.attribute("classname", &writable(suite.trim_end()))?;
        writer.attribute("name", &writable(&case.file))?;
        writer.attribute("file", &writable(&case.file))?;
        let omitted = (case.omitted_errors() > 0).then(|| format!("and {} more\n", case.omitted_errors()));
        let lines: String =
            case.diagnostics.iter().map(|diagnostic| one_line(diagnostic) + "\n").chain(omitted).collect();
        if !(case.valid && lines.is_empty()) {
            writer.start(match case.verdict {
                Verdict::Valid => "system-out",
                Verdict::Invalid => "failure",
                Verdict::CouldNotCheck => "error",
            });
            if let Some(first) = case.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                writer.attribute("type", label(first))?;
                writer.attribute("message", &writable(&first.message))?;
            }
            writer.text(&writable(&lines))?;
            writer.end();
        }
        writer.end();
    }
    Ok(writer.finish())
}

/// A SARIF 2.1.0 log, which code scanning services read.
pub fn sarif(cases: &[DocumentReport]) -> Value {
    let diagnostics = || cases.iter().flat_map(|case| &case.diagnostics);
    let codes: BTreeSet<&str> = diagnostics().map(label).collect();
    let rules: Vec<Value> = codes.into_iter().map(|code| json!({ "id": code })).collect();
    let schemas: BTreeSet<&String> = cases.iter().flat_map(|case| case.schemas.iter().chain(&case.rules)).collect();
    let artifact =
        |schema: &String| json!({ "location": { "uri": file_uri(schema) }, "roles": ["userSpecifiedConfiguration"] });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "xmlproof", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "artifacts": schemas.into_iter().map(artifact).collect::<Vec<_>>(),
            "columnKind": "unicodeCodePoints",
            "invocations": [{ "executionSuccessful": cases.iter().all(|case| case.verdict != Verdict::CouldNotCheck) }],
            "results": diagnostics().map(sarif_result).collect::<Vec<_>>(),
        }],
    })
}

fn sarif_result(diagnostic: &Diagnostic) -> Value {
    let region = |Range { start, end }| json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
    let artifact = |location: &Location| json!({ "uri": file_uri(&location.file) });
    let place =
        |location: &Location| json!({ "artifactLocation": artifact(location), "region": region(location.range) });
    let related = diagnostic.related.iter().map(|related| (related.message.as_str(), &related.location));
    let related = related.chain(diagnostic.schema_location.iter().map(|location| ("the rule is here", location)));
    let related = related.enumerate().map(|(id, (text, location))| json!({ "id": id, "message": sarif_message(text), "physicalLocation": place(location) }));
    let fixes = diagnostic.fixes.iter().map(|fix| {
        let replacements = fix.edits.iter().map(|edit| json!({ "deletedRegion": region(edit.range), "insertedContent": { "text": edit.text } }));
        let change = json!({ "artifactLocation": artifact(&diagnostic.location), "replacements": replacements.collect::<Vec<_>>() });
        json!({ "description": sarif_message(&fix.title), "artifactChanges": [change] })
    });
    json!({
        "ruleId": label(diagnostic),
        "level": level(diagnostic),
        "message": sarif_message(&with_help(diagnostic)),
        "locations": [{ "physicalLocation": place(&diagnostic.location) }],
        "relatedLocations": related.collect::<Vec<_>>(),
        "fixes": fixes.collect::<Vec<_>>(),
    })
}

/// Viewers turn `[text](target)` in a message into a link, which a document's own text must not become.
fn sarif_message(text: &str) -> Value {
    json!({ "text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text.into() } })
}

fn file_uri(file: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = percent_encoding::utf8_percent_encode(path.trim_start_matches("./"), RESERVED).to_string();
    if std::path::Path::new(file).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
