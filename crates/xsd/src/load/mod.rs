//! Follows includes, imports, redefines and overrides to every document of a schema (XSD 1.1 Structures, 4.2).
//!
//! A file is parsed once. It gives one [`Document`] for each namespace and each set of overrides that it is read with.

mod entries;
mod files;
mod header;
mod location;
mod resolver;
mod search;
mod wsdl;

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_datatypes::Version;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Code, Diagnostic, Location, UNREADABLE_FILE, limits};

pub(crate) use entries::Entries;
pub use header::{HeaderDefinition, SchemaHeader};
pub use location::{file_name, folder, normalised, resolve_location};
pub use resolver::{Files, Resolver};
pub use search::have_same_text;

use crate::components::{Names, NamespaceId, Origin, Sources};
use crate::findings::Findings;
use crate::syntax::{NodeId, ParsedFile, Tree};
use crate::vocabulary::Construct;
use crate::{CompileOptions, codes};

const XML_NAMESPACE_FILE: (&str, &str) = ("built-in xml.xsd", include_str!("xml_namespace.xsd"));

/// A file as it is read in one context.
#[derive(Debug)]
pub(crate) struct Document {
    pub root: NodeId,
    /// Its own target namespace, or that of the document which includes it.
    pub namespace: NamespaceId,
    /// Whether it takes its namespace from the document which includes it.
    pub is_chameleon: bool,
    /// The children of `xs:override` that replace its definitions of the same name, the outermost first.
    pub overrides: Vec<NodeId>,
    /// The documents that it includes, redefines or overrides, each with the element that says so.
    pub parts: Vec<(NodeId, usize)>,
    pub imports: Vec<NamespaceId>,
    /// The documents that its imports led to.
    pub imported: Vec<usize>,
    /// The entry or imported document that it is a part of.
    pub unit: usize,
}

/// A file that was not found. Whether that is an error shows when references are resolved.
#[derive(Debug)]
pub(crate) struct Missing {
    pub namespace: NamespaceId,
    /// As written; `None` for an import without one.
    pub location: Option<String>,
    pub origin: Origin,
    pub is_needed: bool,
    /// What to say instead, if several files were found.
    pub ambiguity: Option<Diagnostic>,
}

#[derive(Debug, Default)]
pub(crate) struct Loaded {
    pub tree: Tree,
    pub names: Names,
    pub sources: Sources,
    pub documents: Vec<Document>,
    pub entries: Entries,
    pub missing: Vec<Missing>,
    /// Namespaces of which a file was unusable. That has been reported, so names missing from them are no news.
    pub broken: Vec<NamespaceId>,
    pub findings: Findings,
}

/// An `xs:include`, `xs:import`, `xs:redefine` or `xs:override`.
#[derive(Clone, Copy)]
struct Reference {
    from: usize,
    node: NodeId,
    is_import: bool,
    /// The namespace that the named file must have.
    namespace: NamespaceId,
}

struct Loader<'a> {
    resolver: &'a dyn Resolver,
    entries: &'a [&'a str],
    version: Version,
    is_strict: bool,
    loaded: Loaded,
    files: HashMap<String, Option<Rc<ParsedFile>>>,
    document_indices: HashMap<(NodeId, NamespaceId, Vec<NodeId>), usize>,
    /// How many documents have had their references followed.
    followed: usize,
    search: search::Search,
    bytes_read: usize,
    is_refused: bool,
}

pub(crate) fn load(entries: &[&str], resolver: &dyn Resolver, options: &CompileOptions, version: Version) -> Loaded {
    let mut loader = Loader {
        resolver,
        entries,
        version,
        is_strict: options.version.is_some(),
        loaded: Loaded::default(),
        files: HashMap::new(),
        document_indices: HashMap::new(),
        followed: 0,
        search: Default::default(),
        bytes_read: 0,
        is_refused: false,
    };
    entries.iter().for_each(|entry| loader.add_entry(entry));
    for hint in &options.hints {
        if !loader.covers(loader.loaded.names.find_namespace(&hint.namespace)) && resolver.read(&hint.path).is_ok() {
            loader.add_entry(&hint.path);
        }
    }
    loader.search();
    loader.add_xml_namespace();
    loader.loaded.mark_main_files();
    loader.loaded
}

impl Loader<'_> {
    fn covers(&self, namespace: NamespaceId) -> bool {
        self.loaded.documents.iter().any(|document| document.namespace == namespace)
    }

    fn error(&mut self, code: Code, rule: &'static str, message: String, origin: Origin) {
        self.loaded
            .findings
            .push(Diagnostic::error(code, message, self.loaded.sources.location(origin)).with_rule(rule));
    }

    fn namespace_in(&mut self, node: NodeId, attribute: &str) -> NamespaceId {
        let Some(value) = self.loaded.tree.node(node).value(attribute) else { return NamespaceId::NONE };
        let (namespace, origin) = (self.loaded.names.intern_namespace(value.text), value.origin);
        if namespace == NamespaceId::NONE {
            let message = format!("`{attribute}` cannot be empty: leave it out for no namespace");
            self.error(codes::SCHEMA_SYNTAX, "s4s-att-invalid-value", message, origin);
        }
        namespace
    }

    fn add_entry(&mut self, path: &str) {
        match self.open(path, None) {
            Ok(Some(file)) => {
                let documents = self.schemas_of(file).into_iter().map(|root| {
                    // An earlier entry may have overridden it, and its old definitions must not come back.
                    let known = self.loaded.documents.iter().position(|one| one.root == root && !one.is_chameleon);
                    known.unwrap_or_else(|| self.add_unit(root))
                });
                let documents = documents.collect();
                self.loaded.entries.documents.push(documents);
                self.follow_all();
            }
            Ok(None) => {}
            Err(cause) => {
                let place = Location::new(path, Default::default());
                self.loaded.findings.push_malformed(Diagnostic::error(
                    UNREADABLE_FILE,
                    format!("cannot read {}: {cause}", quote(path)),
                    place,
                ));
            }
        }
    }

    fn add_unit(&mut self, root: NodeId) -> usize {
        let namespace = self.namespace_in(root, "targetNamespace");
        self.add_document(root, namespace, Vec::new(), self.loaded.documents.len())
    }

    fn add_document(&mut self, root: NodeId, namespace: NamespaceId, overrides: Vec<NodeId>, unit: usize) -> usize {
        let is_chameleon = self.namespace_in(root, "targetNamespace") != namespace;
        let documents = &mut self.loaded.documents;
        let index = *self.document_indices.entry((root, namespace, overrides.clone())).or_insert(documents.len());
        if index == documents.len() {
            documents.push(Document {
                root,
                namespace,
                is_chameleon,
                overrides,
                parts: Vec::new(),
                imports: Vec::new(),
                imported: Vec::new(),
                unit,
            });
            if index == limits::FILE_SET_COUNT {
                self.refuse(&self.path_of(root), format!("{} files", limits::FILE_SET_COUNT));
            }
        }
        index
    }

    fn path_of(&self, node: NodeId) -> std::sync::Arc<str> {
        self.loaded.sources.files[self.loaded.tree.node(node).origin().file as usize].path.clone()
    }

    fn follow_all(&mut self) {
        use Construct::{Import, Include, Override, Redefine};
        while let Some(document) = self.loaded.documents.get(self.followed) {
            let children = self.loaded.tree.node(document.root).children();
            let references =
                children.filter(|child| matches!(child.construct(), Import | Include | Override | Redefine));
            for (node, construct) in references.map(|node| (node.id, node.construct())).collect::<Vec<_>>() {
                if self.is_refused {
                    return;
                }
                let own = self.loaded.documents[self.followed].namespace;
                let namespace = if construct == Import { self.imported_namespace(node) } else { own };
                self.follow(Reference { from: self.followed, node, is_import: construct == Import, namespace });
            }
            self.followed += 1;
        }
    }

    fn imported_namespace(&mut self, import: NodeId) -> NamespaceId {
        let namespace = self.namespace_in(import, "namespace");
        let document = &mut self.loaded.documents[self.followed];
        document.imports.push(namespace);
        let written = if document.is_chameleon { NamespaceId::NONE } else { document.namespace };
        let node = self.loaded.tree.node(import);
        if namespace == written && !node.is_damaged() {
            let message = "a schema cannot import its own namespace: use <xs:include>".to_owned();
            self.error(codes::WRONG_TARGET_NAMESPACE, "src-import.1", message, node.origin());
        }
        namespace
    }

    fn location_of(&self, reference: Reference) -> (Option<String>, Origin) {
        let node = self.loaded.tree.node(reference.node);
        node.value("schemaLocation").map_or((None, node.origin()), |value| (Some(value.text.to_owned()), value.origin))
    }

    /// Goes by the location, or else by a catalog, or else leaves `reference` to the search.
    fn follow(&mut self, reference: Reference) {
        let (base, location) = (self.path_of(reference.node), self.location_of(reference).0);
        let path = location.as_ref().and_then(|location| resolve_location(&base, location));
        if path.is_some_and(|path| self.attach(reference, &path)) {
            return;
        }
        let namespace = reference.is_import.then(|| self.loaded.names.uri(reference.namespace));
        match location.as_deref().into_iter().chain(namespace).find_map(|name| self.resolver.catalog_path(name)) {
            Some(path) if self.attach(reference, &path) => {}
            Some(path) => self.add_missing(reference, Some(path)),
            None => self.search.add(reference),
        }
    }

    /// Makes the file at `path` the target of `reference`, unless it cannot be read.
    fn attach(&mut self, reference: Reference, path: &str) -> bool {
        let Ok(file) = self.open(path, Some(self.location_of(reference).1)) else { return false };
        let roots = file.map(|file| self.schemas_of(file)).unwrap_or_default();
        let own = roots.iter().find(|&&root| self.namespace_in(root, "targetNamespace") == reference.namespace);
        let Some(&root) = own.or(roots.first()).filter(|&&root| self.has_fitting_namespace(reference, root)) else {
            self.loaded.broken.push(reference.namespace);
            return true;
        };
        if reference.is_import {
            let units: Vec<_> = roots.iter().map(|&root| self.add_unit(root)).collect();
            self.loaded.documents[reference.from].imported.extend(units);
            return true;
        }
        let (from, node) = (&self.loaded.documents[reference.from], self.loaded.tree.node(reference.node));
        let mut overrides = if node.construct() == Construct::Redefine { Vec::new() } else { from.overrides.clone() };
        if node.construct() == Construct::Override {
            let key = |id| (self.loaded.tree.node(id).construct().defines(), self.loaded.tree.node(id).text("name"));
            let outer: hashbrown::HashSet<_> = from.overrides.iter().map(|&id| key(id)).collect();
            overrides.extend(node.children().map(|child| child.id).filter(|&id| !outer.contains(&key(id))));
        }
        let part = self.add_document(root, reference.namespace, overrides, from.unit);
        self.loaded.documents[reference.from].parts.push((reference.node, part));
        true
    }

    fn has_fitting_namespace(&mut self, reference: Reference, root: NodeId) -> bool {
        let found = self.namespace_in(root, "targetNamespace");
        let fits = found == reference.namespace || (found == NamespaceId::NONE && !reference.is_import);
        if !fits {
            let describe = |namespace| crate::phrases::namespace(self.loaded.names.uri(namespace));
            let (rule, wanted) = if reference.is_import {
                ("src-import.3", "the import is for")
            } else {
                ("src-include.2", "this schema defines")
            };
            let message = format!(
                "{} defines {}, but {wanted} {}",
                quote(&self.path_of(root)),
                describe(found),
                describe(reference.namespace)
            );
            self.error(codes::WRONG_TARGET_NAMESPACE, rule, message, self.location_of(reference).1);
        }
        fits
    }

    fn add_xml_namespace(&mut self) {
        let is_wanted = self.loaded.documents.iter().any(|document| {
            let mut references = self.loaded.tree.node(document.root).descendants().filter_map(|node| node.text("ref"));
            document.imports.contains(&NamespaceId::XML) || references.any(|name| name.starts_with("xml:"))
        });
        if is_wanted
            && !self.covers(NamespaceId::XML)
            && let Some(file) = self.parse(XML_NAMESPACE_FILE.0, &XML_NAMESPACE_FILE.1.into())
        {
            self.add_unit(file.schemas[0]);
        }
    }
}
