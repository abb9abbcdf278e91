//! Chooses the schema that a document names for itself.
//!
//! A hint is followed only to a file that the resolver has and that is a schema, so a document cannot make a report
//! show lines of any other file.

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Setting, Severity};
use xmlproof_xsd::{Hint, resolve_location};

use crate::codes::UNUSABLE_HINT;
use crate::outline::WrittenHint;
use crate::{Choice, DocumentOutline, Settings, Workspace};

impl Workspace<'_> {
    pub(crate) fn choose_by_hints(&self, outline: &DocumentOutline, settings: &Settings) -> Choice {
        let named = self.compile(settings);
        let is_named = |uri: &str| named.as_ref().is_some_and(|named| named.compilation.lenient.covers(uri));
        let (mut usable, mut unusable) = (Vec::new(), Vec::new());
        for written in outline.hints.iter().filter(|hint| !hint.namespace.as_deref().is_some_and(is_named)) {
            match self.follow(written, settings) {
                Some(hint) if is_named(&hint.namespace) => {}
                Some(hint) => usable.push(hint),
                None => unusable.push(written),
            }
        }
        let is_broken = named.as_ref().is_some_and(|named| named.compilation.schema.is_none());
        let (schema, is_named) = match usable {
            hints if hints.is_empty() || is_broken => (named, true),
            hints => (Some(self.compile_entries(settings.schemas.clone(), hints, settings)), false),
        };

        let covers = |uri: &str| schema.as_ref().is_some_and(|schema| schema.compilation.lenient.covers(uri));
        let root = outline.root().filter(|root| !covers(&root.namespace));
        // Without the root's own schema, all that could be said is that the root is not declared.
        let needed =
            root.filter(|root| settings.schemas.is_empty() && (schema.is_none() || !settings.is_wrapper(root)));
        let complaints =
            unusable.into_iter().filter(|hint| !hint.namespace.as_deref().is_some_and(covers)).map(|hint| {
                let is_needed =
                    needed.is_some_and(|root| hint.namespace.as_ref().is_none_or(|uri| *uri == root.namespace));
                Diagnostic {
                    severity: if is_needed { Severity::Error } else { Severity::Warning },
                    ..complaint(hint, outline)
                }
            });
        let mut diagnostics: Vec<_> = complaints.chain(outline.other_models.iter().map(other_language)).collect();
        if schema.is_none() && !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(Choice::no_schema(outline, settings).diagnostics);
        }
        Choice {
            schema,
            is_named,
            diagnostics,
            late_hints: outline.hint_order.errors.kept.clone(),
            ..Choice::default()
        }
    }

    /// The file of a hint: at its location, or else where a catalog puts that location or the namespace.
    pub(crate) fn follow(&self, hint: &WrittenHint, settings: &Settings) -> Option<Hint> {
        let catalog = self.catalog(&settings.catalogs);
        let mapped = [&hint.location].into_iter().chain(&hint.namespace).filter_map(|name| catalog.path_for(name));
        resolve_location(&hint.place.file, &hint.location).into_iter().chain(mapped).find_map(|path| {
            let file = self.schema_file(&path)?;
            let own = file.header.as_ref()?.namespace();
            Some(Hint { namespace: hint.namespace.as_deref().unwrap_or(own).into(), path })
        })
    }
}

fn complaint(hint: &WrittenHint, outline: &DocumentOutline) -> Diagnostic {
    let (complaint, help) = match resolve_location("", &hint.location) {
        Some(_) => ("is missing or is not a schema", "the path is relative to the document; or name the schema"),
        None => ("is not a local file, and nothing is ever fetched", "download it and name it"),
    };
    let is_for_root =
        outline.root().is_some_and(|root| hint.namespace.as_ref().is_none_or(|uri| *uri == root.namespace));
    let standard = crate::standards::describe(&outline.names).filter(|_| is_for_root);
    let message = format!("the schema {} {complaint}", quote(&hint.location));
    let help = standard.map_or_else(|| help.into(), |standard| format!("{standard}; {help}"));
    Diagnostic::warning(UNUSABLE_HINT, message, hint.place.clone()).with_help(help).with_setting(Setting::Schema)
}

fn other_language(hint: &WrittenHint) -> Diagnostic {
    let message = format!("{} is not an XML Schema, so the document was not checked against it", quote(&hint.location));
    Diagnostic::warning(UNUSABLE_HINT, message, hint.place.clone())
}
