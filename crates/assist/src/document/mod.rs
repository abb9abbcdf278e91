//! Help inside an XML document, from its compiled schema.
//!
//! This file finds the declaration and type of the elements around the cursor. An element that is out of place still
//! has the declaration that its parent gives to its name, so help goes on below a mistake.

mod attributes;
mod children;
mod hover;
mod prefixes;
mod values;

pub use hover::hover;
use xmlproof_protocol::hints::Completions;
use xmlproof_xsd::components::{Components, Content, ElementId, NameId, Particle, Symbol, TypeId};
use xmlproof_xsd::{GivenAttribute, Governed, Governor, Schema};

use crate::describe::Describer;
use crate::place::{Attribute, Name, Place, Tag};
use crate::spot::{Spot, word_at};

/// What `schema` allows at `offset` in `text`.
pub fn complete(schema: &Schema, text: &str, offset: usize) -> Completions {
    let site = Site::new(schema, text, offset);
    let place = &site.place;
    match place.spot.clone() {
        Spot::StartName(name) => place.completions(name, site.children()),
        Spot::EndName(name) => place.offer_end_tag(name),
        Spot::AttributeName(name) => place.completions(name, site.attributes()),
        Spot::AttributeValue { name, value } => site.attribute_values(&name, &value).unwrap_or_default(),
        Spot::Content(range) => site.element_values(&range).unwrap_or_else(|| match word_at(text, place.cursor) {
            // A word is prose where text is allowed, and otherwise the start of an element's name.
            word if !word.is_empty() && site.allows_text() => Completions::default(),
            word => place.completions(word, site.children()),
        }),
        Spot::Nowhere => Completions::default(),
    }
}

/// What governs an element of the document.
#[derive(Clone, Copy)]
struct GoverningDeclaration {
    /// Its declaration; it may have none and still be typed by `xsi:type`.
    element: Option<ElementId>,
    /// Its place in its parent's content.
    particle: Option<Particle>,
    type_id: TypeId,
}

/// A place in a document, with what the schema makes of it.
struct Site<'a> {
    schema: &'a Schema,
    components: &'a Components,
    describe: Describer<'a>,
    place: Place<'a>,
    /// Of the innermost open element.
    parent: Option<GoverningDeclaration>,
    /// Of the tag that the cursor is in.
    own: Option<GoverningDeclaration>,
    prefixes: prefixes::Chosen,
}

impl<'a> Site<'a> {
    fn new(schema: &'a Schema, text: &'a str, offset: usize) -> Self {
        let (components, place) = (schema.components(), Place::find(text, offset));
        let describe = Describer(components);
        let mut site =
            Self { schema, components, describe, place, parent: None, own: None, prefixes: Default::default() };
        let mut governor = Governor::new(schema);
        let parent = site.place.ancestors.iter().fold(None, |_, tag| Some(site.govern(&mut governor, tag)));
        let own = site.place.tag.as_ref().map(|tag| site.govern(&mut governor, tag));
        (site.parent, site.own) = (parent, own);
        site
    }

    fn symbol(&self, name: &Name) -> Symbol {
        self.components.names.symbol(self.components.names.find_namespace(&name.namespace), &name.local)
    }

    fn allows_text(&self) -> bool {
        let content = self.parent.map(|parent| self.components.content(parent.type_id));
        matches!(content, Some(Content::Elements(content)) if content.is_mixed)
    }

    /// The name that a value such as that of `xsi:type` spells.
    fn name_in(&self, value: &str) -> Option<NameId> {
        let (namespace, local) = self.place.expand(value)?;
        self.components.names.find(self.components.names.find_namespace(namespace), local)
    }

    /// Opens `tag` in `governor`. A global element that is out of place is still that element.
    fn govern(&self, governor: &mut Governor, tag: &Tag) -> GoverningDeclaration {
        let symbol = self.symbol(&tag.name);
        let mut governed = governor.declaration(symbol);
        governed.element = governed.element.or_else(|| self.components.global_element(symbol.name?));
        let attributes = tag.attributes.iter().map(|Attribute { name, value, .. }| GivenAttribute {
            namespace: (*name.namespace).into(),
            local: name.local.as_str().into(),
            value: value.into(),
        });
        governor.start(&mut governed, &attributes.collect::<Vec<_>>(), &|prefix| {
            Some(self.place.namespace_of(prefix)?.into())
        });
        let Governed { element, particle, type_id } = governed;
        GoverningDeclaration { element, particle, type_id: type_id.unwrap_or(TypeId::ANY) }
    }
}
