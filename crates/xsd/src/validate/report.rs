//! Places and words for the mistakes of a document.

use xmlproof_diagnostics::{Code, Diagnostic, Location, Range, Span};
use xmlproof_xml::Context;

use super::run::Run;
use crate::components::{Components, NameId, Origin};
use crate::edits;

/// Where something is in the document. Lines are counted only for a mistake, or when its text is about to be dropped.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Spot {
    /// The name in the current element's start tag.
    #[default]
    Element,
    /// A value in the reader's window.
    Near(Span),
    Far(Range),
}

impl Spot {
    pub fn range(self, context: &Context) -> Range {
        match self {
            Self::Element => context.current().map(|element| element.name_range()).unwrap_or_default(),
            Self::Near(span) => context.range(edits::trimmed(span, context)),
            Self::Far(range) => range,
        }
    }
}

/// Words one mistake, in the document's own prefixes.
#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub components: &'a Components,
    pub context: &'a Context<'a>,
}

impl Wording<'_> {
    pub fn location(self, range: Range) -> Location {
        Location::new(self.context.file().clone(), range)
    }

    pub fn error(
        self,
        code: Code,
        rule: &'static str,
        message: String,
        spot: Spot,
        origin: Option<Origin>,
    ) -> Diagnostic {
        let error = Diagnostic::error(code, message, self.location(spot.range(self.context))).with_rule(rule);
        Diagnostic { schema_location: origin.map(|origin| self.components.sources.location(origin)), ..error }
    }

    /// The current element, as `<name>`.
    pub fn current(self) -> String {
        format!("<{}>", self.context.current().map_or("", |element| element.name()))
    }

    /// How the document would write this element's or type's name here, if it has a prefix for it.
    pub fn spelling(self, name: NameId) -> Option<String> {
        Some(self.prefixed(self.context.prefix_for(self.components.names.namespace_uri(name))?, name))
    }

    pub fn attribute_spelling(self, name: NameId) -> Option<String> {
        Some(self.prefixed(self.context.attribute_prefix_for(self.components.names.namespace_uri(name))?, name))
    }

    fn prefixed(self, prefix: &str, name: NameId) -> String {
        let local = self.components.names.local(name);
        if prefix.is_empty() { local.into() } else { format!("{prefix}:{local}") }
    }

    /// The name as the document would write it, or else its local part.
    pub fn name(self, name: NameId) -> String {
        self.spelling(name).unwrap_or_else(|| self.components.names.local(name).into())
    }

    pub fn attribute_name(self, name: NameId) -> String {
        self.attribute_spelling(name).unwrap_or_else(|| self.components.names.local(name).into())
    }

    pub fn tag(self, name: NameId) -> String {
        format!("<{}>", self.name(name))
    }
}

impl Run<'_> {
    /// Counts an error, and words it if it is kept. Returns its index among those kept.
    #[cold]
    #[inline(never)]
    pub(super) fn report(&mut self, context: &Context, word: &dyn Fn(Wording) -> Diagnostic) -> Option<usize> {
        report(&mut self.diagnostics, Wording { components: self.components, context }, word)
    }
}

#[cold]
pub(super) fn report(
    diagnostics: &mut xmlproof_diagnostics::Diagnostics,
    wording: Wording,
    word: &dyn Fn(Wording) -> Diagnostic,
) -> Option<usize> {
    diagnostics.error_with(|| {
        let mut error = word(wording);
        error.path.get_or_insert_with(|| wording.context.path());
        if wording.context.is_in_entity() {
            error.fixes.clear();
        }
        error
    })
}
