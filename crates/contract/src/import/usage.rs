//! Follows example documents through the types of a schema, to learn which members they use at each place.

use hashbrown::HashMap;
use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xml::{Context, EndTag, Handler, Reader, Source, StartTag, Text};
use xmlproof_xsd::components::{ElementId, NamespaceId};

use super::members::Holds;
use super::shapes::{ShapeId, ShapeKey, Shapes};
use crate::codes::IMPORT_NO_ROOT;
use crate::model::XmlNode;

/// What the documents so far have used.
pub(super) struct Usage<'a> {
    pub shapes: Shapes<'a>,
    /// The elements that are to be records. If there are none, any global element is.
    pub chosen: Vec<ElementId>,
    /// The elements that were records, each with its shape.
    pub roots: Vec<(ElementId, ShapeId)>,
    /// By shape: the shape in which it was first met.
    parents: Vec<Option<ShapeId>>,
    /// For each open element inside a record: its shape, if it has one.
    open: Vec<Option<ShapeId>>,
    /// The positions of the members of each type, by whether they are attributes and by name.
    positions: HashMap<Holds, [HashMap<&'a str, usize>; 2]>,
    has_record: bool,
    /// The error for the current document, should it have no record.
    no_record: Option<Diagnostic>,
    pub documents: u64,
    pub errors: Diagnostics,
}

impl<'a> Usage<'a> {
    pub fn new(shapes: Shapes<'a>, chosen: Vec<ElementId>) -> Self {
        Self {
            shapes,
            chosen,
            roots: Vec::new(),
            parents: Vec::new(),
            open: Vec::new(),
            positions: HashMap::new(),
            has_record: false,
            no_record: None,
            documents: 0,
            errors: Diagnostics::default(),
        }
    }

    /// The shape of the record that `tag` starts, if it starts one.
    fn record(&mut self, tag: &StartTag) -> Option<ShapeId> {
        let (components, namespace) = (self.shapes.types.components, NamespaceId(tag.name.namespace_id));
        let names = &components.names;
        let namesakes = self.chosen.iter().copied().filter(|&one| names.local(components[one].name) == tag.name.local);
        let element = if self.chosen.is_empty() {
            components.global_element(names.find(namespace, tag.name.local)?)?
        } else {
            namesakes.min_by_key(|&one| names.namespace(components[one].name) != namespace)?
        };
        self.has_record = true;
        let known = self.roots.iter().find(|(root, _)| *root == element).map(|(_, shape)| *shape);
        Some(known.unwrap_or_else(|| {
            let shape = self.add(ShapeKey::of_record(components, element), None);
            self.roots.push((element, shape));
            shape
        }))
    }

    fn add(&mut self, basis: ShapeKey<'a>, parent: Option<ShapeId>) -> ShapeId {
        self.parents.push(parent);
        self.shapes.add(basis)
    }

    /// Keeps the member of `parent` that is called `name`, and gives the object that it holds.
    fn keep(&mut self, parent: ShapeId, name: &str, is_attribute: bool) -> Option<ShapeId> {
        let shape = &self.shapes.list[parent];
        let positions = self.positions.entry(shape.basis.holds).or_insert_with(|| {
            [XmlNode::Element, XmlNode::Attribute].map(|node| {
                let members = shape.members.list.iter().enumerate().filter(|(_, member)| member.node == node);
                members.map(|(position, member)| (member.name, position)).collect()
            })
        });
        let position = *positions[usize::from(is_attribute)].get(name)?;
        if let Some(inner) = shape.kept[position] {
            return inner;
        }
        let basis = ShapeKey::of(self.shapes.types.components, &shape.members.list[position]);
        // Where a type contains itself, all its levels are one shape.
        let mut around = std::iter::successors(Some(parent), |&id| self.parents[id]);
        let outer = around.find(|&id| self.shapes.list[id].basis.key() == basis.key());
        let inner =
            matches!(basis.holds, Holds::Object(_)).then(|| outer.unwrap_or_else(|| self.add(basis, Some(parent))));
        self.shapes.list[parent].kept[position] = Some(inner);
        inner
    }

    fn end_document(&mut self) {
        self.documents += 1;
        self.open.clear();
        let has_record = std::mem::take(&mut self.has_record);
        // A chosen element may well be absent from some documents.
        let is_fault = !has_record && self.chosen.is_empty();
        self.errors.extend(self.no_record.take().filter(|_| is_fault));
    }
}

impl Handler for Usage<'_> {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.shapes.types.components.names.find_namespace(uri).0
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        let shape = match self.open.last() {
            Some(&parent) => parent.and_then(|parent| self.keep(parent, tag.name.local, false)),
            None => self.record(tag),
        };
        if shape.is_none() && context.depth() == 1 {
            let message = "the schema declares neither this element nor one inside it";
            self.no_record = Some(Diagnostic::error(IMPORT_NO_ROOT, message, context.location(tag.name.span)));
        }
        if let Some(shape) = shape {
            let attributes = tag.attributes.iter().filter(|one| one.name.namespace_id != NamespaceId::XSI.0);
            attributes.for_each(|attribute| _ = self.keep(shape, attribute.name.local, true));
        }
        if shape.is_some() || !self.open.is_empty() {
            self.open.push(shape);
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {
        self.open.pop();
    }

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, diagnostic: Diagnostic) {
        self.errors.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.errors.has_room()
    }
}

/// One example document on its way into an [`Importer`](super::Importer).
#[must_use = "a document counts once it is finished"]
pub struct Example<'i, 'a> {
    pub(super) reader: Reader,
    pub(super) usage: &'i mut Usage<'a>,
}

impl Example<'_, '_> {
    /// Reads its next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, self.usage);
    }

    /// Reads its next text, which is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.feed_text(text, self.usage);
    }

    /// Whether feeding more is of no use.
    pub fn is_done(&self) -> bool {
        self.reader.is_done()
    }

    /// Reads the whole of it, and ends it.
    pub fn read(mut self, source: &Source<'_>) {
        self.reader.read(source, self.usage);
        self.usage.end_document();
    }

    /// Ends it. If it is not well formed, or has nothing of the schema, the import fails.
    pub fn finish(mut self) {
        self.reader.finish(self.usage);
        self.usage.end_document();
    }
}
