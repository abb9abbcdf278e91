//! What the user has said about how to check.

use xmlproof_diagnostics::limits;

use crate::XsdVersion;

/// The same settings give the same result through every front end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The XSD or WSDL files to start from. They are compiled into one schema.
    pub schemas: Vec<String>,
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
    /// Against the files that its hints name.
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
        if self.schemas.is_empty() { self.fallback != Fallback::Syntax } else { self.follow_hints }
    }

    pub(crate) fn uses_hints(&self) -> bool {
        if self.schemas.is_empty() { self.fallback == Fallback::Hints } else { self.follow_hints }
    }
}
