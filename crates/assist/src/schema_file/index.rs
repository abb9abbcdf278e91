//! The global names that schema files define, and which of them a file can refer to.
//!
//! An index is read from the text alone, so it serves while the schema is too broken to compile.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use xmlproof_xsd::SchemaHeader;
use xmlproof_xsd::components::{Space, XSD_NAMESPACE};
use xmlproof_xsd::vocabulary::Construct;

pub(super) use xmlproof_xsd::HeaderDefinition as Definition;

/// What one schema file defines, and what it brings in. Keep it for as long as the file does not change.
#[derive(Clone, Debug, Default)]
pub struct Index {
    pub(super) path: Arc<str>,
    pub(super) namespace: String,
    header: SchemaHeader,
}

impl Index {
    /// Reads the schema file at `path`, whatever state its text is in.
    pub fn read(path: &str, text: &str) -> Self {
        let header = SchemaHeader::read(path, &text.into()).unwrap_or_default();
        Self { path: path.into(), namespace: header.namespace().into(), header }
    }
}

/// The construct that an element is, given its parent's unless it is the root.
pub(super) fn construct_of(parent: Option<Option<Construct>>, namespace: &str, local: &str) -> Option<Construct> {
    match parent {
        _ if namespace != XSD_NAMESPACE => None,
        None => (local == Construct::Schema.tag()).then_some(Construct::Schema),
        Some(parent) => parent?.child(local),
    }
}

/// The definitions in `space` that the file `own` may refer to, each with its namespace, the nearest first.
///
/// Those are in the files that it reaches, and in the other files of its own or an imported namespace: a file is
/// often one part of a schema whose main file brings the parts together.
pub(super) fn visible<'p>(project: &[&'p Index], own: &'p Index, space: Space) -> Vec<(&'p str, &'p Definition)> {
    let mut unvisited: HashMap<&str, &Index> = project.iter().map(|index| (&*index.path, *index)).collect();
    unvisited.remove(&*own.path);
    let mut files = vec![(own.namespace.as_str(), own)];
    let mut next = 0;
    while let Some(&(namespace, file)) = files.get(next) {
        for linked in file
            .header
            .parts
            .iter()
            .chain(&file.header.imported_paths)
            .filter_map(|path| unvisited.remove(path.as_str()))
        {
            // A file without a namespace takes that of the file that includes it.
            let is_chameleon =
                linked.namespace.is_empty() && !file.header.imported_namespaces.contains(&linked.namespace);
            files.push((if is_chameleon { namespace } else { &linked.namespace }, linked));
        }
        next += 1;
    }
    let is_unlinked = |index: &&&Index| unvisited.contains_key(&*index.path) && !index.namespace.is_empty();
    files.extend(project.iter().filter(is_unlinked).map(|index| (index.namespace.as_str(), *index)));
    files.retain(|(namespace, _)| {
        *namespace == own.namespace || own.header.imported_namespaces.iter().any(|uri| uri == namespace)
    });

    let mut seen = HashSet::new();
    let definitions = files.into_iter().flat_map(|(namespace, Index { header, .. })| {
        header
            .definitions
            .iter()
            .map(move |one| (if header.is_wsdl { &header.namespaces[one.schema] } else { namespace }, one))
    });
    definitions.filter(|&(namespace, one)| one.space == space && seen.insert((namespace, &one.name))).collect()
}
