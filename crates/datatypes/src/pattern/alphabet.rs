//! Groups the characters that a pattern cannot tell apart into one symbol each.
//!
//! The automaton reads symbols, not UTF-8. `\p{L}{0,2000}` has two, so each of its repeats costs one state instead
//! of hundreds.

use hashbrown::HashMap;
use regex_syntax::hir::ClassUnicode;

use super::class::set_of;
use super::{Class, RegexPart};

/// What identifies a leaf of the tree, so that equal ones are worked out once.
#[derive(PartialEq, Eq, Hash)]
enum Leaf<'a> {
    Char(char),
    Class(&'a Class),
}

impl<'a> Leaf<'a> {
    fn of(node: &'a RegexPart) -> Option<Self> {
        match node {
            RegexPart::Char(character) => Some(Self::Char(*character)),
            RegexPart::Class(class) => Some(Self::Class(class)),
            _ => None,
        }
    }
}

/// The symbol of every character. Symbols count from 0 in the order of their first characters.
pub(super) struct Alphabet {
    /// Where each stretch of characters begins, from 0 upward.
    starts: Vec<u32>,
    /// The symbol of each stretch.
    symbols: Vec<u32>,
    pub len: usize,
}

impl Alphabet {
    /// The alphabet of `tree`, and the tree spelt in it, with each symbol as its [`Self::spelling`].
    pub fn new(tree: &RegexPart) -> (Self, regex_syntax::hir::Hir) {
        let mut sets = HashMap::new();
        tree.for_each_leaf(&mut |node| _ = sets.entry(Leaf::of(node)).or_insert_with(|| node.characters()));
        let edges =
            sets.values().flat_map(|set| set.iter().flat_map(|range| [range.start().into(), after(range.end())]));
        let mut starts: Vec<u32> = edges.chain([0]).collect();
        starts.sort_unstable();
        starts.dedup();
        let mut alphabet = Self { symbols: vec![0; starts.len()], starts, len: 1 };
        sets.values().for_each(|set| alphabet.separate(set));
        alphabet.renumber();
        sets.values_mut().for_each(|set| *set = alphabet.spell(set));
        let hir = tree.to_hir(&mut |node| sets[&Leaf::of(node)].clone());
        (alphabet, hir)
    }

    pub fn symbol(&self, character: char) -> usize {
        self.symbols[self.stretch(character)] as usize
    }

    /// For each symbol, a character beyond ASCII that a document may hold, if it has one.
    pub fn representatives(&self) -> impl Iterator<Item = char> {
        let mut seen = vec![false; self.len];
        let firsts = self.starts.iter().filter_map(|&start| char::from_u32(start)).chain(['é']);
        (firsts.filter(|&first| !first.is_ascii() && !first.is_control() && xmlproof_xml::is_char(first)))
            .filter(move |&first| !std::mem::replace(&mut seen[self.symbol(first)], true))
    }

    /// The character that stands for a symbol in the automaton: one byte for the first 128.
    pub fn spelling(symbol: usize) -> char {
        // The limit on the size of a pattern keeps symbols far below the surrogates.
        char::from_u32(symbol as u32).unwrap_or(char::MAX)
    }

    fn stretch(&self, character: char) -> usize {
        self.starts.partition_point(|&start| start <= character.into()) - 1
    }

    fn stretches(&self, set: &ClassUnicode) -> Vec<usize> {
        set.iter().flat_map(|range| self.stretch(range.start())..=self.stretch(range.end())).collect()
    }

    /// Gives the characters in `set` other symbols than those outside it.
    fn separate(&mut self, set: &ClassUnicode) {
        let stretches = self.stretches(set);
        self.len += self.assign(stretches, self.len);
    }

    fn renumber(&mut self) {
        self.len = self.assign((0..self.starts.len()).collect(), 0);
    }

    /// Replaces the symbols of `stretches` with new ones counted from `first`, and returns how many that took.
    fn assign(&mut self, stretches: Vec<usize>, first: usize) -> usize {
        let mut replacements = HashMap::new();
        for stretch in stretches {
            let next = (first + replacements.len()) as u32;
            self.symbols[stretch] = *replacements.entry(self.symbols[stretch]).or_insert(next);
        }
        replacements.len()
    }

    fn spell(&self, set: &ClassUnicode) -> ClassUnicode {
        let symbols = self.stretches(set).into_iter().map(|stretch| Self::spelling(self.symbols[stretch] as usize));
        set_of(symbols.map(|symbol| (symbol, symbol)))
    }
}

fn after(character: char) -> u32 {
    u32::from(character) + 1
}
