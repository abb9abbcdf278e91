//! What the name or value under the pointer means, and where it is declared.

use std::ops::Range;

use xmlproof_protocol::hints::{Description, Hover};
use xmlproof_xsd::Schema;
use xmlproof_xsd::components::{Origin, TypeId, XSI_NAMESPACE};

use super::attributes::INSTANCE_ATTRIBUTES;
use super::values::literals;
use super::{GoverningDeclaration, Site};
use crate::describe::titled;
use crate::spot::Spot;

/// What `schema` says of the name or value at `offset` in `text`.
pub fn hover(schema: &Schema, text: &str, offset: usize) -> Option<Hover> {
    let site = Site::new(schema, text, offset);
    match site.place.spot.clone() {
        Spot::StartName(name) => site.about_element(site.own?, name),
        Spot::EndName(name) => site.about_element(site.parent?, name),
        Spot::AttributeName(name) => site.about_attribute(name),
        Spot::AttributeValue { name, value } => site.about_attribute_value(&name, value),
        Spot::Content(range) => site.about_literal(site.parent?.type_id, &range),
        Spot::Nowhere => None,
    }
}

impl Site<'_> {
    fn about(&self, range: Range<usize>, description: Description, origin: Option<Origin>) -> Option<Hover> {
        let declaration = origin.map(|origin| self.components.sources.location(origin));
        Some(Hover { span: range.into(), description, declaration })
    }

    fn about_element(
        &self,
        GoverningDeclaration { element, particle, type_id }: GoverningDeclaration,
        name: Range<usize>,
    ) -> Option<Hover> {
        let description = self.describe.element(element?, &self.place.text[name.clone()], particle.as_ref(), type_id);
        self.about(name, description, Some(self.components[element?].origin))
    }

    fn about_attribute(&self, range: Range<usize>) -> Option<Hover> {
        let (name, spelling) = (self.place.attribute_at(&range)?, &self.place.text[range.clone()]);
        if *name.namespace == *XSI_NAMESPACE {
            let (_, purpose) = INSTANCE_ATTRIBUTES.into_iter().find(|(local, _)| *local == name.local)?;
            return self.about(range, titled(format!("@{spelling}"), Some(purpose)), None);
        }
        let (id, used) = self.attribute(self.symbol(name).name?)?;
        self.about(range, self.describe.attribute(id, spelling, used), self.components[id].origin)
    }

    fn about_attribute_value(&self, name: &Range<usize>, value: Range<usize>) -> Option<Hover> {
        let name = self.place.attribute_at(name)?;
        if (&*name.namespace, &*name.local) == (XSI_NAMESPACE, "type") {
            let id = self.components.global_type(self.name_in(&self.place.text[value.clone()])?)?;
            return self.about(value, self.describe.named_type(id), self.components[id].origin);
        }
        let (id, _) = self.attribute(self.symbol(name).name?)?;
        self.about_literal(self.components[id].type_id, &value)
    }

    /// An enumerated value: a code list's documentation says what each code means.
    fn about_literal(&self, type_id: TypeId, range: &Range<usize>) -> Option<Hover> {
        let datatype = self.components.datatype(type_id)?;
        let range = self.value_at(datatype, range);
        let literal = literals(datatype).find(|literal| literal.text == self.place.text[range.clone()])?;
        let origin = self.origin_of(literal);
        let mut description = titled(literal.text.clone(), self.describe.documentation(&[origin]));
        crate::describe::note(&mut description, "a value of", self.describe.type_name(type_id));
        self.about(range, description, origin)
    }
}
