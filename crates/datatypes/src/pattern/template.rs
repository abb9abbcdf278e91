//! Matches the patterns that give each position its own class, such as `ORD-[0-9]{4,9}` or `.{1,4000}`.
//!
//! Most patterns in real schemas are like that. They need no automaton, so nothing has to be built, each character
//! is tested without waiting for the one before, and the last count may be of any size.

use std::ops::RangeInclusive;

use regex_syntax::hir::ClassUnicode;

use super::{RegexPart, class};

/// The position from which all share one class. Each up to it has a bit of a `u64`.
const LAST_POSITION: u32 = u64::BITS - 1;

/// A character or class, and how often it comes at least and at most.
type Run<'a> = (&'a RegexPart, u32, Option<u32>);

/// The runs of `tree`, if it is a sequence of them in which only the last may vary or be long.
pub(super) fn runs(tree: &RegexPart) -> Option<impl Iterator<Item = Run<'_>>> {
    fn run(node: &RegexPart) -> Option<Run<'_>> {
        let (leaf, min, max) = if let RegexPart::Repeat { node, min, max, .. } = node {
            (&**node, *min, *max)
        } else {
            (node, 1, Some(1))
        };
        matches!(leaf, RegexPart::Char(_) | RegexPart::Class(_)).then_some((leaf, min, max))
    }
    let pieces = if let RegexPart::Sequence(pieces) = tree { pieces } else { std::slice::from_ref(tree) };
    let (last, earlier) = pieces.split_last()?;
    let fixed_length = |piece| run(piece).and_then(|(_, min, max)| (max == Some(min)).then_some(u64::from(min)));
    let fits = earlier.iter().map(fixed_length).sum::<Option<u64>>()? <= LAST_POSITION.into();
    (fits && run(last).is_some()).then(|| pieces.iter().filter_map(run))
}

pub(super) struct Template {
    /// For each byte, a bit for each position at which it is an allowed ASCII character.
    ascii: [u64; 256],
    /// The class of each run, with the bits of its positions.
    classes: Vec<(u64, ClassUnicode)>,
    lengths: RangeInclusive<usize>,
}

impl Template {
    pub fn new(tree: &RegexPart) -> Option<Self> {
        let mut template = Self { ascii: [0; 256], classes: Vec::new(), lengths: 0..=0 };
        let mut runs = runs(tree)?.peekable();
        while let Some((leaf, min, max)) = runs.next() {
            let start = *template.lengths.start();
            let after = |count: u32| start.saturating_add(count as usize);
            let later = if runs.peek().is_some() { u64::MAX << after(min) } else { 0 };
            let (positions, characters) = (u64::MAX << start & !later, leaf.characters());
            for byte in characters.iter().flat_map(|range| range.start() as usize..=(range.end() as usize).min(0x7F)) {
                template.ascii[byte] |= positions;
            }
            template.classes.push((positions, characters));
            template.lengths = after(min)..=max.map_or(usize::MAX, after);
        }
        Some(template)
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        // The bit moves up with the position, and stays once it is the last.
        let step = |(missing, position): (u64, u64), byte: u8| {
            (missing | (position & !self.ascii[usize::from(byte)]), position << 1 | (position & 1 << LAST_POSITION))
        };
        if text.bytes().fold((0, 1), step).0 == 0 {
            self.lengths.contains(&text.len())
        } else {
            !text.is_ascii() && self.is_match_beyond_ascii(text)
        }
    }

    fn is_match_beyond_ascii(&self, text: &str) -> bool {
        let is_allowed = |(index, character): (usize, char)| {
            let position = 1 << index.min(LAST_POSITION as usize);
            match u8::try_from(character) {
                Ok(byte @ ..0x80) => self.ascii[usize::from(byte)] & position != 0,
                _ => self.classes.iter().any(|(at, set)| at & position != 0 && class::contains(set, character)),
            }
        };
        text.chars().enumerate().all(is_allowed) && self.lengths.contains(&text.chars().count())
    }
}
