//! Picks the entry schema for a document among the workspace's schemas.
//!
//! An entry is a schema that no other includes. The best one declares the document's root, itself or in a part. Among
//! equals the document's own hint decides, then the schema that the user is looking at, then the nearest folder.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::outline::{Root, SchemaOutline};
use crate::{File, Files};

/// The outline of each schema, with the revision that it was read from.
#[derive(Default)]
pub(crate) struct Entries {
    outlines: HashMap<String, (u64, SchemaOutline)>,
    /// Each entry with all its parts, itself among them.
    entries: HashMap<String, HashSet<String>>,
}

impl Entries {
    pub fn pick(&mut self, files: &Files, choice: &SchemaChoice) -> Option<String> {
        if choice.entry.is_some() {
            return choice.entry.clone();
        }
        self.refresh(files);
        let document = choice.document.as_deref().unwrap_or_default();
        let root = Root::read(files, document);
        let fitness = |&(path, parts): &(&String, &HashSet<String>)| {
            let declared =
                root.as_ref().filter(|root| parts.iter().any(|part| self.outline(part).elements.contains(&root.local)));
            let same_namespace = root.as_ref().is_some_and(|root| root.namespace == self.outline(path).namespace);
            let hinted = root.iter().flat_map(|root| &root.hints).any(|hint| file_name(hint) == file_name(path));
            let shown = choice.shown.as_ref().map(|shown| (parts.contains(shown), path == shown));
            // Of the entries that have the root only from a shared part, none is as plainly meant as one that declares it.
            let own = declared.is_some_and(|root| self.outline(path).elements.contains(&root.local));
            let nearness = path.split('/').zip(document.split('/')).take_while(|(one, other)| one == other).count();
            (
                declared.is_some() && same_namespace,
                declared.is_some(),
                hinted,
                own,
                shown,
                same_namespace,
                nearness,
                Reverse(path.clone()),
            )
        };
        self.entries.iter().max_by_key(fitness).map(|(path, _)| path.clone())
    }

    fn outline(&self, path: &str) -> &SchemaOutline {
        &self.outlines[path].1
    }

    fn refresh(&mut self, files: &Files) {
        let schemas = || files.of_kind(Kind::Schema);
        let is_known = |(path, file): (_, &File)| self.outlines.get(path).is_some_and(|known| known.0 == file.revision);
        if schemas().count() == self.outlines.len() && schemas().all(is_known) {
            return;
        }
        let mut earlier = std::mem::take(&mut self.outlines);
        for (path, file) in schemas() {
            let (revision, outline) = earlier.remove(path).unwrap_or_default();
            let newer = files
                .text(path)
                .filter(|_| revision != file.revision)
                .and_then(|text| SchemaOutline::read(path, &text));
            // A half-typed schema keeps its last outline, so that the entry does not change under the user's hands.
            self.outlines.insert(path.to_owned(), (file.revision, newer.unwrap_or(outline)));
        }

        // Schemas that nothing includes come first. Whatever is left after them includes itself in a circle.
        let included: HashSet<&str> =
            self.outlines.values().flat_map(|(_, outline)| &outline.parts).map(String::as_str).collect();
        let (inner, outer): (Vec<_>, Vec<_>) =
            schemas().map(|(path, _)| path).partition(|path| included.contains(path));
        let (mut entries, mut covered) = (HashMap::new(), HashSet::new());
        for path in outer.into_iter().chain(inner) {
            if !covered.contains(path) {
                let parts = self.parts(path);
                covered.extend(parts.iter().cloned());
                entries.insert(path.to_owned(), parts);
            }
        }
        self.entries = entries;
    }

    fn parts(&self, entry: &str) -> HashSet<String> {
        let (mut parts, mut waiting) = (HashSet::new(), vec![entry]);
        while let Some(path) = waiting.pop() {
            if self.outlines.contains_key(path) && parts.insert(path.to_owned()) {
                waiting.extend(self.outline(path).parts.iter().map(String::as_str));
            }
        }
        parts
    }
}

fn file_name(location: &str) -> &str {
    location.rsplit(['/', '\\']).next().unwrap_or(location)
}
