//! Finds the fewest children that would have to be added to get somewhere in a model.

use hashbrown::HashSet;

use super::{ContentModel, Cursor, Leaf};
use crate::components::Occurs;

/// Gives up after this many steps: a repair so long would help nobody.
const LONGEST_SEARCH: usize = 4_000;

impl ContentModel {
    /// The shortest run of leaves that takes `from` to a cursor for which `is_goal` holds, and that cursor.
    pub fn shortest_way(&self, from: &Cursor, is_goal: impl Fn(&Cursor) -> bool) -> Option<(Vec<Leaf>, Cursor)> {
        if self.is_all {
            return self.way_through_all(from.clone(), is_goal);
        }
        let mut reached: Vec<(Cursor, usize)> = vec![(from.clone(), 0)];
        let mut seen = HashSet::new();
        let (mut next, mut steps) = (0, 0);
        while !is_goal(&reached.get(next)?.0) {
            let cursor = reached[next].0.clone();
            // An optional leaf never brings a goal closer.
            let needed = self.expected(&cursor).into_iter().filter(|&leaf| self.particle(leaf).occurs.min > 0);
            for leaf in needed.take(LONGEST_SEARCH.saturating_sub(steps)) {
                steps += 1;
                let mut after = cursor.clone();
                self.step_to(&mut after, leaf);
                if seen.insert((leaf, after.counts.iter().map(|left| left.min).collect::<Vec<_>>())) {
                    reached.push((after, next));
                }
            }
            next += 1;
        }
        let trail = std::iter::successors(Some(next), |&at| Some(reached[at].1)).take_while(|&at| at > 0);
        let mut leaves: Vec<Leaf> = trail.filter_map(|at| reached[at].0.last()).collect();
        leaves.reverse();
        Some((leaves, reached.swap_remove(next).0))
    }

    /// In `xs:all` any order will do, so the leaves that are still owed are taken as written.
    fn way_through_all(&self, mut cursor: Cursor, is_goal: impl Fn(&Cursor) -> bool) -> Option<(Vec<Leaf>, Cursor)> {
        let owed = |leaf: Leaf| {
            cursor.counts.get(leaf.0 as usize).unwrap_or(&self.particle(leaf).occurs).min.min(LONGEST_SEARCH as u64)
        };
        let leaves = self.leaves().flat_map(|leaf| std::iter::repeat_n(leaf, owed(leaf) as usize));
        let leaves: Vec<Leaf> = leaves.take(if is_goal(&cursor) { 0 } else { LONGEST_SEARCH }).collect();
        for &leaf in &leaves {
            self.step_to(&mut cursor, leaf);
        }
        is_goal(&cursor).then_some((leaves, cursor))
    }

    /// Whether `later` may come at some point after `leaf`.
    pub(crate) fn can_precede(&self, leaf: Leaf, later: Leaf) -> bool {
        let is_next = |cursor: &Cursor| self.step_to(&mut cursor.clone(), later);
        self.cursor_after(leaf).is_some_and(|cursor| self.shortest_way(&cursor, is_next).is_some())
    }

    /// A cursor as if `leaf` had just been matched in its proper place, with no repeat still owed.
    pub(crate) fn cursor_after(&self, leaf: Leaf) -> Option<Cursor> {
        let state = self.states.get(leaf.0 as usize + 1).filter(|_| !self.is_all)?;
        let counts = vec![Occurs::ANY; state.width as usize];
        Some(Cursor { state: leaf.0 + 1, counts, ..Cursor::default() })
    }
}
