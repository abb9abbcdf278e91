//! Whether a field looks like XML, and what it is instead when it nearly does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// So much of a field is enough to tell.
const SAMPLE_BYTES: usize = 64;

/// Whether `text` starts like XML, as it is or in base64.
pub fn like_xml(text: &[u8]) -> bool {
    starts_with_tag(text) || like_base64(text)
}

fn starts_with_tag(text: &[u8]) -> bool {
    without_mark(text).trim_ascii_start().starts_with(b"<")
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// Whether `text` starts like the base64 of XML.
pub fn like_base64(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_xml = |bytes: Vec<u8>| {
        starts_with_tag(&bytes)
            && without_mark(&bytes).iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    };
    text.len() >= 8 && STANDARD.decode(&text[..text.len().min(16) & !3]).is_ok_and(is_xml)
}

/// [`like_xml`] for a JSON string as it is written, from its opening quote.
pub fn like_xml_in_json(string: &[u8]) -> bool {
    let mut text = &string[1..string.len().min(SAMPLE_BYTES)];
    let blanks: [&[u8]; 6] = [b" ", br"\n", br"\r", br"\t", br"\ufeff", br"\uFEFF"];
    while let Some(rest) = blanks.iter().find_map(|blank| text.strip_prefix(*blank)) {
        text = rest;
    }
    let is_escaped_tag = text.get(..6).is_some_and(|escape| escape.eq_ignore_ascii_case(br"\u003c"));
    is_escaped_tag || like_xml(text.strip_suffix(b"\"").unwrap_or(text))
}

/// If XML that failed is encoded once too often: how, and the way out.
pub fn encoding(xml: &[u8]) -> Option<(&'static str, &'static str)> {
    if like_base64(xml) {
        return Some(("the field holds XML in base64", "decode it before routing"));
    }
    let has = |piece: &[u8]| memchr::memmem::find(xml, piece).is_some();
    let first_quote = memchr::memchr(b'"', xml).and_then(|at| xml.get(at.checked_sub(2)?..at));
    let has_escaped_lines = !has(b"\n") && (has(br">\n<") || has(br">\n  ") || has(br">\n\t") || has(br">\r\n"));
    (first_quote == Some(br"=\") || has_escaped_lines).then_some((
        "the XML has backslash escapes in place of its quotes or line ends",
        "export it without them: it was escaped once too often",
    ))
}
