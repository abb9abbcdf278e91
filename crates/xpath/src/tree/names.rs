//! The names in a tree, as numbers, and the nodes that have each.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::{Entry, NONE, NodeKind};

/// A reused tree keeps so many names for its next nodes.
const KEPT_NAMES: usize = 1_000;

/// Room for so many nodes of a name spares most names of a small document any growing.
const FIRST_NODES: usize = 16;

/// A name as it is written, on one kind of node and in one namespace.
#[derive(Clone, Copy, Debug)]
struct Spelling {
    kind: NodeKind,
    namespace: u32,
    start: usize,
    local_start: usize,
    end: usize,
    /// Shared by the spellings that differ only in their prefix.
    name: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    words: String,
    namespaces: Vec<Box<str>>,
    namespace_ids: HashMap<String, u32>,
    last_namespace: u32,
    spellings: Vec<Spelling>,
    by_qualified: HashTable<(u64, u32)>,
    /// One spelling for each name.
    by_local: HashTable<(u64, u32)>,
    /// For each name, its nodes in document order.
    nodes: Vec<Vec<u32>>,
    /// For each name, a bit for each name that its nodes' parents have. Several names share a bit.
    parents: Vec<u64>,
    hasher: DefaultHashBuilder,
}

impl Names {
    pub fn namespace_id(&mut self, uri: &str) -> u32 {
        if self.namespaces.get(self.last_namespace as usize).is_none_or(|last| **last != *uri) {
            self.last_namespace = *self.namespace_ids.entry_ref(uri).or_insert(self.namespaces.len() as u32);
            if self.last_namespace as usize == self.namespaces.len() {
                self.namespaces.push(uri.into());
            }
        }
        self.last_namespace
    }

    #[inline]
    fn hash(&self, namespace: u32, text: &str) -> u64 {
        self.hasher.hash_one((namespace, text))
    }

    /// The number of a spelling, which is added if it is new.
    #[inline]
    pub fn spell(&mut self, kind: NodeKind, namespace: u32, qualified: &str) -> u32 {
        let hash = self.hash(namespace, qualified);
        let found = self.by_qualified.find(hash, |&(_, index)| {
            let known = &self.spellings[index as usize];
            (known.kind, known.namespace) == (kind, namespace)
                && self.words.as_bytes()[known.start..known.end] == *qualified.as_bytes()
        });
        match found {
            Some(&(_, index)) => index,
            None => self.add(kind, namespace, qualified, hash),
        }
    }

    #[inline(never)]
    fn add(&mut self, kind: NodeKind, namespace: u32, qualified: &str, hash: u64) -> u32 {
        let (index, start, local) =
            (self.spellings.len() as u32, self.words.len(), xmlproof_xml::split_qname(qualified).1);
        let name = self.find_in(kind, namespace, local).unwrap_or_else(|| {
            let hash = self.hash(namespace, local);
            self.by_local.insert_unique(hash, (hash, index), |entry| entry.0);
            self.nodes.push(Vec::with_capacity(FIRST_NODES));
            self.parents.push(0);
            self.nodes.len() as u32 - 1
        });
        self.words.push_str(qualified);
        let end = self.words.len();
        self.spellings.push(Spelling { kind, namespace, start, local_start: end - local.len(), end, name });
        self.by_qualified.insert_unique(hash, (hash, index), |entry| entry.0);
        index
    }

    fn find_in(&self, kind: NodeKind, namespace: u32, local: &str) -> Option<u32> {
        let &(_, index) = self.by_local.find(self.hash(namespace, local), |&(_, index)| {
            let known = &self.spellings[index as usize];
            (known.kind, known.namespace) == (kind, namespace) && self.local(index) == local
        })?;
        Some(self.spellings[index as usize].name)
    }

    /// The number of a name, or [`NONE`] if no node has it.
    pub fn find(&self, kind: NodeKind, namespace: &str, local: &str) -> u32 {
        self.namespace_ids.get(namespace).and_then(|&namespace| self.find_in(kind, namespace, local)).unwrap_or(NONE)
    }

    /// The number, kind, namespace and local name of each spelling.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (u32, NodeKind, &str, &str)> {
        let describe = |index: u32| {
            let Spelling { name, kind, .. } = self.spellings[index as usize];
            (name, kind, self.namespace(index), self.local(index))
        };
        (0..self.spellings.len() as u32).map(describe)
    }

    /// Notes that `node` has this spelling, and gives its name.
    #[inline]
    pub fn add_node(&mut self, spelling: u32, node: u32, parent_name: u32) -> u32 {
        let name = self.spellings[spelling as usize].name;
        self.nodes[name as usize].push(node);
        self.parents[name as usize] |= 1 << (parent_name % u64::BITS);
        name
    }

    /// False if no node called `parent` has a child or an attribute called `name`.
    #[inline]
    pub fn may_hold(&self, parent: u32, name: u32) -> bool {
        self.parents.get(name as usize).is_some_and(|parents| parents & 1 << (parent % u64::BITS) != 0)
    }

    #[inline]
    pub fn nodes(&self, name: u32) -> &[u32] {
        self.nodes.get(name as usize).map_or(&[], |nodes| nodes)
    }

    pub fn forget_nodes(&mut self, entries: &[Entry]) {
        if self.spellings.len() + self.namespaces.len() > KEPT_NAMES {
            *self = Self::default();
        }
        for entry in entries {
            if let Some(nodes) = self.nodes.get_mut(entry.name as usize) {
                nodes.clear();
            }
        }
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.words.len()
    }

    pub fn qualified(&self, spelling: u32) -> &str {
        self.spellings.get(spelling as usize).map_or("", |known| &self.words[known.start..known.end])
    }

    pub fn local(&self, spelling: u32) -> &str {
        self.spellings.get(spelling as usize).map_or("", |known| &self.words[known.local_start..known.end])
    }

    pub fn namespace(&self, spelling: u32) -> &str {
        self.spellings.get(spelling as usize).map_or("", |known| &self.namespaces[known.namespace as usize])
    }
}
