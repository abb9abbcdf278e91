//! Finds the fewest children that would have to be added to get somewhere in a model.

use hashbrown::HashSet;

use super::{ContentModel, Cursor, Leaf};

/// Gives up after this many cursors: a repair so long would help nobody.
const LONGEST_SEARCH: usize = 2_000;

impl ContentModel {
    /// The shortest run of leaves that takes `from` to a cursor for which `is_goal` holds, and that cursor.
    pub fn shortest_way(&self, from: &Cursor, is_goal: impl Fn(&Cursor) -> bool) -> Option<(Vec<Leaf>, Cursor)> {
        let mut reached: Vec<(Cursor, usize)> = vec![(from.clone(), 0)];
        let mut seen = HashSet::new();
        let mut next = 0;
        while !is_goal(&reached.get(next)?.0) {
            let cursor = reached[next].0.clone();
            for leaf in self.needed_next(&cursor).take(LONGEST_SEARCH.saturating_sub(reached.len())) {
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

    /// The expected leaves that can bring a goal closer. An optional one never does, and in `xs:all` any order will do.
    fn needed_next<'a>(&'a self, cursor: &'a Cursor) -> impl Iterator<Item = Leaf> + 'a {
        let is_needed = move |leaf: &Leaf| match cursor.counts.get(leaf.0 as usize) {
            Some(left) if self.is_all => left.min > 0,
            _ => self.particle(*leaf).occurs.min > 0,
        };
        self.expected(cursor).into_iter().filter(is_needed).take(if self.is_all { 1 } else { usize::MAX })
    }

    /// Whether `later` may come at some point after `leaf`.
    pub(crate) fn can_precede(&self, leaf: Leaf, later: Leaf) -> bool {
        let is_next = |cursor: &Cursor| self.step_to(&mut cursor.clone(), later);
        self.cursor_after(leaf).is_some_and(|cursor| self.shortest_way(&cursor, is_next).is_some())
    }

    /// A cursor as if `leaf` had just been matched in its proper place, with no repeat still owed.
    pub(crate) fn cursor_after(&self, leaf: Leaf) -> Option<Cursor> {
        let state = self.states.get(leaf.0 as usize + 1).filter(|_| !self.is_all)?;
        let counts = vec![crate::components::Occurs::ANY; state.width as usize];
        Some(Cursor { state: leaf.0 + 1, counts, ..Cursor::default() })
    }
}
