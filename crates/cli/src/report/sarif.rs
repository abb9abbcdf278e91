//! The report for code scanning services.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use xmlproof::Diagnostic;
use xmlproof::diagnostics::wording::count;
use xmlproof::diagnostics::{CODES_BY_AREA, Location, Range};
use xmlproof::validate::{DocumentReport, Verdict};

use super::ci::{from_repository_root, with_help};
use super::{label, level};

/// GitHub refuses a log with more.
const MOST_RESULTS: usize = 25_000;

/// A SARIF 2.1.0 log, which code scanning services read.
pub fn sarif(cases: &[DocumentReport]) -> Value {
    let mut results: Vec<_> = cases.iter().flat_map(|case| &case.diagnostics).collect();
    if results.len() > MOST_RESULTS {
        results.sort_by_key(|diagnostic| diagnostic.severity);
    }
    let omitted = cases.iter().map(DocumentReport::omitted_errors).sum::<u64>()
        + results.len().saturating_sub(MOST_RESULTS) as u64;
    results.truncate(MOST_RESULTS);
    let notice = (omitted > 0).then(|| json!({ "level": "warning", "message": { "text": format!("{} left out", count(omitted, "further result")) } }));
    let first_of_each: BTreeMap<_, _> =
        results.iter().rev().map(|&diagnostic| (label(diagnostic), diagnostic)).collect();
    let rules: Vec<Value> = first_of_each.into_values().map(rule).collect();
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
            "invocations": [{
                "executionSuccessful": cases.iter().all(|case| case.verdict != Verdict::CouldNotCheck),
                "toolExecutionNotifications": Vec::from_iter(notice),
            }],
            "results": results.into_iter().map(sarif_result).collect::<Vec<_>>(),
        }],
    })
}

/// Describes the code of `diagnostic`; or for an assertion with an id, quotes it.
fn rule(diagnostic: &Diagnostic) -> Value {
    let mut codes = CODES_BY_AREA.iter().flat_map(|(_, lists)| lists.iter().copied().flatten());
    let meaning =
        codes.find(|code| code.name == label(diagnostic)).map_or(diagnostic.message.as_str(), |code| code.meaning);
    let text = sarif_message(meaning);
    json!({ "id": label(diagnostic), "shortDescription": text, "fullDescription": text, "help": text })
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

/// Viewers fill in `{0}`, and turn `[text](target)` into a link. A document's own text must become neither.
fn sarif_message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text } })
}

fn file_uri(file: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = from_repository_root(file);
    let encoded = percent_encoding::utf8_percent_encode(&path, RESERVED).to_string();
    if std::path::Path::new(&path).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
