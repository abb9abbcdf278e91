//! Spells a schema's names with the document's prefixes, and declares a prefix where the document has none.

use std::cell::RefCell;

use xmlproof_xsd::components::{NameId, XSI_NAMESPACE};

use super::Site;
use crate::offer::{NewAttribute, declaration, qualified, written};
use crate::spot::Spot;

/// The new prefix of each namespace that has needed one.
#[derive(Default)]
pub(super) struct Chosen(RefCell<Vec<(String, String)>>);

/// The names of one completion, and the declarations that they need.
pub(super) struct Spelling<'a> {
    site: &'a Site<'a>,
    /// A default namespace for the new element.
    default: Option<&'a str>,
    prefixes: Vec<(String, &'a str)>,
}

impl Site<'_> {
    pub(super) fn spelling(&self) -> Spelling<'_> {
        Spelling { site: self, default: None, prefixes: Vec::new() }
    }

    /// The prefix that the schema's own files use for `uri`, or else a numbered one.
    fn new_prefix(&self, uri: &str) -> String {
        let mut chosen = self.prefixes.0.borrow_mut();
        if let Some((_, prefix)) = chosen.iter().find(|(other, _)| other == uri) {
            return prefix.clone();
        }
        let names = &self.components.names;
        let usual = if uri == XSI_NAMESPACE { Some("xsi") } else { names.usual_prefix(names.find_namespace(uri)) };
        let is_free = |prefix: &String| {
            self.place.namespace_of(prefix).is_none() && chosen.iter().all(|(_, taken)| taken != prefix)
        };
        let prefix = usual
            .map(String::from)
            .into_iter()
            .chain((1..).map(|number| format!("ns{number}")))
            .find(is_free)
            .unwrap_or_default();
        chosen.push((uri.into(), prefix.clone()));
        prefix
    }
}

impl<'a> Spelling<'a> {
    /// A new root takes its namespace as the default one, unless it `needs_prefix`.
    pub fn element(&mut self, name: NameId, needs_prefix: bool) -> String {
        let (Site { components, place, .. }, is_root) = (self.site, self.site.parent.is_none());
        let (uri, local) = (components.names.namespace_uri(name), components.names.local(name));
        if place.prefix_for(uri).is_none() && (uri.is_empty() || is_root && !needs_prefix) {
            self.default = Some(uri);
            return local.into();
        }
        self.reference(name)
    }

    /// A name in a value, which like an element's may use the default namespace.
    pub fn reference(&mut self, name: NameId) -> String {
        let names = &self.site.components.names;
        match self.site.place.prefix_for(names.namespace_uri(name)) {
            Some(prefix) => qualified(prefix, names.local(name)),
            None => self.attribute(name),
        }
    }

    pub fn attribute(&mut self, name: NameId) -> String {
        let names = &self.site.components.names;
        self.prefixed(names.namespace_uri(name), names.local(name))
    }

    /// `xsi:type` or one of its siblings.
    pub fn instance_attribute(&mut self, local: &str) -> String {
        self.prefixed(XSI_NAMESPACE, local)
    }

    pub fn prefixed(&mut self, uri: &'a str, local: &str) -> String {
        if let Some(prefix) = self.site.place.attribute_prefix_for(uri) {
            return qualified(prefix, local);
        }
        let binding = (self.site.new_prefix(uri), uri);
        let spelled = qualified(&binding.0, local);
        if !self.prefixes.contains(&binding) {
            self.prefixes.push(binding);
        }
        spelled
    }

    /// The declarations that go on the new element itself. A new root takes them all.
    pub fn own_declarations(&self) -> Vec<NewAttribute<'a>> {
        let default = self.default.map(|uri| declaration("", uri));
        default.into_iter().chain(self.declarations().filter(|_| self.is_new_root())).collect()
    }

    /// The text to add to the root's start tag.
    pub fn root_declarations(&self) -> Option<String> {
        (!self.is_new_root() && !self.prefixes.is_empty()).then(|| written(&self.declarations().collect::<Vec<_>>()))
    }

    fn declarations(&self) -> impl Iterator<Item = NewAttribute<'a>> {
        self.prefixes.iter().map(|(prefix, uri)| declaration(prefix, uri))
    }

    fn is_new_root(&self) -> bool {
        self.site.parent.is_none() && matches!(self.site.place.spot, Spot::StartName(_) | Spot::Content(_))
    }
}
