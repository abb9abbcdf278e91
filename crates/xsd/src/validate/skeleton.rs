//! The least markup that fills a required place, for the fixes that add something.

use xmlproof_xml::{escape_attribute, escape_text};

use super::report::Wording;
use crate::Schema;
use crate::components::{AttributeUse, ElementId, Term, TypeId, ValueConstraint};
use crate::content::{ContentModel, Cursor, Leaf};

/// A fix adds at most this many elements. More is a job for a sample document.
const LARGEST_SKELETON: usize = 24;

/// Elements to add.
pub(super) struct Skeletons {
    pub elements: Vec<String>,
    /// Whether some value in them is left for the author.
    pub is_unfilled: bool,
}

impl Wording<'_> {
    /// The value, if the schema allows only one. A made-up value would pass the check and then be sent, so none is.
    fn only_value(self, type_id: TypeId, constraint: Option<&ValueConstraint>) -> Option<String> {
        let fixed = constraint.filter(|value| value.is_fixed).map(|value| value.text.to_string());
        fixed.or_else(|| match &self.components.datatype(type_id)?.facets().enumeration.as_ref()?.values[..] {
            [only] => Some(only.text.clone()),
            _ => None,
        })
    }

    /// ` name="value"` if the document has a prefix for the name, and whether the value is left empty.
    pub fn attribute_skeleton(self, one: &AttributeUse) -> Option<(String, bool)> {
        let mut text = format!(" {}=\"", self.attribute_spelling(one.name)?);
        let value = self.only_value(self.components[one.attribute].type_id, one.value.as_deref());
        escape_attribute(&mut text, value.as_deref().unwrap_or_default());
        Some((text + "\"", value.is_none()))
    }

    /// The required attributes of a type, and whether a value is left empty.
    fn attribute_skeletons(self, type_id: TypeId) -> Option<(String, bool)> {
        let mut required = self.components[type_id].attributes().iter().filter(|one| one.is_required);
        required.try_fold((String::new(), false), |(all, is_any_unfilled), one| {
            self.attribute_skeleton(one).map(|(text, is_unfilled)| (all + &text, is_any_unfilled || is_unfilled))
        })
    }

    /// The tags of an element that leaves the namespaces of what it wraps as they are, and the title of that fix.
    pub fn wrapper_tags(self, element: ElementId, wrapped: &str) -> Option<(String, String, String)> {
        let (names, element) = (&self.components.names, &self.components[element]);
        let (attributes, is_unfilled) = self.attribute_skeletons(element.type_id)?;
        let (name, declaration) = self.spelling(element.name).map(|name| (name, String::new())).or_else(|| {
            let uri = Some(names.namespace_uri(element.name)).filter(|uri| !uri.is_empty())?;
            let prefix =
                (1..).map(|number| format!("ns{number}")).find(|one| self.context.resolve_prefix(one).is_none())?;
            let mut declaration = format!(" xmlns:{prefix}=\"");
            escape_attribute(&mut declaration, uri);
            Some((format!("{prefix}:{}", names.local(element.name)), declaration + "\""))
        })?;
        let rest = if is_unfilled { ", with attributes to fill in" } else { "" };
        let title = format!("wrap {wrapped} in {}{rest}", self.tag(element.name));
        Some((format!("<{name}{declaration}{attributes}>"), format!("</{name}>"), title))
    }

    /// An element for each leaf, or `None` if one is a wildcard or they are too large.
    pub fn skeletons(self, schema: &Schema, model: &ContentModel, leaves: &[Leaf]) -> Option<Skeletons> {
        let mut skeleton = Skeleton { say: self, schema, budget: LARGEST_SKELETON, is_unfilled: false };
        let default_namespace = self.context.resolve_prefix("").map_or("", |(uri, _)| uri);
        let elements =
            leaves.iter().map(|&leaf| skeleton.leaf(model, leaf, default_namespace)).collect::<Option<_>>()?;
        Some(Skeletons { elements, is_unfilled: skeleton.is_unfilled })
    }
}

struct Skeleton<'a> {
    say: Wording<'a>,
    schema: &'a Schema,
    budget: usize,
    is_unfilled: bool,
}

impl Skeleton<'_> {
    fn leaf(&mut self, model: &ContentModel, leaf: Leaf, default_namespace: &str) -> Option<String> {
        let Term::Element(head) = model.particle(leaf).term else { return None };
        self.budget = self.budget.checked_sub(1)?;
        self.element(self.say.components.stand_ins(head).next()?, default_namespace)
    }

    fn element(&mut self, element: ElementId, default_namespace: &str) -> Option<String> {
        let (say, components) = (self.say, self.say.components);
        let element = &components[element];
        let (uri, local) = (components.names.namespace_uri(element.name), components.names.local(element.name));
        let prefix =
            say.context.attribute_prefix_for(uri).filter(|prefix| !prefix.is_empty() && uri != default_namespace);
        let name = prefix.map_or(local.into(), |prefix| format!("{prefix}:{local}"));
        let mut text = format!("<{name}");
        if prefix.is_none() && uri != default_namespace {
            text.push_str(" xmlns=\"");
            escape_attribute(&mut text, uri);
            text.push('"');
        }
        let (attributes, is_unfilled) = say.attribute_skeletons(element.type_id)?;
        text += &attributes;
        text.push('>');
        let value = say.only_value(element.type_id, element.value.as_deref());
        self.is_unfilled |= is_unfilled || (value.is_none() && components.datatype(element.type_id).is_some());
        escape_text(&mut text, value.as_deref().unwrap_or_default());
        let model = self.schema.model(element.type_id);
        for leaf in model.shortest_way(&Cursor::default(), |cursor| model.can_end(cursor))?.0 {
            text += &self.leaf(model, leaf, if prefix.is_some() { default_namespace } else { uri })?;
        }
        Some(format!("{text}</{name}>"))
    }
}
