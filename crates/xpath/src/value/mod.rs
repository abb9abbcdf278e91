//! Items and sequences (XQuery and XPath Data Model 3.1).

mod atom;
mod fixed;
mod functions;

use std::rc::Rc;

pub use atom::Atom;
pub(crate) use atom::{UNTYPED, type_name, wider};
pub(crate) use fixed::Fixed;
pub use functions::{Array, Closure, Map};

use crate::DynamicError;
use crate::error::XPathResult;
use crate::tree::Node;

/// One member of a [`Sequence`].
#[derive(Clone)]
pub enum Item<'a> {
    /// An atomic value.
    Atom(Atom<'a>),
    /// A node.
    Node(Node<'a>),
    /// A function.
    Function(Rc<Closure<'a>>),
    /// A map.
    Map(Rc<Map<'a>>),
    /// An array.
    Array(Rc<Array<'a>>),
}

impl<'a> Item<'a> {
    /// The node that it is, if it is one.
    #[inline]
    pub fn node(&self) -> Option<Node<'a>> {
        if let Self::Node(node) = self { Some(*node) } else { None }
    }

    /// The atomic value that it is, if it is one.
    #[inline]
    pub fn atom(&self) -> Option<&Atom<'a>> {
        if let Self::Atom(atom) = self { Some(atom) } else { None }
    }

    /// The sequence of this item.
    #[inline]
    pub fn alone(self) -> Sequence<'a> {
        Sequence::One(self)
    }

    /// Its string value, which functions, maps and arrays lack.
    pub fn text(&self) -> XPathResult<std::borrow::Cow<'_, str>> {
        match self {
            Self::Node(node) => Ok(node.text().into()),
            Self::Atom(atom) => Ok(atom.text()),
            _ => Err(DynamicError::new("FOTY0014", format!("{} has no string value", self.describe()))),
        }
    }

    /// What it is, for a message.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Atom(atom) => atom.describe(),
            Self::Node(_) => "a node".into(),
            Self::Function(_) => "a function".into(),
            Self::Map(_) => "a map".into(),
            Self::Array(_) => "an array".into(),
        }
    }

    /// How deeply functions, maps and arrays nest in it.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Atom(_) | Self::Node(_) => 0,
            Self::Function(closure) => closure.depth,
            Self::Map(map) => map.depth,
            Self::Array(array) => array.depth,
        }
    }
}

/// The value of an expression. A copy costs nothing, and neither does making one of at most one item.
#[derive(Clone, Default)]
pub enum Sequence<'a> {
    /// No item.
    #[default]
    Empty,
    /// One item.
    One(Item<'a>),
    /// Two items or more.
    Many(Rc<Vec<Item<'a>>>),
}

impl<'a> Sequence<'a> {
    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: Item<'a>) {
        match self {
            Self::Empty => std::mem::forget(std::mem::replace(self, Self::One(item))),
            _ => self.push_further(item),
        }
    }

    fn push_further(&mut self, item: Item<'a>) {
        if let Self::Many(items) = self {
            Rc::make_mut(items).push(item);
        } else if let Self::One(first) = std::mem::take(self) {
            let mut items = Vec::with_capacity(8);
            items.extend([first, item]);
            *self = Self::Many(items.into());
        }
    }

    /// Adds the items of `more` at the end.
    pub fn append(&mut self, more: Self) {
        match more {
            _ if self.is_empty() => *self = more,
            Self::One(item) => self.push(item),
            _ => more.iter().for_each(|item| self.push(item.clone())),
        }
    }

    /// Its items, to be changed.
    pub fn into_vec(self) -> Vec<Item<'a>> {
        match self {
            Self::Many(items) => Rc::unwrap_or_clone(items),
            _ => self.to_vec(),
        }
    }

    /// Puts a sequence of nodes in document order, without duplicates.
    #[inline]
    pub fn sort_nodes(&mut self) {
        if matches!(self, Self::Many(items) if !items.is_sorted_by(|one, next| one.node() < next.node())) {
            let mut nodes: Vec<_> = self.iter().filter_map(Item::node).collect();
            tiny_sort::stable::sort(&mut nodes);
            nodes.dedup();
            *self = nodes.into_iter().map(Item::Node).collect();
        }
    }
}

impl<'a> std::ops::Deref for Sequence<'a> {
    type Target = [Item<'a>];

    #[inline]
    fn deref(&self) -> &[Item<'a>] {
        match self {
            Self::Empty => &[],
            Self::One(item) => std::slice::from_ref(item),
            Self::Many(items) => items,
        }
    }
}

impl<'a> From<Vec<Item<'a>>> for Sequence<'a> {
    fn from(mut items: Vec<Item<'a>>) -> Self {
        if items.len() > 1 { Self::Many(items.into()) } else { items.pop().map_or(Self::Empty, Self::One) }
    }
}

impl<'a> From<&[Item<'a>]> for Sequence<'a> {
    fn from(items: &[Item<'a>]) -> Self {
        if let [item] = items { item.clone().alone() } else { items.to_vec().into() }
    }
}

impl<'a> From<Option<Atom<'a>>> for Sequence<'a> {
    #[inline]
    fn from(atom: Option<Atom<'a>>) -> Self {
        atom.map_or(Self::Empty, Atom::alone)
    }
}

impl<'a> FromIterator<Item<'a>> for Sequence<'a> {
    fn from_iter<I: IntoIterator<Item = Item<'a>>>(items: I) -> Self {
        let mut sequence = Self::Empty;
        items.into_iter().for_each(|item| sequence.push(item));
        sequence
    }
}
