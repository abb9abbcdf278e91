//! Type definitions, and how one derives from another (XSD 1.1 Structures, 3.4 and 3.16).

use std::sync::Arc;

use xmlproof_datatypes::Datatype;

use super::{AttributeUse, Components, NameId, Origin, Particle, TestId, TypeId, WildcardId};

/// A set of ways to derive or substitute, as `block` and `final` list them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Derivations(u8);

impl Derivations {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// `extension`
    pub const EXTENSION: Self = Self(1);
    /// `restriction`
    pub const RESTRICTION: Self = Self(2);
    /// `substitution`
    pub const SUBSTITUTION: Self = Self(4);
    /// `list`
    pub const LIST: Self = Self(8);
    /// `union`
    pub const UNION: Self = Self(16);

    /// Those in either set.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Those in both sets.
    pub const fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Whether all of `other` are in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A simple or complex type.
#[derive(Clone, Debug)]
pub struct Type {
    /// Its name, unless it is anonymous.
    pub name: Option<NameId>,
    /// Its base. Every chain of bases ends at [`TypeId::ANY`], which is its own base.
    pub base: TypeId,
    /// [`Derivations::EXTENSION`] or [`Derivations::RESTRICTION`].
    pub method: Derivations,
    /// How other types may not derive from it.
    pub finality: Derivations,
    /// What it allows.
    pub kind: TypeKind,
    /// Where it is written; nowhere if it is built in.
    pub origin: Option<Origin>,
}

/// What a type allows.
#[derive(Clone, Debug)]
pub enum TypeKind {
    /// Text alone.
    Simple(SimpleType),
    /// Attributes, children or both.
    Complex(ComplexType),
}

/// A type of text.
#[derive(Clone, Debug)]
pub struct SimpleType {
    /// Its values and facets. A facet's origin is a number for [`Components::facet_origin`].
    pub datatype: Arc<Datatype>,
    /// What it is made of.
    pub variety: Variety,
    /// Whether it or a base adds facets to a list or union.
    pub(crate) has_facets: bool,
}

/// What a simple type is made of. A restriction has the variety of its base.
#[derive(Clone, Debug)]
pub enum Variety {
    /// One value.
    Atomic,
    /// Values of an item type.
    List(TypeId),
    /// A value of one of the members: those of `memberTypes`, then the inline ones.
    Union(Vec<TypeId>),
}

/// A type of element, with all that it inherits.
#[derive(Clone, Debug, Default)]
pub struct ComplexType {
    /// Whether only types derived from it may be used.
    pub is_abstract: bool,
    /// How a type that a document uses in its place may not be derived.
    pub block: Derivations,
    /// Its attributes, those of the base first.
    pub attributes: Vec<AttributeUse>,
    /// The other attributes that it admits.
    pub attribute_wildcard: Option<WildcardId>,
    /// What may stand between its tags.
    pub content: Content,
    /// Its assertions, those of the base first.
    pub assertions: Vec<TestId>,
}

/// What may stand between an element's tags.
#[derive(Clone, Copy, Debug, Default)]
pub enum Content {
    /// Nothing.
    #[default]
    Empty,
    /// A value of a simple type.
    Simple(TypeId),
    /// Children.
    Elements(ElementContent),
}

/// The children that a type allows.
#[derive(Clone, Copy, Debug)]
pub struct ElementContent {
    /// The model. For an extension it is a sequence of the base's particle and its own, or one merged `xs:all`.
    pub particle: Particle,
    /// Whether text may stand between the children.
    pub is_mixed: bool,
    /// Further children that it admits.
    pub open: Option<OpenContent>,
}

/// Children that a type admits beside those of its model.
#[derive(Clone, Copy, Debug)]
pub struct OpenContent {
    /// Which children.
    pub wildcard: WildcardId,
    /// Whether they may only come last.
    pub is_suffix: bool,
}

impl Type {
    /// Its definition, if it is simple.
    pub fn simple(&self) -> Option<&SimpleType> {
        if let TypeKind::Simple(simple) = &self.kind { Some(simple) } else { None }
    }

    /// Its definition, if it is complex.
    pub fn complex(&self) -> Option<&ComplexType> {
        if let TypeKind::Complex(complex) = &self.kind { Some(complex) } else { None }
    }

    /// How a type that a document uses in its place may not be derived.
    pub fn block(&self) -> Derivations {
        self.complex().map_or(Derivations::NONE, |complex| complex.block)
    }

    /// Its attributes.
    pub fn attributes(&self) -> &[AttributeUse] {
        self.complex().map_or(&[], |complex| &complex.attributes)
    }
}

impl Components {
    /// What may stand between the tags of an element of this type. For a simple type, that is itself.
    pub fn content(&self, type_id: TypeId) -> Content {
        self[type_id].complex().map_or(Content::Simple(type_id), |complex| complex.content)
    }

    /// The datatype of a simple type, or of a complex type's simple content.
    pub fn datatype(&self, type_id: TypeId) -> Option<&Arc<Datatype>> {
        let Content::Simple(simple) = self.content(type_id) else { return None };
        self[simple].simple().map(|simple| &simple.datatype)
    }

    /// The type, then each of its bases up to `xs:anyType`.
    pub fn ancestry(&self, type_id: TypeId) -> impl Iterator<Item = TypeId> + '_ {
        std::iter::successors(Some(type_id), |&at| (at != TypeId::ANY).then(|| self[at].base))
    }

    /// Whether `xsi:type` may name `named` in place of `declared`, for an element that rules out the ways in `blocked`.
    pub(crate) fn may_replace(&self, named: TypeId, declared: TypeId, blocked: Derivations) -> bool {
        self.derives(named, declared, blocked.with(self[declared].block()))
    }

    /// Whether `derived` may be used for `base` when the ways in `blocked` are ruled out (3.4.6.5 and 3.16.6.3).
    ///
    /// A type that failed to resolve passes, so that one mistake gives one error.
    pub fn derives(&self, derived: TypeId, base: TypeId, blocked: Derivations) -> bool {
        let descends_from = |target: TypeId| {
            let is_reached = |step: TypeId| step == target || step.is_unresolved() || target.is_unresolved();
            self.ancestry(derived)
                .find(|&step| is_reached(step) || blocked.contains(self[step].method))
                .is_some_and(is_reached)
        };
        let members = |union: TypeId| match self[union].simple() {
            Some(SimpleType { variety: Variety::Union(members), has_facets, .. })
                if !(*has_facets && self.is_1_1()) =>
            {
                members.as_slice()
            }
            _ => &[],
        };
        if descends_from(base) {
            return true;
        }
        let mut pending = if blocked.contains(Derivations::RESTRICTION) { Vec::new() } else { members(base).to_vec() };
        while let Some(member) = pending.pop() {
            if descends_from(member) {
                return true;
            }
            pending.extend(members(member));
        }
        false
    }
}
