//! Completion inside a Schematron file: its elements and attributes, its ids, and the names in its expressions.

mod vocabulary;

use std::ops::Range;

use xmlproof_diagnostics::Diagnostic;
use xmlproof_protocol::hints::{Completion, Completions, Description};
use xmlproof_protocol::rules::SCHEMATRON_NAMESPACES;
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text};
use xmlproof_xpath::Tree;

use self::vocabulary::Element;
use crate::offer::{Body, declaration, qualified, value};
use crate::place::{Place, Tag};
use crate::spot::{Spot, word_at};
use crate::xpath::{ExpressionScope, distinct, last_name};

/// What may be written at `offset` in the rule file `text`.
///
/// `others` are the other files of its rule set. The names in expressions are those of `document`, an XML text.
pub fn complete(text: &str, offset: usize, others: &[&str], document: &str) -> Completions {
    let place = Place::find(text, offset);
    match place.spot.clone() {
        Spot::StartName(name) => place.completions(name, children(&place)),
        Spot::Content(_) => place.completions(word_at(text, place.cursor), children(&place)),
        Spot::EndName(name) => place.offer_end_tag(name),
        Spot::AttributeName(name) => place.completions(name, attributes(&place)),
        Spot::AttributeValue { name, value } => {
            let mut declared = Declarations::default();
            others.iter().chain([&text]).for_each(|file| xmlproof_xml::read::<dyn Handler>("", *file, &mut declared));
            let (span, items) = values(&place, &text[name], value, &declared, document);
            place.completions(span, items)
        }
        Spot::Nowhere => Completions::default(),
    }
}

fn element_of(tag: &Tag) -> Option<&'static Element> {
    vocabulary::element(&tag.name.local).filter(|_| SCHEMATRON_NAMESPACES.contains(&&*tag.name.namespace))
}

fn children(place: &Place) -> Vec<Completion> {
    let Some(parent) = place.ancestors.last() else {
        let attributes = [declaration("", SCHEMATRON_NAMESPACES[0]), ("queryBinding".into(), Some("xslt2"))];
        return Vec::from_iter(
            (!place.is_beside_root).then(|| place.offer_element("schema".into(), &attributes, Body::Children)),
        );
    };
    // In a message, a word is just a word.
    let holder = element_of(parent).filter(|holder| !(holder.has_text && matches!(place.spot, Spot::Content(_))));
    let prefix = place.prefix_for(&parent.name.namespace).unwrap_or_default();
    let offer = |child: &Element| {
        let attributes: Vec<_> = child.usual_attributes.split_whitespace().map(|name| (name.into(), None)).collect();
        let body = match child {
            Element { has_text: true, .. } => Body::Text,
            Element { children: "", .. } => Body::Empty,
            _ => Body::Children,
        };
        let description = Description {
            title: format!("<{}>", child.name),
            documentation: Some(child.purpose.into()),
            facts: Vec::new(),
        };
        Completion {
            description: Some(description),
            ..place.offer_element(qualified(prefix, child.name), &attributes, body)
        }
    };
    holder
        .iter()
        .flat_map(|holder| holder.children.split_whitespace())
        .filter_map(vocabulary::element)
        .map(offer)
        .collect()
}

fn attributes(place: &Place) -> Vec<Completion> {
    let lists = place
        .tag
        .as_ref()
        .and_then(element_of)
        .into_iter()
        .flat_map(|own| [own.usual_attributes, own.other_attributes]);
    let absent = lists.flat_map(str::split_whitespace).filter(|name| !place.has_attribute("", name));
    absent.map(|name| place.offer_attribute((name.into(), None))).collect()
}

fn values(
    place: &Place,
    attribute: &str,
    range: Range<usize>,
    declared: &Declarations,
    document: &str,
) -> (Range<usize>, Vec<Completion>) {
    let tree =
        (vocabulary::holds_xpath(attribute) || attribute == "uri").then(|| Tree::read("", document).ok()).flatten();
    if attribute == "uri" {
        let nodes = tree.iter().flat_map(Tree::root).flat_map(|root| root.descendants());
        return (range, distinct(nodes.map(|node| node.namespace_uri()).filter(|uri| !uri.is_empty()).map(value)));
    } else if !vocabulary::holds_xpath(attribute) {
        let ids = declared
            .ids
            .iter()
            .filter(|(element, _)| vocabulary::target(attribute) == Some(element))
            .map(|(_, id)| &**id);
        return (
            word_at(place.text, place.cursor),
            distinct(ids.chain(vocabulary::values(attribute).iter().copied()).map(value)),
        );
    }
    let surroundings = ExpressionScope {
        document: tree.as_ref(),
        prefixes: declared.prefixes.iter().map(|(prefix, uri)| (&**prefix, &**uri)).collect(),
        variables: declared.variables.iter().map(|name| &**name).collect(),
        context: place.ancestors.iter().rev().find_map(|tag| last_name(tag.attribute("", "context")?)),
    };
    let end = range.end.max(place.cursor);
    let (span, items) = surroundings.offers(&place.text[range.start..end], place.cursor - range.start);
    (range.start + span.start..range.start + span.end, items)
}

/// What the files of a rule set declare, as far as they can be read.
#[derive(Default)]
struct Declarations {
    prefixes: Vec<(String, String)>,
    variables: Vec<String>,
    /// Each with the local name of its element.
    ids: Vec<(String, String)>,
}

impl Handler for Declarations {
    fn start(&mut self, tag: &StartTag, _: &Context) {
        let attribute =
            |name| tag.attributes.iter().find(|one| one.name.qualified == name).map(|one| one.value.to_owned());
        match tag.name.local {
            "ns" => self.prefixes.extend(attribute("prefix").zip(attribute("uri"))),
            "let" | "variable" | "param" => self.variables.extend(attribute("name")),
            element => self.ids.extend(attribute("id").map(|id| (element.to_owned(), id))),
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {}

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, _: Diagnostic) {}

    fn has_room(&self) -> bool {
        false
    }
}
