//! Follows a document through its schema, to tell what repeats and which values are numbers and booleans.

use std::sync::Arc;

use xmlproof_datatypes::{Builtin, Datatype, words};
use xmlproof_json::push_quoted;
use xmlproof_xml::{Context, Name, StartTag};
use xmlproof_xsd::components::{Components, Content, NameId, NamespaceId, TypeId};
use xmlproof_xsd::{Governed, Governor, Schema};

use crate::shape::{Shape, Shapes};

/// What the schema says of an element.
#[derive(Clone, Copy, Default)]
pub struct Typed {
    /// Its name, if the local part alone tells it from all else that may stand there.
    pub short_name: Option<NameId>,
    pub repeats: bool,
    pub type_id: Option<TypeId>,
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
        let components = self.shapes.schema.components();
        let symbol = components.names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let mut typed = Typed::default();
        let mut governed = Governed::default();
        let namesakes =
            self.open.last().and_then(Option::as_ref).map_or(&[][..], |parent| parent.children(tag.name.local));
        if let Some(child) = namesakes.iter().find(|child| Some(child.name) == symbol.name) {
            (typed.short_name, typed.repeats) = (symbol.name.filter(|_| namesakes.len() == 1), child.repeats);
            governed.element = Some(child.element);
        } else {
            governed = self.governor.declaration(symbol);
            typed.short_name = symbol.name.filter(|_| self.open.is_empty() && governed.element.is_some());
        }
        self.governor.open_tag(&mut governed, tag, context);
        typed.type_id = governed.type_id;
        let shape = typed
            .type_id
            .filter(|&type_id| components[type_id].complex().is_some())
            .map(|type_id| self.shapes.of(type_id));
        self.open.push(shape);
        typed
    }

    pub fn end(&mut self) {
        self.open.pop();
        self.governor.end();
    }

    /// The type of an attribute of the open element, whose type is `owner`, and whether its local name is enough.
    pub fn attribute(&self, owner: TypeId, name: &Name) -> Option<(TypeId, bool)> {
        let components = self.components();
        let namesakes = self.open.last()?.as_ref()?.attributes(name.local);
        let mut uses = namesakes.iter().map(|&index| &components[owner].attributes()[index]);
        let found = uses.find(|found| components.names.namespace(found.name).0 == name.namespace_id)?;
        Some((components[found.attribute].type_id, namesakes.len() == 1 && name.namespace_id != NamespaceId::XML.0))
    }

    /// Whether white space between the tags of an element of this type means nothing.
    pub fn has_no_text(&self, type_id: TypeId) -> bool {
        match self.components().content(type_id) {
            Content::Empty => true,
            Content::Simple(_) => false,
            Content::Elements(content) => !content.is_mixed,
        }
    }

    /// Appends `text` as the JSON value that suits its type. What is not valid for the type stays a string.
    pub fn push_value(&self, json: &mut String, type_id: TypeId, text: &str) {
        let Some(declared) = self.components().datatype(type_id) else { return push_quoted(json, text) };
        let datatype = declared.member_for(text, &()).unwrap_or(declared);
        let is_patterned = has_pattern(declared) || has_pattern(datatype);
        let Some(item) = datatype.item_type() else { return push_atom(json, datatype, is_patterned, text) };
        json.push('[');
        for (index, word) in words(text).enumerate() {
            json.push_str(if index > 0 { ", " } else { "" });
            let member = item.member_for(word, &()).unwrap_or(item);
            push_atom(json, member, is_patterned || has_pattern(item) || has_pattern(member), word);
        }
        json.push(']');
    }
}

fn has_pattern(datatype: &Datatype) -> bool {
    !datatype.facets().patterns.is_empty()
}

/// A pattern may demand a spelling that JSON does not have, as `\d{3}` does of `007`. Such a value stays a string.
fn push_atom(json: &mut String, datatype: &Datatype, is_patterned: bool, text: &str) {
    let (start, trimmed) = (json.len(), text.trim_ascii());
    let is_typed = match (datatype.nearest_builtin().primitive(), trimmed) {
        (Builtin::Boolean, "true" | "1" | "false" | "0") => {
            json.push_str(if matches!(trimmed, "true" | "1") { "true" } else { "false" });
            true
        }
        (Builtin::Decimal | Builtin::Float | Builtin::Double, _) => push_number(json, trimmed),
        _ => false,
    };
    if !is_typed || (is_patterned && json[start..] != *trimmed) {
        json.truncate(start);
        push_quoted(json, text);
    }
}

/// Appends an XSD number in JSON's grammar, which has no `+`, no leading zeros and no bare point. Every digit stays.
fn push_number(json: &mut String, number: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let power = exponent.get(1..).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
    let significant = whole.trim_start_matches('0');
    json.extend([
        if number.starts_with('-') { "-" } else { "" },
        if significant.is_empty() { "0" } else { significant },
        if fraction.is_empty() { "" } else { "." },
        fraction,
        exponent,
    ]);
    let has_digits = !whole.is_empty() || !fraction.is_empty();
    has_digits
        && is_digits(whole)
        && is_digits(fraction)
        && power.is_none_or(|power| !power.is_empty() && is_digits(power))
}
