//! Short ways to convert and to look at the result.

use xmlproof_convert::{Arrays, Conversion, Converter, ToJsonOptions, ToXmlOptions};
use xmlproof_diagnostics::Diagnostic;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// Options from their JavaScript form, without indentation unless it is given.
pub fn options(json: &str) -> ToXmlOptions {
    let indent = if json.contains("indent") { "" } else { r#""indent": 0"# };
    let comma = if json.is_empty() || indent.is_empty() { "" } else { "," };
    serde_json::from_str(&format!("{{{json}{comma}{indent}}}")).unwrap()
}

pub fn one_line() -> ToJsonOptions {
    ToJsonOptions { indent: 0, ..Default::default() }
}

/// The output, without its declaration and last line end.
#[track_caller]
pub fn body(conversion: Conversion) -> String {
    let output = conversion.into_result().unwrap();
    output.strip_prefix(DECLARATION).unwrap_or(&output).strip_suffix('\n').unwrap().into()
}

/// Each diagnostic as `line:column code path`.
pub fn places(conversion: &Conversion) -> Vec<String> {
    let place = |Diagnostic { location, code, path, .. }: &Diagnostic| {
        let start = location.range.start;
        format!("{}:{} {code} {}", start.line, start.column, path.as_deref().unwrap_or_default()).trim_end().into()
    };
    conversion.diagnostics.kept.iter().map(place).collect()
}

/// Feeds `input` in chunks of `size` bytes.
pub fn in_chunks(mut converter: impl Converter, input: &[u8], size: usize) -> Conversion {
    input.chunks(size).for_each(|chunk| converter.feed(chunk));
    converter.finish()
}

/// Reads `<value>` elements as array items.
pub fn wrapped() -> ToJsonOptions {
    ToJsonOptions { arrays: Arrays::Wrap, ..one_line() }
}
