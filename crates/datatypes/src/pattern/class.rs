//! Character classes, and the characters in them (XSD 1.1 Datatypes, G.4).
//!
//! A class stays as written until its characters are asked for, because Unicode's sets are large.

use std::sync::{LazyLock, OnceLock};

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};
use unicode_blocks::{UnicodeBlock, find_unicode_block};
use xmlproof_xml::{FURTHER_NAME_CHARS, NAME_START_CHARS};

/// The general categories that `\p{…}` may name.
const CATEGORIES: [&str; 36] = [
    "L", "Lu", "Ll", "Lt", "Lm", "Lo", "M", "Mn", "Mc", "Me", "N", "Nd", "Nl", "No", "P", "Pc", "Pd", "Ps", "Pe", "Pi",
    "Pf", "Po", "Z", "Zs", "Zl", "Zp", "S", "Sm", "Sc", "Sk", "So", "C", "Cc", "Cf", "Co", "Cn",
];

/// A set of characters: `.`, an escape such as `\d`, or an expression in brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class {
    /// Whether it holds what the items do not.
    pub negated: bool,
    /// The parts that it unites.
    pub items: Vec<ClassItem>,
    /// What is taken out last, as in `[a-z-[aeiou]]`.
    pub subtracted: Option<Box<Class>>,
}

/// A part of a [`Class`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassItem {
    /// The characters from the first to the second.
    Range(char, char),
    /// The characters in a named set.
    In(NamedSet),
    /// The characters outside a named set.
    NotIn(NamedSet),
}

/// A set of characters that an escape stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NamedSet {
    /// `\s`: space, tab, line feed and carriage return.
    Space,
    /// `\i`: what may start an XML name.
    NameStart,
    /// `\c`: what may be in an XML name.
    Name,
    /// `\w`: everything but punctuation, separators and "other" characters.
    Word,
    /// A Unicode general category, such as `Lu`. `\d` is `Nd`.
    Category(&'static str),
    /// A Unicode block, by its first and last code point.
    Block(u32, u32),
    /// `\p{IsPrivateUse}`, which is three blocks.
    PrivateUse,
}

impl Class {
    pub(super) fn of(items: impl Into<Vec<ClassItem>>) -> Self {
        Self { items: items.into(), ..Self::default() }
    }

    /// The characters in it.
    pub fn characters(&self) -> ClassUnicode {
        let mut set = set_of(self.items.iter().filter_map(|item| match *item {
            ClassItem::Range(first, last) => Some((first, last)),
            _ => None,
        }));
        for item in &self.items {
            match *item {
                ClassItem::Range(..) => {}
                ClassItem::In(named) => set.union(&named.characters()),
                ClassItem::NotIn(named) => set.union(&complement(named.characters())),
            }
        }
        if self.negated {
            set.negate();
        }
        if let Some(subtracted) = &self.subtracted {
            set.difference(&subtracted.characters());
        }
        set
    }
}

impl NamedSet {
    /// The general category of this name.
    pub(super) fn category(name: &str) -> Option<Self> {
        CATEGORIES.into_iter().find(|category| *category == name).map(Self::Category)
    }

    /// The block of this name, which is Unicode's without its spaces.
    pub(super) fn block(name: &str) -> Option<Self> {
        // XSD 1.0 lists the blocks of Unicode 3.1, three of which have since been renamed.
        let name = match name {
            "PrivateUse" => return Some(Self::PrivateUse),
            "Greek" => "GreekandCoptic",
            "CombiningMarksforSymbols" => "CombiningDiacriticalMarksforSymbols",
            // No character is a surrogate, so these blocks cannot be found by their characters.
            "HighSurrogates" | "HighPrivateUseSurrogates" | "LowSurrogates" => {
                return Some(Self::Block(0xD800, 0xDFFF));
            }
            _ => name,
        };
        let block = blocks().find(|block| block.name().chars().filter(|&letter| letter != ' ').eq(name.chars()))?;
        Some(Self::Block(block.start(), block.end()))
    }

    /// The characters in it.
    pub fn characters(self) -> ClassUnicode {
        static WORD: LazyLock<ClassUnicode> = LazyLock::new(|| unicode_set(r"[^\pP\pZ\pC]"));
        static BY_CATEGORY: [OnceLock<ClassUnicode>; CATEGORIES.len()] = [const { OnceLock::new() }; CATEGORIES.len()];
        match self {
            Self::Space => set_of([('\t', '\n'), ('\r', '\r'), (' ', ' ')]),
            Self::NameStart => set_of(NAME_START_CHARS.iter().copied()),
            Self::Name => set_of(NAME_START_CHARS.iter().chain(FURTHER_NAME_CHARS).copied()),
            Self::Word => WORD.clone(),
            Self::Category(name) => match CATEGORIES.iter().position(|category| *category == name) {
                Some(index) => BY_CATEGORY[index].get_or_init(|| unicode_set(&format!(r"\p{{gc={name}}}"))).clone(),
                None => ClassUnicode::empty(),
            },
            Self::Block(first, last) => set_of(char::from_u32(first).zip(char::from_u32(last))),
            Self::PrivateUse => Self::Category("Co").characters(),
        }
    }
}

/// Every block, in order. Each starts at a multiple of 16.
fn blocks() -> impl Iterator<Item = UnicodeBlock> {
    static BLOCKS: LazyLock<Vec<UnicodeBlock>> = LazyLock::new(|| {
        let from = |start: u32| (start..=char::MAX.into()).step_by(16).filter_map(char::from_u32);
        let first_from = move |start: u32| from(start).find_map(find_unicode_block);
        std::iter::successors(first_from(0), |block| first_from(block.end() + 1)).collect()
    });
    BLOCKS.iter().copied()
}

/// Looks a class up in the Unicode tables of `regex-syntax`, which only its parser can reach.
fn unicode_set(expression: &str) -> ClassUnicode {
    match regex_syntax::parse(expression).map(hir::Hir::into_kind) {
        Ok(HirKind::Class(hir::Class::Unicode(set))) => set,
        Ok(HirKind::Literal(only)) => set_of(String::from_utf8_lossy(&only.0).chars().map(|only| (only, only))),
        _ => ClassUnicode::empty(),
    }
}

pub(super) fn set_of(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(first, last)| ClassUnicodeRange::new(first, last)))
}

pub(super) fn complement(mut set: ClassUnicode) -> ClassUnicode {
    set.negate();
    set
}

pub(super) fn contains(set: &ClassUnicode, character: char) -> bool {
    let ranges = set.ranges();
    ranges.get(ranges.partition_point(|range| range.end() < character)).is_some_and(|range| range.start() <= character)
}
