//! The objects of a contract as a graph, before it is settled which are written out and which are referred to.

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_xsd::components::{AttributeUse, Components, Content, ElementId, TypeGraph, TypeId, ValueConstraint};

use super::members::{Holds, Member, Members};
use crate::model::XmlNode;

pub(super) type ShapeId = usize;

/// What the properties of an object depend on.
#[derive(Clone, Copy)]
pub(super) struct ShapeKey<'a> {
    pub holds: Holds,
    /// The default or fixed value of the element, which applies to its text.
    pub default: Option<&'a ValueConstraint>,
    /// Whether it is a record that may be nil, and so needs no children.
    pub may_be_nil: bool,
}

/// One object: a type with the members of it that the contract keeps.
pub(super) struct Shape<'a> {
    pub basis: ShapeKey<'a>,
    pub members: Rc<Members<'a>>,
    /// For each member: `None` if it is left out, and else the object that it holds, if it holds one.
    pub kept: Vec<Option<Option<ShapeId>>>,
    /// The shape that has the members which this one leaves out because it inherits them.
    pub base: Option<ShapeId>,
    /// Whether it serves only as the base of others.
    pub is_base: bool,
}

type Key<'a> = (Holds, Option<(&'a str, bool)>, bool);

pub(super) struct Shapes<'a> {
    pub types: TypeGraph<'a>,
    pub list: Vec<Shape<'a>>,
    members: HashMap<TypeId, Rc<Members<'a>>>,
    /// The shapes that depend on nothing but their basis, unlike those that documents have used.
    by_basis: HashMap<Key<'a>, ShapeId>,
}

impl<'a> ShapeKey<'a> {
    /// What one occurrence of `member` holds.
    pub fn of(components: &'a Components, member: &Member<'a>) -> Self {
        let holds = match member.holds {
            Holds::Object(id) => Holds::Object(plainest(components, id)),
            value => value,
        };
        Self { holds, default: member.default, may_be_nil: false }
    }

    /// What a record of `element` holds.
    pub fn of_record(components: &'a Components, element: ElementId) -> Self {
        let member = Member::element(components, element, components[element].origin);
        Self { may_be_nil: components[element].is_nillable, ..Self::of(components, &member) }
    }

    pub fn key(self) -> Key<'a> {
        (self.holds, self.default.map(|value| (&*value.text, value.is_fixed)), self.may_be_nil)
    }
}

/// The furthest base of `id` that has the same text and attributes. UBL has hundreds of names for a dozen such types.
fn plainest(components: &Components, mut id: TypeId) -> TypeId {
    let essence = |id: TypeId| {
        let complex = components[id].complex().filter(|complex| complex.assertions.is_empty())?;
        let Content::Simple(text) = complex.content else { return None };
        let attribute = |used: &AttributeUse| (used.attribute, used.is_required, used.origin);
        Some((text, complex.attribute_wildcard, complex.attributes.iter().map(attribute).collect::<Vec<_>>()))
    };
    while essence(id).is_some_and(|own| Some(own) == essence(components[id].base)) {
        id = components[id].base;
    }
    id
}

impl<'a> Shapes<'a> {
    pub fn new(components: &'a Components) -> Self {
        Self { types: TypeGraph::new(components), list: Vec::new(), members: HashMap::new(), by_basis: HashMap::new() }
    }

    /// A new shape that keeps no member yet.
    pub fn add(&mut self, basis: ShapeKey<'a>) -> ShapeId {
        let members = match basis.holds {
            Holds::Object(id) => self.members.entry(id).or_insert_with(|| Members::of(&self.types, id).into()).clone(),
            Holds::Value(id) => Members::of_text(self.types.components, id).into(),
        };
        self.add_with(basis, members)
    }

    pub fn add_with(&mut self, basis: ShapeKey<'a>, members: Rc<Members<'a>>) -> ShapeId {
        self.list.push(Shape { basis, kept: vec![None; members.list.len()], members, base: None, is_base: false });
        self.list.len() - 1
    }

    /// The one shape that all who ask for `basis` share.
    pub fn shared(&mut self, basis: ShapeKey<'a>) -> ShapeId {
        self.by_basis.get(&basis.key()).copied().unwrap_or_else(|| {
            let id = self.add(basis);
            self.by_basis.insert(basis.key(), id);
            id
        })
    }

    /// Makes each shape keep all its members; or, with `only_needed`, its text and those that are required.
    pub fn complete(&mut self, only_needed: bool) {
        let mut id = 0;
        while let Some(members) = self.list.get(id).map(|shape| shape.members.clone()) {
            for (position, member) in members.list.iter().enumerate() {
                let is_wanted = !only_needed || member.is_required || member.node == XmlNode::Text;
                if is_wanted && self.list[id].kept[position].is_none() {
                    let is_object = matches!(member.holds, Holds::Object(_));
                    let inner = is_object.then(|| self.shared(ShapeKey::of(self.types.components, member)));
                    self.list[id].kept[position] = Some(inner);
                }
            }
            id += 1;
        }
    }

    /// Whether `roots` have at most `most` properties when each object is written out at each use, but not inside itself.
    pub fn fit_in(&self, roots: impl Iterator<Item = ShapeId>, most: usize) -> bool {
        let (mut pending, mut path, mut count) = (Vec::from_iter(roots.map(|root| (root, 0))), Vec::new(), 0);
        while let Some((id, depth)) = pending.pop().filter(|_| count <= most) {
            path.truncate(depth);
            if !path.contains(&id) {
                path.push(id);
                count += self.list[id].kept.iter().flatten().count();
                pending.extend(self.inner(id).map(|inner| (inner, depth + 1)));
            }
        }
        count <= most
    }

    /// By shape: how many properties hold it, among all that `starts` lead to. Each of `starts` counts as one.
    pub fn uses(&self, starts: impl Iterator<Item = ShapeId>) -> Vec<usize> {
        let (mut pending, mut uses) = (Vec::from_iter(starts), vec![0; self.list.len()]);
        while let Some(id) = pending.pop() {
            uses[id] += 1;
            if uses[id] == 1 {
                pending.extend(self.inner(id));
            }
        }
        uses
    }

    fn inner(&self, id: ShapeId) -> impl Iterator<Item = ShapeId> {
        self.list[id].kept.iter().flatten().flatten().copied().chain(self.list[id].base)
    }
}
