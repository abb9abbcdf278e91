//! Turns a name or value that a schema allows into the text to insert at the cursor.
//!
//! Documents and XSDs are completed from different sources, but are written the same way.

use std::ops::Range;

use xmlproof_protocol::hints::{Completion, Completions, Kind};
use xmlproof_xml::escape_attribute;

use crate::place::Place;
use crate::spot::{Spot, word_at};

/// What follows the attributes of a new element.
pub(crate) enum Body<'a> {
    Empty,
    Text,
    Fixed(&'a str),
    Children,
}

/// An attribute to write, with its value if only one will do.
pub(crate) type NewAttribute<'a> = (String, Option<&'a str>);

/// Text with stops for the cursor.
#[derive(Default)]
struct Template {
    before_stops: Vec<String>,
    last: String,
}

impl Template {
    fn write(&mut self, pieces: &[&str]) {
        self.last.extend(pieces.iter().copied());
    }

    fn stop(&mut self) {
        self.before_stops.push(std::mem::take(&mut self.last));
    }

    fn attribute(&mut self, (name, value): &NewAttribute<'_>) {
        self.write(&[name, "=\""]);
        match value {
            Some(value) => escape_attribute(&mut self.last, value),
            None => self.stop(),
        }
        self.write(&["\""]);
    }

    fn into_parts(mut self) -> Vec<String> {
        self.stop();
        self.before_stops
    }
}

pub(crate) fn qualified(prefix: &str, local: &str) -> String {
    if prefix.is_empty() { local.into() } else { format!("{prefix}:{local}") }
}

/// The attribute that binds `prefix` to `uri`.
pub(crate) fn declaration<'a>(prefix: &str, uri: &'a str) -> NewAttribute<'a> {
    (if prefix.is_empty() { "xmlns".into() } else { qualified("xmlns", prefix) }, Some(uri))
}

/// Attributes as they are written in a tag, each after a space.
pub(crate) fn written(attributes: &[NewAttribute<'_>]) -> String {
    let mut template = Template::default();
    for attribute in attributes {
        template.write(&[" "]);
        template.attribute(attribute);
    }
    template.into_parts().concat()
}

/// A value, escaped so that it reads the same in text and between either kind of quotes.
pub(crate) fn value(text: &str) -> Completion {
    let mut escaped = String::new();
    escape_attribute(&mut escaped, text);
    Completion { label: text.into(), parts: vec![escaped.replace('\'', "&apos;")], ..Completion::default() }
}

impl Place<'_> {
    /// Whether the name at the cursor is that of a finished tag, or of an attribute with a value.
    fn is_renaming(&self) -> bool {
        match &self.spot {
            Spot::StartName(_) => self.tag.as_ref().is_some_and(|tag| self.text[tag.range.clone()].ends_with('>')),
            Spot::AttributeName(name) => self.text[name.end..].trim_ascii_start().starts_with('='),
            _ => false,
        }
    }

    pub fn offer_element(&self, name: String, attributes: &[NewAttribute<'_>], body: Body<'_>) -> Completion {
        let mut template = Template::default();
        template.write(&[if matches!(self.spot, Spot::Content(_)) { "<" } else { "" }, &name]);
        if !self.is_renaming() {
            for attribute in attributes {
                template.write(&[" "]);
                template.attribute(attribute);
            }
            template.write(&[if matches!(body, Body::Empty) { "/>" } else { ">" }]);
            match body {
                Body::Empty => {}
                Body::Fixed(value) => escape_attribute(&mut template.last, value),
                Body::Text => template.stop(),
                Body::Children => {
                    template.write(&["\n\t"]);
                    template.stop();
                    template.write(&["\n"]);
                }
            }
            if !matches!(body, Body::Empty) {
                template.write(&["</", &name, ">"]);
            }
        }
        Completion { label: name, kind: Kind::Element, parts: template.into_parts(), ..Completion::default() }
    }

    pub fn offer_attribute(&self, attribute: NewAttribute<'_>) -> Completion {
        let mut template = Template::default();
        if self.is_renaming() {
            template.write(&[&attribute.0]);
        } else {
            template.attribute(&attribute);
        }
        Completion { label: attribute.0, kind: Kind::Attribute, parts: template.into_parts(), ..Completion::default() }
    }

    /// Whether the cursor's tag has this attribute, apart from the one that is being typed.
    pub fn has_attribute(&self, namespace: &str, local: &str) -> bool {
        let typed = word_at(self.text, self.cursor).start;
        self.tag.iter().flat_map(|tag| &tag.attributes).any(|attribute| {
            attribute.start != typed && *attribute.name.namespace == *namespace && attribute.name.local == local
        })
    }

    /// The end tag of the open element.
    pub fn offer_end_tag(&self, name: Range<usize>) -> Completions {
        let close = if self.text[name.end..].starts_with('>') { "" } else { ">" };
        let offer = self.ancestors.last().map(|open| self.spelling(open)).map(|spelling| Completion {
            label: spelling.into(),
            kind: Kind::Element,
            detail: "end tag".into(),
            parts: vec![format!("{spelling}{close}")],
            ..Completion::default()
        });
        self.completions(name, offer.into_iter().collect())
    }

    pub fn completions(&self, replaced: Range<usize>, mut items: Vec<Completion>) -> Completions {
        let others: Vec<_> = items.extract_if(.., |item| !item.is_required).collect();
        items.extend(others);
        Completions { declare_at: self.declare_at().min(replaced.start) as u64, span: replaced.into(), items }
    }

    /// The end of the root's attributes, or of its name while the cursor is among those.
    fn declare_at(&self) -> usize {
        match (self.ancestors.first(), &self.tag) {
            (Some(root), _) => self.text[..root.range.end].trim_end_matches('>').trim_ascii_end().len(),
            (None, Some(root)) => word_at(self.text, root.range.start + 1).end,
            (None, None) => 0,
        }
    }
}
