//! Compiles rule files. It goes on after a mistake, so that a rule set shows all of its mistakes at once.

mod expressions;
mod files;
mod patterns;
mod rules;
mod schema;

use std::cell::RefCell;

pub(crate) use expressions::Name;
use hashbrown::HashMap;
use typed_arena::Arena;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, require_full_engine};
use xmlproof_xpath::Dialect;
use xmlproof_xpath::embed::Frame;
use xmlproof_xsd::Resolver;

use crate::codes::INVALID_RULES;
use crate::model::{KnownNames, RuleSet};
use crate::site::{File, Site};

/// What came of compiling a rule set.
#[derive(Debug)]
pub struct Compilation {
    /// The rules, unless there are errors.
    pub rules: Option<RuleSet>,
    /// The mistakes and warnings.
    pub diagnostics: Diagnostics,
    /// Every file that was asked for, the entry first.
    pub files: Vec<String>,
    /// The ids of the phases that it has.
    pub phases: Vec<String>,
    /// What documents it is for, as far as that shows despite any errors.
    pub known_names: KnownNames,
}

pub(crate) struct Compiler<'f> {
    pub set: RuleSet,
    pub diagnostics: Diagnostics,
    /// The local variables in scope.
    pub frame: Frame,
    resolver: &'f dyn Resolver,
    opened: &'f Arena<File>,
    /// `None` for one that cannot be used.
    files: Vec<(String, Option<Site<'f>>)>,
    /// The elements that includes and extensions have brought in so far.
    expanded: usize,
    expression_bytes: usize,
    /// The variables of the schema, the phase and the patterns, each with the number of its pattern.
    globals: Vec<(Name, Option<usize>, Site<'f>)>,
    /// The number of the pattern that is being compiled.
    pattern: Option<usize>,
    /// The `value` attributes of its parameters, if it is an instance of an abstract one.
    parameters: HashMap<&'f str, Site<'f>>,
    /// The abstract rules, diagnostics and properties, by their element's name and their id.
    declared: HashMap<(&'f str, &'f str), Site<'f>>,
    /// The functions by name and number of parameters.
    pub functions: HashMap<(Name, usize), u32>,
    /// The functions that were called and are not supported.
    lacking: RefCell<Vec<String>>,
}

impl RuleSet {
    /// Compiles the Schematron schema at `path` for a `phase`. No phase, or `#DEFAULT`, is the schema's default; `#ALL` is every pattern.
    pub fn compile(path: &str, files: &dyn Resolver, phase: Option<&str>) -> Compilation {
        require_full_engine();
        let opened = Arena::new();
        let set = RuleSet {
            path: path.into(),
            title: None,
            phase: None,
            dialect: Dialect::Version3,
            prefixes: Vec::new(),
            program: Default::default(),
            globals: Vec::new(),
            patterns: Vec::new(),
            xslt: Default::default(),
            documents: Default::default(),
            known_names: Default::default(),
            unprefixed: Vec::new(),
        };
        let mut compiler = Compiler {
            set,
            diagnostics: Diagnostics::default(),
            frame: Frame::default(),
            resolver: files,
            opened: &opened,
            files: Vec::new(),
            expanded: 0,
            expression_bytes: 0,
            globals: Vec::new(),
            pattern: None,
            parameters: HashMap::new(),
            declared: HashMap::new(),
            functions: HashMap::new(),
            lacking: RefCell::default(),
        };
        let phases = compiler.open(path, None).map(|root| compiler.schema(root, phase)).unwrap_or_default();
        let Compiler { mut set, mut diagnostics, files, lacking, .. } = compiler;
        set.xslt.lacking = lacking.into_inner();
        set.known_names.namespaces.extend(set.prefixes.iter().map(|(_, uri)| uri.clone()));
        diagnostics.sort();
        let files = files
            .into_iter()
            .map(|(path, _)| path)
            .chain(set.documents.values().map(|document| document.path.clone()))
            .collect();
        Compilation {
            known_names: set.known_names.clone(),
            rules: diagnostics.is_valid().then_some(set),
            diagnostics,
            files,
            phases,
        }
    }
}

impl<'f> Compiler<'f> {
    /// Adds a diagnostic, unless it is there already because its place is used more than once.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.diagnostics.kept.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn mistake(&mut self, site: Site<'f>, message: String) {
        self.report(Diagnostic::error(INVALID_RULES, message, site.location()));
    }

    /// An attribute that must be there.
    pub fn required(&mut self, site: Site<'f>, name: &str) -> Option<Site<'f>> {
        let attribute = site.attribute(name);
        if attribute.is_none() {
            self.mistake(site, format!("<{}> needs the attribute {}", site.node.qualified_name(), quote(name)));
        }
        attribute
    }

    /// Compiles something that has variables of its own, and gives the size of their frame too.
    pub fn in_new_frame<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let outer = std::mem::take(&mut self.frame);
        (body(self), std::mem::replace(&mut self.frame, outer).size())
    }
}
