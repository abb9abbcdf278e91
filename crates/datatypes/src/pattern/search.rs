//! Finds a text that matches several patterns at once, for examples and samples.
//!
//! Generating from one pattern and testing the others almost never succeeds on layered types, such as a URN whose
//! derivation steps each describe another part. So this walks all their automata together, always from the state
//! that is nearest to a match, and never to one where a pattern needs a character that another rules out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use hashbrown::HashSet;

use super::Pattern;
use super::guide::{Continuations, Guide};

/// The effort that searching may take without a useful result, in moves of single automata.
const EFFORT: usize = 5_000_000;
/// What a useful result earns back.
const REWARD: usize = EFFORT / 8;
/// The effort of keeping track of one state.
const BOOKKEEPING: usize = 200;

/// Patterns that must all match.
pub(crate) struct Search<'a> {
    /// The patterns of each derivation step, of which one must match.
    steps: Vec<Vec<&'a Guide>>,
    /// The characters worth trying, the most readable first, in groups that no pattern tells apart.
    groups: Vec<Vec<char>>,
    effort_left: usize,
}

/// A text so far.
struct Prefix {
    /// The row that each automaton has reached.
    rows: Vec<u16>,
    /// The index of the text before its last character, and that character.
    last: Option<(usize, char)>,
}

impl<'a> Search<'a> {
    /// A search for texts that match one pattern from each step.
    pub fn new(steps: impl Iterator<Item = Vec<&'a Pattern>>) -> Self {
        let steps: Vec<Vec<_>> = steps.map(|step| step.into_iter().map(Pattern::guide).collect()).collect();
        let alphabets = || steps.iter().flatten().map(|guide| guide.automaton.alphabet());
        let unusual = alphabets().flat_map(|alphabet| alphabet.representatives());
        let mut characters: Vec<char> = (' '..='~').chain(unusual).chain(['\t', '\n', '\r']).collect();
        tiny_sort::stable::sort(&mut characters);
        characters.dedup();
        let kind =
            |&character: &char| (rank(character), alphabets().map(|one| one.symbol(character)).collect::<Vec<_>>());
        let mut kinds: Vec<_> = characters.iter().map(|character| (kind(character), *character)).collect();
        tiny_sort::stable::sort(&mut kinds);
        let alike = kinds.chunk_by(|left, right| left.0 == right.0);
        let groups = alike.map(|group| group.iter().map(|(_, character)| *character).collect()).collect();
        Self { steps, groups, effort_left: EFFORT }
    }

    /// Allows more searching, because the last result was of use.
    pub fn reward(&mut self) {
        self.effort_left = EFFORT.min(self.effort_left + REWARD);
    }

    /// A short match whose length is within `lengths`. Different `variant`s tend to give different ones.
    pub fn find(&mut self, lengths: RangeInclusive<usize>, variant: usize) -> Option<String> {
        let ((least, most), automata) = (lengths.into_inner(), self.steps.iter().flatten().count());
        let mut prefixes = vec![Prefix { rows: vec![0; automata], last: None }];
        let mut seen = HashSet::new();
        let mut queue = BinaryHeap::from([(Reverse(0), 0, Reverse(0))]);
        loop {
            self.effort_left = self.effort_left.checked_sub(automata * self.groups.len() + BOOKKEEPING)?;
            let (_, length, Reverse(index)) = queue.pop()?;
            if length >= least && self.distances(&prefixes[index].rows)?.1 == 0 {
                return Some(spell(&prefixes, index));
            }
            for (rows, character) in self.continuations(&prefixes[index].rows, length, variant) {
                let length = length + 1;
                if let Some((farthest, total)) = self.distances(&rows)
                    && length + farthest <= most
                    && seen.insert((rows.clone(), length.min(least)))
                {
                    queue.push((Reverse(total.max(least.saturating_sub(length))), length, Reverse(prefixes.len())));
                    prefixes.push(Prefix { rows, last: Some((index, character)) });
                }
            }
        }
    }

    /// The greatest and the total distance of the steps from a match, unless there is plainly none.
    fn distances(&self, rows: &[u16]) -> Option<(usize, usize)> {
        let (mut rows, mut farthest, mut total, mut needed, mut possible) = (rows.iter(), 0, 0, 0, u128::MAX);
        for step in &self.steps {
            let outlooks = step.iter().zip(rows.by_ref()).map(|(guide, &row)| guide.outlook(row));
            let outlook = outlooks.reduce(Continuations::or).filter(|outlook| *outlook != Continuations::HOPELESS)?;
            (farthest, total) = (farthest.max(outlook.distance as usize), total + outlook.distance as usize);
            (needed, possible) = (needed | outlook.needed, possible & outlook.possible);
        }
        (needed & !possible == 0).then_some((farthest, total))
    }

    /// Each state that one more character leads to, with a readable character that does.
    fn continuations(&self, rows: &[u16], length: usize, variant: usize) -> Vec<(Vec<u16>, char)> {
        let mut ways: Vec<(Vec<u16>, Vec<char>)> = Vec::new();
        let mut next = Vec::new();
        for group in &self.groups {
            next.clear();
            next.extend(self.steps.iter().flatten().zip(rows).map(|(guide, &row)| guide.automaton.step(row, group[0])));
            match ways.iter_mut().find(|(known, _)| *known == next) {
                Some((_, alike)) if rank(alike[0]) == rank(group[0]) => alike.extend(group),
                Some(_) => {}
                None => ways.push((next.clone(), group.clone())),
            }
        }
        // The first variant spells `ABC` and `123`. The others scatter, and every fourth also prefers other branches.
        let scatter = (variant as u32).wrapping_mul(0x9E37_79B9).rotate_left(length as u32 % 32 * 7) / 2;
        let turn = length + scatter as usize;
        let rotation = if variant % 4 == 3 { turn % ways.len() } else { 0 };
        ways.rotate_left(rotation);
        let pick = |alike: &[char]| alike[(turn + usize::from(alike[0] == '0')) % alike.len()];
        ways.into_iter().map(|(rows, alike)| (rows, pick(&alike))).collect()
    }
}

/// How readable a character is in an example. Lower is better.
fn rank(character: char) -> u8 {
    match character {
        'A'..='Z' => 0,
        'a'..='z' => 1,
        '0'..='9' => 2,
        '-' | '.' | '_' => 3,
        '!'..='~' => 4,
        _ if character.is_alphanumeric() => 5,
        ' ' => 6,
        _ => 7,
    }
}

fn spell(prefixes: &[Prefix], end: usize) -> String {
    let backwards = std::iter::successors(prefixes[end].last, |&(before, _)| prefixes[before].last);
    backwards.map(|(_, character)| character).collect::<Vec<_>>().into_iter().rev().collect()
}
