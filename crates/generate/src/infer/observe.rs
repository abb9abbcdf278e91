//! Turns the events of documents into a [`Model`].

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Setting, Severity};
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text, XML_NAMESPACE, is_qname, split_qname};
use xmlproof_xsd::components::{XSD_NAMESPACE, XSI_NAMESPACE};

use super::Split;
use super::model::{Child, Model, NO_NAMESPACE, Name, Namespace, Place, Role, Shape, XML, XSD, XSI, intern};
use super::values::LONGEST_TYPED_VALUE;
use crate::codes::NAMESPACE_NOT_INFERRED;

const SPLIT_HELP: &str = "infer a file for each namespace instead";

/// Below this depth, or past so many shapes, an element is told from its namesakes by its parent's name alone.
const DEEPEST_PLACE: usize = 16;
const MOST_PLACES: usize = 20_000;

/// An element that has started and not yet ended.
struct Open {
    shape: usize,
    is_nil: bool,
    /// Its latest child, as an index into its shape's children.
    latest: Option<usize>,
    /// Where its runs of children start in [`Observer::runs`].
    first_run: usize,
}

pub(super) struct Observer {
    split: Split,
    model: Model,
    /// The shape for each name in each place.
    places: HashMap<(Place, usize), usize>,
    diagnostics: Diagnostics,
    open: Vec<Open>,
    /// The runs of children of the open elements, for as long as it is unknown whether a child can return.
    runs: Vec<usize>,
    /// The start of the current element's text.
    text: String,
    /// How many open elements are in or under one that is not inferred.
    skipped: usize,
    warned: HashSet<Namespace>,
    /// The first `xsi:type` that names a type without a schema file, as an error in case that comes to matter.
    undefined_type: Option<Diagnostic>,
}

impl Observer {
    pub fn new(split: Split) -> Self {
        let namespaces = [("", None), (XML_NAMESPACE, None), (XSI_NAMESPACE, Some("xsi")), (XSD_NAMESPACE, Some("xs"))];
        let namespaces = namespaces.into_iter().map(|(uri, prefix)| (uri.into(), prefix.map(String::from))).collect();
        Self {
            split,
            model: Model { namespaces, ..Model::default() },
            places: HashMap::new(),
            diagnostics: Diagnostics::default(),
            open: Vec::new(),
            runs: Vec::new(),
            text: String::new(),
            skipped: 0,
            warned: HashSet::new(),
            undefined_type: None,
        }
    }

    pub fn finish(mut self) -> (Model, Diagnostics) {
        let has_lax_content = self.model.has_lax_content();
        self.undefined_type.filter(|_| has_lax_content).into_iter().for_each(|error| self.diagnostics.push(error));
        (self.model, self.diagnostics)
    }

    fn first_home(&self) -> Option<Namespace> {
        self.model.names.first().map(|(name, ())| name.home)
    }

    /// Whether a schema file will be written for `namespace`. The first root's always is.
    fn is_inferred(&self, namespace: Namespace) -> bool {
        self.first_home().is_none_or(|first| first == namespace)
            || (self.split == Split::FilePerNamespace && !matches!(namespace, XML | XSI | XSD))
    }

    /// Passes over the element that starts here, which needs a namespace that has no schema file.
    fn skip(&mut self, namespace: Namespace, tag: &StartTag, context: &Context) {
        self.skipped = 1;
        if self.open.is_empty() {
            self.diagnostics.push(self.needs_file(namespace, tag, context));
        } else if self.warned.insert(namespace) {
            let error = self.needs_file(namespace, tag, context);
            let message = format!("{}, so it is left unchecked", error.message);
            self.diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..error });
        }
    }

    /// The namespace of the type that a tag chooses, if the schema cannot define that type.
    fn note_undefined(&mut self, chosen: Option<Name<&str>>, tag: &StartTag, context: &Context) -> Option<Namespace> {
        let home = chosen.map(|chosen| chosen.home).filter(|&home| home != XSD && !self.is_inferred(home))?;
        if self.undefined_type.is_none() {
            self.undefined_type = Some(self.needs_file(home, tag, context));
        }
        Some(home)
    }

    fn needs_file(&self, namespace: Namespace, tag: &StartTag, context: &Context) -> Diagnostic {
        let message = match self.model.uri(namespace) {
            "" => format!("<{}> needs a schema file without a namespace", tag.name.qualified),
            uri => format!("<{}> needs a schema file for the namespace {}", tag.name.qualified, quote(uri)),
        };
        let error = Diagnostic::error(NAMESPACE_NOT_INFERRED, message, context.location(tag.name.span));
        if self.split == Split::OneFile {
            error.with_help(SPLIT_HELP).with_setting(Setting::FilePerNamespace)
        } else {
            error
        }
    }

    /// The shape for an element called `name` in the open element, or for a global name.
    fn shape(&mut self, name: Name<&str>, is_global: bool) -> usize {
        let name = intern(&mut self.model.names, name);
        let parent = self.open.last().filter(|_| !is_global).map(|parent| parent.shape);
        let key = (parent.map_or(Place::Anywhere, Place::InShape), name);
        if let Some(&shape) = self.places.get(&key) {
            return shape;
        }
        let shapes = &mut self.model.shapes;
        let (parent_name, new) = (parent.map(|parent| shapes[parent].name), shapes.len());
        let shape = match parent_name {
            None => new,
            Some(parent) if self.open.len() > DEEPEST_PLACE || new > MOST_PLACES => {
                *self.places.entry((Place::InName(parent), name)).or_insert(new)
            }
            // The same element in the same parent, inside itself, is recursion.
            Some(_) => (self.open.iter().map(|open| open.shape))
                .find(|&outer| (shapes[outer].name, shapes[outer].parent_name) == (name, parent_name))
                .unwrap_or(new),
        };
        shapes.extend((shape == new).then(|| Shape { name, parent_name, ..Shape::default() }));
        self.places.insert(key, shape);
        shape
    }

    fn add_child(&mut self, child: Child) {
        let Some(parent) = self.open.last_mut() else { return };
        let children = &mut self.model.shapes[parent.shape].children;
        let entry = children.seen.entry(child);
        let (index, occurrences) = (entry.index(), entry.or_default());
        match parent.latest.replace(index) {
            Some(latest) if latest == index => return occurrences.is_repeated = true,
            latest => {
                occurrences.runs += 1;
                children.successions.extend(latest.map(|latest| (latest, index)));
            }
        }
        if !children.has_returns {
            self.runs.push(index);
            children.has_returns = self.runs.len() - parent.first_run > children.seen.len();
        }
    }

    fn add_attributes(&mut self, shape: usize, tag: &StartTag) {
        for attribute in tag.attributes {
            let name = Name { home: attribute.name.namespace_id, role: Role::Qualified, local: attribute.name.local };
            if name.home == XSI && matches!(name.local, "type" | "nil" | "schemaLocation" | "noNamespaceSchemaLocation")
            {
                continue;
            }
            let is_inferred = name.home == NO_NAMESPACE || self.is_inferred(name.home);
            let shape = &mut self.model.shapes[shape];
            if !is_inferred {
                if !shape.foreign_attributes.contains(&name.home) {
                    shape.foreign_attributes.push(name.home);
                }
                continue;
            }
            let index = intern(&mut shape.attributes, name);
            shape.attributes[index].count += 1;
            if name.home == NO_NAMESPACE {
                shape.attributes[index].values.observe(attribute.value);
            } else {
                let index = intern(&mut self.model.global_attributes, name);
                self.model.global_attributes[index].observe(attribute.value);
            }
        }
    }
}

impl Handler for Observer {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        let namespaces = &mut self.model.namespaces;
        namespaces.get_index_of(uri).unwrap_or_else(|| namespaces.insert_full(uri.into(), None).0) as u32
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        let chosen_type = xsi(tag, "type").and_then(|name| type_name(name, context));
        if self.skipped > 0 {
            self.note_undefined(chosen_type, tag, context);
            return self.skipped += 1;
        }
        for binding in context.declarations().filter(|binding| !binding.prefix.is_empty()) {
            self.model.namespaces[binding.namespace_id as usize].get_or_insert_with(|| binding.prefix.into());
        }
        let parent = self.open.last().map(|parent| parent.shape);
        let parent_home = parent.map(|parent| self.model.name(parent).home);
        let (home, role) = match (tag.name.namespace_id, parent_home) {
            (NO_NAMESPACE, Some(home)) if self.first_home() != Some(NO_NAMESPACE) && home != NO_NAMESPACE => {
                (home, Role::Unqualified)
            }
            (namespace, _) => (namespace, Role::Qualified),
        };
        if !self.is_inferred(home) {
            self.note_undefined(chosen_type, tag, context);
            self.add_child(Child::Foreign(home));
            return self.skip(home, tag, context);
        }
        let element = self.shape(Name { home, role, local: tag.name.local }, parent_home != Some(home));
        if let Some(home) = self.note_undefined(chosen_type, tag, context) {
            parent.into_iter().for_each(|parent| self.model.shapes[parent].is_unchecked = true);
            return self.skip(home, tag, context);
        }
        self.add_child(Child::Element(element));
        let nil = xsi(tag, "nil");
        let declaration = &mut self.model.shapes[element];
        declaration.is_global |= parent_home != Some(home);
        declaration.is_nillable |= nil.is_some();
        declaration.has_xsi_type |= chosen_type.is_some();
        let shape = match chosen_type {
            Some(Name { home: XSD, .. }) => return self.skipped = 1,
            Some(chosen) => self.shape(chosen, true),
            None => element,
        };
        self.model.shapes[shape].instances += 1;
        self.add_attributes(shape, tag);
        self.open.push(Open {
            shape,
            is_nil: matches!(nil, Some("true" | "1")),
            latest: None,
            first_run: self.runs.len(),
        });
        self.text.clear();
    }

    fn text(&mut self, text: &Text, _: &Context) {
        let (0, Some(open)) = (self.skipped, self.open.last()) else { return };
        let shape = &mut self.model.shapes[open.shape];
        *if text.is_blank { &mut shape.has_whitespace } else { &mut shape.has_text } = true;
        if open.latest.is_none() && !shape.values.is_settled() && self.text.len() <= LONGEST_TYPED_VALUE {
            self.text.push_str(text.value);
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {
        if self.skipped > 0 {
            return self.skipped -= 1;
        }
        let Some(open) = self.open.pop() else { return };
        let shape = &mut self.model.shapes[open.shape];
        let runs = &mut self.runs[open.first_run..];
        tiny_sort::stable::sort(runs);
        shape.children.has_returns |= runs.windows(2).any(|pair| pair[0] == pair[1]);
        self.runs.truncate(open.first_run);
        if !open.is_nil {
            shape.children.parents += 1;
            if open.latest.is_none() {
                shape.children.childless += 1;
                shape.values.observe(&self.text);
            }
        }
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.diagnostics.has_room()
    }
}

fn xsi<'a>(tag: &StartTag<'a>, local: &str) -> Option<&'a str> {
    let attribute = tag.attributes.iter().find(|one| one.name.namespace_id == XSI && one.name.local == local)?;
    Some(attribute.value.trim_ascii())
}

fn type_name<'a>(qualified: &'a str, context: &Context) -> Option<Name<&'a str>> {
    let (prefix, local) = split_qname(qualified);
    let (_, home) = context.resolve_prefix(prefix).filter(|_| is_qname(qualified))?;
    Some(Name { home, role: Role::Type, local })
}
