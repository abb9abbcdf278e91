//! Counts repeats.
//!
//! In `(a{1,2}){2}` nothing says which round a second `a` belongs to, so a cursor keeps every way to count. Each way holds
//! the range of repeats that remain; ways that differ in one range are merged, which keeps them few.

use xmlproof_diagnostics::limits::WAYS_TO_COUNT;

use super::{ContentModel, Cursor, Leaf, Move};
use crate::components::Occurs;

/// What remains of `occurs` after one more round.
pub(super) fn after_one(occurs: Occurs) -> Occurs {
    let max = if occurs.max == Occurs::UNBOUNDED { occurs.max } else { occurs.max - 1 };
    Occurs { min: occurs.min.saturating_sub(1), max }
}

fn allows(row: &[Occurs], step: &Move) -> bool {
    let (kept, closed) = row.split_at(step.kept as usize);
    closed.iter().all(|left| left.min == 0) && !(step.is_counted && kept.last().is_some_and(|left| left.max == 0))
}

/// Widens `new` to cover `old` too, if one row can stand for exactly both.
fn absorb(new: &mut [Occurs], old: &[Occurs]) -> bool {
    if old.iter().zip(&*new).all(|(old, new)| old.is_within(*new)) {
        return true;
    }
    if new.iter().zip(old).all(|(new, old)| new.is_within(*old)) {
        new.copy_from_slice(old);
        return true;
    }
    let mut differing = new.iter_mut().zip(old).filter(|(new, old)| **new != **old);
    match (differing.next(), differing.next()) {
        (Some((new, old)), None) if new.min.max(old.min) <= new.max.min(old.max).saturating_add(1) => {
            *new = Occurs { min: new.min.min(old.min), max: new.max.max(old.max) };
            true
        }
        _ => false,
    }
}

/// Merges the last row of `counts` with those from `first` on.
fn merge_last_row(counts: &mut Vec<Occurs>, first: usize, width: usize) {
    let mut row = first;
    while row + width < counts.len() {
        let last = counts.len() - width;
        let (earlier, new) = counts.split_at_mut(last);
        if absorb(new, &earlier[row..row + width]) {
            counts.drain(row..row + width);
            row = first;
        } else {
            row += width;
        }
    }
}

impl ContentModel {
    fn width(&self, state: u32) -> usize {
        self.states[state as usize].width as usize
    }

    pub(super) fn is_possible(&self, cursor: &Cursor, step: &Move) -> bool {
        cursor.counts.is_empty() || cursor.counts.chunks(self.width(cursor.state)).any(|row| allows(row, step))
    }

    pub(super) fn has_minimums(&self, cursor: &Cursor) -> bool {
        let width = if self.is_all { self.leaves.len() } else { self.width(cursor.state) };
        cursor.counts.chunks(width).any(|row| row.iter().all(|left| left.min == 0))
    }

    /// Replaces the cursor's counts by those after `leaf`, unless no way to count allows it.
    pub(super) fn count_to(&self, cursor: &mut Cursor, leaf: Leaf) -> bool {
        let (width, new_width) = (self.width(cursor.state), self.width(leaf.0 + 1));
        let (old_length, counts) = (cursor.counts.len(), &mut cursor.counts);
        let mut is_allowed = false;
        for step in self.moves_from(cursor.state).filter(|step| step.targets.contains(&leaf.0)) {
            for row in (0..old_length.max(1)).step_by(width.max(1)) {
                if !allows(&counts[row..row + width], step) {
                    continue;
                }
                is_allowed = true;
                if counts.len() - old_length >= WAYS_TO_COUNT * new_width {
                    cursor.is_approximate |= new_width > 0;
                    continue;
                }
                let kept = step.kept as usize;
                counts.extend_from_within(row..row + kept);
                if let Some(repeated) = counts.last_mut().filter(|_| step.is_counted) {
                    *repeated = after_one(*repeated);
                }
                let opened = counts.len();
                let innermost = self.counters.get(self.states[leaf.0 as usize + 1].counter as usize);
                let chain = std::iter::successors(innermost, |counter| self.counters.get(counter.outer as usize));
                counts.extend(chain.take(new_width - kept).map(|counter| counter.initial));
                counts[opened..].reverse();
                merge_last_row(counts, old_length, new_width);
            }
        }
        if is_allowed {
            counts.drain(..old_length);
        }
        is_allowed
    }

    #[inline(never)]
    pub(super) fn count_in_all(&self, cursor: &mut Cursor, leaf: Leaf) -> bool {
        if cursor.counts.is_empty() {
            cursor.counts.extend(self.leaves.iter().map(|(particle, _)| particle.occurs));
        }
        let left = &mut cursor.counts[leaf.0 as usize];
        let is_allowed = left.max > 0;
        if is_allowed {
            *left = after_one(*left);
        }
        is_allowed
    }
}
