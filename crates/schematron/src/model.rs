//! A compiled rule set. Includes, abstract patterns and `extends` are gone from it.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::{Location, Severity};
use xmlproof_xpath::Dialect;
use xmlproof_xpath::embed::{Compiled, Pattern, Program};

use crate::documents::Document;
use crate::xslt::{Declarations, Value};

/// The rules of one Schematron schema that are active in one phase.
#[derive(Debug)]
pub struct RuleSet {
    pub(crate) path: String,
    pub(crate) title: Option<String>,
    pub(crate) phase: Option<String>,
    pub(crate) dialect: Dialect,
    /// What its `ns` elements declare.
    pub(crate) prefixes: Vec<(String, String)>,
    pub(crate) program: Program,
    /// Each with the size of its frame.
    pub(crate) globals: Vec<(Value, u32)>,
    pub(crate) patterns: Vec<RulePattern>,
    pub(crate) xslt: Declarations,
    /// The documents that its expressions name with a constant, by that name.
    pub(crate) documents: HashMap<String, Document>,
    pub(crate) known_names: KnownNames,
    /// The element names that it tests without a namespace, each where it is first used.
    pub(crate) unprefixed: Vec<(String, Location)>,
}

impl RuleSet {
    /// The file that it was compiled from.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The phase that it was compiled for, unless all patterns are active.
    pub fn phase(&self) -> Option<&str> {
        self.phase.as_deref()
    }

    /// Whether it is written for documents whose root is in `namespace`. Rules that name no element are for any.
    pub fn knows_root(&self, namespace: &str) -> bool {
        self.known_names.has_namespace(namespace)
    }
}

/// The names by which a rule set shows what documents it is written for.
#[derive(Clone, Debug, Default)]
pub struct KnownNames {
    /// The namespaces that it declares, and those of `elements`.
    pub(crate) namespaces: HashSet<String>,
    /// The local names of the elements in its contexts that have no namespace.
    pub(crate) plain_elements: HashSet<String>,
    pub(crate) names_any_element: bool,
}

impl KnownNames {
    /// Whether the rules are for elements in `namespace`. Rules that name no element are for any.
    pub fn has_namespace(&self, namespace: &str) -> bool {
        !self.names_any_element || self.namespaces.contains(namespace)
    }

    /// Whether the rules are for an element of this name. The lack of a namespace tells no vocabularies apart.
    pub fn has_element(&self, namespace: &str, local: &str) -> bool {
        if namespace.is_empty() {
            !self.names_any_element || self.has_plain_element(local)
        } else {
            self.has_namespace(namespace)
        }
    }

    /// Whether a context names this element without a namespace.
    pub fn has_plain_element(&self, local: &str) -> bool {
        self.plain_elements.contains(local)
    }
}

/// Schematron's `pattern`: of its rules, only the first that matches a node applies to it.
#[derive(Debug)]
pub(crate) struct RulePattern {
    pub id: Option<String>,
    pub title: Option<String>,
    /// The locations of other documents, which it is for instead.
    pub documents: Option<(Compiled, u32)>,
    pub rules: Vec<Rule>,
    pub location: Location,
}

/// The attributes that SVRL repeats, by name.
pub(crate) type Labels = Vec<(&'static str, String)>;

#[derive(Debug)]
pub(crate) struct Rule {
    pub context: Pattern,
    /// Whether the context names an element, as opposed to taking whatever it finds.
    pub names_element: bool,
    pub labels: Labels,
    pub location: Location,
    pub frame_size: u32,
    pub variables: Vec<(u32, Value)>,
    pub assertions: Vec<Assertion>,
}

/// An `assert` or a `report`.
#[derive(Debug)]
pub(crate) struct Assertion {
    pub test: Compiled,
    pub is_report: bool,
    /// Apart, so that the assertions that hold lie close together.
    pub details: Box<Details>,
}

#[derive(Debug)]
pub(crate) struct Details {
    pub id: Option<String>,
    pub labels: Labels,
    pub severity: Severity,
    pub location: Location,
    pub subject: Option<Compiled>,
    pub message: Message,
    /// Its diagnostics and properties: which of the two, the id, and the text.
    pub references: Vec<(&'static str, String, Message)>,
}

pub(crate) type Message = Vec<Part>;

#[derive(Debug)]
pub(crate) enum Part {
    Text(String),
    ValueOf(Compiled),
    /// The name of the context node, or of the node that a path gives.
    Name(Option<Compiled>),
    Xslt(crate::xslt::Instruction),
}
