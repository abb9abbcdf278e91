//! Finds two particles that could take the same child: Unique Particle Attribution (XSD 1.1 Structures, 3.8.6.4).

use std::ops::Range;

use super::{ContentModel, Leaf};
use crate::components::{Components, NameId, Term};

/// Two leaves that compete, in the order written.
pub(crate) struct Ambiguity {
    pub leaves: [Leaf; 2],
    /// A name that both take, unless both are wildcards.
    pub name: Option<NameId>,
}

/// Leaves of which no two may be possible at once. With a `wildcard`, only that one competes with the others.
struct Rivals {
    leaves: Vec<Leaf>,
    wildcard: Option<Leaf>,
}

impl Rivals {
    /// Up to two of the leaves in `targets`, which is all that it takes to find a pair.
    fn within<'a>(&'a self, targets: &'a Range<u32>) -> impl Iterator<Item = Leaf> + 'a {
        let first = self.leaves.partition_point(|leaf| leaf.0 < targets.start);
        self.leaves[first..].iter().copied().take_while(|leaf| leaf.0 < targets.end).take(2)
    }

    fn pair(&self, one: &Range<u32>, other: &Range<u32>) -> Option<[Leaf; 2]> {
        let pair_of = |leaf: Leaf, targets| Some([leaf, self.within(targets).find(|&rival| rival != leaf)?]);
        match self.wildcard {
            Some(leaf) if one.contains(&leaf.0) => pair_of(leaf, other),
            Some(leaf) if other.contains(&leaf.0) => pair_of(leaf, one),
            Some(_) => None,
            None => self.within(one).find_map(|leaf| pair_of(leaf, other)),
        }
    }
}

impl ContentModel {
    /// The first ambiguity found. In XSD 1.1 an element does not compete with a wildcard.
    pub(crate) fn ambiguity(&self, components: &Components) -> Option<Ambiguity> {
        for named in self.entries.chunk_by(|a, b| a.name == b.name).filter(|named| named.len() > 1) {
            let rivals = Rivals { leaves: named.iter().map(|entry| entry.leaf).collect(), wildcard: None };
            if let Some(leaves) = self.meeting(&rivals) {
                return Some(Ambiguity { leaves, name: Some(named[0].name) });
            }
        }
        self.wildcards.iter().find_map(|&(leaf, wildcard)| {
            let wildcard = &components[wildcard];
            let overlapping =
                self.wildcards.iter().filter(|(_, other)| components[*other].namespaces.overlaps(&wildcard.namespaces));
            let admitted = self
                .entries
                .iter()
                .filter(|entry| !components.is_1_1() && wildcard.admits(components.names.symbol_of(entry.name)));
            let mut leaves: Vec<Leaf> =
                overlapping.map(|(leaf, _)| *leaf).chain(admitted.map(|entry| entry.leaf)).collect();
            leaves.sort_unstable();
            leaves.dedup();
            let leaves = self.meeting(&Rivals { leaves, wildcard: Some(leaf) })?;
            let name = leaves.iter().find_map(|&leaf| match self.particle(leaf).term {
                Term::Element(element) => Some(components[element].name),
                _ => None,
            });
            Some(Ambiguity { leaves, name })
        })
    }

    /// Two rivals that are both possible in some state.
    fn meeting(&self, rivals: &Rivals) -> Option<[Leaf; 2]> {
        let everything = 0..self.leaves.len() as u32;
        let mut pair = rivals.pair(&everything, &everything)?;
        if !self.is_all {
            pair = self.moves.iter().filter(|step| rivals.within(&step.targets).next().is_some()).find_map(|step| {
                let mut together = std::iter::successors(Some(step), |at| self.moves.get(at.next as usize))
                    .take(if step.is_exclusive { 1 } else { usize::MAX });
                together.find_map(|other| rivals.pair(&step.targets, &other.targets))
            })?;
        }
        pair.sort_unstable_by_key(|&leaf| self.order(leaf));
        Some(pair)
    }
}
