//! Typed values, effective boolean values and the function conversion rules (XPath 3.1, 2.4 and 3.1.5.2).

use xmlproof_datatypes::{Builtin, Value};
use xmlproof_diagnostics::wording::count;

use super::{Evaluator, Focus};
use crate::DynamicError;
use crate::cast::{convert, untyped_to};
use crate::error::XPathResult;
use crate::sequence_type::{ItemType, SequenceType};
use crate::syntax::Expr;
use crate::tree::{Node, NodeKind, Typing};
use crate::value::{Atom, Item, Sequence, UNTYPED};

impl<'a> Evaluator<'a> {
    /// Whether `node` is in the document that the evaluator was made for.
    #[inline]
    pub fn is_in_own_tree(&self, node: Node<'_>) -> bool {
        std::ptr::eq(node.tree, self.tree)
    }

    /// The node of `node`'s tree above which nothing is seen.
    #[inline]
    pub(crate) fn root_index(&self, node: Node<'_>) -> u32 {
        if self.is_in_own_tree(node) { self.root } else { 0 }
    }

    pub(crate) fn root_of(&self, node: Node<'a>) -> Node<'a> {
        Node::at(node.tree, self.root_index(node))
    }

    /// An asserting element has no type yet (XSD 1.1 Structures, 3.13.4.1).
    #[inline]
    pub(crate) fn typing<'n>(&self, node: Node<'n>) -> Typing<&'n Value> {
        match node.typing() {
            Typing::Untyped => Typing::Untyped,
            _ if node.index == self.root => Typing::Mixed,
            typing => typing,
        }
    }

    pub(crate) fn is_nilled(&self, node: Node<'_>) -> bool {
        node.kind() == NodeKind::Element && node.entry().nilled && node.index != self.root
    }

    pub(super) fn constants(&mut self, atoms: &'a [Atom<'static>]) -> XPathResult<Sequence<'a>> {
        self.spend(atoms.len())?;
        Ok(atoms.iter().map(|atom| Item::Atom(atom.borrowed())).collect::<Vec<_>>().into())
    }

    pub(super) fn facet_value(&mut self) -> XPathResult<Sequence<'a>> {
        self.spend(self.value.len())?;
        Ok(self.value.iter().map(|atomic| Item::Atom(Atom::typed(atomic))).collect())
    }

    #[inline]
    pub(crate) fn atomized(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        if let Some(value) = self.direct(expr, focus) {
            return self.spend(4).map(|()| value.atom().into());
        }
        let items = self.evaluate(expr, focus)?;
        self.atomize(items)
    }

    /// `items`, with each node replaced by its typed value and each array by its members.
    #[inline]
    pub fn atomize(&mut self, items: Sequence<'a>) -> XPathResult<Sequence<'a>> {
        match items {
            Sequence::Empty | Sequence::One(Item::Atom(_)) => Ok(items),
            Sequence::One(Item::Node(node)) => self.typed_value(node),
            _ => self.atomize_each(items),
        }
    }

    fn atomize_each(&mut self, items: Sequence<'a>) -> XPathResult<Sequence<'a>> {
        self.spend(items.len())?;
        if items.iter().all(|item| item.atom().is_some()) {
            return Ok(items);
        }
        let mut atoms = Sequence::Empty;
        for item in items.iter() {
            match item {
                Item::Atom(_) => atoms.push(item.clone()),
                Item::Node(node) => {
                    let more = self.typed_value(*node)?;
                    self.append(&mut atoms, more)?;
                }
                Item::Array(array) => {
                    self.check_stack()?;
                    for member in &array.members {
                        let more = self.atomize_each(member.clone())?;
                        self.append(&mut atoms, more)?;
                    }
                }
                _ => return Err(DynamicError::new("FOTY0013", format!("{} has no atomic value", item.describe()))),
            }
        }
        Ok(atoms)
    }

    #[inline]
    pub(crate) fn typed_value(&mut self, node: Node<'a>) -> XPathResult<Sequence<'a>> {
        let text = node.text();
        self.spend(1 + text.len() / 16)?;
        Ok(match (node.kind(), self.typing(node)) {
            (NodeKind::Comment | NodeKind::Instruction | NodeKind::Namespace, _) => {
                Atom::Borrowed(Builtin::String, text).alone()
            }
            _ if self.is_nilled(node) => Sequence::Empty,
            (_, Typing::Untyped | Typing::Mixed) => Atom::Borrowed(UNTYPED, text).alone(),
            (_, Typing::Text(builtin)) => Atom::Borrowed(builtin, text).alone(),
            (_, typing) => return validated_value(node, typing),
        })
    }

    /// The indices of atomized `keys` in ascending order. Equal keys stay as they are.
    pub fn sorted_order(&mut self, keys: &[Sequence<'a>]) -> XPathResult<Vec<usize>> {
        crate::functions::sorted_order(self, keys)
    }

    pub(super) fn is_instance(&mut self, items: &[Item<'a>], wanted: &SequenceType) -> XPathResult<bool> {
        self.spend(items.len())?;
        Ok(wanted.accepts(self, items))
    }

    pub(super) fn treat(
        &mut self,
        operand: &'a Expr,
        wanted: &SequenceType,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let items = self.evaluate(operand, focus)?;
        if !self.is_instance(&items, wanted)? {
            return Err(DynamicError::new("XPDY0050", "the value does not have the type that `treat as` names"));
        }
        Ok(items)
    }

    /// Makes `items` fit a parameter or a result of the type `wanted`.
    pub fn convert(&mut self, mut items: Sequence<'a>, wanted: &SequenceType) -> XPathResult<Sequence<'a>> {
        if self.is_instance(&items, wanted)? {
            return Ok(items);
        }
        if wanted.is_atomic() {
            let mut converted = Sequence::Empty;
            for atom in self.atomize(items)?.iter().filter_map(Item::atom).cloned() {
                converted.push(Item::Atom(match wanted.item {
                    ItemType::Atomic(builtin) => convert(atom, builtin)?,
                    _ => untyped_to(atom, Builtin::Double)?,
                }));
            }
            items = converted;
        }
        let fits = match &wanted.item {
            // The types of a function's own parameters are checked when it is called.
            ItemType::Function(Some(signature)) => items.iter().all(|item| item.arity() == Some(signature.0.len())),
            _ => wanted.accepts(self, &items),
        };
        let found = match &items[..] {
            _ if fits && wanted.count.contains(&items.len()) => return Ok(items),
            [item] => item.describe(),
            _ => format!("a sequence of {}", count(items.len() as u64, "item")),
        };
        Err(DynamicError::wrong_type(format!("{found} does not have the declared type")))
    }
}

fn validated_value<'a>(node: Node<'a>, typing: Typing<&'a Value>) -> XPathResult<Sequence<'a>> {
    match typing {
        Typing::Simple(Value::Atomic(atomic)) => Ok(Atom::typed(atomic).alone()),
        Typing::Simple(Value::List(items)) => Ok(items.iter().map(|item| Item::Atom(Atom::typed(item))).collect()),
        Typing::ElementOnly => {
            let message = format!("<{}> holds only elements, so it has no value", node.qualified_name());
            Err(DynamicError::new("FOTY0012", message))
        }
        _ => Ok(Sequence::Empty),
    }
}

/// The one value of an atomized sequence, if it has any.
#[inline]
pub(crate) fn at_most_one(atoms: Sequence<'_>) -> XPathResult<Option<Atom<'_>>> {
    match atoms {
        Sequence::One(Item::Atom(atom)) => Ok(Some(atom)),
        Sequence::Empty => Ok(None),
        _ => Err(DynamicError::wrong_type(format!("expected one value, but found {}", atoms.len()))),
    }
}

#[inline]
pub(crate) fn effective_boolean(items: &[Item<'_>]) -> XPathResult<bool> {
    let neither = |what: String| DynamicError::new("FORG0006", format!("{what} is neither true nor false"));
    match items {
        [] => Ok(false),
        [Item::Node(_), ..] => Ok(true),
        [item] => item.atom().and_then(Atom::truth).ok_or_else(|| neither(item.describe())),
        _ => Err(neither(format!("a sequence of {}", count(items.len() as u64, "value")))),
    }
}
