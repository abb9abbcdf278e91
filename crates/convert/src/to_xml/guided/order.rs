//! Puts the children of an element into an order that its content model accepts. JSON objects have none of their own.

use std::ops::Range;

use xmlproof_xsd::components::{Components, Symbol};
use xmlproof_xsd::content::{ContentModel, Cursor};

use super::plan::Planned;

/// Steps that a search may take, for each child and each name that could stand in its place.
const SEARCH_STEPS: usize = 16;

/// What ordering needs to know of a child.
#[derive(Clone, Copy)]
pub struct Place {
    pub symbol: Symbol,
    /// Where the schema first writes it.
    pub rank: u32,
    /// The rank at which the repeating group around it starts, if it is in one.
    pub repeat_start: Option<u32>,
}

/// What came of ordering.
pub enum Order<'a> {
    Fits,
    /// The children are in the schema's order, in which a validator can say what is amiss.
    Unfit,
    /// They fit in ways that put this child with different siblings.
    Ambiguous(Planned<'a>),
}

/// One content model.
pub struct Orderer<'a> {
    pub components: &'a Components,
    pub model: &'a ContentModel,
    /// See [`crate::shape::Shape::has_one_order`].
    pub has_one_order: bool,
}

impl Orderer<'_> {
    /// Reorders `children` as little as it can, never changing the order of those with one name.
    pub fn arrange<'a>(&self, children: &mut Vec<Planned<'a>>) -> Order<'a> {
        if self.accepts(children) {
            return Order::Fits;
        }
        tiny_sort::stable::sort_by_key(children, |child| child.target.place.rank);
        if self.accepts(children) {
            return Order::Fits;
        }
        if self.has_one_order {
            return Order::Unfit;
        }
        let places: Vec<Place> = children.iter().map(|child| child.target.place).collect();
        let Some(order) = self.search(&places, true).or_else(|| self.search(&places, false)) else {
            return Order::Unfit;
        };
        let other = has_uneven_arrays(children).then(|| self.search(&places, false)).flatten();
        let moved = other.and_then(|other| Some(children[*other.iter().zip(&order).find(|(a, b)| a != b)?.1]));
        *children = order.into_iter().map(|index| children[index]).collect();
        moved.map_or(Order::Fits, Order::Ambiguous)
    }

    /// Orders the arrays of a repeating group as the columns of a table: items with one index are one round of it.
    pub fn arrange_by_index<'a>(&self, children: &mut [Planned<'a>]) -> Order<'a> {
        tiny_sort::stable::sort_by_key(children, |child| match child.target.place {
            Place { rank, repeat_start: Some(start), .. } => (start, child.index.unwrap_or(0), rank),
            Place { rank, .. } => (rank, 0, rank),
        });
        if self.accepts(children) { Order::Fits } else { Order::Unfit }
    }

    pub fn accepts(&self, children: &[Planned]) -> bool {
        let mut cursor = Cursor::default();
        children.iter().all(|child| self.model.step(self.components, &mut cursor, child.target.place.symbol).is_some())
            && self.model.can_end(&cursor)
    }

    /// Deals the children out from one queue for each name, backing up when stuck, and gives their indices.
    ///
    /// With `takes_turns` it prefers the next name to the same one again, which pairs the arrays of `(a, b)*`.
    fn search(&self, places: &[Place], takes_turns: bool) -> Option<Vec<usize>> {
        let mut queues: Vec<Range<usize>> = Vec::new();
        for run in places.chunk_by(|a, b| a.symbol == b.symbol) {
            let start = queues.last().map_or(0, |last| last.end);
            queues.push(start..start + run.len());
        }
        // For each child dealt: its index and queue, how many queues had been tried for its turn, and the cursor before it.
        let mut dealt: Vec<(usize, usize, usize, Cursor)> = Vec::new();
        let (mut cursor, mut tried) = (Cursor::default(), 0);
        for _ in 0..SEARCH_STEPS * (places.len() + SEARCH_STEPS) * queues.len().min(4 * SEARCH_STEPS) {
            if dealt.len() == places.len() && self.model.can_end(&cursor) {
                return Some(dealt.into_iter().map(|(index, ..)| index).collect());
            }
            if tried == queues.len() {
                let queue;
                (_, queue, tried, cursor) = dealt.pop()?;
                queues[queue].start -= 1;
                continue;
            }
            let queue =
                (dealt.last().map_or(0, |&(_, last, ..)| last + usize::from(takes_turns)) + tried) % queues.len();
            tried += 1;
            let (Some(index), before) = (queues[queue].clone().next(), cursor.clone()) else { continue };
            if self.model.step(self.components, &mut cursor, places[index].symbol).is_some() {
                queues[queue].start += 1;
                dealt.push((index, queue, std::mem::take(&mut tried), before));
            }
        }
        None
    }
}

/// Whether two names of one repeating group occur unequally often. `children` are in the schema's order.
fn has_uneven_arrays(children: &[Planned]) -> bool {
    let runs: Vec<_> = children.chunk_by(|a, b| a.target.place.symbol == b.target.place.symbol).collect();
    let group = |run: &[Planned]| run[0].target.place.repeat_start;
    runs.windows(2)
        .any(|pair| group(pair[0]).is_some() && group(pair[0]) == group(pair[1]) && pair[0].len() != pair[1].len())
}
