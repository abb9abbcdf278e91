//! Lays JSON out again. Only the white space between tokens changes.

use xmlproof_diagnostics::{Diagnostics, Position};
use xmlproof_xml::push_line_break;

use crate::Parser;
use crate::token::{skip_space, skip_string};

/// The widest indentation, in spaces for each level.
pub const MAX_INDENT: usize = 16;
/// Deeper levels are not indented further, or deep input would give output of quadratic size.
pub const MAX_INDENTED_DEPTH: usize = 100;

/// `json` indented by `indent` spaces a level, or on one line for 0. Order, numbers and escapes stay as written.
pub fn format(file: &str, json: &str, indent: usize) -> Result<String, Diagnostics> {
    let json = json.strip_prefix('\u{FEFF}').unwrap_or(json);
    Parser::default().parse(json).map_err(|error| error.diagnostic(file, json, Position::START))?;
    let (bytes, mut formatted, mut depth) = (json.as_bytes(), String::with_capacity(json.len()), 0);
    let mut at = skip_space(bytes, 0);
    let mut last = b' ';
    while let Some(&byte) = bytes.get(at) {
        let (follows_opener, is_closer) = (matches!(last, b'[' | b'{'), matches!(byte, b']' | b'}'));
        depth = depth + usize::from(follows_opener) - usize::from(is_closer);
        if follows_opener != is_closer || last == b',' {
            new_line(&mut formatted, indent, depth);
        } else if last == b':' && indent > 0 {
            formatted.push(' ');
        }
        let end = if byte == b'"' { skip_string(bytes, at).unwrap_or(bytes.len()) } else { at + 1 };
        formatted.push_str(&json[at..end]);
        (at, last) = (skip_space(bytes, end), byte);
    }
    Ok(formatted + "\n")
}

/// Starts a line at `depth`, unless `indent` is 0.
#[inline(always)]
pub fn new_line(json: &mut String, indent: usize, depth: usize) {
    if indent > 0 {
        push_line_break(json, indent.min(MAX_INDENT) * depth.min(MAX_INDENTED_DEPTH));
    }
}
