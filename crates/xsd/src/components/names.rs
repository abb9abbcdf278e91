//! Every name that a schema mentions, as a number. A document's names are looked up once and then only compared.

use hashbrown::HashMap;
pub use xmlproof_xml::XML_NAMESPACE;

use super::NameTable;

/// The namespace of schema documents and of the built-in types.
pub const XSD_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema";
/// The namespace of `xsi:type`, `xsi:nil` and the location hints.
pub const XSI_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";

/// A namespace. Its number serves as the reader's `namespace_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamespaceId(pub u32);

impl NamespaceId {
    /// No namespace.
    pub const NONE: Self = Self(0);
    /// [`XSD_NAMESPACE`].
    pub const XSD: Self = Self(1);
    /// [`XSI_NAMESPACE`].
    pub const XSI: Self = Self(2);
    /// [`XML_NAMESPACE`].
    pub const XML: Self = Self(3);
    /// Stands for every namespace that the schema does not mention.
    pub const UNKNOWN: Self = Self(u32::MAX);
}

/// A local name in a namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(u32);

impl NameId {
    /// The number itself, which is below [`Names::count`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A name as a document uses it: it may be one that the schema does not mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    /// Its namespace.
    pub namespace: NamespaceId,
    /// The name, if the schema mentions it.
    pub name: Option<NameId>,
}

/// The names of one schema.
#[derive(Debug)]
pub struct Names {
    uris: Vec<Box<str>>,
    namespace_ids: HashMap<String, NamespaceId>,
    prefixes: HashMap<NamespaceId, Box<str>>,
    names: Vec<(NamespaceId, Box<str>)>,
    name_ids: NameTable<()>,
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self {
            uris: Vec::new(),
            namespace_ids: HashMap::new(),
            prefixes: HashMap::new(),
            names: Vec::new(),
            name_ids: NameTable::default(),
        };
        for uri in ["", XSD_NAMESPACE, XSI_NAMESPACE, XML_NAMESPACE] {
            names.intern_namespace(uri);
        }
        names
    }
}

impl Names {
    /// The number of the namespace `uri` (empty for none), or [`NamespaceId::UNKNOWN`].
    pub fn find_namespace(&self, uri: &str) -> NamespaceId {
        self.namespace_ids.get(uri).copied().unwrap_or(NamespaceId::UNKNOWN)
    }

    /// The number of a name, if the schema mentions it.
    #[inline]
    pub fn find(&self, namespace: NamespaceId, local: &str) -> Option<NameId> {
        self.name_ids.get(self, namespace, local).map(|(name, ())| name)
    }

    /// The symbol for a name found in a document.
    #[inline]
    pub fn symbol(&self, namespace: NamespaceId, local: &str) -> Symbol {
        Symbol { namespace, name: self.find(namespace, local) }
    }

    /// The symbol for a name of the schema.
    pub fn symbol_of(&self, name: NameId) -> Symbol {
        Symbol { namespace: self.namespace(name), name: Some(name) }
    }

    /// How many names there are.
    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// The URI of a namespace; empty for none.
    pub fn uri(&self, namespace: NamespaceId) -> &str {
        self.uris.get(namespace.0 as usize).map_or("", |uri| uri)
    }

    /// The first prefix that a schema file gives a namespace: a good one for a document to use too.
    pub fn usual_prefix(&self, namespace: NamespaceId) -> Option<&str> {
        self.prefixes.get(&namespace).map(|prefix| &**prefix)
    }

    pub(crate) fn note_prefix(&mut self, namespace: NamespaceId, prefix: &str) {
        if !prefix.is_empty() {
            self.prefixes.entry(namespace).or_insert_with(|| prefix.into());
        }
    }

    /// The namespace of a name.
    pub fn namespace(&self, name: NameId) -> NamespaceId {
        self.names[name.0 as usize].0
    }

    /// The URI of a name's namespace; empty for none.
    pub fn namespace_uri(&self, name: NameId) -> &str {
        self.uri(self.namespace(name))
    }

    /// The local part of a name.
    pub fn local(&self, name: NameId) -> &str {
        &self.names[name.0 as usize].1
    }

    pub(crate) fn intern_namespace(&mut self, uri: &str) -> NamespaceId {
        let next = NamespaceId(self.uris.len() as u32);
        *self.namespace_ids.entry_ref(uri).or_insert_with(|| {
            self.uris.push(uri.into());
            next
        })
    }

    pub(crate) fn intern(&mut self, namespace: NamespaceId, local: &str) -> NameId {
        if let Some(name) = self.find(namespace, local) {
            return name;
        }
        let (name, mut name_ids) = (NameId(self.names.len() as u32), std::mem::take(&mut self.name_ids));
        self.names.push((namespace, local.into()));
        name_ids.insert(self, name, ());
        self.name_ids = name_ids;
        name
    }
}
