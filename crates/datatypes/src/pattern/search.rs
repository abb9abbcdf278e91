//! Finds a text that matches several patterns at once, for examples and samples.
//!
//! Generating from one pattern and testing the others almost never succeeds on layered types, such as a URN whose
//! three derivation steps each describe another part. So this walks all their automata together, always from the
//! state that is nearest to a match.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::RangeInclusive;

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::matcher::Automaton;
use super::{Node, Pattern};

/// The states that one search may leave, beyond one for each character that it must find.
const STEPS: usize = 5_000;
const UNREACHABLE: u32 = u32::MAX;

/// A row of each automaton's table.
type Rows = SmallVec<[u16; 8]>;

/// Patterns that must all match.
pub(crate) struct Search {
    /// Each automaton, and how many characters each of its rows is from a match.
    guides: Vec<(Automaton, Vec<u32>)>,
    /// The characters worth trying, the most readable first.
    characters: Vec<char>,
}

/// A text so far, as its last character and the index of what came before.
struct Prefix {
    rows: Rows,
    length: usize,
    last: Option<(usize, char)>,
}

impl Search {
    /// A search for texts that match one pattern from each step.
    pub fn new<'a>(steps: impl Iterator<Item = Vec<&'a Pattern>>) -> Self {
        let guide = |step: Vec<&Pattern>| {
            let automaton =
                Automaton::for_search(&Node::Choice(step.iter().map(|one| one.tree().abridged()).collect()));
            let distances = distances(&automaton);
            (automaton, distances)
        };
        let guides: Vec<_> = steps.map(guide).collect();
        let unusual = guides.iter().flat_map(|(automaton, _)| automaton.alphabet().representatives());
        let mut characters: Vec<char> = ('!'..='~').chain(unusual).chain([' ', '\t', '\n', '\r']).collect();
        characters.sort_by_key(|&character| (rank(character), character));
        characters.dedup();
        Self { guides, characters }
    }

    /// A short match whose length is within `lengths`. Different `variant`s tend to give different ones.
    pub fn find(&self, lengths: RangeInclusive<usize>, variant: usize) -> Option<String> {
        let (least, most) = lengths.into_inner();
        let mut prefixes = vec![Prefix { rows: Rows::from_elem(0, self.guides.len()), length: 0, last: None }];
        let mut seen = HashSet::new();
        let mut queue = BinaryHeap::from([(Reverse(0), 0, Reverse(0))]);
        for _ in 0..STEPS + least {
            let (_, length, Reverse(index)) = queue.pop()?;
            if length >= least && self.distances(&prefixes[index].rows).all(|distance| distance == 0) {
                return Some(spell(&prefixes, index));
            }
            for (rows, character) in self.continuations(&prefixes[index], variant) {
                let farthest = self.distances(&rows).max().unwrap_or(0);
                let length = length + 1;
                if farthest != UNREACHABLE
                    && length + farthest as usize <= most
                    && seen.insert((rows.clone(), length.min(least)))
                {
                    let remaining = self.distances(&rows).map(|distance| distance as usize).sum::<usize>();
                    queue.push((Reverse(remaining.max(least.saturating_sub(length))), length, Reverse(prefixes.len())));
                    prefixes.push(Prefix { rows, length, last: Some((index, character)) });
                }
            }
        }
        None
    }

    fn distances(&self, rows: &Rows) -> impl Iterator<Item = u32> {
        self.guides.iter().zip(rows).map(|((_, distances), &row)| distances[usize::from(row)])
    }

    /// Each state that one more character leads to, with a readable character that does.
    fn continuations(&self, prefix: &Prefix, variant: usize) -> Vec<(Rows, char)> {
        let mut groups: Vec<(Rows, Vec<char>)> = Vec::new();
        for &character in &self.characters {
            let step = |((automaton, _), &row): (&(Automaton, _), _)| automaton.step(row, character);
            let Some(rows) = self.guides.iter().zip(&prefix.rows).map(step).collect::<Option<Rows>>() else { continue };
            match groups.iter_mut().find(|(known, _)| *known == rows) {
                Some((_, alike)) if rank(alike[0]) == rank(character) => alike.push(character),
                Some(_) => {}
                None => groups.push((rows, vec![character])),
            }
        }
        // The first variant spells `ABC` and `123`; the others scatter.
        let turn = prefix.length
            + (variant as u32).wrapping_mul(0x9E37_79B9).rotate_left(prefix.length as u32 * 7 % 32) as usize / 2;
        let pick = |alike: &[char]| alike[(turn + usize::from(alike[0] == '0')) % alike.len()];
        if !groups.is_empty() {
            let rotation = variant % 4 / 3 * turn % groups.len();
            groups.rotate_left(rotation);
        }
        groups.into_iter().map(|(rows, alike)| (rows, pick(&alike))).collect()
    }
}

fn rank(character: char) -> u8 {
    match character {
        'A'..='Z' => 0,
        'a'..='z' => 1,
        '0'..='9' => 2,
        '-' | '.' | '_' => 3,
        _ if character.is_alphanumeric() => 4,
        _ if !character.is_whitespace() => 5,
        ' ' => 6,
        _ => 7,
    }
}

fn spell(prefixes: &[Prefix], end: usize) -> String {
    let backwards = std::iter::successors(prefixes[end].last, |&(before, _)| prefixes[before].last);
    backwards.map(|(_, character)| character).collect::<Vec<_>>().into_iter().rev().collect()
}

/// For each row, by its offset, the fewest characters that lead from it to a match.
fn distances(automaton: &Automaton) -> Vec<u32> {
    let cells = automaton.rows().last().map_or(1, |(row, ..)| usize::from(row) + 1);
    let (mut distances, mut sources) = (vec![UNREACHABLE; cells], vec![Vec::new(); cells]);
    let mut queue = VecDeque::new();
    for (row, targets, accepts) in automaton.rows() {
        for target in targets {
            sources.get_mut(usize::from(*target)).into_iter().for_each(|sources| sources.push(row));
        }
        queue.extend(accepts.then_some((row, 0)));
    }
    while let Some((row, distance)) = queue.pop_front() {
        if distances[usize::from(row)] == UNREACHABLE {
            distances[usize::from(row)] = distance;
            queue.extend(sources[usize::from(row)].iter().map(|&source| (source, distance + 1)));
        }
    }
    distances
}
