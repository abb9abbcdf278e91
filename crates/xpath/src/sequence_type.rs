//! Whether a node passes a test, and a sequence has a type (XPath 2.0, 2.5.4).

use xmlproof_datatypes::{Builtin, Value};

use crate::atom::Item;
use crate::axes::{Node, View};
use crate::tree::{Content, NodeKind};

/// A name test or a kind test. What is `None` is not tested.
#[derive(Debug, Default)]
pub(crate) struct NodeTest {
    pub kind: Option<NodeKind>,
    pub namespace: Option<String>,
    pub local: Option<String>,
    pub annotation: Option<Annotation>,
    /// Set by `element(name, T)`, as opposed to `element(name, T?)`.
    pub refuses_nilled: bool,
}

/// The type of a node.
#[derive(Debug)]
pub(crate) enum Annotation {
    AnyType,
    Untyped,
    UntypedAtomic,
    Builtin(Builtin),
}

impl NodeTest {
    pub fn accepts(&self, view: View<'_>, node: Node) -> bool {
        self.kind.is_none_or(|kind| kind == view.kind(node))
            && self.local.as_ref().is_none_or(|local| local == view.local_name(node))
            && self.namespace.as_ref().is_none_or(|namespace| namespace == view.namespace_uri(node))
            && self.annotation.as_ref().is_none_or(|annotation| annotation.accepts(view, node))
            && !(self.refuses_nilled && view.is_nilled(node))
    }
}

impl Annotation {
    fn accepts(&self, view: View<'_>, node: Node) -> bool {
        let is_attribute = view.kind(node) == NodeKind::Attribute;
        match (self, view.content(node)) {
            (Self::AnyType, _) | (Self::Builtin(Builtin::AnySimpleType), Content::Simple(_)) => true,
            (Self::Untyped, Content::Untyped) => !is_attribute,
            (
                Self::UntypedAtomic | Self::Builtin(Builtin::AnySimpleType | Builtin::AnyAtomicType),
                Content::Untyped,
            ) => is_attribute,
            (Self::Builtin(builtin), Content::Simple(Value::Atomic(atomic))) => atomic.builtin.derives_from(*builtin),
            (Self::Builtin(list), Content::Simple(Value::List(items))) => {
                list.item().is_some_and(|builtin| items.iter().all(|item| item.builtin == builtin))
            }
            _ => false,
        }
    }
}

#[derive(Debug)]
pub(crate) enum ItemType {
    Any,
    Node(NodeTest),
    Atomic(Builtin),
}

#[derive(Debug)]
pub(crate) struct SequenceType {
    pub item: ItemType,
    pub count: std::ops::RangeInclusive<usize>,
}

impl SequenceType {
    pub fn accepts(&self, view: View<'_>, items: &[Item<'_>]) -> bool {
        self.count.contains(&items.len())
            && items.iter().all(|item| match (&self.item, item) {
                (ItemType::Any, _) => true,
                (ItemType::Node(test), Item::Node(node)) => test.accepts(view, *node),
                (ItemType::Atomic(builtin), Item::Atom(atom)) => atom.is(*builtin),
                _ => false,
            })
    }
}
