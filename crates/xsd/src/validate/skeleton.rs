//! The least markup that fills a required place, for the fixes that add something.

use xmlproof_xml::{escape_attribute, escape_text};

use super::report::Wording;
use crate::Schema;
use crate::components::{AttributeUse, ElementId, Term, TypeId, ValueConstraint};
use crate::content::{ContentModel, Cursor, Leaf};

/// A fix adds at most this many elements. More is a job for a sample document.
const LARGEST_SKELETON: usize = 24;

impl Wording<'_> {
    fn example(self, type_id: TypeId, constraint: Option<&ValueConstraint>) -> String {
        let datatype = self.components.datatype(type_id).filter(|datatype| !datatype.accepts_everything());
        constraint.map(|value| value.text.to_string()).or_else(|| datatype?.example()).unwrap_or_default()
    }

    /// ` name="value"`, if the document has a prefix for the name.
    pub fn attribute_skeleton(self, one: &AttributeUse) -> Option<String> {
        let mut text = format!(" {}=\"", self.attribute_spelling(one.name)?);
        escape_attribute(&mut text, &self.example(self.components[one.attribute].type_id, one.value.as_deref()));
        Some(text + "\"")
    }

    /// An element for each leaf, or `None` if one is a wildcard or they are too large.
    pub fn skeletons(self, schema: &Schema, model: &ContentModel, leaves: &[Leaf]) -> Option<Vec<String>> {
        let mut skeleton = Skeleton { say: self, schema, budget: LARGEST_SKELETON };
        let default_namespace = self.context.resolve_prefix("").map_or("", |(uri, _)| uri);
        leaves.iter().map(|&leaf| skeleton.leaf(model, leaf, default_namespace)).collect()
    }
}

struct Skeleton<'a> {
    say: Wording<'a>,
    schema: &'a Schema,
    budget: usize,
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
        for one in components[element.type_id].attributes().iter().filter(|one| one.is_required) {
            text += &say.attribute_skeleton(one)?;
        }
        text.push('>');
        escape_text(&mut text, &say.example(element.type_id, element.value.as_deref()));
        let model = self.schema.model(element.type_id);
        for leaf in model.shortest_way(&Cursor::default(), |cursor| model.can_end(cursor))?.0 {
            text += &self.leaf(model, leaf, if prefix.is_some() { default_namespace } else { uri })?;
        }
        Some(format!("{text}</{name}>"))
    }
}
