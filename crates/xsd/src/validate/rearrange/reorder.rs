//! Finds an order of the children that their parent's model accepts.

use hashbrown::HashMap;

use super::solve::{COMPLETE, Change, Reading, Solver};
use crate::content::{Cursor, Leaf};

/// So many steps may be spent on finding one moved block.
const LONGEST_SEARCH: u64 = 200_000;

impl Solver<'_> {
    /// A new order that takes in the refused child at `place`, with its reach.
    pub(super) fn reordering(&mut self, place: usize) -> Option<(usize, Change)> {
        if self.guesser.model.is_unordered() {
            return None;
        }
        let (reach, start, order) = match self.moved_block(place) {
            Some(moved @ (COMPLETE, ..)) => moved,
            moved => match (moved, self.sorted(place)) {
                // The block settles all that is out of order here, so what stops it is another mistake.
                (Some((reach, start, order)), Some((most, from, sorted)))
                    if start + order.len() >= from + sorted.len() =>
                {
                    (reach.max(most), start, order)
                }
                (moved, sorted) => sorted.or(moved)?,
            },
        };
        Some((reach, Change::Reorder { refused: place, start, order }))
    }

    /// The best exchange of two neighbouring runs of children, `start..middle` and `middle..end`.
    fn moved_block(&mut self, place: usize) -> Option<(usize, usize, Vec<usize>)> {
        let (children, length, floor) =
            (self.children, self.order.len(), self.effort_left.saturating_sub(LONGEST_SEARCH));
        let is_border = move |&at: &usize| at == 0 || at == place || children[at - 1].symbol != children[at].symbol;
        let starts = (self.settled..=place).rev().filter(is_border);
        let too_late = starts.clone().skip(1).map(|start| (start, place));
        let too_early =
            starts.flat_map(|start| (place + 1..length).filter(is_border).map(move |middle| (start, middle)));
        let mut best: Option<(usize, [usize; 3])> = None;
        'search: for (start, middle) in too_late.chain(too_early) {
            let mut ahead = self.cursors[start].clone();
            for end in middle + 1..=length {
                if self.effort_left <= floor || best.is_some_and(|(reach, _)| reach == COMPLETE) {
                    break 'search;
                }
                let is_known = self.readings[end - 1] == Reading::Known;
                if !self.step(&mut ahead, end - 1) || (end == middle + 1 && !is_known) {
                    break;
                }
                let mut behind = ahead.clone();
                if is_known && (start..middle).all(|child| self.step(&mut behind, child)) {
                    let reach = self.reach(behind, end);
                    best = best.filter(|(most, _)| *most >= reach).or(Some((reach, [start, middle, end])));
                }
            }
        }
        best.map(|(reach, [start, middle, end])| (reach, start, (middle..end).chain(start..middle).collect()))
    }

    /// For each place, a number that is greater if the model wants its child later. Children that may alternate share one.
    fn ranks(&mut self) -> Vec<u32> {
        let model = self.guesser.model;
        let leaf_of = |child: usize| match self.readings[child] {
            Reading::Known => model.declarations(self.children[child].symbol).next(),
            Reading::Unknown(Some(symbol)) | Reading::As(symbol) => model.declarations(symbol).next(),
            _ => None,
        };
        let leaves: Vec<Option<Leaf>> = (self.settled..self.order.len()).map(|child| Some(leaf_of(child)?.0)).collect();
        let mut distinct: Vec<Leaf> = leaves.iter().flatten().copied().collect();
        tiny_sort::stable::sort_by_key(&mut distinct, |&leaf| model.order(leaf));
        distinct.dedup();
        let (mut ranks, mut rank) = (HashMap::new(), 0);
        for (index, &leaf) in distinct.iter().enumerate() {
            let may_alternate =
                index > 0 && self.spend(model.size() as u64) && model.can_precede(leaf, distinct[index - 1]);
            rank += u32::from(!may_alternate);
            ranks.insert(leaf, rank);
        }
        // What the model does not name stays with the child before it.
        let rank_of = |last: &mut u32, leaf: Option<Leaf>| {
            *last = leaf.map_or(*last, |leaf| ranks[&leaf]);
            Some(*last)
        };
        leaves.into_iter().scan(0, rank_of).collect()
    }

    /// The shortest run of children around `place` that sorting changes, if it then lacks nothing that is there.
    fn sorted(&mut self, place: usize) -> Option<(usize, usize, Vec<usize>)> {
        let (ranks, first) = (self.ranks(), self.settled);
        self.spend(ranks.len() as u64);
        let mut order: Vec<usize> = (first..self.order.len()).collect();
        tiny_sort::stable::sort_by_key(&mut order, |child| ranks[child - first]);
        // No child crosses a border.
        let latest = order.iter().scan(0, |latest, &child| {
            *latest = child.max(*latest);
            Some(*latest)
        });
        let borders: Vec<usize> =
            (first + 1..).zip(latest).filter(|(border, latest)| latest < border).map(|(border, _)| border).collect();
        let next = borders.partition_point(|&border| border <= place);
        let (start, end) = (next.checked_sub(1).map_or(first, |before| borders[before]), *borders.get(next)?);
        let order = Some(order[start - first..end - first].to_vec()).filter(|order| order.len() > 1)?;
        let mut cursor = self.cursors[start].clone();
        for &child in &order {
            if !self.step(&mut cursor, child) {
                cursor = self.after_absent(&cursor, child)?;
            }
        }
        // Whatever follows, deleting or adding a child is worse than this.
        Some((COMPLETE, start, order))
    }

    /// Where the model is after `child`, if all that it lacks before that is absent altogether.
    fn after_absent(&mut self, cursor: &Cursor, child: usize) -> Option<Cursor> {
        let (guesser, symbol) = (self.guesser, self.children[child].symbol);
        self.spend(guesser.model.size() as u64).then_some(())?;
        let (leaves, mut before) =
            guesser.model.shortest_way(cursor, |cursor| guesser.after(cursor, symbol).is_some())?;
        (!leaves.iter().any(|leaf| self.present.contains(leaf)) && self.step(&mut before, child)).then_some(before)
    }
}
