//! What the user has said about how to check.

use xmlproof_diagnostics::limits;

use crate::{Rules, XsdVersion};

/// The same settings give the same result through every front end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The XSD or WSDL files to start from. They are compiled into one schema.
    pub schemas: Vec<String>,
    /// The Schematron rule sets. Each runs whatever the schema and the others find.
    pub rules: Vec<Rules>,
    /// Whether a document's report has the rules' findings as SVRL too.
    pub svrl: bool,
    /// OASIS catalogs, which map the locations and namespaces of schemas to files.
    pub catalogs: Vec<String>,
    /// The version of XML Schema.
    pub version: XsdVersion,
    /// Whether a document's hints may add files to `schemas`, for namespaces that those do not cover.
    pub follow_hints: bool,
    /// Whether any root that the schema does not declare is a wrapper, whose payloads are checked.
    pub payload: bool,
    /// What to do when `schemas` is empty.
    pub fallback: Fallback,
    /// How many errors of a document are kept. The rest are only counted.
    pub max_errors: usize,
}

/// How to check a document when no schema is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    /// Against the files that its hints name. Where there are rules, those run alone unless hints are to be followed.
    Hints,
    /// Against the schema that declares its root, among all that the resolver lists.
    SchemasAtHand,
    /// For syntax alone.
    Syntax,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            schemas: Vec::new(),
            rules: Vec::new(),
            svrl: false,
            catalogs: Vec::new(),
            version: XsdVersion::Auto,
            follow_hints: false,
            payload: false,
            fallback: Fallback::Hints,
            max_errors: limits::DIAGNOSTICS_KEPT,
        }
    }
}

impl Settings {
    /// Whether the document has a say in its schema, and so is read twice.
    pub fn depends_on_document(&self) -> bool {
        self.uses_hints() || self.schemas.is_empty() && self.fallback == Fallback::SchemasAtHand
    }

    /// Whether they name anything to check against.
    pub fn names_checks(&self) -> bool {
        !self.schemas.is_empty() || !self.rules.is_empty()
    }

    pub(crate) fn uses_hints(&self) -> bool {
        if self.schemas.is_empty() {
            self.fallback == Fallback::Hints && (self.rules.is_empty() || self.follow_hints)
        } else {
            self.follow_hints
        }
    }
}
