//! Turns loaded documents into components (the "XML Representation" sections of XSD 1.1 Structures).
//!
//! A definition is built when it is first needed. Elements and types have their numbers beforehand, and anonymous complex
//! types wait in a queue, so recursion follows only bases and group references. What fails to resolve gets a stand-in, so
//! that all mistakes of a schema show at once. Rules that need finished components are in `check`.

mod attribute;
mod builtins;
mod complex_type;
mod definitions;
mod element;
mod identity;
mod particle;
mod references;
mod simple_type;
mod site;
mod substitution;
mod types;
mod wildcard;
mod xpath;

use hashbrown::{HashMap, HashSet};
use xmlproof_datatypes::Version;
use xmlproof_diagnostics::{Code, Diagnostic, LIMIT_EXCEEDED, limits};

use crate::check::Pending;
use crate::codes;
use crate::components::{Components, ElementId, NameId, NamespaceId, Origin, Space, TestId, TypeId};
use crate::findings::Findings;
use crate::load::{Document, Entries, Loaded, Missing};
use crate::syntax::Tree;
use attribute::AttributeGroup;
use definitions::Definition;
use references::Target;
use site::Site;

struct Builder<'a> {
    tree: &'a Tree,
    documents: &'a [Document],
    entries: Entries,
    missing: Vec<Missing>,
    broken: Vec<NamespaceId>,
    is_strict: bool,
    components: Components,
    findings: Findings,
    pending: Pending,
    definitions: Vec<Definition<'a>>,
    by_name: HashMap<(Space, NameId), usize>,
    attribute_groups: HashMap<usize, AttributeGroup>,
    waiting_types: Vec<(TypeId, Site<'a>)>,
    /// Elements and their identity constraints, which wait until all of those have their names.
    waiting_constraints: Vec<(ElementId, Site<'a>, Option<crate::components::ConstraintId>)>,
    waiting_tests: Vec<(TestId, Site<'a>)>,
    /// Global elements that take the type of their substitution group's head.
    untyped: HashSet<ElementId>,
    /// Goes up whenever something is left out or stood in for. A type built meanwhile is not compared with its base.
    damage: usize,
    damaged_definitions: HashSet<usize>,
    depth: usize,
    /// The attributes of all types and groups so far.
    attribute_count: usize,
    /// Once a limit is reported the schema is of no use, so the work that could reach it again and again is left out.
    is_past_a_limit: bool,
}

pub(crate) fn build(loaded: Loaded, version: Version, is_strict: bool) -> (Components, Pending, Findings) {
    let Loaded { tree, names, sources, documents, entries, missing, broken, findings } = loaded;
    let mut seen = HashSet::new();
    let target_namespaces =
        documents.iter().map(|document| document.namespace).filter(|one| seen.insert(*one)).collect();
    let mut components = Components::new(version, names, sources, target_namespaces);
    seen.clear();
    components.imported_namespaces =
        documents.iter().flat_map(|document| &document.imports).copied().filter(|one| seen.insert(*one)).collect();
    let mut builder = Builder {
        tree: &tree,
        documents: &documents,
        entries,
        missing,
        broken,
        is_strict,
        components,
        findings,
        pending: Pending::default(),
        definitions: Vec::new(),
        by_name: HashMap::new(),
        attribute_groups: HashMap::new(),
        waiting_types: Vec::new(),
        waiting_constraints: Vec::new(),
        waiting_tests: Vec::new(),
        untyped: HashSet::new(),
        damage: 0,
        damaged_definitions: HashSet::new(),
        depth: 0,
        attribute_count: 0,
        is_past_a_limit: false,
    };
    builder.build_all();
    (builder.components, builder.pending, builder.findings)
}

impl Components {
    pub(crate) fn error(&self, origin: Origin, code: Code, rule: &'static str, message: String) -> Diagnostic {
        Diagnostic::error(code, message, self.sources.location(origin)).with_rule(rule)
    }
}

impl<'a> Builder<'a> {
    fn build_all(&mut self) {
        self.add_builtins();
        self.gather_definitions();
        for index in 0..self.definitions.len() {
            let Definition { site, space, name, .. } = self.definitions[index];
            self.definitions[index].number = match space {
                Space::Element => Some(self.reserve_element(name, site.origin(), true).0),
                Space::Type => Some(self.reserve_type(site, Some(name)).0),
                _ => None,
            };
        }
        for index in 0..self.definitions.len() {
            let Definition { site, space, name, .. } = self.definitions[index];
            let number = self.built(Target::Definition(index), site.origin());
            if let Some(number) = number.filter(|_| self.by_name[&(space, name)] == index) {
                self.components.globals.insert((space, name), (number, Some(site.origin())));
            }
            while let Some((type_id, site)) = self.waiting_types.pop() {
                self.build_complex_type(type_id, site);
            }
        }
        self.finish_attribute_groups();
        (0..self.documents.len()).for_each(|document| self.check_defaults(self.schema_site(document)));
        self.link_constraints();
        self.link_substitution_groups();
        self.compile_tests();
        self.report_missing_files();
    }

    /// The number of the target's component, built if need be. `None` if it is circular or too deep, as seen `from`.
    fn built(&mut self, target: Target, from: Origin) -> Option<u32> {
        let index = match target {
            Target::Component(number) => return Some(number),
            Target::Definition(index) => index,
        };
        let Definition { site, space, name, number, is_building, is_built, .. } = self.definitions[index];
        if is_building {
            let message =
                format!("the {} {} is defined in terms of itself", space.noun(), self.components.quoted(name));
            let rule = if space == Space::Type { "ct-props-correct.3" } else { "mg-props-correct.2" };
            self.report(from, codes::CIRCULAR_DEFINITION, rule, message);
            return None;
        }
        if is_built {
            self.damage += usize::from(self.damaged_definitions.contains(&index));
            return number;
        }
        let damage = self.damage;
        let number = self.nested(from, |builder| {
            builder.definitions[index].is_building = true;
            match space {
                Space::Element => number.inspect(|&number| builder.build_element(ElementId(number), site)),
                Space::Type => number.inspect(|&number| builder.build_type(TypeId(number), site)),
                Space::Attribute => Some(builder.build_attribute(site, name).0),
                Space::Group => builder.build_named_group(site).map(|group| group.0),
                Space::AttributeGroup => Some(builder.build_attribute_group(index)),
                Space::Notation | Space::Constraint => Some(builder.check_notation(site)),
            }
        })?;
        if self.damage > damage {
            self.damaged_definitions.insert(index);
        }
        let definition = &mut self.definitions[index];
        (definition.is_building, definition.is_built, definition.number) = (false, true, number);
        number
    }

    /// Runs `build` one level deeper, unless that is past the limit which keeps the stack small.
    fn nested<T>(&mut self, origin: Origin, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= limits::SCHEMA_NESTING {
            self.report_too_deep(origin);
            return None;
        }
        self.depth += 1;
        let built = build(self);
        self.depth -= 1;
        Some(built)
    }

    fn report_too_deep(&mut self, origin: Origin) {
        self.report_limit(
            origin,
            format!("definitions build on each other more deeply than the limit of {}", limits::SCHEMA_NESTING),
        );
    }

    fn report_limit(&mut self, origin: Origin, message: String) {
        self.damage += 1;
        self.is_past_a_limit = true;
        self.findings.push(Diagnostic::error(LIMIT_EXCEEDED, message, self.components.sources.location(origin)));
    }

    fn report(&mut self, origin: Origin, code: Code, rule: &'static str, message: String) {
        self.damage += 1;
        self.findings.push(self.components.error(origin, code, rule, message));
    }

    /// Reports a mistake in the element at `site`, unless it may follow from one that has been reported there.
    fn reject(&mut self, site: Site<'a>, code: Code, rule: &'static str, message: String) {
        if site.is_damaged() { self.damage += 1 } else { self.report(site.origin(), code, rule, message) }
    }

    fn contradiction(&mut self, site: Site<'a>, rule: &'static str, message: &str) {
        self.reject(site, codes::INVALID_DECLARATION, rule, message.to_owned());
    }

    /// Reports each of `attributes` that stands beside `ref`.
    fn forbid_beside_ref(&mut self, site: Site<'a>, rule: &'static str, attributes: &[&str]) {
        for (name, value) in attributes.iter().filter_map(|name| Some((name, site.value(name)?))) {
            self.report(value.origin, codes::INVALID_DECLARATION, rule, format!("`{name}` cannot stand beside `ref`"));
        }
        if let Some(child) = site.children().next() {
            self.contradiction(child, rule, "a reference may hold only an annotation");
        }
    }

    fn check_notation(&mut self, site: Site<'a>) -> u32 {
        if site.value("public").or(site.value("system")).is_none() {
            self.contradiction(site, "s4s-att-must-appear", "a notation needs `public` or `system`");
        }
        0
    }
}
