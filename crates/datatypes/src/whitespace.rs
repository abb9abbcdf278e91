//! The `whiteSpace` facet: what happens to spaces, tabs and line ends before a value is read.

use std::borrow::Cow;

use smallvec::SmallVec;
use xmlproof_diagnostics::uses_fast_paths;

/// How whitespace is normalised, from the weakest rule to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Whitespace {
    /// It is kept.
    #[default]
    Preserve,
    /// Tabs and line ends become spaces.
    Replace,
    /// Runs of it become one space, and none is left at either end.
    Collapse,
}

/// Room on the stack for a value whose whitespace has to be rewritten.
pub(crate) type Scratch = SmallVec<[u8; 256]>;

impl Whitespace {
    /// The value of the facet.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Preserve => "preserve",
            Self::Replace => "replace",
            Self::Collapse => "collapse",
        }
    }

    /// The rule of this name.
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Preserve, Self::Replace, Self::Collapse].into_iter().find(|rule| rule.name() == name)
    }

    /// The normalised text, borrowed unless its inside changes.
    pub fn normalize(self, text: &str) -> Cow<'_, str> {
        self.normalize_by_trimming(text)
            .map_or_else(|| self.rewrite(text, &mut Scratch::new()).to_owned().into(), Cow::from)
    }

    /// As [`Self::normalize`], into the caller's buffer.
    #[inline]
    pub(crate) fn normalize_in<'a>(self, text: &'a str, scratch: &'a mut Scratch) -> &'a str {
        self.normalize_by_trimming(text)
            .filter(|_| self == Self::Preserve || uses_fast_paths())
            .unwrap_or_else(|| self.rewrite(text, scratch))
    }

    /// The normalised text, unless its inside must change.
    #[inline]
    pub(crate) fn normalize_by_trimming(self, text: &str) -> Option<&str> {
        // These folds have no early exit, so they compile to vector instructions.
        let has_control = |text: &str| text.bytes().fold(false, |found, byte| found | (byte < b' '));
        let has_run = |text: &[u8]| {
            let pairs = text.iter().zip(text.get(1..).unwrap_or_default());
            pairs.fold(false, |found, (&byte, &next)| found | (byte < b' ') | ((byte == b' ') & (next == b' ')))
        };
        match self {
            Self::Preserve => Some(text),
            Self::Replace => Some(text).filter(|text| !has_control(text)),
            Self::Collapse => Some(trim(text)).filter(|text| !has_run(text.as_bytes())),
        }
    }

    #[cold]
    fn rewrite<'a>(self, text: &str, scratch: &'a mut Scratch) -> &'a str {
        if self == Self::Collapse {
            for word in words(text) {
                scratch.extend_from_slice(if scratch.is_empty() { b"" } else { b" " });
                scratch.extend_from_slice(word.as_bytes());
            }
        } else {
            scratch.extend(text.bytes().map(|byte| if is_space(byte) { b' ' } else { byte }));
        }
        std::str::from_utf8(scratch).expect("only ASCII whitespace was changed")
    }
}

#[inline(always)]
pub(crate) fn is_space(byte: u8) -> bool {
    byte <= b' ' && xmlproof_xml::is_space(byte.into())
}

/// The text without XML whitespace at its ends.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    let start = text.bytes().position(|byte| !is_space(byte)).unwrap_or(text.len());
    let end = text.bytes().rposition(|byte| !is_space(byte)).map_or(start, |last| last + 1);
    &text[start..end]
}

/// The items of a list: what lies between XML whitespace.
#[inline]
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let from_word = &rest[rest.bytes().position(|byte| !is_space(byte))?..];
        let word;
        (word, rest) = from_word.split_at(from_word.bytes().position(is_space).unwrap_or(from_word.len()));
        Some(word)
    })
}
