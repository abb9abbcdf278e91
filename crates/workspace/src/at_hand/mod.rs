//! Chooses among the schemas at hand when none is named: by the document's root, or by its payloads.
//!
//! Nothing but the files decides. Which schema is on the screen, and whether it is half-typed, never does.

mod files;
mod rules;

use std::sync::Arc;

use xmlproof_diagnostics::wording::{all_of, near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Setting};
use xmlproof_xsd::{file_name, folder, have_same_text};

use self::files::Entry;
pub(crate) use self::files::{AtHand, SchemaFile};
use crate::codes::AMBIGUOUS_SCHEMA;
use crate::{Choice, Compiled, DocumentOutline, ElementName, Settings, Workspace};

impl Workspace<'_> {
    /// The schema that the file at `path` belongs to: its own, unless another file at hand includes it.
    pub fn schema_with(&self, path: &str, settings: &Settings) -> Option<Arc<Compiled>> {
        let at_hand = self.at_hand();
        let entry = at_hand.0.iter().find(|entry| entry.files.iter().any(|(part, _)| part == path))?;
        Some(self.compile_entries(vec![entry.path.clone()], Vec::new(), settings))
    }

    /// Whether some schema at hand has `name` as a global element.
    pub fn declares(&self, name: &ElementName) -> bool {
        !self.at_hand().declaring(name).is_empty()
    }

    /// The schema at hand, if there is just one that no other imports.
    pub fn only_schema(&self, settings: &Settings) -> Option<Arc<Compiled>> {
        let entries = &self.at_hand().0;
        let headers = || entries.iter().flat_map(|entry| &entry.files).filter_map(|(_, file)| file.header.as_ref());
        let imported: hashbrown::HashSet<&str> =
            headers().flat_map(|header| &header.imported_namespaces).map(String::as_str).collect();
        let mut free = entries.iter().filter(|entry| entries.len() == 1 || !imported.contains(entry.namespace()));
        let only = free.next().filter(|_| free.next().is_none())?;
        Some(self.compile_entries(vec![only.path.clone()], Vec::new(), settings))
    }

    pub(crate) fn choose_at_hand(&self, outline: &DocumentOutline, settings: &Settings) -> Choice {
        let Some(root) = outline.root() else { return Choice::no_schema(outline, settings) };
        let at_hand = self.at_hand();
        let mut for_root = at_hand.declaring(root);
        let is_wrapped = for_root.is_empty() && settings.is_wrapper(root);
        if for_root.is_empty() && !is_wrapped {
            for_root = at_hand.nearly_declaring(root);
        }
        let mut choice = Choice { candidates: paths(&for_root), ..Choice::default() };
        // After the root, each element of which the schema so far knows nothing may be a payload.
        for (index, name) in outline.names.iter().enumerate() {
            let found = match &choice.schema {
                _ if index == 0 => std::mem::take(&mut for_root),
                None if !is_wrapped => break,
                Some(schema) if knows(schema, name) => continue,
                _ => at_hand.declaring(name),
            };
            let found = self.narrowed(found, name, outline, settings);
            match found.as_slice() {
                [] => {}
                [only] => {
                    let known = choice.schema.iter().flat_map(|schema| schema.entries.iter().cloned());
                    let entries = known.filter(|path| *path != only.path).chain([only.path.clone()]).collect();
                    choice.schema = Some(self.compile_entries(entries, Vec::new(), settings));
                }
                // The validator will say that this part was not checked.
                _ if index > 0 && !is_wrapped => {}
                several => return ambiguous(name, paths(several), outline),
            }
        }
        if choice.schema.is_some() { choice } else { self.without_candidate(&at_hand, root, outline, settings) }
    }

    /// Keeps the entries that the document hints at, then those that declare `name` themselves, then the nearest.
    fn narrowed<'e>(
        &self,
        mut entries: Vec<&'e Entry>,
        name: &ElementName,
        outline: &DocumentOutline,
        settings: &Settings,
    ) -> Vec<&'e Entry> {
        if entries.len() < 2 {
            return entries;
        }
        let hinted: Vec<_> = outline.hints.iter().filter_map(|hint| self.follow(hint, settings)).collect();
        let hinted_names: Vec<_> = outline.hints.iter().map(|hint| file_name(&hint.location)).collect();
        let document_folders = || folder(&outline.root_place.file).split_terminator('/');
        let fitness = |entry: &Entry| {
            let shared = folder(&entry.path).split_terminator('/').zip(document_folders()).take_while(|(a, b)| a == b);
            (
                hinted.iter().any(|hint| hint.path == entry.path),
                hinted_names.contains(&file_name(&entry.path)),
                entry.declares(name) == Some(0),
                shared.count(),
            )
        };
        let best = entries.iter().map(|entry| fitness(entry)).max();
        entries.retain(|entry| Some(fitness(entry)) == best);
        if entries.windows(2).all(|pair| self.are_copies(pair[0], pair[1], settings)) {
            entries.truncate(1);
        }
        entries
    }

    /// Whether two entries and all that they bring in have the same texts.
    fn are_copies(&self, one: &Entry, other: &Entry, settings: &Settings) -> bool {
        let is_same = |one: &str, other: &str| match (self.files.read(one), self.files.read(other)) {
            _ if one == other => true,
            (Ok(one), Ok(other)) => have_same_text(&one, &other),
            _ => false,
        };
        is_same(&one.path, &other.path) && {
            let [one, other] =
                [one, other].map(|entry| self.compile_entries(vec![entry.path.clone()], Vec::new(), settings));
            one.files().count() == other.files().count() && one.files().zip(other.files()).all(|(a, b)| is_same(a, b))
        }
    }

    fn without_candidate(
        &self,
        at_hand: &AtHand,
        root: &ElementName,
        outline: &DocumentOutline,
        settings: &Settings,
    ) -> Choice {
        // The declaration may be among what is broken.
        if let Some(broken) = self.only_schema(settings).filter(|only| only.compilation.schema.is_none()) {
            return Choice { schema: Some(broken), ..Choice::default() };
        }
        let mut choice = Choice::no_schema(outline, settings);
        let Some(error) = choice.diagnostics.first_mut().filter(|error| error.prevents_check && !at_hand.0.is_empty())
        else {
            return choice;
        };
        error.message = match settings.is_wrapper(root) {
            true => format!("no schema here declares <{}> or a payload in it", root.local),
            false if root.namespace.is_empty() => format!("no schema here declares <{}>", root.local),
            false => format!("no schema here declares <{}> in the namespace {}", root.local, quote(&root.namespace)),
        };
        let payload = outline.names.iter().find_map(|name| Some((name, *at_hand.declaring(name).first()?)));
        let namesakes = at_hand.0.iter().flat_map(|entry| entry.elements().map(move |element| (entry, element)));
        if let Some((name, entry)) = payload.filter(|_| crate::standards::describe(&outline.names[..1]).is_none()) {
            let help =
                format!("{} declares the <{}> inside it: check that as a payload", quote(&entry.path), name.local);
            (error.help, error.setting) = (Some(help), Some(Setting::Payload));
        } else if let Some((entry, (uri, _))) = namesakes.into_iter().find(|(_, (_, local))| *local == root.local) {
            let help = error.help.take().unwrap_or_default();
            error.help = Some(format!("{} has it in {} instead; {help}", quote(&entry.path), quote(uri)));
        }
        choice
    }
}

impl AtHand {
    fn declaring(&self, name: &ElementName) -> Vec<&Entry> {
        self.0.iter().filter(|entry| entry.declares(name).is_some()).collect()
    }

    /// The entries by which `root` is a slip: a misspelling, a forgotten namespace, or an unknown name in their namespace.
    fn nearly_declaring(&self, root: &ElementName) -> Vec<&Entry> {
        let is_near = |entry: &&Entry| {
            let in_namespace = entry.elements().filter(|(uri, _)| *uri == root.namespace);
            let lacks_namespace = |uri: &str| uri.is_empty() || root.namespace.is_empty();
            near_miss(&root.local, in_namespace, |(_, local)| local).is_some()
                || entry.elements().any(|(uri, local)| local == root.local && lacks_namespace(uri))
        };
        match Vec::from_iter(self.0.iter().filter(is_near)) {
            near if !near.is_empty() || root.namespace.is_empty() => near,
            _ => self.0.iter().filter(|entry| entry.namespace() == root.namespace).collect(),
        }
    }
}

fn knows(compiled: &Compiled, name: &ElementName) -> bool {
    let (schema, uri) = (&compiled.compilation.lenient, name.namespace.as_str());
    let names = &schema.components().names;
    (schema.covers(uri) && !uri.is_empty()) || names.find(names.find_namespace(uri), &name.local).is_some()
}

fn paths(entries: &[&Entry]) -> Vec<String> {
    entries.iter().map(|entry| entry.path.clone()).collect()
}

fn ambiguous(name: &ElementName, candidates: Vec<String>, outline: &DocumentOutline) -> Choice {
    let message =
        format!("{} could each be the schema of <{}>", all_of(candidates.iter().map(|path| quote(path))), name.local);
    let error = Diagnostic::error(AMBIGUOUS_SCHEMA, message, outline.root_place.clone());
    let diagnostics = vec![error.with_help("choose one of them").with_setting(Setting::Schema)];
    Choice { diagnostics, candidates, ..Choice::default() }
}
