//! Tells JSON values, a JSON array and CSV apart.
//!
//! The contents decide, since text may be pasted under any name and CSV may start with a bracket. The extension settles the rest.

use xmlproof_json::skip_space;

use crate::{RowFormat, cut, header};

/// Only so much of the input has a say.
const WINDOW_BYTES: usize = 64 * 1024;

/// The format of the input that starts with `bytes`. `None` asks for more bytes.
pub fn guess(file: &str, bytes: &[u8], is_last: bool) -> Option<RowFormat> {
    let (bytes, is_last) = bytes.get(..WINDOW_BYTES).map_or((bytes, is_last), |window| (window, true));
    let byte_from =
        |at: usize| Some(bytes.get(skip_space(bytes, at)).copied()).filter(|byte| byte.is_some() || is_last);
    let start = skip_space(bytes, 0);
    let (first, second) = (byte_from(start)?, byte_from(start + 1)?);
    let (rest, is_named_lines) = (&bytes[start..], has_extension(file, &["jsonl", "ndjson"]));
    match (first, second) {
        (None, _) => return Some(RowFormat::JsonLines),
        (Some(b'['), Some(b'{' | b']')) => return Some(RowFormat::JsonArray),
        (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), _) => {
            let line = cut::line(rest, is_last)?;
            let end = cut::container_end(&rest[line.text.clone()], 0);
            let after = end.map(|end| rest[end..line.text.end].trim_ascii());
            match (first, after) {
                (Some(b'{'), None | Some([])) => return Some(RowFormat::JsonLines),
                (_, Some([])) if is_named_lines || byte_from(start + line.next)? == Some(b'[') => {
                    return Some(RowFormat::JsonLines);
                }
                (_, None | Some([])) if second.is_none_or(|second| b"\"[-0123456789ntf".contains(&second)) => {
                    return Some(RowFormat::JsonArray);
                }
                _ => {}
            }
        }
        _ => {}
    }
    if has_extension(file, &["csv", "tsv"]) {
        return Some(RowFormat::Csv);
    }
    by_lines(rest, is_last)?.or(Some(match first {
        _ if is_named_lines => RowFormat::JsonLines,
        Some(b'[') => RowFormat::JsonArray,
        Some(b'{') => RowFormat::JsonLines,
        _ if has_extension(file, &["json"]) => RowFormat::JsonLines,
        _ => RowFormat::Csv,
    }))
}

/// The format that the first clear line has, if there is one near the top.
fn by_lines(mut rest: &[u8], is_last: bool) -> Option<Option<RowFormat>> {
    for _ in 0..header::SEARCHED_ROWS {
        let line = cut::line(rest, is_last)?;
        match rest[line.text].trim_ascii() {
            [b'{', b'"', .., b'}'] => return Some(Some(RowFormat::JsonLines)),
            text if header::holds_xml(text) => return Some(Some(RowFormat::Csv)),
            _ => rest = &rest[line.next..],
        }
    }
    Some(None)
}

pub fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
