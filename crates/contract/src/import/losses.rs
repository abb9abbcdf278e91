//! What a contract cannot say as its XSD does: the kinds, the properties concerned, and the places in the XSD.

use std::collections::BTreeMap;
use std::fmt;

use hashbrown::HashSet;
use xmlproof_diagnostics::{Diagnostic, limits};
use xmlproof_xsd::components::{Components, Origin};

use crate::codes::{IMPORT_LOOSER, IMPORT_RENAMED};

/// In the order in which they are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    Union,
    List,
    AnyElement,
    AnyAttribute,
    Mixed,
    Identity,
    Pattern,
    Substitution,
    Assertion,
    Renamed,
    Facet,
    Merged,
    Choice,
    Nillable,
    Derived,
}

impl Kind {
    /// What is said of one place, and what is said of several properties.
    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::Union => (
                "ODCS has no union type, so this is a string",
                "are unions; ODCS has no union type, so they are strings with the member types in physicalType",
            ),
            Self::List => {
                ("ODCS has no list type, so this is one string", "are lists, imported as one space-separated string")
            }
            Self::AnyElement => (
                "the contract does not check elements that a wildcard admits",
                "allow any element (xs:any), which is not imported",
            ),
            Self::AnyAttribute => (
                "the contract does not check attributes that a wildcard admits",
                "allow any attribute (xs:anyAttribute), which is not imported",
            ),
            Self::Mixed => {
                ("the contract leaves out the text of mixed content", "have mixed content, whose text is not imported")
            }
            Self::Identity => (
                "the contract leaves out this identity constraint",
                "have identity constraints (xs:key, xs:keyref, xs:unique), which are not imported",
            ),
            Self::Pattern => (
                "this pattern is too large for a contract, so it is widened or left out",
                "have patterns that are too large for a contract, which are widened or left out",
            ),
            Self::Substitution => (
                "other elements can stand for this one, so in the contract each of them is optional",
                "can be replaced by other elements (substitution groups), which are imported as optional properties beside them",
            ),
            Self::Assertion => (
                "the contract leaves out assertions and type alternatives",
                "have assertions or type alternatives, which are not imported",
            ),
            Self::Renamed => (
                "this attribute is named like another property, so its name has an `@` prefix",
                "are attributes named like another property, so their name has an @ prefix",
            ),
            Self::Facet => (
                "ODCS cannot state this restriction for the property's type",
                "have restrictions that ODCS cannot state for their type, which are not imported",
            ),
            Self::Merged => (
                "this name can occur with different types, so its one property allows more than each of them",
                "can occur with different types, so they allow more than each of them",
            ),
            Self::Choice => (
                "ODCS has no choice, so each branch is optional",
                "have a choice (xs:choice), whose branches are all imported as optional",
            ),
            Self::Nillable => (
                "ODCS cannot tell nil from absent, so this element is optional",
                "are nillable; ODCS cannot tell nil from absent, so they are optional",
            ),
            Self::Derived => (
                "ODCS cannot choose a type, so what types derived from this one add is optional",
                "can take a derived type (xsi:type), whose further content is imported as optional",
            ),
        }
    }
}

/// One kind of loss at one place. Without a place of its own, it has that of the property.
pub(super) type Note = (Kind, Option<Origin>);

/// One kind of thing that the contract does not say as the XSD does.
#[derive(Clone, Debug)]
pub struct Loss {
    what: &'static str,
    /// The properties concerned, as in `order.line_item[].sku`.
    pub paths: Vec<String>,
    /// A warning for each of the first places in the XSD.
    pub warnings: Vec<Diagnostic>,
}

/// Writes `These properties <what>: <paths>`.
impl fmt::Display for Loss {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = if self.paths.len() > 6 { 5 } else { self.paths.len() };
        write!(formatter, "These properties {}: {}", self.what, self.paths[..shown].join(", "))?;
        if shown < self.paths.len() { write!(formatter, " and {} more", self.paths.len() - shown) } else { Ok(()) }
    }
}

#[derive(Default)]
pub(super) struct Losses {
    by_kind: BTreeMap<Kind, Loss>,
    placed: HashSet<(Kind, Origin)>,
}

impl Losses {
    pub fn add(&mut self, components: &Components, kind: Kind, origin: Origin, path: &str) {
        let (message, what) = kind.wording();
        let loss = self.by_kind.entry(kind).or_insert(Loss { what, paths: Vec::new(), warnings: Vec::new() });
        if loss.paths.last().is_none_or(|last| last != path) {
            loss.paths.push(path.into());
        }
        if loss.warnings.len() < limits::DIAGNOSTICS_KEPT / 10 && self.placed.insert((kind, origin)) {
            let code = if kind == Kind::Renamed { IMPORT_RENAMED } else { IMPORT_LOOSER };
            loss.warnings.push(Diagnostic::warning(code, message, components.sources.location(origin)).with_path(path));
        }
    }

    pub fn finish(self) -> Vec<Loss> {
        self.by_kind.into_values().collect()
    }
}
