//! Help inside an XSD: the constructs and attributes of the schema language, and the names that a project defines.
//!
//! A project is the [`Index`] of each of its schema files, the edited one included.

mod glossary;
mod hover;
mod index;
mod values;

pub use hover::hover;
pub use index::Index;
use xmlproof_protocol::hints::{Completion, Completions};
use xmlproof_xsd::components::{XML_NAMESPACE, XSD_NAMESPACE};
use xmlproof_xsd::vocabulary::{AttributeRule, Construct, Slot};

use crate::offer::{Body, declaration, qualified};
use crate::place::{Place, Tag};
use crate::spot::{Spot, word_at};

/// What XML Schema allows at `offset` in `text`, the file at `path` in `project`.
pub fn complete(project: &[&Index], path: &str, text: &str, offset: usize) -> Completions {
    let site = Site::new(project, path, text, offset);
    let place = &site.place;
    match place.spot.clone() {
        Spot::StartName(name) => place.completions(name, site.children()),
        Spot::Content(_) => place.completions(word_at(text, place.cursor), site.children()),
        Spot::EndName(name) => place.offer_end_tag(name),
        Spot::AttributeName(name) => place.completions(name, site.attributes()),
        Spot::AttributeValue { name, value } => site.values(&text[name], &value).unwrap_or_default(),
        Spot::Nowhere => Completions::default(),
    }
}

/// A place in a schema file, with the constructs around it.
struct Site<'a> {
    project: &'a [&'a Index],
    path: &'a str,
    place: Place<'a>,
    /// Of the innermost open element.
    parent: Option<Construct>,
    /// Of the tag that the cursor is in.
    own: Option<Construct>,
}

impl<'a> Site<'a> {
    fn new(project: &'a [&'a Index], path: &'a str, text: &'a str, offset: usize) -> Self {
        let place = Place::find(text, offset);
        let construct = |parent, tag: &Tag| index::construct_of(parent, &tag.name.namespace, &tag.name.local);
        let parent = place.ancestors.iter().fold(None, |parent, tag| Some(construct(parent, tag)));
        let own = place.tag.as_ref().and_then(|tag| construct(parent, tag));
        Self { project, path, place, parent: parent.flatten(), own }
    }

    fn rule(&self, attribute: &str) -> Option<&'static AttributeRule> {
        self.own?.attributes().iter().find(|rule| rule.name == attribute)
    }

    fn children(&self) -> Vec<Completion> {
        let Some((parent, tag)) = self.parent.zip(self.place.ancestors.last()) else {
            return if self.place.is_beside_root { Vec::new() } else { vec![self.offer_schema()] };
        };
        let prefix = self.place.prefix_for(XSD_NAMESPACE).unwrap_or_default();
        let slots =
            tag.children.iter().fold(parent.slots(), |slots, child| after(slots, &child.local).unwrap_or(slots));
        let follower = self.place.followers.first().filter(|follower| after(slots, &follower.local).is_some());
        let reach =
            slots.iter().position(|slot| slot.is_required && !is_filled(slot, tag)).map_or(slots.len(), |at| at + 1);
        let mut offers: Vec<Completion> = Vec::new();
        for slot in &slots[..reach] {
            for &construct in slot.options {
                let leaves_room = |rest| follower.is_none_or(|follower| after(rest, &follower.local).is_some());
                let name = qualified(prefix, construct.tag());
                if after(slots, construct.tag()).is_some_and(leaves_room)
                    && offers.iter().all(|offer| offer.label != name)
                {
                    offers.push(Completion {
                        detail: if construct.needs_1_1(parent) { "XSD 1.1".into() } else { String::new() },
                        is_required: slot.is_required && !is_filled(slot, tag),
                        ..self.offer_construct(construct, name)
                    });
                }
            }
        }
        // An annotation is allowed nearly everywhere, and is seldom what is wanted.
        let annotation = offers.iter().position(|offer| offer.label.ends_with(Construct::Annotation.tag()));
        annotation.into_iter().for_each(|at| offers[at..].rotate_left(1));
        offers
    }

    fn offer_construct(&self, construct: Construct, name: String) -> Completion {
        use Construct::{Alternative, List, LocalAttribute, LocalElement, TopAttribute, TopElement, Union};
        let usual = |rule: &&AttributeRule| match rule.name {
            "name" | "base" | "refer" | "test" | "itemType" | "memberTypes" | "schemaLocation" => true,
            "namespace" => construct == Construct::Import,
            _ => rule.is_required,
        };
        let attributes: Vec<_> =
            construct.attributes().iter().filter(usual).map(|rule| (rule.name.into(), None)).collect();
        let body = match construct {
            _ if construct.is_prose() => Body::Text,
            TopElement | LocalElement | TopAttribute | LocalAttribute | Alternative | List | Union => Body::Empty,
            _ if construct.children().all(|child| child == Construct::Annotation) => Body::Empty,
            _ => Body::Children,
        };
        Completion {
            description: glossary::element(construct, &name),
            ..self.place.offer_element(name, &attributes, body)
        }
    }

    fn offer_schema(&self) -> Completion {
        let name = qualified("xs", Construct::Schema.tag());
        let description = glossary::element(Construct::Schema, &name);
        Completion {
            description,
            ..self.place.offer_element(name, &[declaration("xs", XSD_NAMESPACE)], Body::Children)
        }
    }

    fn attributes(&self) -> Vec<Completion> {
        let has = |name| self.place.has_attribute("", name);
        // A reference takes everything but its counts and its use from what it refers to.
        let is_ruled_out = |name: &str| match name {
            "ref" => has("name"),
            "default" => has("fixed") || has("ref") && self.own == Some(Construct::LocalElement),
            "fixed" => has("default") || has("ref") && self.own == Some(Construct::LocalElement),
            "name" | "type" | "nillable" | "block" | "form" | "targetNamespace" | "refer" => has("ref"),
            _ => false,
        };
        let rules =
            self.own.iter().flat_map(|own| own.attributes()).filter(|rule| !has(rule.name) && !is_ruled_out(rule.name));
        let offer = |rule: &AttributeRule| Completion {
            detail: if rule.is_1_1 { "XSD 1.1".into() } else { String::new() },
            is_required: rule.is_required,
            description: glossary::attribute(rule.name),
            ..self.place.offer_attribute((rule.name.into(), None))
        };
        let has_prose = matches!(self.own, Some(Construct::Documentation | Construct::Schema));
        let language =
            (has_prose && !self.place.has_attribute(XML_NAMESPACE, "lang")).then(|| ("xml:lang".into(), None));
        rules.map(offer).chain(language.map(|language| self.place.offer_attribute(language))).collect()
    }
}

/// The slots that are still open after a child with this local name, if `slots` have a place for it.
fn after(slots: &'static [Slot], child: &str) -> Option<&'static [Slot]> {
    let at = slots.iter().position(|slot| slot.options.iter().any(|option| option.tag() == child))?;
    Some(if slots[at].is_last { &[] } else { &slots[at + usize::from(!slots[at].repeats)..] })
}

fn is_filled(slot: &Slot, parent: &Tag) -> bool {
    parent.children.iter().any(|child| slot.options.iter().any(|option| option.tag() == child.local))
}
