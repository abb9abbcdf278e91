//! A document that is still being worked on.
//!
//! Nodes lie in document order, so a subtree, or one optional stretch of content, is a range of them.

use std::ops::Range;

use xmlproof_xsd::components::{ElementId, NameId, Symbol};

use super::values::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Attribute,
    /// With its declaration, unless it was invented for a wildcard.
    Element(Option<ElementId>),
}

/// An element, followed by its attributes and then its children; or an attribute.
pub(super) struct DraftNode<'a> {
    pub kind: Kind,
    /// An invented element has no name, and its namespace may be unknown.
    pub symbol: Symbol,
    pub xsi_type: Option<NameId>,
    pub slot: Option<Slot<'a>>,
    /// One past its last descendant.
    pub end: usize,
    /// The innermost of [`Draft::options`] that holds it.
    pub option: Option<usize>,
    pub is_dropped: bool,
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    pub nodes: Vec<DraftNode<'a>>,
    /// The stretches that the schema allows to be left out.
    pub options: Vec<Range<usize>>,
}

impl Draft<'_> {
    pub fn element_count(&self) -> usize {
        self.nodes.iter().filter(|node| node.kind != Kind::Attribute).count()
    }

    /// Those of `nodes` that have not been dropped.
    pub fn kept(&self, nodes: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        nodes.filter(|&node| !self.nodes[node].is_dropped)
    }

    /// The attributes and child elements of `parent`.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |&node: &usize| node < self.nodes[parent].end;
        let next = move |&node: &usize| Some(self.nodes[node].end).filter(within);
        self.kept(std::iter::successors(Some(parent + 1).filter(within), next))
    }

    /// Drops the smallest optional stretch that holds `node`, and says whether there was one.
    pub fn drop_option_around(&mut self, node: usize) -> bool {
        let Some(option) = self.nodes[node].option else { return false };
        if !self.nodes[node].is_dropped {
            self.nodes[self.options[option].clone()].iter_mut().for_each(|node| node.is_dropped = true);
        }
        true
    }
}
