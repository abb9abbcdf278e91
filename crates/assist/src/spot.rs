//! Which part of a tag the cursor is in. Only that one tag is looked at, and it need not be finished.

use std::ops::Range;

use xmlproof_xml::{is_name_char, is_space};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    /// Between tags, in this text.
    Content(Range<usize>),
    /// In this name after `<`.
    StartName(Range<usize>),
    /// In this name after `</`.
    EndName(Range<usize>),
    /// In this name of an attribute, or where one could start.
    AttributeName(Range<usize>),
    /// In the value of the attribute `name`.
    AttributeValue { name: Range<usize>, value: Range<usize> },
    /// In a comment, say, or just after a closing quote.
    Nowhere,
}

impl Spot {
    /// The spot of `cursor`, given the last `<` before it.
    pub fn find(text: &str, opening: usize, cursor: usize) -> Self {
        let inside = &text[opening + 1..cursor];
        if inside.starts_with(['!', '?']) {
            return inside.find('>').map_or(Self::Nowhere, |close| Self::content(text, opening + close + 2, cursor));
        }
        let mut quote = None;
        for (at, character) in inside.char_indices().map(|(index, character)| (opening + 1 + index, character)) {
            match (quote, character) {
                (None, '>') => return Self::content(text, at + 1, cursor),
                (None, '"' | '\'') => quote = Some((at, character)),
                (Some((_, mark)), _) if mark == character => quote = None,
                _ => {}
            }
        }
        if let Some((at, mark)) = quote {
            let name = word_at(text, text[..at].trim_end_matches(|last| last == '=' || is_space(last)).len());
            return Self::AttributeValue { name, value: at + 1..value_end(text, cursor, mark) };
        }
        let word = word_at(text, cursor);
        match &text[opening + 1..word.start] {
            "" => Self::StartName(word),
            "/" => Self::EndName(word),
            before if before.starts_with(['/', ' ']) || before.trim_ascii_end().ends_with('=') => Self::Nowhere,
            before if before.ends_with(is_space) => Self::AttributeName(word),
            _ => Self::Nowhere,
        }
    }

    /// The text from `start` on. What follows the cursor counts as far as it is on the same line.
    pub fn content(text: &str, start: usize, cursor: usize) -> Self {
        Self::Content(start..text[cursor..].find(['<', '\n', '\r']).map_or(text.len(), |length| cursor + length))
    }
}

/// The name that `offset` is in or next to.
pub(crate) fn word_at(text: &str, offset: usize) -> Range<usize> {
    text[..offset].trim_end_matches(is_name_char).len()
        ..text.len() - text[offset..].trim_start_matches(is_name_char).len()
}

/// The item of the list in `range` that `offset` is in or next to.
pub(crate) fn item_at(text: &str, range: &Range<usize>, offset: usize) -> Range<usize> {
    let is_solid = |character| !is_space(character);
    let start = range.start + text[range.start..offset].trim_end_matches(is_solid).len();
    start..range.end - text[offset..range.end].trim_start_matches(is_solid).len()
}

/// `range` without the blanks at its ends, but still holding `offset`.
pub(crate) fn trimmed(text: &str, range: &Range<usize>, offset: usize) -> Range<usize> {
    offset - text[range.start..offset].trim_ascii_start().len()..offset + text[offset..range.end].trim_ascii_end().len()
}

/// A value ends at its closing quote, or at the cursor if the next quote opens another value or lies in another tag.
fn value_end(text: &str, cursor: usize, mark: char) -> usize {
    let stop = text[cursor..].find([mark, '<', '\n']).map(|length| cursor + length);
    stop.filter(|&stop| text[stop..].starts_with(mark) && !text[cursor..stop].ends_with('=')).unwrap_or(cursor)
}
