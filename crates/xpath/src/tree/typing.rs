//! The types and typed values that validation gives to nodes (XPath Data Model, 3.3.1).

use xmlproof_datatypes::{Atomic, Builtin, Data, Value};

use super::{Node, Tree};

/// What validation found inside an element. It decides the element's typed value.
#[derive(Clone, Debug)]
pub enum Content {
    /// The element was not validated: its type is `xs:untyped` and its value is its text.
    Untyped,
    /// Simple content, with its value.
    Simple(Value),
    /// Child elements only. To ask for its value is an error.
    ElementOnly,
    /// Nothing is allowed in it. Its value is the empty sequence.
    Empty,
    /// Text and elements, or content that is not valid. Its value is its text.
    Mixed,
}

/// A [`Content`] that only refers to its value: by a number while it is stored, and by a reference when it is read.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Typing<V> {
    Untyped,
    /// A string that equals the node's text, which is not kept a second time.
    Text(Builtin),
    Simple(V),
    ElementOnly,
    Empty,
    Mixed,
}

impl Tree {
    /// Whether the value of each node is its text.
    #[inline]
    pub(crate) fn is_untyped(&self) -> bool {
        self.typings.is_empty()
    }

    pub(super) fn annotate(&mut self, index: u32, content: Content) {
        let typing = match content {
            Content::Simple(Value::Atomic(Atomic { builtin, data: Data::String(text) }))
                if builtin != Builtin::AnyAtomicType && text == Node::at(self, index).text() =>
            {
                Typing::Text(builtin)
            }
            Content::Simple(value) => {
                self.values.push(value);
                Typing::Simple(self.values.len() as u32 - 1)
            }
            Content::Untyped => Typing::Untyped,
            Content::ElementOnly => Typing::ElementOnly,
            Content::Empty => Typing::Empty,
            Content::Mixed => Typing::Mixed,
        };
        self.typings.resize(self.typings.len().max(index as usize + 1), Typing::Untyped);
        self.typings[index as usize] = typing;
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn typing(self) -> Typing<&'a Value> {
        match self.tree.typings.get(self.index as usize).filter(|_| self.is_stored()) {
            None | Some(Typing::Untyped) => Typing::Untyped,
            Some(&Typing::Text(builtin)) => Typing::Text(builtin),
            Some(&Typing::Simple(number)) => Typing::Simple(&self.tree.values[number as usize]),
            Some(Typing::ElementOnly) => Typing::ElementOnly,
            Some(Typing::Empty) => Typing::Empty,
            Some(Typing::Mixed) => Typing::Mixed,
        }
    }
}
