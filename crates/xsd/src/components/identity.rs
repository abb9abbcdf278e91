//! Identity constraints: `xs:key`, `xs:keyref` and `xs:unique` (XSD 1.1 Structures, 3.11).

use super::{ConstraintId, NameId, NamespaceId, Origin, Symbol};

/// What an identity constraint demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintKind {
    /// Values, where present, differ.
    Unique,
    /// Values are present and differ.
    Key,
    /// Values, where present, are among those of another constraint. That is missing only in a broken schema.
    KeyRef(Option<ConstraintId>),
}

/// The names that one step of a path matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameTest {
    /// `*`
    Any,
    /// `prefix:*`
    Namespace(NamespaceId),
    /// One name.
    Name(NameId),
}

impl NameTest {
    /// Whether it matches `symbol`.
    #[inline]
    pub fn matches(self, symbol: Symbol) -> bool {
        match self {
            Self::Any => true,
            Self::Namespace(namespace) => symbol.namespace == namespace,
            Self::Name(name) => symbol.name == Some(name),
        }
    }
}

/// One branch of a selector or field.
#[derive(Clone, Debug)]
pub struct Path {
    /// Whether it starts with `.//`.
    pub is_deep: bool,
    /// Its steps to child elements.
    pub steps: Vec<NameTest>,
    /// Its last step, if that is to an attribute.
    pub attribute: Option<NameTest>,
}

/// An `xs:selector` or `xs:field`.
#[derive(Clone, Debug)]
pub struct Paths {
    /// The expression as written.
    pub text: Box<str>,
    /// The branches that `|` separates.
    pub branches: Vec<Path>,
    /// Where the expression is written.
    pub origin: Origin,
}

/// An identity constraint.
#[derive(Clone, Debug)]
pub struct IdentityConstraint {
    /// Its name.
    pub name: NameId,
    /// What it demands.
    pub kind: ConstraintKind,
    /// The elements that it is about.
    pub selector: Paths,
    /// The values that identify each.
    pub fields: Vec<Paths>,
    /// Where it is written.
    pub origin: Origin,
}

impl IdentityConstraint {
    /// The branches of its selector and of all its fields.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.fields.iter().chain([&self.selector]).flat_map(|paths| &paths.branches)
    }
}

impl super::Components {
    /// Whether a selector or a field ends at an element of this name.
    #[inline]
    pub(crate) fn is_path_end(&self, name: NameId) -> bool {
        self.path_ends.get(name.index()) == Some(&true)
    }
}
