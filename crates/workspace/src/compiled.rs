//! Compiles a schema from a workspace's files, and notes which of them it needed.

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Arc;

use hashbrown::HashSet;
use xmlproof_xml::Source;
use xmlproof_xsd::{Compilation, CompileOptions, Hint, Resolver, Schema, Version, normalised};

use crate::catalog::Catalog;
use crate::{Settings, Workspace, XsdVersion};

/// All that decides a compiled schema, besides the files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    entries: Vec<String>,
    hints: Vec<Hint>,
    catalogs: Vec<String>,
    version: XsdVersion,
}

/// A schema of the workspace.
#[derive(Debug)]
pub struct Compiled {
    /// The files that it was compiled from: those that were named or chosen, then those that a document hinted at.
    pub entries: Vec<String>,
    /// The schema, unless it has errors, and its diagnostics.
    pub compilation: Compilation,
    /// Each path that was asked for, found or not.
    paths: HashSet<String>,
    /// Whether the compiler looked through the files at hand.
    pub(crate) has_searched: bool,
}

impl Compiled {
    /// Whether compiling asked for the file at `path`.
    pub fn uses(&self, path: &str) -> bool {
        self.paths.contains(&normalised(path))
    }

    /// Every file that is a part of it.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.compilation.lenient.components().sources.files.iter().map(|file| &*file.path)
    }

    /// The entries, and the files that no location led to. Naming these gives the same schema where fewer files are at hand.
    pub fn files_to_name(&self) -> Vec<String> {
        let files = self.compilation.lenient.components().sources.files.iter();
        let is_beside_an_entry =
            |path: &str| self.entries.iter().any(|entry| xmlproof_xsd::folder(entry) == xmlproof_xsd::folder(path));
        let found = files.filter(|file| file.is_found_by_search && !is_beside_an_entry(&file.path));
        self.entries.iter().cloned().chain(found.map(|file| file.path.to_string())).collect()
    }
}

impl Workspace<'_> {
    /// The schema that `settings` name, unless they name none.
    pub fn compile(&self, settings: &Settings) -> Option<Arc<Compiled>> {
        (!settings.schemas.is_empty()).then(|| self.compile_entries(settings.schemas.clone(), Vec::new(), settings))
    }

    pub(crate) fn compile_entries(&self, entries: Vec<String>, hints: Vec<Hint>, settings: &Settings) -> Arc<Compiled> {
        let recipe = Recipe { entries, hints, catalogs: settings.catalogs.clone(), version: settings.version };
        self.cache.slot(&recipe).get_or_init(|| Arc::new(self.compile_afresh(recipe))).clone()
    }

    fn compile_afresh(&self, Recipe { mut entries, hints, catalogs, version }: Recipe) -> Compiled {
        let version = match version {
            XsdVersion::Auto => None,
            XsdVersion::V1_0 => Some(Version::V1_0),
            XsdVersion::V1_1 => Some(Version::V1_1),
        };
        let catalog = self.catalog(&catalogs);
        let paths = RefCell::new(catalog.paths.iter().map(|path| normalised(path)).collect());
        let recorder = Recorder { files: self.files, catalog: &catalog, paths, has_searched: Cell::new(false) };
        let options = CompileOptions { version, hints };
        let named: Vec<&str> = entries.iter().map(String::as_str).collect();
        let mut compilation = Schema::compile(&named, &recorder, &options);
        if !catalog.diagnostics.is_valid() {
            // Whatever else was found may come of the mappings that are lacking.
            (compilation.schema, compilation.diagnostics) = (None, Default::default());
        }
        compilation.diagnostics.extend(catalog.diagnostics.kept.iter().cloned());
        let files = &compilation.lenient.components().sources.files;
        for Hint { path, .. } in options.hints {
            if !entries.contains(&path) && files.iter().any(|file| *file.path == *path) {
                entries.push(path);
            }
        }
        Compiled { entries, compilation, paths: recorder.paths.into_inner(), has_searched: recorder.has_searched.get() }
    }
}

/// Gives the compiler the workspace's files and catalogs, and notes what it asks for.
struct Recorder<'a> {
    files: &'a dyn Resolver,
    catalog: &'a Catalog,
    paths: RefCell<HashSet<String>>,
    has_searched: Cell<bool>,
}

impl Resolver for Recorder<'_> {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        self.paths.borrow_mut().insert(normalised(path));
        self.files.read(path)
    }

    fn siblings(&self, entry: &str) -> Vec<String> {
        self.has_searched.set(true);
        self.files.siblings(entry)
    }

    fn catalog_path(&self, identifier: &str) -> Option<String> {
        self.catalog.path_for(identifier).or_else(|| self.files.catalog_path(identifier))
    }
}
