//! What lies ahead of each state of a pattern's automaton, to steer a search for matching texts.

use std::collections::VecDeque;

use super::RegexPart;
use super::matcher::Automaton;

/// A set of ASCII characters.
type Ascii = u128;

/// What is still to come on the ways to a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Continuations {
    /// The fewest characters.
    pub distance: u32,
    /// The characters on every way.
    pub needed: Ascii,
    /// The characters on some way.
    pub possible: Ascii,
}

impl Continuations {
    pub const HOPELESS: Self = Self { distance: u32::MAX, needed: Ascii::MAX, possible: 0 };
    const MATCHED: Self = Self { distance: 0, needed: 0, possible: 0 };

    /// The outlook when either way will do.
    pub fn or(self, other: Self) -> Self {
        Self {
            distance: self.distance.min(other.distance),
            needed: self.needed & other.needed,
            possible: self.possible | other.possible,
        }
    }
}

pub(super) struct Guide {
    pub automaton: Automaton,
    /// For each row of its table, in order.
    outlooks: Vec<Continuations>,
}

impl Guide {
    pub fn new(tree: &RegexPart) -> Self {
        let automaton = Automaton::for_search(&tree.abridged());
        let alphabet = automaton.alphabet();
        let (mut members, width) = (vec![0; alphabet.len], alphabet.len + 1);
        (0..0x80_u8).for_each(|byte| members[alphabet.symbol(byte.into())] |= 1 << byte);
        // A character is only needed where no other would do.
        let mut only: Vec<Ascii> =
            members.iter().map(|&set: &Ascii| if set.is_power_of_two() { set } else { 0 }).collect();
        alphabet.representatives().for_each(|other| only[alphabet.symbol(other)] = 0);

        let mut outlooks = vec![Continuations::HOPELESS; automaton.rows().count()];
        let (mut sources, mut changed) = (vec![Vec::new(); outlooks.len()], VecDeque::new());
        for (state, (targets, accepts)) in automaton.rows().enumerate() {
            for (symbol, &target) in targets.iter().enumerate() {
                sources
                    .get_mut(usize::from(target).div_ceil(width))
                    .into_iter()
                    .for_each(|from| from.push((state, symbol)));
            }
            if accepts {
                outlooks[state] = Continuations::MATCHED;
                changed.push_back(state);
            }
        }
        while let Some(state) = changed.pop_front() {
            let Continuations { distance, needed, possible } = outlooks[state];
            for &(source, symbol) in &sources[state] {
                let way = Continuations {
                    distance: distance + 1,
                    needed: needed | only[symbol],
                    possible: possible | members[symbol],
                };
                let better = outlooks[source].or(way);
                changed.extend((std::mem::replace(&mut outlooks[source], better) != better).then_some(source));
            }
        }
        Self { automaton, outlooks }
    }

    pub fn outlook(&self, row: u16) -> Continuations {
        let state = usize::from(row).div_ceil(self.automaton.alphabet().len + 1);
        self.outlooks.get(state).copied().unwrap_or(Continuations::HOPELESS)
    }
}
