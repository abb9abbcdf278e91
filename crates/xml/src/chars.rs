//! Which characters XML allows, and which make names (XML 1.0 fifth edition, 2.2 and 2.3).

use xmlproof_diagnostics::uses_fast_paths;

use crate::scan;

/// The characters that a name may start with, as ordered ranges that include their ends.
#[rustfmt::skip]
pub const NAME_START_CHARS: &[(char, char)] = &[
    (':', ':'), ('A', 'Z'), ('_', '_'), ('a', 'z'), ('\u{C0}', '\u{D6}'), ('\u{D8}', '\u{F6}'), ('\u{F8}', '\u{2FF}'),
    ('\u{370}', '\u{37D}'), ('\u{37F}', '\u{1FFF}'), ('\u{200C}', '\u{200D}'), ('\u{2070}', '\u{218F}'),
    ('\u{2C00}', '\u{2FEF}'), ('\u{3001}', '\u{D7FF}'), ('\u{F900}', '\u{FDCF}'), ('\u{FDF0}', '\u{FFFD}'),
    ('\u{10000}', '\u{EFFFF}'),
];

/// The characters that a name may hold after its first, besides [`NAME_START_CHARS`].
pub const FURTHER_NAME_CHARS: &[(char, char)] =
    &[('-', '.'), ('0', '9'), ('\u{B7}', '\u{B7}'), ('\u{300}', '\u{36F}'), ('\u{203F}', '\u{2040}')];

/// Whether an XML 1.0 document can hold `character`.
pub const fn is_char(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..)
}

/// Whether `character` is a space, a tab or a line end.
pub const fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r')
}

/// Whether `text` holds only spaces, tabs and line ends.
#[inline]
pub fn is_blank(text: &str) -> bool {
    text.bytes().all(|byte| is_space(byte as char))
}

/// Whether a name may start with `character`. The colon counts.
#[inline]
pub fn is_name_start_char(character: char) -> bool {
    match character {
        'a'..='z' | 'A'..='Z' | '_' | ':' => true,
        _ => !character.is_ascii() && is_among(NAME_START_CHARS, character),
    }
}

/// Whether a name may hold `character` after its first. The colon counts.
#[inline]
pub fn is_name_char(character: char) -> bool {
    is_name_start_char(character) || is_among(FURTHER_NAME_CHARS, character)
}

#[inline]
fn is_among(ranges: &[(char, char)], character: char) -> bool {
    ranges.iter().any(|&(first, last)| (first..=last).contains(&character))
}

/// Whether `text` is a name, in which colons may stand anywhere.
pub fn is_name(text: &str) -> bool {
    text.starts_with(is_name_start_char) && text.chars().all(is_name_char)
}

/// Whether `text` is a name without a colon.
#[inline]
pub fn is_ncname(text: &str) -> bool {
    (uses_fast_paths() && scan::is_ascii_ncname(text.as_bytes())) || scan::ncname_end(text, 0) == Some(text.len())
}

/// Whether `text` is a name with at most one prefix.
pub fn is_qname(text: &str) -> bool {
    let (prefix, local) = split_qname(text);
    is_ncname(local) && (local.len() == text.len() || is_ncname(prefix))
}

/// The prefix of a name, which is empty if it has none, and its local part.
#[inline]
pub fn split_qname(name: &str) -> (&str, &str) {
    // A search that is set up for long texts costs more than a name takes.
    name.bytes().position(|byte| byte == b':').map_or(("", name), |colon| (&name[..colon], &name[colon + 1..]))
}

/// Whether `text` is one or more name characters.
pub fn is_nmtoken(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}
