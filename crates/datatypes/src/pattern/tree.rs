//! The syntax tree of a pattern.

use regex_syntax::hir::{self, Capture, Hir, Look, Repetition};

use super::Class;

/// A part of a pattern. Its depth is bounded by the limit on pattern nesting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RegexPart {
    /// One given character.
    Char(char),
    /// One character of a class.
    Class(Class),
    /// Each part in turn.
    Sequence(Vec<RegexPart>),
    /// Any one branch.
    Choice(Vec<RegexPart>),
    /// A part, several times over.
    Repeat {
        /// What is repeated.
        node: Box<RegexPart>,
        /// At least so often.
        min: u32,
        /// At most so often.
        max: Option<u32>,
        /// False for XPath's reluctant quantifiers.
        greedy: bool,
    },
    /// In XPath only: a group, numbered from 1.
    Capture(u32, Box<RegexPart>),
    /// In XPath only: `^` or `$`.
    Anchor(Look),
    /// In XPath only: the text that the group with this number matched.
    BackReference(u8),
}

impl RegexPart {
    /// Its characters and classes once counted repeats are written out, as an automaton needs them.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Char(_) | Self::Class(_) | Self::Anchor(_) | Self::BackReference(_) => 1,
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes.iter().map(Self::size).fold(0, u64::saturating_add),
            Self::Repeat { node, min, max, .. } => node.size().saturating_mul(max.unwrap_or(*min).into()),
            Self::Capture(_, node) => node.size(),
        }
        .max(1)
    }

    /// The same pattern, but with the last run of a template cut to the counts that an automaton has room for.
    pub(super) fn abridged(&self) -> Self {
        const LONGEST_RUN: u32 = 10_000;
        let Some(runs) = super::template::runs(self) else { return self.clone() };
        let cut = |(leaf, min, max): (&Self, u32, Option<u32>)| {
            let (min, max) = (min.min(LONGEST_RUN), max.filter(|&max| max <= LONGEST_RUN));
            Self::Repeat { node: leaf.clone().into(), min, max, greedy: true }
        };
        Self::Sequence(runs.map(cut).collect())
    }

    /// Visits each [`Self::Char`] and [`Self::Class`].
    pub(super) fn for_each_leaf<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::Char(_) | Self::Class(_) => visit(self),
            Self::Sequence(nodes) | Self::Choice(nodes) => nodes.iter().for_each(|node| node.for_each_leaf(visit)),
            Self::Repeat { node, .. } | Self::Capture(_, node) => node.for_each_leaf(visit),
            Self::Anchor(_) | Self::BackReference(_) => {}
        }
    }

    /// The characters that a leaf matches.
    pub(super) fn characters(&self) -> hir::ClassUnicode {
        match self {
            Self::Char(character) => super::class::set_of([(*character, *character)]),
            Self::Class(class) => class.characters(),
            _ => hir::ClassUnicode::empty(),
        }
    }

    /// Translates it, with `leaf` deciding what stands for each character and class.
    pub(super) fn to_hir<'a>(&'a self, leaf: &mut dyn FnMut(&'a Self) -> hir::ClassUnicode) -> Hir {
        match self {
            Self::Char(_) | Self::Class(_) => Hir::class(hir::Class::Unicode(leaf(self))),
            Self::Sequence(nodes) => Hir::concat(nodes.iter().map(|node| node.to_hir(leaf)).collect()),
            Self::Choice(nodes) => Hir::alternation(nodes.iter().map(|node| node.to_hir(leaf)).collect()),
            Self::Repeat { node, min, max, greedy } => {
                Hir::repetition(Repetition { min: *min, max: *max, greedy: *greedy, sub: node.to_hir(leaf).into() })
            }
            Self::Capture(index, node) => {
                Hir::capture(Capture { index: *index, name: None, sub: node.to_hir(leaf).into() })
            }
            Self::Anchor(look) => Hir::look(*look),
            Self::BackReference(group) => Hir::literal([super::BACK_REFERENCE, *group]),
        }
    }
}
