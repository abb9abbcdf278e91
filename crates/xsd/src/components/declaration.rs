//! Element and attribute declarations (XSD 1.1 Structures, 3.2, 3.3, 3.5 and 3.12).

use super::{AttributeId, ConstraintId, Derivations, ElementId, NameId, Origin, TestId, TypeId};

/// A `default` or `fixed` value.
#[derive(Clone, Debug)]
pub struct ValueConstraint {
    /// The value as written.
    pub text: Box<str>,
    /// Whether it is the only value allowed.
    pub is_fixed: bool,
    /// Where the value is written.
    pub origin: Origin,
    /// The prefixes that the value uses, with their URIs, in case it is a QName.
    pub(crate) bindings: Vec<(Box<str>, Box<str>)>,
}

/// A type that an element takes when a test on its attributes holds.
#[derive(Clone, Copy, Debug)]
pub struct Alternative {
    /// The test; none for the last resort.
    pub test: Option<TestId>,
    /// The type.
    pub type_id: TypeId,
    /// Where it is written.
    pub origin: Origin,
}

/// An element declaration.
#[derive(Clone, Debug)]
pub struct Element {
    /// Its name.
    pub name: NameId,
    /// Its declared type.
    pub type_id: TypeId,
    /// Whether it is declared at the top level.
    pub is_global: bool,
    /// Whether `xsi:nil` is allowed.
    pub is_nillable: bool,
    /// Whether only its substitutes may appear.
    pub is_abstract: bool,
    /// Its default or fixed value.
    pub value: Option<Box<ValueConstraint>>,
    /// The heads of the substitution groups that it joins.
    pub heads: Vec<ElementId>,
    /// The other elements that may stand in its place, directly or not, once `block` is applied. Some may be abstract.
    pub substitutes: Vec<ElementId>,
    /// What a document may not put in its place.
    pub block: Derivations,
    /// How the types of its substitutes may not be derived.
    pub finality: Derivations,
    /// The keys, references and uniqueness rules whose scope it is.
    pub constraints: Vec<ConstraintId>,
    /// Its conditional types, in the order in which they are tried.
    pub alternatives: Vec<Alternative>,
    /// Where it is written.
    pub origin: Origin,
}

impl Element {
    /// The types that it can have without `xsi:type`: the one for when no test holds, then those of the tests.
    pub fn conditional_types(&self) -> impl Iterator<Item = TypeId> + Clone + '_ {
        let tested = self.alternatives.iter().filter(|alternative| alternative.test.is_some());
        let last_resort = self.alternative(|_| false).map_or(self.type_id, |alternative| alternative.type_id);
        [last_resort].into_iter().chain(tested.map(|alternative| alternative.type_id))
    }

    /// The alternative that applies, given which tests hold.
    pub(crate) fn alternative(&self, mut holds: impl FnMut(TestId) -> bool) -> Option<&Alternative> {
        self.alternatives.iter().find(|alternative| alternative.test.is_none_or(&mut holds))
    }
}

/// An attribute declaration.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name.
    pub name: NameId,
    /// Its simple type.
    pub type_id: TypeId,
    /// Its default or fixed value.
    pub value: Option<Box<ValueConstraint>>,
    /// Whether type alternatives of descendants see it.
    pub is_inheritable: bool,
    /// Where it is written; nowhere for the `xsi:` attributes.
    pub origin: Option<Origin>,
}

/// An attribute as a complex type uses it. Prohibited ones are left out.
#[derive(Clone, Debug)]
pub struct AttributeUse {
    /// The declaration.
    pub attribute: AttributeId,
    /// The declaration's name.
    pub name: NameId,
    /// Whether it must be present.
    pub is_required: bool,
    /// The default or fixed value that applies: its own, or else the declaration's.
    pub value: Option<Box<ValueConstraint>>,
    /// Whether type alternatives of descendants see it.
    pub is_inheritable: bool,
    /// Where it is written: for a reference, the reference.
    pub origin: Origin,
}
