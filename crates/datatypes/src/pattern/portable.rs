//! Writes a pattern in the syntax that RE2 and ECMAScript (with its `u` flag) share.
//!
//! The two dialects look like XML Schema's but differ: `\d` and `\w` are ASCII only, `.` takes a carriage return,
//! `^` and `$` are anchors, and there are no blocks and no subtraction.

use std::fmt::Write;

use regex_syntax::hir::ClassUnicode;

use super::class::complement;
use super::{Class, ClassItem, NamedSet, RegexPart};

/// The most that RE2 lets nested counted repeats multiply to.
const RE2_REPEATS: u32 = 1_000;

/// A pattern for RE2 and for ECMAScript with the `u` flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Portable {
    /// The pattern, anchored at both ends.
    pub text: String,
    /// Whether it matches just what the original does. If not, it matches more: a count was too large for RE2.
    pub exact: bool,
}

impl Portable {
    pub(super) fn new<'a>(trees: impl Iterator<Item = &'a RegexPart>) -> Self {
        let mut branches: Vec<_> = trees.cloned().collect();
        let tree = if branches.len() == 1 { branches.remove(0) } else { RegexPart::Choice(branches) };
        let mut portable = Self { text: "^".into(), exact: true };
        portable.write(&tree, RE2_REPEATS);
        portable.text.push('$');
        portable
    }

    /// Writes `node`, within which counts may multiply to `room`.
    fn write(&mut self, node: &RegexPart, room: u32) {
        match node {
            RegexPart::Char(character) => self.write_char(*character, r"\^$.|?*+()[]{}"),
            RegexPart::Class(class) => self.write_class(class),
            RegexPart::Sequence(nodes) => nodes.iter().for_each(|node| self.write(node, room)),
            RegexPart::Choice(branches) => {
                self.text.push('(');
                for (index, branch) in branches.iter().enumerate() {
                    self.text += if index > 0 { "|" } else { "" };
                    self.write(branch, room);
                }
                self.text.push(')');
            }
            RegexPart::Repeat { node, min, max, .. } => self.write_repeat(node, *min, *max, room),
            RegexPart::Capture(_, node) => self.write(node, room),
            RegexPart::Anchor(_) | RegexPart::BackReference(_) => self.exact = false,
        }
    }

    fn write_repeat(&mut self, node: &RegexPart, min: u32, max: Option<u32>, room: u32) {
        let counts = (min.min(room), max.filter(|&max| max <= room));
        self.exact &= counts == (min, max);
        let needs_group = matches!(node, RegexPart::Sequence(_) | RegexPart::Repeat { .. });
        self.text += if needs_group { "(" } else { "" };
        self.write(node, room / counts.1.unwrap_or(counts.0).max(1));
        self.text += if needs_group { ")" } else { "" };
        self.text += &match counts {
            (0, None) => "*".into(),
            (1, None) => "+".into(),
            (0, Some(1)) => "?".into(),
            (min, None) => format!("{{{min},}}"),
            (min, Some(max)) if min == max => format!("{{{min}}}"),
            (min, Some(max)) => format!("{{{min},{max}}}"),
        };
    }

    fn write_class(&mut self, class: &Class) {
        let characters = class.characters();
        let is_all_or_nothing = characters.ranges().is_empty() || complement(characters.clone()).ranges().is_empty();
        if class.subtracted.is_some() || is_all_or_nothing {
            return self.write_set(characters);
        }
        let bare = !class.negated && matches!(class.items[..], [item] if property(item).is_some());
        self.text += if bare {
            ""
        } else if class.negated {
            "[^"
        } else {
            "["
        };
        for &item in &class.items {
            match (item, property(item)) {
                (_, Some(property)) => self.text += &property,
                (ClassItem::Range(first, last), _) => self.write_range(first, last),
                (ClassItem::In(NamedSet::Word), _) => self.text += r"\p{L}\p{M}\p{N}\p{S}",
                _ => self.write_ranges(&Class::of([item]).characters()),
            }
        }
        self.text += if bare { "" } else { "]" };
    }

    fn write_set(&mut self, set: ClassUnicode) {
        let outside = complement(set.clone());
        let (opening, listed) = match (set.ranges().len(), outside.ranges().len()) {
            (0, _) => (r"[^\s\S", &set),
            (_, 0) => (r"[\s\S", &outside),
            (inside, fewer) if fewer < inside => ("[^", &outside),
            _ => ("[", &set),
        };
        self.text += opening;
        self.write_ranges(listed);
        self.text.push(']');
    }

    fn write_ranges(&mut self, set: &ClassUnicode) {
        set.iter().for_each(|range| self.write_range(range.start(), range.end()));
    }

    fn write_range(&mut self, first: char, last: char) {
        const SPECIAL: &str = r"\^-[]";
        self.write_char(first, SPECIAL);
        if first != last {
            self.text.push('-');
            self.write_char(last, SPECIAL);
        }
    }

    /// The dialects share no escape for a character past U+00FF, so those are written as themselves.
    fn write_char(&mut self, character: char, special: &str) {
        _ = match character {
            '\t' | '\n' | '\r' => write!(self.text, "{}", character.escape_default()),
            _ if character.is_control() => write!(self.text, r"\x{:02X}", u32::from(character)),
            _ if special.contains(character) => write!(self.text, r"\{character}"),
            _ => self.text.write_char(character),
        };
    }
}

/// The item as `\p{…}`, if both dialects read that alike. RE2 leaves unassigned characters out of `C` and lacks `Cn`.
fn property(item: ClassItem) -> Option<String> {
    match item {
        ClassItem::In(NamedSet::Category("C" | "Cn")) | ClassItem::NotIn(NamedSet::Category("C" | "Cn")) => None,
        ClassItem::In(NamedSet::Category(name)) => Some(format!(r"\p{{{name}}}")),
        ClassItem::NotIn(NamedSet::Category(name)) => Some(format!(r"\P{{{name}}}")),
        _ => None,
    }
}
