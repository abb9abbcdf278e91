//! Spells a [`Model`] as XSD 1.0: global elements for the roots, and a named type for each element with structure.

use hashbrown::HashSet;
use xmlproof_xml::Writer;
use xmlproof_xsd::components::XSD_NAMESPACE;

use super::model::{Child, Children, Model, NO_NAMESPACE, Namespace, Role, Shape};
use super::{InferredFile, order};
use crate::IndexMap;
use crate::prefixes::Prefixes;

/// What one file declares, as indices into the model's shapes and global attributes.
#[derive(Default)]
struct Contents {
    name: String,
    shapes: Vec<usize>,
    attributes: Vec<usize>,
}

pub(super) fn files(model: &Model) -> Vec<InferredFile> {
    let mut homes = IndexMap::<Namespace, Contents>::default();
    for index in 0..model.shapes.len() {
        homes.entry(model.name(index).home).or_default().shapes.push(index);
    }
    for (index, name) in model.global_attributes.keys().enumerate() {
        homes.entry(name.home).or_default().attributes.push(index);
    }
    let mut file_names = Names::default();
    for (index, (&home, contents)) in homes.iter_mut().enumerate() {
        let prefix = model.namespaces[home as usize].as_deref().filter(|_| index > 0);
        let first_element = contents.shapes.first().map(|&shape| &*model.name(shape).local);
        // Some file systems ignore case.
        contents.name =
            file_names.fresh(NO_NAMESPACE, &prefix.or(first_element).unwrap_or("schema").to_lowercase()) + ".xsd";
    }
    let type_names = type_names(model);
    let file = |(index, (&home, contents)): (usize, (&Namespace, &Contents))| {
        // The entry file imports them all, because `xsi:type` and further roots need no reference from it.
        let imports: Vec<_> = if index == 0 { homes.keys().copied().collect() } else { references(model, contents) };
        let default = if imports.contains(&NO_NAMESPACE) { NO_NAMESPACE } else { home };
        let imports = imports.into_iter().filter(|&other| other != home).map(|other| (other, &*homes[&other].name));
        let file = File {
            model,
            type_names: &type_names,
            home,
            default,
            prefixes: Prefixes::default(),
            out: Writer::indented(2),
        };
        InferredFile { name: contents.name.clone(), text: file.write(contents, &imports.collect::<Vec<_>>()) }
    };
    homes.iter().enumerate().map(file).collect()
}

/// The namespaces whose declarations a file refers to.
fn references(model: &Model, contents: &Contents) -> Vec<Namespace> {
    let mut namespaces = Vec::new();
    for shape in contents.shapes.iter().map(|&shape| &model.shapes[shape]) {
        namespaces.extend(shape.attributes.keys().map(|name| name.home).filter(|&home| home != NO_NAMESPACE));
        namespaces.extend(shape.children.seen.keys().filter_map(|child| match *child {
            Child::Element(element) => Some(model.name(element).home),
            Child::Foreign(_) => None,
        }));
    }
    tiny_sort::stable::sort(&mut namespaces);
    namespaces.dedup();
    namespaces
}

/// Names that are in use, within each namespace.
#[derive(Default)]
struct Names(HashSet<(Namespace, String)>);

impl Names {
    /// Takes `wish`, with a number after it if need be.
    fn fresh(&mut self, namespace: Namespace, wish: &str) -> String {
        let numbered = (self.0.len() + 1..).map(|number| format!("{wish}{number}"));
        let mut candidates = [wish.to_owned(), format!("{wish}2")].into_iter().chain(numbered);
        candidates.find(|name| self.0.insert((namespace, name.clone()))).unwrap_or_default()
    }
}

/// The name of each shape's complex type, if it needs one.
fn type_names(model: &Model) -> Vec<Option<String>> {
    let chosen = model.names.keys().filter(|name| name.role == Role::Type);
    let mut names = Names(chosen.map(|name| (name.home, name.local.to_string())).collect());
    let needs_type = |shape: &Shape| {
        !shape.has_xsi_type && (shape.has_children() || shape.attributes.len() + shape.foreign_attributes.len() > 0)
    };
    let mut types_of_name = vec![0; model.names.len()];
    model.shapes.iter().filter(|shape| needs_type(shape)).for_each(|shape| types_of_name[shape.name] += 1);
    let type_name = |(index, shape): (usize, &Shape)| {
        let (name, parent) = (model.name(index), shape.parent_name.filter(|_| types_of_name[shape.name] > 1));
        let parent = parent.map_or(String::new(), |parent| format!("{}.", model.names.keys()[parent].local));
        match name.role {
            Role::Type => Some(name.local.to_string()),
            _ => needs_type(shape).then(|| names.fresh(name.home, &format!("{parent}{}Type", name.local))),
        }
    };
    model.shapes.iter().enumerate().map(type_name).collect()
}

/// How often something may occur, as far as inference tells.
#[derive(Clone, Copy, Default)]
struct Occurs {
    is_optional: bool,
    is_repeated: bool,
}

struct File<'a> {
    model: &'a Model,
    type_names: &'a [Option<String>],
    /// Its target namespace.
    home: Namespace,
    /// The same, unless it must refer to names without a namespace.
    default: Namespace,
    prefixes: Prefixes,
    out: Writer,
}

impl File<'_> {
    fn write(mut self, contents: &Contents, imports: &[(Namespace, &str)]) -> String {
        let model = self.model;
        self.prefixes.assign(XSD_NAMESPACE, || Some("xs"));
        for namespace in imports.iter().map(|import| import.0).chain([self.home]) {
            self.reference(namespace, "");
        }
        self.out.declaration();
        self.out.start("xs:schema");
        for (name, uri) in self.prefixes.declarations() {
            _ = self.out.attribute(&name, uri);
        }
        if self.home != NO_NAMESPACE {
            self.set_if(self.default == self.home, "xmlns", model.uri(self.home));
            self.set("targetNamespace", model.uri(self.home));
            self.set("elementFormDefault", "qualified");
        }
        for &(namespace, file) in imports {
            self.out.start("xs:import");
            self.set_if(namespace != NO_NAMESPACE, "namespace", model.uri(namespace));
            self.set("schemaLocation", file);
            self.out.end();
        }
        for &element in contents.shapes.iter().filter(|&&shape| model.shapes[shape].is_global) {
            self.out.start("xs:element");
            self.declaration(element);
            self.out.end();
        }
        for &attribute in &contents.attributes {
            self.out.start("xs:attribute");
            self.set("name", &model.global_attributes.keys()[attribute].local);
            self.set("type", &model.global_attributes[attribute].builtin().to_string());
            self.out.end();
        }
        for &shape in &contents.shapes {
            if let Some(name) = &self.type_names[shape] {
                self.complex_type(name, &model.shapes[shape]);
            }
        }
        self.out.finish()
    }

    /// Writes the attributes that declare an element.
    fn declaration(&mut self, element: usize) {
        let (name, shape) = (self.model.name(element), &self.model.shapes[element]);
        let type_name = match &self.type_names[element] {
            Some(type_name) => self.reference(self.home, type_name),
            // Whichever type a document chooses must derive from the declared one.
            None if shape.has_xsi_type => "xs:anyType".into(),
            None => shape.values.builtin().to_string(),
        };
        self.set("name", &name.local);
        self.set("type", &type_name);
        self.set_if(name.role == Role::Unqualified, "form", "unqualified");
        self.set_if(shape.is_nillable, "nillable", "true");
    }

    fn complex_type(&mut self, name: &str, shape: &Shape) {
        let depth = self.out.depth();
        self.out.start("xs:complexType");
        self.set("name", name);
        self.set_if(shape.has_children() && shape.has_text, "mixed", "true");
        if shape.is_unchecked {
            self.out.start("xs:sequence");
            self.wildcard("##any", Occurs { is_optional: true, is_repeated: true });
            self.out.end();
        } else if shape.has_children() {
            self.content_model(&shape.children);
        } else if shape.has_text || shape.has_whitespace {
            self.out.start("xs:simpleContent");
            self.out.start("xs:extension");
            self.set("base", &shape.values.builtin().to_string());
        }
        self.attributes(shape);
        while self.out.depth() > depth {
            self.out.end();
        }
    }

    fn attributes(&mut self, shape: &Shape) {
        for (name, attribute) in &shape.attributes {
            self.out.start("xs:attribute");
            if name.home == NO_NAMESPACE {
                self.set("name", &name.local);
                self.set("type", &attribute.values.builtin().to_string());
            } else {
                let reference = self.reference(name.home, &name.local);
                self.set("ref", &reference);
            }
            self.set_if(attribute.count == shape.instances, "use", "required");
            self.out.end();
        }
        if !shape.foreign_attributes.is_empty() {
            let uris: Vec<_> = shape.foreign_attributes.iter().map(|&namespace| self.model.uri(namespace)).collect();
            self.out.start("xs:anyAttribute");
            self.set("namespace", &uris.join(" "));
            self.set("processContents", "skip");
            self.out.end();
        }
    }

    fn content_model(&mut self, children: &Children) {
        let groups = order::groups(children);
        let occurs = |index: usize| {
            let seen = &children.seen[index];
            Occurs { is_optional: seen.runs < children.parents, is_repeated: seen.is_repeated }
        };
        let each_comes_once = !children.has_returns
            && children.seen.iter().all(|(child, seen)| matches!(child, Child::Element(_)) && !seen.is_repeated);
        let is_unordered = each_comes_once && groups.len() < children.seen.len();
        self.out.start(if is_unordered { "xs:all" } else { "xs:sequence" });
        for group in &groups {
            if is_unordered || group.len() == 1 {
                group.iter().for_each(|&index| self.particle(children.seen.keys()[index], occurs(index)));
            } else {
                self.out.start("xs:choice");
                self.occurs(Occurs { is_optional: groups.len() > 1 || children.childless > 0, is_repeated: true });
                group.iter().for_each(|&index| self.particle(children.seen.keys()[index], Occurs::default()));
                self.out.end();
            }
        }
        self.out.end();
    }

    fn particle(&mut self, child: Child, occurs: Occurs) {
        let element = match child {
            Child::Foreign(namespace) => return self.wildcard(self.model.uri(namespace), occurs),
            Child::Element(element) => element,
        };
        self.out.start("xs:element");
        if self.model.shapes[element].is_global {
            let name = self.model.name(element);
            let reference = self.reference(name.home, &name.local);
            self.set("ref", &reference);
        } else {
            self.declaration(element);
        }
        self.occurs(occurs);
        self.out.end();
    }

    fn wildcard(&mut self, namespace: &str, occurs: Occurs) {
        self.out.start("xs:any");
        self.set("namespace", namespace);
        self.set("processContents", "skip");
        self.occurs(occurs);
        self.out.end();
    }

    fn occurs(&mut self, occurs: Occurs) {
        self.set_if(occurs.is_optional, "minOccurs", "0");
        self.set_if(occurs.is_repeated, "maxOccurs", "unbounded");
    }

    /// The qualified name of a global declaration.
    fn reference(&mut self, namespace: Namespace, local: &str) -> String {
        if namespace == self.default {
            return local.into();
        }
        let wish = || self.model.namespaces[namespace as usize].as_deref();
        format!("{}:{local}", self.prefixes.assign(self.model.uri(namespace), wish))
    }

    /// Adds an attribute. Every value was read from XML, so it can be written.
    fn set(&mut self, name: &str, value: &str) {
        _ = self.out.attribute(name, value);
    }

    fn set_if(&mut self, condition: bool, name: &str, value: &str) {
        if condition {
            self.set(name, value);
        }
    }
}
