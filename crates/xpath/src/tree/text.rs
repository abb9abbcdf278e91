//! Text nodes, which are not stored: each is the text between two tags, and the stored nodes know where that lies.
//!
//! They are more than half the nodes of an indented document, and few expressions ask for them.

use super::node::TEXT_AFTER;
use super::{Entry, Node, NodeKind};
use crate::syntax::Axis;

impl Entry {
    /// Where the text after it starts.
    fn text_end(&self) -> u32 {
        self.value[usize::from(self.kind == NodeKind::Element)]
    }
}

impl<'a> Node<'a> {
    /// For a text node, the stored sibling before it, or its parent if it has none.
    #[inline]
    pub(super) fn text_follows(self) -> Option<u32> {
        (self.part & TEXT_AFTER != 0).then_some(self.part & !TEXT_AFTER)
    }

    /// The first stored node after `previous`, which is one of its children or, for the start of its content, itself.
    pub(super) fn stored_after(self, previous: u32) -> u32 {
        if previous != self.index {
            return self.tree.entries[previous as usize].end;
        }
        let inner = &self.tree.entries[self.index as usize + 1..self.entry().end as usize];
        self.index + 1 + inner.iter().take_while(|entry| entry.kind == NodeKind::Attribute).count() as u32
    }

    /// Where its own text after `previous` lies.
    pub(super) fn text_range(self, previous: u32) -> [u32; 2] {
        let (entries, own, next) = (&self.tree.entries, self.entry(), self.stored_after(previous));
        let start = if previous == self.index { own.value[0] } else { entries[previous as usize].text_end() };
        [start, if next < own.end { entries[next as usize].value[0] } else { own.value[1] }]
    }

    fn text_after(self, previous: u32) -> Option<Self> {
        let [start, end] = self.text_range(previous);
        (start < end).then_some(Self { part: TEXT_AFTER | previous, ..self })
    }

    fn stored_child_after(self, previous: u32) -> Option<Self> {
        Some(self.stored_after(previous)).filter(|&next| next < self.entry().end).map(|next| Self::at(self.tree, next))
    }

    fn first_child(self) -> Option<Self> {
        let has_children = matches!(self.kind(), NodeKind::Document | NodeKind::Element);
        has_children.then(|| self.text_after(self.index).or_else(|| self.stored_child_after(self.index)))?
    }

    /// Its parent, unless it is `root` or no child.
    fn parent_of_siblings(self, root: u32) -> Option<Self> {
        let is_root = self.is_stored() && self.index == root;
        self.parent().filter(|_| !is_root && !matches!(self.kind(), NodeKind::Attribute | NodeKind::Namespace))
    }

    fn next_sibling(self, root: u32) -> Option<Self> {
        let parent = self.parent_of_siblings(root)?;
        match self.text_follows() {
            Some(previous) => parent.stored_child_after(previous),
            None => parent.text_after(self.index).or_else(|| parent.stored_child_after(self.index)),
        }
    }

    fn previous_sibling(self, root: u32) -> Option<Self> {
        let parent = self.parent_of_siblings(root)?;
        let stored = self.walk(Axis::PrecedingSibling, root).next();
        let text = self.is_stored().then(|| parent.text_after(stored.unwrap_or(parent).index));
        text.flatten().or(stored)
    }

    /// The next node in document order that is inside `root`, but not inside this one.
    fn next_outside(self, root: u32) -> Option<Self> {
        if matches!(self.kind(), NodeKind::Attribute | NodeKind::Namespace) {
            let element = self.parent()?;
            return element.first_child().or_else(|| element.next_outside(root));
        }
        self.ancestors_or_self().take_while(|node| node.index >= root).find_map(|node| node.next_sibling(root))
    }

    fn onward_from(first: Option<Self>, root: u32) -> impl Iterator<Item = Self> {
        std::iter::successors(first, move |node| node.first_child().or_else(|| node.next_outside(root)))
    }

    /// Its children of every kind. Attributes are not children.
    pub fn children(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.first_child(), move |child| child.next_sibling(self.index))
    }

    /// Its children, their children and so on, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        Self::onward_from(self.first_child(), self.index)
    }

    /// Itself, and then its descendants.
    pub(crate) fn descendants_or_self(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.descendants())
    }

    /// A stored node, and the text nodes between it and the next stored one, in document order.
    fn with_text_after(self, root: u32) -> impl Iterator<Item = Self> {
        let (next, is_attribute) = (self.index + 1, self.kind() == NodeKind::Attribute);
        let last = self.parent().filter(|_| is_attribute).unwrap_or(self);
        let has_content = matches!(last.kind(), NodeKind::Document | NodeKind::Element);
        let first = (has_content && last.stored_after(last.index) == next).then(|| last.text_after(last.index));
        let ended = last.ancestors_or_self().take_while(move |node| node.entry().end == next && node.index != root);
        let after_ends = ended.filter_map(|node| node.parent()?.text_after(node.index));
        (!is_attribute).then_some(self).into_iter().chain(first.flatten()).chain(after_ends)
    }

    fn preceding(self, root: u32) -> impl Iterator<Item = Self> {
        let last = self.text_follows().map_or(self.index, |previous| self.stored_after(previous) - 1);
        let earlier = (root..=last).rev().flat_map(move |index| {
            Self::at(self.tree, index).with_text_after(root).collect::<Vec<_>>().into_iter().rev()
        });
        earlier.filter(move |node| *node < self && !node.contains(self))
    }

    /// The nodes on an axis with its text nodes, if it can have any that [`Self::walk`] leaves out.
    pub(crate) fn walk_with_text(self, axis: Axis, root: u32) -> Option<Box<dyn Iterator<Item = Self> + 'a>> {
        let siblings = |step: fn(Self, u32) -> Option<Self>| {
            std::iter::successors(step(self, root), move |&sibling| step(sibling, root))
        };
        Some(match axis {
            Axis::Child => Box::new(self.children()),
            Axis::Descendant => Box::new(self.descendants()),
            Axis::DescendantOrSelf => Box::new(self.descendants_or_self()),
            Axis::Following => Box::new(Self::onward_from(self.next_outside(root), root)),
            Axis::FollowingSibling => Box::new(siblings(Self::next_sibling)),
            Axis::PrecedingSibling => Box::new(siblings(Self::previous_sibling)),
            Axis::Preceding => Box::new(self.preceding(root)),
            _ => return None,
        })
    }
}
