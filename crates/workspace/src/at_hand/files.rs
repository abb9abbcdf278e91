//! The schema files at hand, grouped into entries: a file that no other includes, with all that it includes.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use xmlproof_xml::is_ncname;
use xmlproof_xsd::components::Space;
use xmlproof_xsd::{SchemaHeader, normalised};

use crate::{ElementName, Workspace};

/// What is known of a file that is listed or named as a schema.
#[derive(Debug)]
pub(crate) struct SchemaFile {
    /// `None` if it does not start like a schema.
    pub header: Option<SchemaHeader>,
    /// For each local name of a global element, its namespaces.
    elements: HashMap<String, Vec<String>>,
}

impl SchemaFile {
    fn read(path: &str, source: &xmlproof_xml::Source) -> Self {
        let header = SchemaHeader::read(path, source);
        let mut elements = HashMap::<String, Vec<String>>::new();
        for (header, one) in header.iter().flat_map(|header| header.definitions.iter().map(move |one| (header, one))) {
            if one.space == Space::Element {
                elements.entry_ref(&one.name).or_default().push(header.namespaces[one.schema].clone());
            }
        }
        // A syntax error can hide a declaration. Another schema must not take over while one is being typed.
        if header.as_ref().is_none_or(|header| header.is_malformed) {
            let text = source.decode(path).unwrap_or_default();
            let quoted = |label: &str| -> Vec<&str> {
                text.split(label).skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1)).collect()
            };
            let namespace = quoted("targetNamespace").first().copied().unwrap_or_default();
            for name in quoted("name").into_iter().filter(|name| is_ncname(name)) {
                elements.entry_ref(name).or_default().push(namespace.into());
            }
        }
        Self { header, elements }
    }

    fn parts(&self) -> &[String] {
        self.header.as_ref().map_or(&[], |header| &header.parts)
    }
}

/// A file to start compiling from.
#[derive(Debug)]
pub(crate) struct Entry {
    pub path: String,
    /// Itself first, then all that it includes, redefines or overrides.
    pub files: Vec<(String, Arc<SchemaFile>)>,
}

impl Entry {
    /// The target namespace; empty for none.
    pub fn namespace(&self) -> &str {
        self.files[0].1.header.as_ref().map_or("", SchemaHeader::namespace)
    }

    /// The index in `files` of the first that declares `name`.
    pub fn declares(&self, name: &ElementName) -> Option<usize> {
        let is_wanted = |namespace: &String| self.namespace_for(namespace) == name.namespace;
        let declares =
            |file: &SchemaFile| file.elements.get(&name.local).is_some_and(|uris| uris.iter().any(is_wanted));
        self.files.iter().position(|(_, file)| declares(file))
    }

    /// The namespace and the local name of each of its global elements.
    pub fn elements(&self) -> impl Iterator<Item = (&str, &str)> {
        let declared = self.files.iter().flat_map(|(_, file)| &file.elements);
        declared.flat_map(|(local, uris)| uris.iter().map(|uri| (self.namespace_for(uri), local.as_str())))
    }

    /// A part without a namespace takes the entry's.
    fn namespace_for<'a>(&'a self, written: &'a str) -> &'a str {
        let is_wsdl = self.files[0].1.header.as_ref().is_some_and(|header| header.is_wsdl);
        if written.is_empty() && !is_wsdl { self.namespace() } else { written }
    }
}

/// The entries, in the order of their paths.
#[derive(Debug)]
pub(crate) struct AtHand(pub Vec<Entry>);

impl Workspace<'_> {
    /// `None` if the file cannot be read or is blank.
    pub(crate) fn schema_file(&self, path: &str) -> Option<Arc<SchemaFile>> {
        let read = || {
            let source = self.files.read(path).ok().filter(|source| !source.as_bytes().trim_ascii().is_empty())?;
            Some(Arc::new(SchemaFile::read(path, &source)))
        };
        self.cache.lock().schema_files.entry_ref(path).or_insert_with(read).clone()
    }

    pub(crate) fn at_hand(&self) -> Arc<AtHand> {
        let known = self.cache.lock().schemas_at_hand.clone();
        known.unwrap_or_else(|| {
            let at_hand = Arc::new(self.group(self.files.siblings("")));
            self.cache.lock().schemas_at_hand.insert(at_hand).clone()
        })
    }

    /// Those of the files `paths` that no other of them includes. Of files that include each other, that is the first.
    ///
    /// What `catalogs` lead to is left out: a catalog may hold several versions of a schema.
    pub fn entries_among(&self, mut paths: Vec<String>, catalogs: &[String]) -> Vec<String> {
        let catalog = self.catalog(catalogs);
        if paths.iter().any(|path| !catalog.leads_to(path)) {
            paths.retain(|path| !catalog.leads_to(path));
        }
        if paths.len() < 2 { paths } else { self.group(paths).0.into_iter().map(|entry| entry.path).collect() }
    }

    fn group(&self, mut paths: Vec<String>) -> AtHand {
        tiny_sort::stable::sort(&mut paths);
        let files: HashMap<_, _> =
            paths.iter().filter_map(|path| Some((normalised(path), self.schema_file(path)?))).collect();
        let included: HashSet<&String> = files.values().flat_map(|file| file.parts()).collect();
        // Files that nothing includes come first. Whatever is left after them includes itself in a circle.
        let (inner, outer): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| included.contains(&normalised(path)));
        let (mut entries, mut covered) = (Vec::new(), HashSet::new());
        for path in outer.into_iter().chain(inner) {
            let Some((own, _)) = files.get_key_value(&normalised(&path)).filter(|(own, _)| !covered.contains(own))
            else {
                continue;
            };
            let (mut reached, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![own]);
            while let Some(part) = waiting.pop() {
                if let Some(file) = files.get(part).filter(|_| seen.insert(part)) {
                    waiting.extend(file.parts());
                    reached.push((part.clone(), file.clone()));
                }
            }
            covered.extend(seen);
            entries.push(Entry { path, files: reached });
        }
        AtHand(entries)
    }
}
