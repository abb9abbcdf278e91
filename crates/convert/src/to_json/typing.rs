//! Follows a document through its schema, to tell the shape that each element has in JSON.

use std::sync::Arc;

use xmlproof_datatypes::Datatype;
use xmlproof_xml::{Context, Name, StartTag};
use xmlproof_xsd::components::{AttributeUse, Components, Content, ElementId, NameId, NamespaceId, TypeId};
use xmlproof_xsd::{Governed, Governor, Schema};

use crate::shape::{Shape, Shapes, global_namesakes};

/// What an element's type lets it hold. Each kind has one shape in JSON.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Holds {
    /// It has no type, or `xs:anyType`. Its own content decides its shape.
    #[default]
    Anything,
    /// A scalar.
    Value,
    /// An object with `#text`.
    ValueAndAttributes,
    /// An object, in which white space means nothing.
    Elements,
    /// An object that may have `#text`.
    Mixed,
}

/// What the schema says of an element.
#[derive(Clone, Copy, Default)]
pub struct Typed {
    /// Its name, if the local part alone tells it from all else that may stand there.
    pub short_name: Option<NameId>,
    /// Whether its local name alone would be taken for something that the schema declares, which it is not.
    pub is_mistakable: bool,
    pub repeats: bool,
    pub element: Option<ElementId>,
    pub type_id: Option<TypeId>,
    pub holds: Holds,
}

pub struct Typing {
    shapes: Shapes,
    governor: Governor,
    /// For each open element: its type's shape, unless nothing is known of its contents.
    open: Vec<Option<Arc<Shape>>>,
}

impl Typing {
    pub fn new(schema: &Schema) -> Self {
        Self { shapes: Shapes::new(schema), governor: Governor::new(schema), open: Vec::new() }
    }

    pub fn components(&self) -> &Components {
        self.shapes.schema.components()
    }

    pub fn start(&mut self, tag: &StartTag, context: &Context) -> Typed {
        let (components, local) = (self.shapes.schema.components(), tag.name.local);
        let symbol = components.names.symbol(NamespaceId(tag.name.namespace_id), local);
        let (mut typed, mut governed) = (Typed::default(), Governed::default());
        let parent = self.open.last().and_then(Option::as_ref);
        let namesakes = parent.map_or(&[][..], |parent| parent.children(local));
        if let Some(child) = namesakes.iter().find(|child| Some(child.name) == symbol.name) {
            (typed.short_name, typed.repeats) = (symbol.name.filter(|_| namesakes.len() == 1), child.repeats);
            typed.is_mistakable = namesakes.len() > 1;
            governed.element = Some(child.element);
        } else if parent.is_some() || self.open.is_empty() {
            governed = self.governor.declaration(symbol);
            typed.is_mistakable = !namesakes.is_empty()
                || parent.is_some_and(|parent| !parent.attributes(local).is_empty())
                || global_namesakes(components, local).any(|other| Some(other) != governed.element);
            let is_short = governed.element.is_some() && (parent.is_none() || !typed.is_mistakable);
            typed.short_name = symbol.name.filter(|_| is_short);
        }
        self.governor.open_tag(&mut governed, tag, context);
        (typed.element, typed.type_id) = (governed.element, governed.type_id);
        typed.holds = typed.type_id.map_or(Holds::Anything, |type_id| holds(components, type_id));
        let complex = typed.type_id.filter(|&type_id| components[type_id].complex().is_some());
        self.open.push(complex.map(|type_id| self.shapes.of(type_id)));
        typed
    }

    pub fn end(&mut self) {
        self.open.pop();
        self.governor.end();
    }

    /// The use of an attribute of the open element, whose type is `owner`, and whether its local name is enough.
    pub fn attribute(&self, owner: TypeId, name: &Name) -> Option<(&AttributeUse, bool)> {
        let components = self.components();
        let namesakes = self.open.last()?.as_ref()?.attributes(name.local);
        let mut uses = namesakes.iter().map(|&index| &components[owner].attributes()[index]);
        let found = uses.find(|found| components.names.namespace(found.name).0 == name.namespace_id)?;
        Some((found, namesakes.len() == 1 && name.namespace_id != NamespaceId::XML.0))
    }

    pub fn datatype(&self, type_id: Option<TypeId>) -> Option<&Datatype> {
        Some(self.components().datatype(type_id?)?)
    }

    /// The value that an empty element stands for.
    pub fn default_value(&self, typed: Typed) -> Option<&str> {
        Some(&*self.components()[typed.element?].value.as_ref()?.text).filter(|text| !text.is_empty())
    }

    /// Whether a value can be given alone, since the schema restores all that its start tag says.
    pub fn is_bare_value(&self, typed: Typed, tag: &StartTag, context: &Context) -> bool {
        let is_declared_type =
            || typed.element.is_some_and(|element| Some(self.components()[element].type_id) == typed.type_id);
        let is_implied =
            |name: &Name| name.namespace_id == NamespaceId::XSI.0 && (name.local != "type" || is_declared_type());
        let needs_prefixes = || typed.is_mistakable || self.datatype(typed.type_id).is_some_and(Datatype::needs_scope);
        typed.holds == Holds::Value
            && tag.attributes.iter().all(|attribute| is_implied(&attribute.name))
            && (context.declarations().len() == 0 || !needs_prefixes())
    }
}

fn holds(components: &Components, type_id: TypeId) -> Holds {
    let Some(complex) = components[type_id].complex() else { return Holds::Value };
    match complex.content {
        _ if type_id == TypeId::ANY => Holds::Anything,
        Content::Simple(_) if complex.attributes.is_empty() && complex.attribute_wildcard.is_none() => Holds::Value,
        Content::Simple(_) => Holds::ValueAndAttributes,
        Content::Elements(content) if content.is_mixed => Holds::Mixed,
        Content::Elements(_) | Content::Empty => Holds::Elements,
    }
}
