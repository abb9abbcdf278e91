//! Whether a node passes a test, and a sequence has a type (XPath 3.1, 2.5.5 and 2.5.6).

use xmlproof_datatypes::{Builtin, Value};

use crate::evaluate::Evaluator;
use crate::tree::{Node, NodeKind, Typing};
use crate::value::{Item, UNTYPED};

/// A name test or a kind test. What is `None` is not tested.
#[derive(Debug, Default)]
pub(crate) struct NodeTest {
    pub kind: Option<NodeKind>,
    /// The program's number for the kind, namespace and local name, when a step tests just those.
    pub name: Option<u32>,
    pub namespace: Option<String>,
    pub local: Option<String>,
    pub annotation: Option<Annotation>,
    /// Set by `element(name, T)`, as opposed to `element(name, T?)`.
    pub refuses_nilled: bool,
    /// The `E` of `document-node(E)`.
    pub root_element: Option<Box<NodeTest>>,
}

/// The type of a node.
#[derive(Debug, PartialEq)]
pub(crate) enum Annotation {
    AnyType,
    Untyped,
    UntypedAtomic,
    Builtin(Builtin),
}

impl NodeTest {
    #[inline]
    pub fn accepts(&self, evaluator: &Evaluator<'_>, node: Node<'_>) -> bool {
        self.kind.is_none_or(|kind| kind == node.kind())
            && (self.tests_kind_alone() || self.accepts_details(evaluator, node))
    }

    #[inline]
    pub fn tests_kind_alone(&self) -> bool {
        self.local.is_none() && self.namespace.is_none() && self.annotation.is_none() && self.root_element.is_none()
    }

    fn accepts_details(&self, evaluator: &Evaluator<'_>, node: Node<'_>) -> bool {
        let is_only_element = |test: &NodeTest| {
            let mut content =
                node.children().filter(|child| matches!(child.kind(), NodeKind::Element | NodeKind::Text));
            content.next().is_some_and(|first| test.accepts(evaluator, first)) && content.next().is_none()
        };
        self.local.as_ref().is_none_or(|local| local == node.local_name())
            && self.namespace.as_ref().is_none_or(|namespace| namespace == node.namespace_uri())
            && self.annotation.as_ref().is_none_or(|annotation| annotation.accepts(evaluator.typing(node), node.kind()))
            && !(self.refuses_nilled && evaluator.is_nilled(node))
            && self.root_element.as_deref().is_none_or(is_only_element)
    }

    /// Whether it accepts every node that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        self.kind.is_none_or(|kind| other.kind == Some(kind))
            && (self.local.is_none() || self.local == other.local)
            && (self.namespace.is_none() || self.namespace == other.namespace)
            && (matches!(self.annotation, None | Some(Annotation::AnyType)) || self.annotation == other.annotation)
            && self
                .root_element
                .as_ref()
                .is_none_or(|own| other.root_element.as_ref().is_some_and(|other| own.covers(other)))
    }
}

impl Annotation {
    fn accepts(&self, typing: Typing<&Value>, kind: NodeKind) -> bool {
        let is_attribute = kind == NodeKind::Attribute;
        match (self, typing) {
            (Self::AnyType, _) | (Self::Builtin(Builtin::AnySimpleType), Typing::Simple(_) | Typing::Text(_)) => true,
            (Self::Untyped, Typing::Untyped) => !is_attribute,
            (Self::UntypedAtomic | Self::Builtin(Builtin::AnySimpleType | Builtin::AnyAtomicType), Typing::Untyped) => {
                is_attribute
            }
            (Self::Builtin(builtin), Typing::Simple(Value::Atomic(atomic))) => atomic.builtin.derives_from(*builtin),
            (Self::Builtin(builtin), Typing::Text(own)) => own.derives_from(*builtin),
            (Self::Builtin(list), Typing::Simple(Value::List(items))) => {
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
    Numeric,
    /// `xs:error`, which has no values.
    Error,
    /// With the types of its parameters and its result, or `function(*)`.
    Function(Option<Box<(Vec<SequenceType>, SequenceType)>>),
    Map(Box<(ItemType, SequenceType)>),
    Array(Box<SequenceType>),
}

/// A type such as `xs:string?`.
#[derive(Debug)]
pub struct SequenceType {
    pub(crate) item: ItemType,
    pub(crate) count: std::ops::RangeInclusive<usize>,
}

impl SequenceType {
    pub(crate) const ANY: Self = Self { item: ItemType::Any, count: 0..=usize::MAX };

    /// Whether its items are atomic values, so that a node is converted to its value.
    pub fn is_atomic(&self) -> bool {
        matches!(self.item, ItemType::Atomic(_) | ItemType::Numeric)
    }

    pub(crate) fn accepts(&self, evaluator: &Evaluator<'_>, items: &[Item<'_>]) -> bool {
        self.count.contains(&items.len())
            && (matches!(self.item, ItemType::Any) || items.iter().all(|item| self.item.accepts(evaluator, item)))
    }

    /// Whether every value of `other` is one of this type.
    fn covers(&self, other: &Self) -> bool {
        self.count.contains(other.count.start())
            && self.count.contains(other.count.end())
            && (*other.count.end() == 0 || self.item.covers(&other.item))
    }

    fn is_within(&self, builtin: Builtin) -> bool {
        Self { item: ItemType::Atomic(builtin), count: 1..=1 }.covers(self)
    }
}

impl ItemType {
    fn accepts(&self, evaluator: &Evaluator<'_>, item: &Item<'_>) -> bool {
        let any = SequenceType::ANY;
        match (self, item) {
            (Self::Any, _) | (Self::Function(None), Item::Function(_) | Item::Map(_) | Item::Array(_)) => true,
            (Self::Node(test), Item::Node(node)) => test.accepts(evaluator, *node),
            (Self::Atomic(builtin), Item::Atom(atom)) => atom.is(*builtin),
            (Self::Numeric, Item::Atom(atom)) => atom.numeric_type().is_some(),
            (Self::Map(types), Item::Map(map)) => map.entries.iter().all(|(key, value)| {
                types.0.accepts(evaluator, &Item::Atom(key.clone())) && types.1.accepts(evaluator, value)
            }),
            (Self::Array(member), Item::Array(array)) => array.members.iter().all(|one| member.accepts(evaluator, one)),
            (Self::Function(Some(signature)), Item::Function(closure)) => {
                let (inline, (parameters, result)) = (closure.inline, &**signature);
                let mut pairs = inline.parameters.iter().zip(parameters);
                inline.parameters.len() == parameters.len()
                    && pairs.all(|((_, own), given)| own.as_ref().unwrap_or(&any).covers(given))
                    && (inline.is_reference || result.covers(inline.result.as_ref().unwrap_or(&any)))
            }
            (Self::Function(Some(signature)), Item::Map(map)) => {
                matches!(&signature.0[..], [key] if key.is_within(Builtin::AnyAtomicType))
                    && signature.1.count.contains(&0)
                    && map.entries.iter().all(|(_, value)| signature.1.accepts(evaluator, value))
            }
            (Self::Function(Some(signature)), Item::Array(array)) => {
                matches!(&signature.0[..], [position] if position.is_within(Builtin::Integer))
                    && array.members.iter().all(|member| signature.1.accepts(evaluator, member))
            }
            _ => false,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Error) => true,
            (Self::Function(None), Self::Function(_) | Self::Map(_) | Self::Array(_)) => true,
            (Self::Numeric | Self::Atomic(Builtin::AnyAtomicType), Self::Numeric) => true,
            (Self::Atomic(Builtin::AnyAtomicType), Self::Atomic(_)) => true,
            (Self::Atomic(own), Self::Atomic(other)) => own == other || *own != UNTYPED && other.derives_from(*own),
            (Self::Numeric, Self::Atomic(other)) => {
                matches!(other.primitive(), Builtin::Decimal | Builtin::Float | Builtin::Double)
            }
            (Self::Node(own), Self::Node(other)) => own.covers(other),
            (Self::Map(own), Self::Map(other)) => own.0.covers(&other.0) && own.1.covers(&other.1),
            (Self::Array(own), Self::Array(other)) => own.covers(other),
            (Self::Function(Some(own)), Self::Function(Some(other))) => {
                own.0.len() == other.0.len()
                    && other.0.iter().zip(&own.0).all(|(other, own)| other.covers(own))
                    && own.1.covers(&other.1)
            }
            (Self::Function(Some(own)), Self::Map(other)) => {
                matches!(&own.0[..], [key] if key.is_within(Builtin::AnyAtomicType))
                    && own.1.count.contains(&0)
                    && own.1.covers(&other.1)
            }
            (Self::Function(Some(own)), Self::Array(other)) => {
                matches!(&own.0[..], [position] if position.is_within(Builtin::Integer)) && own.1.covers(other)
            }
            _ => false,
        }
    }
}
