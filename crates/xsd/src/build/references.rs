//! Resolves the names that a schema refers to, and explains those that it does not define.

use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Fix, Severity};
use xmlproof_xml::split_qname;

use super::{Builder, Site};
use crate::components::{NameId, NamespaceId, Space};
use crate::syntax::Value;
use crate::{codes, phrases};

/// Each suggestion is a search through all names, so only the first errors get one.
const MOST_SUGGESTIONS: u64 = 100;

/// What a reference leads to.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The index of a definition.
    Definition(usize),
    /// The number of a component that needs no building.
    Component(u32),
}

impl<'a> Builder<'a> {
    pub(super) fn name_in(&mut self, site: Site<'a>, name: &'a str) -> NameId {
        let (namespace, local) = site.expand(name);
        self.components.names.intern(namespace, local)
    }

    /// The definition that the one around `site` redefines, if `reference` is to its own name.
    pub(super) fn redefined(&mut self, site: Site<'a>, space: Space, reference: Value<'a>) -> Option<usize> {
        let (name, own) = (self.name_in(site, reference.text), &self.definitions[site.definition?]);
        own.previous.filter(|_| (own.space, own.name) == (space, name))
    }

    /// What `reference` names. A name that leads nowhere is reported.
    pub(super) fn resolve(&mut self, site: Site<'a>, space: Space, reference: Value<'a>) -> Option<Target> {
        let name = self.name_in(site, reference.text);
        let namespace = self.components.names.namespace(name);
        let target = match self.by_name.get(&(space, name)) {
            Some(&definition) => Some(Target::Definition(definition)),
            None => self.components.globals.get(&(space, name)).map(|global| Target::Component(global.0)),
        };
        if target.is_none() {
            self.damage += 1;
            self.report_undefined(site, space, name, reference);
        } else if !self.is_visible(site, namespace) {
            let uri = self.components.names.uri(namespace);
            let message =
                format!("{} is in {}, which this file does not import", quote(reference.text), phrases::namespace(uri));
            let error = self.components.error(reference.origin, codes::UNDEFINED_NAME, "src-resolve.4", message);
            let attribute = if uri.is_empty() { String::new() } else { format!(" namespace=\"{uri}\"") };
            self.findings.push(error.with_help(format!("add `<xs:import{attribute}/>`")));
        }
        target
    }

    fn is_visible(&self, site: Site<'a>, namespace: NamespaceId) -> bool {
        let overriding =
            || self.documents.iter().filter(|other| self.tree.node(other.root).origin().file == site.origin().file);
        namespace == site.document.namespace
            || matches!(namespace, NamespaceId::XSD | NamespaceId::XSI | NamespaceId::XML)
            || site.document.imports.contains(&namespace)
            || (!site.document.overrides.is_empty() && overriding().any(|other| other.imports.contains(&namespace)))
    }

    fn report_undefined(&mut self, site: Site<'a>, space: Space, name: NameId, reference: Value<'a>) {
        let namespace = self.components.names.namespace(name);
        let mut is_explained = self.broken.contains(&namespace);
        for missing in self.missing.iter_mut().filter(|missing| missing.namespace == namespace) {
            (missing.is_needed, is_explained) = (true, true);
        }
        if !is_explained {
            let message = format!("the {} {} is not defined", space.noun(), quote(reference.text));
            let error = self.components.error(reference.origin, codes::UNDEFINED_NAME, "src-resolve", message);
            let error = if self.findings.error_count() < MOST_SUGGESTIONS {
                self.suggest(error, site, space, name, reference)
            } else {
                error
            };
            self.findings.push(error);
        }
    }

    /// Adds the defined name that was probably meant: the same in another namespace, or a near miss.
    fn suggest(
        &mut self,
        error: Diagnostic,
        site: Site<'a>,
        space: Space,
        name: NameId,
        reference: Value<'a>,
    ) -> Diagnostic {
        let names = &self.components.names;
        let (namespace, local) = (names.namespace(name), names.local(name));
        if namespace == NamespaceId::XSD && space == Space::Type && Self::is_new_in_1_1(local) {
            self.findings.wants_1_1 = true;
            return error.with_help("it is new in XSD 1.1");
        }
        let defined = self.by_name.keys().chain(self.components.globals.keys());
        let mut candidates: Vec<NameId> = defined.filter(|(other, _)| *other == space).map(|(_, name)| *name).collect();
        tiny_sort::stable::sort_by_key(&mut candidates, |&other| (names.namespace(other) != namespace, other));
        let Some((meant, meant_local)) =
            near_miss(local, candidates.into_iter().map(|one| (one, names.local(one))), |one| one.1)
        else {
            return error;
        };
        let is_bound = |prefix: &&str| site.namespace_of(prefix) == Some(names.namespace(meant));
        let written = Some(split_qname(reference.text).0).filter(|_| names.namespace(meant) == namespace);
        let Some(prefix) = written.or_else(|| site.bindings().map(|(prefix, _)| prefix).find(is_bound)) else {
            let place = phrases::namespace(names.namespace_uri(meant));
            return error.with_help(format!(
                "there is a `{meant_local}` in {place}: declare a prefix for that and use it here"
            ));
        };
        let spelling = if prefix.is_empty() { meant_local.to_owned() } else { format!("{prefix}:{meant_local}") };
        let range = error.location.range;
        let is_verbatim = (reference.origin.end - reference.origin.start) as usize == reference.text.len();
        let error = error.with_help(format!("did you mean `{spelling}`?"));
        if is_verbatim {
            error.with_fix(Fix::replace(format!("replace it with `{spelling}`"), range, spelling))
        } else {
            error
        }
    }

    /// One error for each file that was needed and not found, and a warning for each of the others.
    pub(super) fn report_missing_files(&mut self) {
        let mut reported = hashbrown::HashSet::new();
        for missing in self.missing.iter().filter(|missing| reported.insert((missing.namespace, &missing.location))) {
            if let Some(ambiguity) = missing.ambiguity.clone() {
                let severity = if missing.is_needed { Severity::Error } else { Severity::Warning };
                self.findings.push(Diagnostic { severity, ..ambiguity });
                continue;
            }
            let namespace = phrases::namespace(self.components.names.uri(missing.namespace));
            let (message, help) = match &missing.location {
                Some(url) if crate::resolve_location("", url).is_none() => (
                    format!("`{}` is not beside the schema, and nothing is fetched from a network", url.escape_debug()),
                    "download it into the schema's folder, or map it in a catalog".to_owned(),
                ),
                Some(path) => (format!("the file `{path}` was not found"), "add it, or correct the path".to_owned()),
                None if missing.is_needed => (
                    format!("no schema file was found for {namespace}"),
                    "add one beside the schema, or give a `schemaLocation`".to_owned(),
                ),
                None => continue,
            };
            let place = self.components.sources.location(missing.origin);
            self.findings.push(if missing.is_needed {
                Diagnostic::error(codes::MISSING_FILE, message, place).with_rule("schema_reference.4").with_help(help)
            } else {
                Diagnostic::warning(codes::MISSING_FILE, message, place)
                    .with_help(format!("nothing refers to it, but what it declares goes unchecked: {help}"))
            });
        }
    }
}
