//! Which namespace each prefix stands for, at the place being read.
//!
//! Bindings form a stack. A hash table finds the innermost one of a prefix however many there are, and a small
//! cache in front of it answers for the few short prefixes that a real document uses.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use xmlproof_diagnostics::{Span, uses_fast_paths};

/// The namespace of the prefix `xml`.
pub const XML_NAMESPACE: &str = "http://www.w3.org/XML/1998/namespace";
/// The namespace of the prefix `xmlns`.
pub const XMLNS_NAMESPACE: &str = "http://www.w3.org/2000/xmlns/";

const CACHE_BITS: u32 = 5;

/// A prefix and the namespace that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding<'a> {
    /// Empty for the default namespace.
    pub prefix: &'a str,
    /// Empty for no namespace.
    pub uri: &'a str,
    /// The number that the handler gave `uri`.
    pub namespace_id: u32,
    /// The `xmlns` or `xmlns:prefix` that declares it.
    pub name_span: Span,
    /// The text between the declaration's quotes.
    pub value_span: Span,
}

/// What a name keeps of its binding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Resolved {
    pub binding: u32,
    pub namespace_id: u32,
}

#[derive(Debug)]
struct Entry {
    prefix: Range<usize>,
    uri: Range<usize>,
    prefix_hash: u64,
    uri_hash: u64,
    namespace_id: u32,
    /// The outer binding of the same prefix.
    shadows: Option<u32>,
    name_span: Span,
    value_span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Namespaces {
    entries: Vec<Entry>,
    text: String,
    innermost: HashTable<u32>,
    hasher: RandomState,
    cache: [Cell<(u64, Resolved)>; 1 << CACHE_BITS],
    /// How often a binding has come or gone.
    pub changes: u64,
    /// Of an element without a prefix.
    pub default: Resolved,
    /// Of an attribute without a prefix.
    pub none: Resolved,
}

/// A prefix of up to eight bytes as a number, which is never zero.
#[inline(always)]
fn cache_key(prefix: &[u8]) -> Option<u64> {
    (1..=8).contains(&prefix.len()).then(|| prefix.iter().fold(0, |key, &byte| key << 8 | u64::from(byte)))
}

#[inline(always)]
fn cache_slot(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS)) as usize
}

impl Namespaces {
    /// Leaves only the built-in bindings, with the numbers that `namespace_id` gives them.
    pub fn restart(&mut self, mut namespace_id: impl FnMut(&str) -> u32) {
        const BUILT_IN: [(&str, &str); 2] = [("", ""), ("xml", XML_NAMESPACE)];
        self.truncate(BUILT_IN.len() as u32);
        for (index, (prefix, uri)) in BUILT_IN.into_iter().enumerate() {
            let (namespace_id, nowhere) = (namespace_id(uri), Span::default());
            if self.entries.get(index).is_none_or(|entry| entry.namespace_id != namespace_id) {
                self.truncate(index as u32);
                self.push(Binding { prefix, uri, namespace_id, name_span: nowhere, value_span: nowhere });
            }
        }
        self.none = self.default;
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.entries.len() as u32
    }

    pub fn push(&mut self, Binding { prefix, uri, namespace_id, name_span, value_span }: Binding) {
        let (index, prefix_hash) = (self.count(), self.hasher.hash_one(prefix.as_bytes()));
        let Self { entries, text, innermost, .. } = self;
        let has_prefix = |other: &u32| &text[entries[*other as usize].prefix.clone()] == prefix;
        let shadows = innermost.find_mut(prefix_hash, has_prefix).map(|outer| std::mem::replace(outer, index));
        if shadows.is_none() {
            innermost.insert_unique(prefix_hash, index, |other| entries[*other as usize].prefix_hash);
        }
        let mut keep = |part: &str| {
            text.push_str(part);
            text.len() - part.len()..text.len()
        };
        let uri_hash = self.hasher.hash_one(uri);
        let (prefix, uri) = (keep(prefix), keep(uri));
        entries.push(Entry {
            prefix: prefix.clone(),
            uri,
            prefix_hash,
            uri_hash,
            namespace_id,
            shadows,
            name_span,
            value_span,
        });
        self.rebind(prefix, Some(index));
    }

    /// Drops all but the outermost `count` bindings.
    #[inline]
    pub fn truncate(&mut self, count: u32) {
        while self.count() > count {
            self.pop();
        }
    }

    #[inline(never)]
    fn pop(&mut self) {
        let Some(entry) = self.entries.pop() else { return };
        let index = self.count();
        if let Ok(mut slot) = self.innermost.find_entry(entry.prefix_hash, |other| *other == index) {
            match entry.shadows {
                Some(outer) => *slot.get_mut() = outer,
                None => drop(slot.remove()),
            }
        }
        self.rebind(entry.prefix.clone(), entry.shadows);
        self.text.truncate(entry.prefix.start);
    }

    /// Keeps the shortcuts true when `prefix` comes to stand for another binding.
    fn rebind(&mut self, prefix: Range<usize>, binding: Option<u32>) {
        self.changes += 1;
        if prefix.is_empty() {
            self.default = binding.map(|index| self.resolved(index)).unwrap_or_default();
        } else if let Some(key) = cache_key(self.text[prefix].as_bytes()) {
            self.cache[cache_slot(key)].take();
        }
    }

    fn resolved(&self, binding: u32) -> Resolved {
        Resolved { binding, namespace_id: self.entries[binding as usize].namespace_id }
    }

    #[inline(always)]
    pub fn resolve(&self, prefix: &[u8]) -> Option<Resolved> {
        if let Some(key) = cache_key(prefix)
            && let (cached, resolved) = self.cache[cache_slot(key)].get()
            && cached == key
            && uses_fast_paths()
        {
            return Some(resolved);
        }
        self.look_up(prefix)
    }

    #[inline(never)]
    fn look_up(&self, prefix: &[u8]) -> Option<Resolved> {
        if prefix.is_empty() {
            return Some(self.default);
        }
        let has_prefix = |index: &u32| self.binding(*index).prefix.as_bytes() == prefix;
        let index = *self.innermost.find(self.hasher.hash_one(prefix), has_prefix)?;
        // XML 1.1 lets `xmlns:a=""` undeclare a prefix.
        let resolved = Some(self.resolved(index)).filter(|_| !self.uri(index).is_empty())?;
        if let Some(key) = cache_key(prefix).filter(|_| !prefix.contains(&0)) {
            self.cache[cache_slot(key)].set((key, resolved));
        }
        Some(resolved)
    }

    #[inline]
    pub fn uri(&self, binding: u32) -> &str {
        self.entries.get(binding as usize).map_or("", |entry| &self.text[entry.uri.clone()])
    }

    /// Equal for equal namespaces, and quick to compare however long they are.
    pub fn uri_hash(&self, binding: u32) -> u64 {
        self.entries[binding as usize].uri_hash
    }

    pub fn binding(&self, index: u32) -> Binding<'_> {
        let Entry { prefix, namespace_id, name_span, value_span, .. } = &self.entries[index as usize];
        Binding {
            prefix: &self.text[prefix.clone()],
            uri: self.uri(index),
            namespace_id: *namespace_id,
            name_span: *name_span,
            value_span: *value_span,
        }
    }

    /// The bindings that no inner one hides, innermost first.
    pub fn in_scope(&self) -> impl Iterator<Item = Binding<'_>> {
        let bindings = (0..self.count()).rev().map(|index| (index, self.binding(index)));
        bindings.filter_map(|(index, binding)| {
            (self.resolve(binding.prefix.as_bytes())?.binding == index).then_some(binding)
        })
    }
}
