//! How messages name the components of a schema.

use xmlproof_diagnostics::wording::{all_of, one_of, quote};

use crate::components::{Components, NameId, NamespaceId, NamespaceSet, Term, TypeId, WildcardId};

/// "namespace `urn:a`" or "no namespace". URIs are long and differ at the end, so they are never cut short.
pub(crate) fn namespace(uri: &str) -> String {
    if uri.is_empty() { "no namespace".into() } else { format!("namespace `{}`", uri.escape_debug()) }
}

impl Components {
    /// A name as messages about the schema show it.
    pub(crate) fn quoted(&self, name: NameId) -> String {
        match self.names.namespace(name) {
            NamespaceId::XSD => format!("`xs:{}`", self.names.local(name)),
            NamespaceId::XML => format!("`xml:{}`", self.names.local(name)),
            _ => quote(self.names.local(name)),
        }
    }

    pub(crate) fn tag(&self, name: NameId) -> String {
        format!("<{}>", self.names.local(name))
    }

    pub(crate) fn type_phrase(&self, type_id: TypeId) -> String {
        self[type_id].name.map_or_else(|| "an anonymous type".into(), |name| self.quoted(name))
    }

    /// What a wildcard admits: "any element from namespace `urn:a`". `noun` is "element" or "attribute".
    pub fn wildcard_phrase(&self, wildcard: WildcardId, noun: &str) -> String {
        let phrases =
            |listed: &[NamespaceId]| listed.iter().map(|one| namespace(self.names.uri(*one))).collect::<Vec<_>>();
        match &self[wildcard].namespaces {
            NamespaceSet::Only(listed) if listed.is_empty() => format!("no {noun}"),
            NamespaceSet::Only(listed) => format!("any {noun} in {}", one_of(phrases(listed))),
            NamespaceSet::Not(listed) => {
                let qualified = if listed.contains(&NamespaceId::NONE) { " with a namespace" } else { "" };
                let others: Vec<_> = listed.iter().copied().filter(|one| *one != NamespaceId::NONE).collect();
                let outside =
                    if others.is_empty() { String::new() } else { format!(" outside {}", all_of(phrases(&others))) };
                format!("any {noun}{qualified}{outside}")
            }
        }
    }

    pub(crate) fn term_phrase(&self, term: Term) -> String {
        match term {
            Term::Element(element) => self.tag(self[element].name),
            Term::Wildcard(_) => "the wildcard".into(),
            Term::Group(_) => "the group".into(),
        }
    }
}
