//! Gives each namespace of a generated file a prefix of its own.

use hashbrown::HashSet;
use xmlproof_xml::{XML_NAMESPACE, is_ncname};

use crate::IndexMap;

/// The prefixes given so far, by namespace.
#[derive(Default)]
pub(crate) struct Prefixes {
    given: IndexMap<String, String>,
    taken: HashSet<String>,
}

impl Prefixes {
    /// The prefix of `uri`. A new one is the `wish` if that is free, and else `ns1`, `ns2` and so on.
    pub fn assign<'w>(&mut self, uri: &str, wish: impl FnOnce() -> Option<&'w str>) -> &str {
        if uri == XML_NAMESPACE {
            return "xml";
        }
        if !self.given.contains_key(uri) {
            let wish = wish().filter(|wish| is_ncname(wish) && !wish.to_ascii_lowercase().starts_with("xml"));
            let numbered = (self.given.len() + 1..).map(|number| format!("ns{number}"));
            let prefix = wish.map(String::from).into_iter().chain(numbered).find(|one| self.taken.insert(one.clone()));
            self.given.insert(uri.into(), prefix.unwrap_or_default());
        }
        &self.given[uri]
    }

    /// The name and value of the attribute that declares each.
    pub fn declarations(&self) -> impl Iterator<Item = (String, &str)> {
        self.given.iter().map(|(uri, prefix)| (format!("xmlns:{prefix}"), uri.as_str()))
    }
}
