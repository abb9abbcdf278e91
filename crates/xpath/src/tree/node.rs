//! One node of a tree: its name, its value, its place and its neighbours.

use std::cmp::Ordering;

use hashbrown::HashSet;
use xmlproof_diagnostics::Span;
use xmlproof_xml::XML_NAMESPACE;

use super::{Entry, NONE, NodeKind, Tree, indices};
use crate::syntax::Axis;

/// A node. Nodes compare in document order.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) index: u32,
    /// Zero for a stored node. Namespace and text nodes are parts of their parent, whose index they have: the number
    /// of a declaration from 1, or [`TEXT_AFTER`] with the index of what the text follows.
    pub(crate) part: u32,
}

pub(super) const TEXT_AFTER: u32 = 1 << 31;

/// The declaration of the prefix `xml`, which is never written.
const XML_DECLARATION: u32 = TEXT_AFTER - 1;

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn at(tree: &'a Tree, index: u32) -> Self {
        Self { tree, index, part: 0 }
    }

    #[inline]
    pub(crate) fn is_stored(self) -> bool {
        self.part == 0
    }

    #[inline]
    pub(crate) fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    /// The tree that it is in.
    pub fn tree(self) -> &'a Tree {
        self.tree
    }

    /// A small number that no other node of its tree has, but for namespace nodes, which have their element's.
    pub fn number(self) -> usize {
        let stored = self.tree.entries.len();
        match self.text_follows() {
            None => self.index as usize,
            Some(previous) => previous as usize + if previous == self.index { stored } else { 2 * stored },
        }
    }

    /// Its kind.
    #[inline]
    pub fn kind(self) -> NodeKind {
        match self.part {
            0 => self.entry().kind,
            TEXT_AFTER.. => NodeKind::Text,
            _ => NodeKind::Namespace,
        }
    }

    /// The number of its kind, namespace and local name. Text and namespace nodes have none.
    #[inline]
    pub(crate) fn name_number(self) -> u32 {
        if self.is_stored() { self.entry().name } else { NONE }
    }

    fn spelling(self) -> u32 {
        if self.is_stored() { self.entry().spelling } else { NONE }
    }

    /// Its name with its prefix; empty if it has none.
    pub fn qualified_name(self) -> &'a str {
        self.binding().map_or_else(|| self.tree.names.qualified(self.spelling()), |(prefix, _)| prefix)
    }

    /// Its name without its prefix.
    pub fn local_name(self) -> &'a str {
        self.binding().map_or_else(|| self.tree.names.local(self.spelling()), |(prefix, _)| prefix)
    }

    /// The namespace of its name; empty if it has none.
    pub fn namespace_uri(self) -> &'a str {
        self.tree.names.namespace(self.spelling())
    }

    /// Its string value: for an element, all the text in it.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        match self.kind() {
            NodeKind::Document | NodeKind::Element => &self.tree.text[indices(self.entry().value)],
            NodeKind::Attribute => &self.tree.words[indices(self.entry().value)],
            _ => self.other_text(),
        }
    }

    #[inline(never)]
    fn other_text(self) -> &'a str {
        let (Tree { text, words, comments, .. }, value) = (self.tree, self.entry().value);
        match self.kind() {
            NodeKind::Text => &text[indices(self.text_follows().map_or(value, |previous| self.text_range(previous)))],
            NodeKind::Namespace => self.binding().map_or("", |(_, uri)| uri),
            _ => &words[indices(comments[value[1] as usize])],
        }
    }

    /// The element or document that holds it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        let parent = if self.is_stored() { self.entry().parent } else { self.index };
        (parent != NONE).then_some(Self::at(self.tree, parent))
    }

    /// Itself, then its parent, and so on.
    pub fn ancestors_or_self(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The elements among its children.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.walk(Axis::Child, 0).filter(|child| child.kind() == NodeKind::Element)
    }

    /// Its attributes, in the order written.
    pub fn attributes(self) -> impl Iterator<Item = Self> {
        self.walk(Axis::Attribute, 0)
    }

    /// Its attribute with this qualified name.
    pub fn attribute(self, name: &str) -> Option<Self> {
        self.attributes().find(|attribute| attribute.qualified_name() == name)
    }

    /// Whether `other` is this node, or lies in it.
    pub fn contains(self, other: Self) -> bool {
        if self.is_stored() {
            std::ptr::eq(self.tree, other.tree) && (self.index..self.entry().end).contains(&other.index)
        } else {
            self == other
        }
    }

    /// The prefix and URI of each namespace in scope on an element. The default namespace has the empty prefix.
    pub fn namespaces(self) -> Vec<(&'a str, &'a str)> {
        self.namespace_nodes().iter().filter_map(|node| node.binding()).collect()
    }

    /// The namespace that `prefix` stands for at this node.
    pub fn namespace_for(self, prefix: &str) -> Option<&'a str> {
        let mut declared =
            self.ancestors_or_self().flat_map(|element| element.declarations().rev()).filter_map(Self::binding);
        declared.find(|(own, _)| *own == prefix).map(|(_, uri)| uri)
    }

    pub(crate) fn namespace_nodes(self) -> Vec<Self> {
        if self.kind() != NodeKind::Element {
            return Vec::new();
        }
        let (mut nodes, mut seen) = (vec![Self { part: XML_DECLARATION, ..self }], HashSet::<_>::from(["xml"]));
        for declared in self.ancestors_or_self().flat_map(|element| element.declarations().rev()) {
            if declared.binding().is_some_and(|(prefix, uri)| seen.insert(prefix) && !uri.is_empty()) {
                nodes.push(Self { index: self.index, ..declared });
            }
        }
        nodes.reverse();
        nodes
    }

    /// The namespace declarations on its own start tag.
    pub(crate) fn declarations(self) -> impl DoubleEndedIterator<Item = Self> {
        let before = |index| self.tree.bindings.partition_point(|binding| binding.element < index) as u32;
        (before(self.index)..before(self.index + u32::from(self.is_stored())))
            .map(move |binding| Self { part: binding + 1, ..self })
    }

    pub(crate) fn binding(self) -> Option<(&'a str, &'a str)> {
        if self.part == XML_DECLARATION {
            return Some(("xml", XML_NAMESPACE));
        }
        let binding = self.tree.bindings.get(self.part.checked_sub(1)? as usize)?;
        Some((&self.tree.words[indices(binding.prefix)], &self.tree.words[indices(binding.uri)]))
    }

    fn place(self) -> [u64; 3] {
        self.tree.places.get(self.index as usize).map_or([0; 3], |place| place.map(u64::from))
    }

    /// Where a stored node ends, with its end tag.
    pub(crate) fn end_offset(self) -> u64 {
        let [_, value_start, value_end] = self.place();
        match self.kind() {
            NodeKind::Element if value_end < value_start => value_start,
            NodeKind::Element => value_end + ("</>".len() + self.qualified_name().len()) as u64,
            _ => value_end,
        }
    }

    fn text_span(self, previous: u32) -> Span {
        let ([_, content_start, content_end], next) = (self.place(), self.stored_after(previous));
        let start = if previous == self.index { content_start } else { Self::at(self.tree, previous).end_offset() };
        let end = if next < self.entry().end { Self::at(self.tree, next).place()[0] } else { content_end };
        Span::new(start.min(end), end)
    }

    /// Where it is written, in a tree that was read: an element's start tag, or all of another node.
    pub fn span(self) -> Span {
        if let Some(previous) = self.text_follows() {
            return self.text_span(previous);
        }
        let [start, value_start, value_end] = self.place();
        match self.entry().kind {
            NodeKind::Element => Span::new(start, value_start),
            NodeKind::Attribute if value_start > start => Span::new(start, value_end + 1),
            _ => Span::new(start, value_end),
        }
    }

    /// Where its value is written: between an element's tags, or between an attribute's quotes.
    pub fn value_span(self) -> Span {
        let [_, start, end] = self.place();
        self.text_follows().map_or(Span::new(start, end.max(start)), |previous| self.text_span(previous))
    }

    /// Of the text nodes between two stored nodes, the innermost comes first.
    #[inline]
    fn order(self) -> (usize, u32, u32) {
        let tree = std::ptr::from_ref(self.tree).addr();
        match self.text_follows() {
            None => (tree, self.index, self.part),
            Some(previous) => (tree, self.stored_after(previous) - 1, !self.index),
        }
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.index, self.part) == (other.index, other.part) && std::ptr::eq(self.tree, other.tree)
    }
}

impl Eq for Node<'_> {}

impl Ord for Node<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.order().cmp(&other.order())
    }
}

impl PartialOrd for Node<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.path(&mut super::Ranks::default()))
    }
}
