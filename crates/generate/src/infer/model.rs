//! What has been seen of each kind of element.
//!
//! An element has a [`Shape`] for each place that it stands in, until `merge` joins those that are alike.

use hashbrown::{Equivalent, HashSet};

use super::values::Values;
use crate::IndexMap;

/// The index of a namespace in [`Model::namespaces`].
pub(super) type Namespace = u32;

pub(super) const NO_NAMESPACE: Namespace = 0;
pub(super) const XML: Namespace = 1;
pub(super) const XSI: Namespace = 2;
pub(super) const XSD: Namespace = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// An element or attribute in a namespace, or an element of a schema without one.
    Qualified,
    /// An element without a namespace, declared in its parent's schema.
    Unqualified,
    /// A type that `xsi:type` names.
    Type,
}

/// A name, and the namespace whose schema file declares it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name<S = Box<str>> {
    pub home: Namespace,
    pub role: Role,
    pub local: S,
}

impl Equivalent<Name> for Name<&str> {
    fn equivalent(&self, other: &Name) -> bool {
        self.home == other.home && self.role == other.role && self.local == &*other.local
    }
}

/// The index of `name` in `map`, where it is added if it is new. A known name costs no allocation.
pub(super) fn intern<V: Default>(map: &mut IndexMap<Name, V>, name: Name<&str>) -> usize {
    map.get_index_of(&name).unwrap_or_else(|| {
        map.insert_full(Name { home: name.home, role: name.role, local: name.local.into() }, V::default()).0
    })
}

/// What a content model lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Child {
    /// By its index in [`Model::shapes`].
    Element(usize),
    /// Any element of a namespace that is not inferred.
    Foreign(Namespace),
}

#[derive(Debug, Default)]
pub(super) struct Occurrences {
    /// How many unbroken runs of it there were.
    pub runs: u64,
    /// Whether a run was longer than one.
    pub is_repeated: bool,
}

#[derive(Debug, Default)]
pub(super) struct Attribute {
    pub count: u64,
    pub values: Values,
}

/// The children of a [`Shape`].
#[derive(Debug, Default)]
pub(super) struct Children {
    /// In the order of their first appearance.
    pub seen: IndexMap<Child, Occurrences>,
    /// Which followed which directly, as indices into `seen`.
    pub successions: HashSet<(usize, usize)>,
    /// Whether one came back after another had come between.
    pub has_returns: bool,
    /// How many instances were not nil.
    pub parents: u64,
    /// How many of those had no child.
    pub childless: u64,
}

/// Where the elements of a [`Shape`] stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// They have a global declaration, or are a named type.
    Anywhere,
    /// In the shape with this index.
    InShape(usize),
    /// In any element with the name of this index in [`Model::names`].
    InName(usize),
}

/// The attributes and content of the elements of one name in one place, or of one `xsi:type`.
#[derive(Debug, Default)]
pub(super) struct Shape {
    /// Its index in [`Model::names`].
    pub name: usize,
    /// That of the parent where it was first seen.
    pub parent_name: Option<usize>,
    pub instances: u64,
    pub attributes: IndexMap<Name, Attribute>,
    /// The namespaces of attributes that are not inferred.
    pub foreign_attributes: Vec<Namespace>,
    pub children: Children,
    /// The text of the instances without children.
    pub values: Values,
    pub has_text: bool,
    pub has_whitespace: bool,
    /// Whether a child's `xsi:type` is in a namespace that is not inferred, so that no child can be checked.
    pub is_unchecked: bool,
    /// Whether it is a root, or a child of another namespace's element.
    pub is_global: bool,
    pub is_nillable: bool,
    /// Whether an instance chose its own type.
    pub has_xsi_type: bool,
}

impl Shape {
    pub fn has_children(&self) -> bool {
        self.is_unchecked || !self.children.seen.is_empty()
    }
}

#[derive(Debug, Default)]
pub(super) struct Model {
    /// Each URI, with the first prefix that a document gave it.
    pub namespaces: IndexMap<String, Option<String>>,
    pub names: IndexMap<Name, ()>,
    pub shapes: Vec<Shape>,
    /// The attributes that have a namespace, and so one declaration for all their uses.
    pub global_attributes: IndexMap<Name, Values>,
}

impl Model {
    pub fn uri(&self, namespace: Namespace) -> &str {
        self.namespaces.get_index(namespace as usize).map_or("", |(uri, _)| uri)
    }

    /// An element that only sometimes chooses its type is an `xs:anyType`. Under that no `xsi:type` is skipped, and
    /// every element is held to the global declaration of its name.
    pub fn has_lax_content(&self) -> bool {
        self.shapes.iter().any(|shape| shape.has_xsi_type && shape.has_children())
    }

    pub fn name(&self, shape: usize) -> &Name {
        self.names.get_index(self.shapes[shape].name).expect("names are never removed").0
    }
}
