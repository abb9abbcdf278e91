//! The files that compiling started from, and which documents each of them brings in.

use std::cell::OnceCell;

use hashbrown::HashSet;

use super::{Document, Loaded};
use crate::syntax::NodeId;

#[derive(Debug, Default)]
pub(crate) struct Entries {
    /// The documents of each entry: one, or for a WSDL any number.
    pub(super) documents: Vec<Vec<usize>>,
    reached_roots: OnceCell<Vec<HashSet<NodeId>>>,
}

impl Entries {
    /// Whether a single entry brings in both documents.
    pub fn has_one_that_reaches(&self, documents: &[Document], one: &Document, other: &Document) -> bool {
        let reach = |entry: &Vec<usize>| {
            let (mut pending, mut seen) = (entry.clone(), HashSet::<_>::from_iter(entry.iter().copied()));
            while let Some(document) = pending.pop() {
                pending.extend(documents[document].links().filter(|linked| seen.insert(*linked)));
            }
            seen.into_iter().map(|document| documents[document].root).collect()
        };
        let reached = self.reached_roots.get_or_init(|| self.documents.iter().map(reach).collect());
        reached.iter().any(|roots| roots.contains(&one.root) && roots.contains(&other.root))
    }
}

impl Document {
    fn links(&self) -> impl Iterator<Item = usize> {
        self.parts.iter().map(|(_, part)| *part).chain(self.imported.iter().copied())
    }
}

impl Loaded {
    /// Sets [`SourceFile::is_main`](crate::components::SourceFile::is_main), so that the order of entries decides nothing.
    pub(super) fn mark_main_files(&mut self) {
        let Self { documents, entries, tree, sources, .. } = self;
        let linked: HashSet<_> = documents.iter().flat_map(Document::links).map(|one| documents[one].root).collect();
        let imported: HashSet<_> = documents.iter().flat_map(|document| &document.imports).collect();
        let is_used =
            |&one: &usize| linked.contains(&documents[one].root) || imported.contains(&documents[one].namespace);
        let is_free = |entry: &Vec<usize>| !entry.iter().all(is_used);
        let has_free = entries.documents.iter().any(is_free);
        for &document in entries.documents.iter().filter(|entry| !has_free || is_free(entry)).flatten() {
            sources.files[tree.node(documents[document].root).origin().file as usize].is_main = true;
            sources.main_namespaces.insert(documents[document].namespace);
        }
    }
}
