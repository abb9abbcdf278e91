//! The elements of all schema documents of one schema, less annotations and whatever broke the vocabulary.

use std::ops::Range;

use xmlproof_xml::split_qname;

use crate::components::{NamespaceId, Origin};
use crate::vocabulary::Construct;

/// The number of a node. Nodes are numbered in the order written.
pub(crate) type NodeId = u32;

#[derive(Debug)]
pub(super) struct NodeData {
    pub construct: Construct,
    pub origin: Origin,
    /// The number after that of its last descendant.
    pub end: NodeId,
    pub values: Range<u32>,
    /// Its innermost namespace binding.
    pub binding: u32,
    pub is_damaged: bool,
}

#[derive(Debug)]
pub(super) struct ValueData {
    pub name: &'static str,
    pub text: Range<u32>,
    pub origin: Origin,
}

#[derive(Debug)]
pub(super) struct Binding {
    pub prefix: Box<str>,
    pub namespace: NamespaceId,
    pub outer: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<NodeData>,
    pub(super) values: Vec<ValueData>,
    pub(super) bindings: Vec<Binding>,
    pub(super) text: String,
}

impl Tree {
    pub fn node(&self, id: NodeId) -> SchemaNode<'_> {
        SchemaNode { tree: self, id }
    }
}

/// The value of an attribute. It is of the kind that the vocabulary demands, and trimmed unless it is free text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value<'a> {
    pub text: &'a str,
    pub origin: Origin,
}

impl<'a> Value<'a> {
    /// A part of the value, placed exactly unless references make the source longer than the text.
    pub fn part(self, part: Range<usize>) -> Self {
        let Origin { start, end, .. } = self.origin;
        let narrow = Origin { start: start + part.start as u32, end: start + part.end as u32, ..self.origin };
        let is_verbatim = (end - start) as usize == self.text.len();
        match self.text.get(part) {
            Some(text) if !text.is_empty() => Self { text, origin: if is_verbatim { narrow } else { self.origin } },
            _ => self,
        }
    }

    /// The items of a list.
    pub fn items(self) -> impl Iterator<Item = Value<'a>> {
        self.text.split_ascii_whitespace().map(move |item| {
            let start = item.as_ptr().addr() - self.text.as_ptr().addr();
            self.part(start..start + item.len())
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SchemaNode<'a> {
    tree: &'a Tree,
    pub id: NodeId,
}

impl<'a> SchemaNode<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.id as usize]
    }

    pub fn construct(self) -> Construct {
        self.data().construct
    }

    pub fn origin(self) -> Origin {
        self.data().origin
    }

    /// Whether an attribute or child was dropped as a mistake, so that its absence is no further mistake.
    pub fn is_damaged(self) -> bool {
        self.data().is_damaged
    }

    pub fn children(self) -> impl Iterator<Item = SchemaNode<'a>> {
        let at = move |id| (id < self.data().end).then_some(SchemaNode { id, ..self });
        std::iter::successors(at(self.id + 1), move |child| at(child.data().end))
    }

    pub fn descendants(self) -> impl Iterator<Item = SchemaNode<'a>> {
        (self.id + 1..self.data().end).map(move |id| SchemaNode { id, ..self })
    }

    pub fn value(self, name: &str) -> Option<Value<'a>> {
        let Range { start, end } = self.data().values;
        let value = self.tree.values[start as usize..end as usize].iter().find(|value| value.name == name)?;
        Some(Value { text: &self.tree.text[value.text.start as usize..value.text.end as usize], origin: value.origin })
    }

    pub fn text(self, name: &str) -> Option<&'a str> {
        self.value(name).map(|value| value.text)
    }

    pub fn flag(self, name: &str) -> Option<bool> {
        self.text(name).map(|text| matches!(text, "true" | "1"))
    }

    /// Whether `other` says the same, whatever its layout, prefixes, order of attributes and annotations.
    pub fn says_the_same_as(self, other: Self) -> bool {
        let size = |node: Self| node.data().end - node.id;
        let mut pairs = [(self, other)].into_iter().chain(self.descendants().zip(other.descendants()));
        pairs.all(|(one, two)| {
            (one.construct(), size(one)) == (two.construct(), size(two))
                && one.has_values_of(two)
                && two.has_values_of(one)
        })
    }

    fn has_values_of(self, other: Self) -> bool {
        let Range { start, end } = other.data().values;
        other.tree.values[start as usize..end as usize].iter().all(|value| match value.name {
            "id" => true,
            "base" | "itemType" | "memberTypes" | "ref" | "refer" | "substitutionGroup" | "type" => {
                self.expanded_names(value.name).eq(other.expanded_names(value.name))
            }
            "minOccurs" | "maxOccurs" => self.text(value.name).or(Some("1")) == other.text(value.name),
            name => self.text(name) == other.text(name),
        })
    }

    fn expanded_names(self, attribute: &str) -> impl Iterator<Item = (Option<NamespaceId>, &'a str)> {
        let names = self.text(attribute).unwrap_or_default().split_ascii_whitespace().map(split_qname);
        names.map(move |(prefix, local)| (self.namespace_of(prefix), local))
    }

    /// The prefixes in scope, innermost first. The default namespace has the empty prefix.
    pub fn bindings(self) -> impl Iterator<Item = (&'a str, NamespaceId)> {
        let at = move |index: u32| self.tree.bindings.get(index as usize);
        let declared = std::iter::successors(at(self.data().binding), move |binding| at(binding.outer));
        declared
            .map(|binding| (&*binding.prefix, binding.namespace))
            .chain([("xml", NamespaceId::XML), ("", NamespaceId::NONE)])
    }

    pub fn namespace_of(self, prefix: &str) -> Option<NamespaceId> {
        self.bindings().find(|(bound, _)| *bound == prefix).map(|(_, namespace)| namespace)
    }
}
