//! One node of a tree: its name, its value, its place and its neighbours.

use std::cmp::Ordering;

use hashbrown::HashSet;
use xmlproof_diagnostics::Span;
use xmlproof_xml::XML_NAMESPACE;

use super::{Content, Entry, NONE, NodeKind, Tree, indices};
use crate::syntax::Axis;

/// A node. Nodes compare in document order.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) index: u32,
    /// Namespace nodes are not stored: each is its element's index and the number of a declaration, from 1.
    pub(crate) declaration: u32,
}

/// The declaration of the prefix `xml`, which is never written.
const XML_DECLARATION: u32 = NONE;

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn at(tree: &'a Tree, index: u32) -> Self {
        Self { tree, index, declaration: 0 }
    }

    #[inline]
    pub(crate) fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    /// The tree that it is in.
    pub fn tree(self) -> &'a Tree {
        self.tree
    }

    /// How many nodes come before it in its tree. A namespace node has its element's number.
    pub fn number(self) -> usize {
        self.index as usize
    }

    /// Its kind.
    #[inline]
    pub fn kind(self) -> NodeKind {
        if self.declaration == 0 { self.entry().kind } else { NodeKind::Namespace }
    }

    /// Its name with its prefix; empty if it has none.
    pub fn qualified_name(self) -> &'a str {
        self.binding().map_or_else(|| self.tree.names.qualified(self.entry().spelling), |(prefix, _)| prefix)
    }

    /// Its name without its prefix.
    pub fn local_name(self) -> &'a str {
        self.binding().map_or_else(|| self.tree.names.local(self.entry().spelling), |(prefix, _)| prefix)
    }

    /// The namespace of its name; empty if it has none.
    pub fn namespace_uri(self) -> &'a str {
        if self.declaration == 0 { self.tree.names.namespace(self.entry().spelling) } else { "" }
    }

    /// Its string value: for an element, all the text in it.
    #[inline(always)]
    pub fn text(self) -> &'a str {
        match self.kind() {
            NodeKind::Document | NodeKind::Element | NodeKind::Text => &self.tree.text[indices(self.entry().value)],
            NodeKind::Namespace => self.declared_uri(),
            _ => &self.tree.words[indices(self.entry().value)],
        }
    }

    #[inline]
    pub(crate) fn content(self) -> &'a Content {
        self.tree.contents.get(self.index as usize).filter(|_| self.declaration == 0).unwrap_or(&Content::Untyped)
    }

    /// The element or document that holds it.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        let parent = if self.declaration == 0 { self.entry().parent } else { self.index };
        (parent != NONE).then_some(Self::at(self.tree, parent))
    }

    /// Itself, then its parent, and so on.
    pub fn ancestors_or_self(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Its children of every kind. Attributes are not children.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.walk(Axis::Child, 0)
    }

    /// The elements among its children.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.kind() == NodeKind::Element)
    }

    /// Its children, their children and so on, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk(Axis::Descendant, 0)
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
        std::ptr::eq(self.tree, other.tree) && (self.index..self.entry().end).contains(&other.index)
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
        let (mut nodes, mut seen) = (vec![Self { declaration: XML_DECLARATION, ..self }], HashSet::<_>::from(["xml"]));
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
        (before(self.index)..before(self.index + 1)).map(move |binding| Self { declaration: binding + 1, ..self })
    }

    #[cold]
    fn declared_uri(self) -> &'a str {
        self.binding().map_or("", |(_, uri)| uri)
    }

    pub(crate) fn binding(self) -> Option<(&'a str, &'a str)> {
        if self.declaration == XML_DECLARATION {
            return Some(("xml", XML_NAMESPACE));
        }
        let binding = &self.tree.bindings[self.declaration.checked_sub(1)? as usize];
        Some((&self.tree.words[indices(binding.prefix)], &self.tree.words[indices(binding.uri)]))
    }

    fn place(self) -> [u64; 3] {
        self.tree.places.get(self.index as usize).map_or([0; 3], |place| place.map(u64::from))
    }

    /// Where it is written, in a tree that was read: an element's start tag, or all of another node.
    pub fn span(self) -> Span {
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
        Span::new(start, end.max(start))
    }

    fn order(self) -> (usize, u32, u32) {
        (std::ptr::from_ref(self.tree).addr(), self.index, self.declaration)
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.order() == other.order()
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
