//! Which prefix stands for which namespace, at the place being written.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use hashbrown::HashMap;
use xmlproof_xml::{XML_NAMESPACE, XMLNS_NAMESPACE, is_ncname};

/// A prefix and its namespace. The empty prefix is the default namespace, and the empty URI is none.
#[derive(Clone)]
pub struct Binding {
    pub prefix: String,
    pub uri: String,
    /// The depth of the element that declares it.
    depth: usize,
    /// Whether the JSON declares it.
    is_given: bool,
    /// A hash of it and of all before it.
    fingerprint: u64,
    /// The bindings that this one hides in `by_prefix` and `by_uri`.
    hidden: [Option<usize>; 2],
}

/// The bindings in scope.
#[derive(Clone, Default)]
pub struct Namespaces {
    bindings: Vec<Binding>,
    by_prefix: HashMap<String, usize>,
    by_uri: HashMap<String, usize>,
    /// How many of `bindings` are in the output already.
    written: usize,
    required: Vec<(String, String)>,
}

impl Namespaces {
    pub fn new() -> Self {
        let mut built_in = Self { written: 2, ..Self::default() };
        built_in.bind("", "", 0);
        built_in.bind("xml", XML_NAMESPACE, 0);
        built_in
    }

    /// Why XML does not allow this declaration on the element at `depth`, if it does not (Namespaces in XML, 3).
    pub fn objection(&self, prefix: &str, uri: &str, depth: usize) -> Option<&'static str> {
        if !prefix.is_empty() && !is_ncname(prefix) {
            Some("its prefix is no XML name")
        } else if prefix == "xmlns" || uri == XMLNS_NAMESPACE || (prefix == "xml") != (uri == XML_NAMESPACE) {
            Some("XML reserves this prefix or namespace")
        } else if !prefix.is_empty() && uri.is_empty() {
            Some("a prefix needs a namespace")
        } else {
            self.is_declared_at(prefix, depth).then_some("it is given twice")
        }
    }

    pub fn is_declared_at(&self, prefix: &str, depth: usize) -> bool {
        self.by_prefix.get(prefix).is_some_and(|&index| self.bindings[index].depth == depth)
    }

    /// Declares `prefix` on the element at `depth`.
    pub fn bind(&mut self, prefix: &str, uri: &str, depth: usize) {
        self.push(prefix, uri, depth, false);
    }

    /// Like [`Self::bind`], for a declaration in the JSON.
    pub fn bind_given(&mut self, prefix: &str, uri: &str, depth: usize) {
        self.push(prefix, uri, depth, true);
    }

    fn push(&mut self, prefix: &str, uri: &str, depth: usize, is_given: bool) {
        let (index, fingerprint) =
            (self.bindings.len(), FixedState::default().hash_one((self.fingerprint(), prefix, uri, is_given)));
        let hidden = [self.by_prefix.insert(prefix.into(), index), self.by_uri.insert(uri.into(), index)];
        self.bindings.push(Binding { prefix: prefix.into(), uri: uri.into(), depth, is_given, fingerprint, hidden });
    }

    /// The same wherever the same bindings are in scope.
    #[inline]
    pub fn fingerprint(&self) -> u64 {
        self.bindings.last().map_or(0, |binding| binding.fingerprint)
    }

    /// Whether the JSON declares the default namespace that is in scope.
    pub fn has_given_default(&self) -> bool {
        self.by_prefix.get("").is_some_and(|&index| self.bindings[index].is_given)
    }

    /// The namespace that `prefix` stands for.
    pub fn uri(&self, prefix: &str) -> Option<&str> {
        Some(&self.bindings[*self.by_prefix.get(prefix)?].uri)
    }

    /// A prefix, other than the empty one, that stands for `uri`.
    pub fn prefix(&self, uri: &str) -> Option<&str> {
        let bindings = std::iter::successors(self.by_uri.get(uri).copied(), |&index| self.bindings[index].hidden[1]);
        let mut prefixes = bindings.map(|index| self.bindings[index].prefix.as_str());
        prefixes.find(|prefix| !prefix.is_empty() && self.uri(prefix) == Some(uri))
    }

    /// A prefix for `uri`. If there is none, the element at `depth` declares `wish`, with a number if that is in use.
    pub fn require<'w>(&mut self, uri: &str, wish: impl FnOnce() -> &'w str, depth: usize) -> String {
        if let Some(prefix) = self.prefix(uri) {
            return prefix.into();
        }
        let known = self.required.iter().find(|(_, required)| required == uri).map(|(prefix, _)| prefix.clone());
        let wish = known.clone().unwrap_or_else(|| wish().into());
        let numbered = (self.bindings.len()..).map(|number| format!("{wish}{number}"));
        let prefix =
            [wish.clone()].into_iter().chain(numbered).find(|prefix| self.uri(prefix).is_none()).unwrap_or_default();
        if known.is_none() && depth > 1 {
            self.required.push((wish, uri.into()));
        }
        self.bind(&prefix, uri, depth);
        prefix
    }

    /// The prefixes and namespaces that [`Self::require`] had to declare below the root.
    pub fn take_required(&mut self) -> Vec<(String, String)> {
        std::mem::take(&mut self.required)
    }

    /// The declarations made since the last call, for the caller to write.
    #[inline]
    pub fn take_unwritten(&mut self) -> &[Binding] {
        &self.bindings[std::mem::replace(&mut self.written, self.bindings.len())..]
    }

    /// Ends the declarations of the element at `depth`.
    #[inline]
    pub fn leave(&mut self, depth: usize) {
        if self.bindings.last().is_some_and(|binding| binding.depth >= depth) {
            self.unbind(depth);
        }
    }

    fn unbind(&mut self, depth: usize) {
        while let Some(binding) = self.bindings.pop_if(|binding| binding.depth >= depth) {
            let tables = [(&mut self.by_prefix, binding.prefix), (&mut self.by_uri, binding.uri)];
            for ((table, key), hidden) in tables.into_iter().zip(binding.hidden) {
                match hidden {
                    Some(index) => table.insert(key, index),
                    None => table.remove(&key),
                };
            }
            self.written = self.bindings.len();
        }
    }
}

impl Binding {
    /// The attribute that declares it.
    pub fn attribute(&self) -> String {
        if self.prefix.is_empty() { "xmlns".into() } else { format!("xmlns:{}", self.prefix) }
    }
}
