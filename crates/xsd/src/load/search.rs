//! Looks for the file of an include or import whose location leads nowhere. It never picks one of several that differ.

use std::collections::VecDeque;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{all_of, quote};
use xmlproof_diagnostics::{Diagnostic, Setting};
use xmlproof_xml::Source;

use super::location::{file_name, folder, normalised};
use super::{Loader, Missing, Reference, SchemaHeader, resolve_location};
use crate::codes;
use crate::components::NamespaceId;
use crate::vocabulary::Construct;

/// One way to look. Each is tried for all references before the next, so that their order decides nothing.
#[derive(Clone, Copy)]
struct Step {
    is_by_name: bool,
    /// Whether only the folder of the file that refers counts.
    is_beside: bool,
}

const STEPS: [Step; 4] = [
    Step { is_by_name: true, is_beside: true },
    Step { is_by_name: false, is_beside: true },
    Step { is_by_name: true, is_beside: false },
    Step { is_by_name: false, is_beside: false },
];

/// A file that may be the one.
struct Candidate {
    path: String,
    name: String,
}

#[derive(Default)]
pub(super) struct Search {
    /// The references that wait for each step.
    waiting: [VecDeque<Reference>; STEPS.len()],
    /// Those that found no file, or several. Another reference may yet bring in their namespace.
    unsettled: Vec<(Reference, Vec<String>)>,
    /// The files in a folder; under `None`, all that are at hand.
    listings: HashMap<Option<String>, Rc<[Candidate]>>,
    headers: HashMap<String, Option<SchemaHeader>>,
}

impl Search {
    pub fn add(&mut self, reference: Reference) {
        self.waiting[0].push_back(reference);
    }

    fn next(&mut self) -> Option<(usize, Reference)> {
        self.waiting.iter_mut().enumerate().find_map(|(step, waiting)| Some((step, waiting.pop_front()?)))
    }
}

/// Whether two files are the same but for their encoding and line ends.
pub fn have_same_text(one: &Source, other: &Source) -> bool {
    match (one.decode(""), other.decode("")) {
        (Ok(one), Ok(other)) => one.trim_end().lines().eq(other.trim_end().lines()),
        _ => false,
    }
}

impl Loader<'_> {
    /// Settles every reference that waits, and those of the files that this brings in.
    pub(super) fn search(&mut self) {
        while let Some((step, reference)) = self.search.next() {
            if self.is_needless(reference) {
                continue;
            }
            let found = self.candidates(reference, STEPS[step]);
            match (found.as_slice(), self.search.waiting.get_mut(step + 1)) {
                ([], Some(waiting)) => waiting.push_back(reference),
                ([only], _) => self.attach_found(reference, only),
                _ => self.search.unsettled.push((reference, found)),
            }
            self.follow_all();
        }
        for (reference, found) in std::mem::take(&mut self.search.unsettled) {
            match found.as_slice() {
                _ if self.is_needless(reference) => {}
                [] => self.add_missing(reference, self.location_of(reference).0),
                several => self.report_ambiguous(reference, several),
            }
        }
    }

    fn is_needless(&self, Reference { is_import, namespace, .. }: Reference) -> bool {
        let is_built_in = matches!(namespace, NamespaceId::XML | NamespaceId::XSI);
        self.is_refused || (is_import && (is_built_in || self.covers(namespace)))
    }

    /// The different files that `step` finds.
    fn candidates(&mut self, reference: Reference, step: Step) -> Vec<String> {
        let location = self.location_of(reference).0;
        let is_path = location.as_ref().is_some_and(|location| resolve_location("", location).is_some());
        let name = location.filter(|_| !(is_path && self.is_strict)).map(|location| file_name(&location));
        let may_go_by_namespace = reference.is_import && !is_path && reference.namespace != NamespaceId::NONE;
        if !(if step.is_by_name { name.is_some() } else { may_go_by_namespace }) {
            return Vec::new();
        }
        let base = normalised(&self.path_of(reference.node));
        let uri = self.loaded.names.uri(reference.namespace).to_owned();
        let fits = |header: &SchemaHeader| header.is_for(&uri) || (!reference.is_import && header.is_for(""));
        let listing = self.listing(step.is_beside.then_some(&base));
        let named =
            listing.iter().filter(|file| file.path != base && (!step.is_by_name || Some(&file.name) == name.as_ref()));
        let paths = named.map(|file| file.path.clone()).filter(|path| self.header(path).is_some_and(fits)).collect();
        self.distinct(paths)
    }

    /// The file named as in `location` beside `base`, or else among those at hand, if there is just one.
    pub(super) fn only_file_named(&mut self, location: &str, base: &str) -> Option<String> {
        let (name, base) = (file_name(location), normalised(base));
        let named = [Some(base.as_str()), None].into_iter().find_map(|beside| {
            let listing = self.listing(beside);
            let named = listing.iter().filter(|file| file.name == name && file.path != base);
            Some(named.map(|file| file.path.clone()).collect::<Vec<_>>()).filter(|paths| !paths.is_empty())
        });
        <[String; 1]>::try_from(self.distinct(named?)).ok().map(|[only]| only)
    }

    fn listing(&mut self, beside: Option<&str>) -> Rc<[Candidate]> {
        let (resolver, entries) = (self.resolver, self.entries);
        let list = || {
            let mut paths = match beside {
                Some(base) => resolver.siblings(base),
                None => {
                    let mut folders = HashSet::new();
                    let one_per_folder = entries.iter().filter(|entry| folders.insert(folder(entry)));
                    HashSet::<_>::from_iter(one_per_folder.flat_map(|entry| resolver.siblings(entry)))
                        .into_iter()
                        .collect()
                }
            };
            paths.iter_mut().for_each(|path| *path = normalised(path));
            paths.retain(|path| beside.is_none_or(|base| folder(path) == folder(base)));
            tiny_sort::stable::sort(&mut paths);
            paths.into_iter().map(|path| Candidate { name: file_name(&path), path }).collect()
        };
        self.search.listings.entry(beside.map(|base| folder(base).to_owned())).or_insert_with(list).clone()
    }

    fn header(&mut self, path: &str) -> Option<&SchemaHeader> {
        let read = || SchemaHeader::read_start(path, &self.resolver.read(path).ok()?);
        self.search.headers.entry_ref(path).or_insert_with(read).as_ref()
    }

    /// Leaves out a WSDL where there is an XSD, the parts that another of `paths` includes, and copies.
    fn distinct(&self, paths: Vec<String>) -> Vec<String> {
        if paths.len() < 2 {
            return paths;
        }
        let read = |path: String| {
            let source = self.resolver.read(&path).ok()?;
            Some((SchemaHeader::read(&path, &source)?, path, source))
        };
        let mut files: Vec<_> = paths.into_iter().filter_map(read).collect();
        if files.iter().any(|(header, ..)| !header.is_wsdl) {
            files.retain(|(header, ..)| !header.is_wsdl);
        }
        let parts: HashSet<_> = files.iter().flat_map(|(header, ..)| header.parts.iter().cloned()).collect();
        if files.iter().any(|(_, path, _)| !parts.contains(path)) {
            files.retain(|(_, path, _)| !parts.contains(path));
        }
        // Copies in different folders may include different files.
        let are_copies =
            files.windows(2).all(|pair| have_same_text(&pair[0].2, &pair[1].2) && (pair[0].0.parts == pair[1].0.parts));
        files.into_iter().map(|(_, path, _)| path).take(if are_copies { 1 } else { usize::MAX }).collect()
    }

    fn attach_found(&mut self, reference: Reference, path: &str) {
        let ((location, origin), first_new_file) = (self.location_of(reference), self.loaded.sources.files.len());
        if !self.attach(reference, path) {
            return self.add_missing(reference, location);
        }
        if let Some(file) = self.loaded.sources.files.get_mut(first_new_file) {
            file.is_found_by_search = true;
        }
        // A URL often leaves the extension out.
        let has_name = |name: &str| [name.to_owned(), format!("{name}.xsd")].contains(&file_name(path));
        let is_as_named = |url: &String| resolve_location("", url).is_none() && has_name(&file_name(url));
        if let Some(location) = location.filter(|location| !is_as_named(location)) {
            let message = format!("{} was not found, so {} is used", quote(&location), quote(path));
            self.loaded.findings.push(Diagnostic::warning(
                codes::SUBSTITUTED_FILE,
                message,
                self.loaded.sources.location(origin),
            ));
        }
    }

    pub(super) fn add_missing(&mut self, reference: Reference, location: Option<String>) {
        let (node, origin) = (self.loaded.tree.node(reference.node), self.location_of(reference).1);
        let is_needed = node.construct() == Construct::Redefine && node.children().next().is_some();
        self.loaded.missing.push(Missing {
            namespace: reference.namespace,
            location,
            origin,
            is_needed,
            ambiguity: None,
        });
    }

    fn report_ambiguous(&mut self, reference: Reference, paths: &[String]) {
        let (location, origin) = self.location_of(reference);
        let namespace =
            || format!("the schema for {}", crate::phrases::namespace(self.loaded.names.uri(reference.namespace)));
        let wanted = location.as_deref().map_or_else(namespace, quote);
        let message =
            format!("{} could each be {wanted}, and they differ", all_of(paths.iter().map(|path| quote(path))));
        let error = Diagnostic::error(codes::AMBIGUOUS_FILE, message, self.loaded.sources.location(origin));
        let help = "remove the others, give the right path in `schemaLocation`, or map it in a catalog";
        let (namespace, ambiguity) = (reference.namespace, Some(error.with_help(help).with_setting(Setting::Catalog)));
        // The specification lets an import fail, so under a strict version only one that is needed is an error.
        let is_needed = !(self.is_strict && reference.is_import);
        self.loaded.missing.push(Missing { namespace, location, origin, is_needed, ambiguity });
    }
}
