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
use xmlproof_datatypes::DateTime;
use xmlproof_protocol::hints::Completions;
use xmlproof_xpath::Tree;
use xmlproof_xsd::Schema;
use xmlproof_xsd::components::{
    Components, Content, ElementId, NameId, Particle, Symbol, TestId, TypeId, XSI_NAMESPACE,
};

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
struct Governance {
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
    parent: Option<Governance>,
    /// Of the tag that the cursor is in.
    own: Option<Governance>,
    prefixes: prefixes::Chosen,
}

impl<'a> Site<'a> {
    fn new(schema: &'a Schema, text: &'a str, offset: usize) -> Self {
        let (components, place) = (schema.components(), Place::find(text, offset));
        let describe = Describer(components);
        let mut site =
            Self { schema, components, describe, place, parent: None, own: None, prefixes: Default::default() };
        let mut inherited = Vec::new();
        let mut govern = |parent, tag| site.govern(parent, tag, &mut inherited);
        let parent = site.place.ancestors.iter().fold(None, |parent, tag| Some(govern(parent, tag)));
        let own = site.place.tag.as_ref().map(|tag| govern(parent, tag));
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

    /// `inherited` holds the inheritable attributes of the ancestors, and gains those of `tag`.
    fn govern<'t>(&self, parent: Option<Governance>, tag: &'t Tag, inherited: &mut Vec<&'t Attribute>) -> Governance {
        let (components, symbol) = (self.components, self.symbol(&tag.name));
        let declared = parent.map(|parent| self.schema.model(parent.type_id)).and_then(|model| {
            model.declarations(symbol).next().map(|(leaf, element)| (*model.particle(leaf), element))
        });
        let element = declared.map(|(_, element)| element).or_else(|| components.global_element(symbol.name?));
        let chosen = tag.attribute(XSI_NAMESPACE, "type").and_then(|name| components.global_type(self.name_in(name)?));
        let type_id = chosen.or_else(|| element.map(|element| self.alternative(element, tag, inherited)));
        let type_id = type_id.unwrap_or(TypeId::ANY);
        for used in components[type_id].attributes().iter().filter(|used| used.is_inheritable) {
            inherited.extend(tag.attributes.iter().find(|given| self.symbol(&given.name).name == Some(used.name)));
        }
        Governance { element, particle: declared.map(|(particle, _)| particle), type_id }
    }

    /// The type that the attributes so far choose for an element.
    fn alternative(&self, element: ElementId, tag: &Tag, inherited: &[&Attribute]) -> TypeId {
        let element = &self.components[element];
        if element.alternatives.is_empty() {
            return element.type_id;
        }
        let mut tree = Tree::new();
        let node = tree.start_element(&tag.name.namespace, &tag.name.local);
        let mut seen = hashbrown::HashSet::new();
        for Attribute { name, value, .. } in tag.attributes.iter().chain(inherited.iter().rev().copied()) {
            if seen.insert((&name.namespace, &name.local)) {
                tree.attribute(&name.namespace, &name.local, value, None);
            }
        }
        tree.end_element(xmlproof_xpath::Content::Untyped, false);
        // The engine has no clock, and a guess at a type is good enough without one.
        let holds = |test: TestId| {
            let expression = self.components[test].expression.as_ref()?;
            expression.holds(Some((&tree, node)), None, DateTime::from_unix_seconds(0)?).ok()
        };
        let chosen = element
            .alternatives
            .iter()
            .find(|alternative| alternative.test.is_none_or(|test| holds(test) == Some(true)));
        chosen
            .map(|alternative| alternative.type_id)
            .filter(|&chosen| chosen != TypeId::ERROR)
            .unwrap_or(element.type_id)
    }
}
