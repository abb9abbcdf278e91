//! The schema for a document, or the reason why it has none.

use std::io;
use std::sync::Arc;

use xmlproof_diagnostics::{Diagnostic, Setting};

use crate::codes::NO_SCHEMA;
use crate::outline::Extent;
use crate::{Compiled, Document, DocumentOutline, ElementName, Fallback, Settings, Workspace, standards};

/// What a document is to be checked against.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The schema, which may have errors.
    pub schema: Option<Arc<Compiled>>,
    /// The rule sets, which may have errors. Their diagnostics are reported once, not with each document.
    pub rules: Vec<Arc<xmlproof_schematron::Compilation>>,
    /// Whether it is just what the settings name. Its diagnostics are then reported once, not with each document.
    pub is_named: bool,
    /// Warnings about the choice; or errors, which say why the document cannot be checked.
    pub diagnostics: Vec<Diagnostic>,
    /// The schemas at hand that declare the document's root, if the choice was among those.
    pub candidates: Vec<String>,
    /// Errors in the hints that were followed. They make the document invalid, and it is checked all the same.
    pub late_hints: Vec<Diagnostic>,
}

impl Workspace<'_> {
    /// The schema for `document`, which is read if [`Settings::depends_on_document`].
    pub fn choose(&self, document: &mut dyn Document, settings: &Settings) -> io::Result<Choice> {
        let rules = self.compile_rules(settings);
        if !settings.depends_on_document() {
            return Ok(Choice { schema: self.compile(settings), rules, is_named: true, ..Choice::default() });
        }
        let mut choice = if settings.uses_hints() {
            self.choose_by_hints(&DocumentOutline::read(document, Extent::Whole)?, settings)
        } else {
            self.choose_at_hand(&DocumentOutline::read(document, Extent::FirstElements)?, settings)
        };
        if choice.schema.is_none() {
            // A compiled schema would have these among its own.
            choice.diagnostics.extend(self.catalog(&settings.catalogs).diagnostics.kept.iter().cloned());
        }
        Ok(Choice { rules, ..choice })
    }
}

impl Choice {
    pub(crate) fn no_schema(outline: &DocumentOutline, settings: &Settings) -> Self {
        if !outline.unknown_attributes.is_valid() {
            return Self { diagnostics: outline.unknown_attributes.kept.clone(), ..Self::default() };
        }
        let advice = if settings.fallback == Fallback::SchemasAtHand { "add its schema" } else { "name its schema" };
        let help =
            standards::describe(&outline.names).map_or(advice.into(), |standard| format!("{standard}; {advice}"));
        let error = Diagnostic::error(NO_SCHEMA, "there is no schema for this document", outline.root_place.clone());
        Self { diagnostics: vec![error.with_help(help).with_setting(Setting::Schema)], ..Self::default() }
    }
}

impl Settings {
    /// Whether the payloads in `root` are checked when no schema declares it.
    pub(crate) fn is_wrapper(&self, root: &ElementName) -> bool {
        self.payload || xmlproof_xsd::is_known_envelope(&root.namespace, &root.local)
    }
}
