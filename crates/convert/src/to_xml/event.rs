//! The envelope `{"value": …, "metadata": {…}}`. It is edited as text, so all else in it stays exactly as written.

use std::ops::Range;

use xmlproof_diagnostics::Diagnostic;
use xmlproof_json::{Kind, Source, Value, push_quoted};

use crate::Refusal;
use crate::codes::NOT_AN_EVENT;

const FILE_FORMAT: &str = r#""fileFormat": "xml""#;
const NO_EVENT: &str = "is not an event, which is an object with the key `value`";

/// The error for a long array, at the index `at`, in place of an event.
pub fn array_refusal(source: &Source, at: usize) -> Refusal {
    Diagnostic::error(NOT_AN_EVENT, format!("$ {NO_EVENT}"), source.location(at..at + 1)).with_path("$").into()
}

/// The value to convert.
pub fn value<'a>(source: &Source, event: Value<'a>) -> Result<Value<'a>, Refusal> {
    let refuse = |at, fault: &str| Err(source.error(NOT_AN_EVENT, at, |path| format!("{path} {fault}")).into());
    if let Some(metadata) = event.values_of("metadata").find(|one| !matches!(one.kind(), Kind::Object | Kind::Null)) {
        return refuse(metadata, &format!("is {}, but an event's metadata is an object", metadata.kind().noun()));
    }
    let mut values = event.values_of("value");
    match (values.next(), values.next()) {
        (Some(value), None) => Ok(value),
        (_, Some(second)) => refuse(second, "is given twice"),
        (None, _) => refuse(event, NO_EVENT),
    }
}

/// Appends `event` as a line, with `converted` in place of `value` and with its file format set.
pub fn write(output: &mut String, source: &Source, event: Value, value: Value, converted: &str) {
    let mut replacement = String::with_capacity(converted.len() + converted.len() / 8);
    push_quoted(&mut replacement, converted);
    let mut edits = vec![(value.indices(), replacement)];
    for metadata in event.values_of("metadata") {
        let edit_count = edits.len();
        edits.extend(metadata.values_of("fileFormat").map(|format| (format.indices(), r#""xml""#.into())));
        if metadata.kind() == Kind::Null {
            edits.push((metadata.indices(), format!("{{{FILE_FORMAT}}}")));
        } else if edits.len() == edit_count {
            edits.push(append_member(source, metadata, FILE_FORMAT));
        }
    }
    if event.values_of("metadata").next().is_none() {
        edits.push(append_member(source, event, &format!(r#""metadata": {{{FILE_FORMAT}}}"#)));
    }
    tiny_sort::stable::sort_by_key(&mut edits, |(range, _)| range.start);
    let mut copied = event.indices().start;
    for (range, text) in edits {
        output.extend([&source.text[copied..range.start], &text]);
        copied = range.end;
    }
    output.extend([&source.text[copied..event.indices().end], "\n"]);
}

/// The edit that adds `member` to `object`, laid out like the member before it.
fn append_member(source: &Source, object: Value, member: &str) -> (Range<usize>, String) {
    let Some(last) = object.members().last() else { return (object.indices(), format!("{{{member}}}")) };
    let before = &source.text[..last.key.indices().start];
    let end = last.value.indices().end;
    (end..end, format!(",{}{member}", &before[before.trim_ascii_end().len()..]))
}
