//! The attributes that the cursor's tag may still take.

use xmlproof_protocol::hints::Completion;
use xmlproof_xsd::components::{AttributeId, AttributeUse, NameId, NamespaceId, Space, TypeId, XSI_NAMESPACE};

use super::values::fixed;
use super::{GoverningDeclaration, Site};
use crate::describe::titled;

/// The attributes that XML Schema gives to every element, and what they are for.
pub(super) const INSTANCE_ATTRIBUTES: [(&str, &str); 4] = [
    ("type", "Gives the element a type that derives from its declared one."),
    ("nil", "With `true`, says that the element has no value. It must then be empty."),
    ("schemaLocation", "Hints at where schemas are, as pairs of a namespace and a file."),
    ("noNamespaceSchemaLocation", "Hints at where the schema is for names that have no namespace."),
];

impl<'a> Site<'a> {
    /// The declaration of an attribute of the cursor's tag, and how the tag's type uses it.
    pub(super) fn attribute(&self, name: NameId) -> Option<(AttributeId, Option<&'a AttributeUse>)> {
        let used = self.components[self.own?.type_id].attributes().iter().find(|used| used.name == name);
        Some((used.map(|used| used.attribute).or_else(|| self.components.global_attribute(name))?, used))
    }

    pub(super) fn attributes(&self) -> Vec<Completion> {
        let (Some(own), names) = (self.own, &self.components.names) else { return Vec::new() };
        let definition = &self.components[own.type_id];
        let mut allowed: Vec<NameId> = definition.attributes().iter().map(|used| used.name).collect();
        let wildcard =
            definition.complex().and_then(|complex| complex.attribute_wildcard).map(|id| &self.components[id]);
        if let Some(wildcard) = wildcard.filter(|wildcard| !wildcard.excludes_defined) {
            for (name, _) in self.components.global_names(Space::Attribute) {
                if names.namespace(name) != NamespaceId::XSI
                    && wildcard.admits(names.symbol_of(name))
                    && !allowed.contains(&name)
                {
                    allowed.push(name);
                }
            }
        }
        allowed.retain(|&name| !self.place.has_attribute(names.namespace_uri(name), names.local(name)));
        let declared = allowed.into_iter().filter_map(|name| self.offer_attribute(name));
        let instance = INSTANCE_ATTRIBUTES.into_iter().filter(|(local, _)| self.has_use_for(own, local));
        declared.chain(instance.map(|(local, purpose)| self.offer_instance_attribute(own, local, purpose))).collect()
    }

    fn offer_attribute(&self, name: NameId) -> Option<Completion> {
        let ((id, used), mut spelling) = (self.attribute(name)?, self.spelling());
        let (attribute, spelled) = (&self.components[id], spelling.attribute(name));
        Some(Completion {
            detail: self.describe.type_name(attribute.type_id),
            is_required: used.is_some_and(|used| used.is_required),
            description: Some(self.describe.attribute(id, &spelled, used)),
            declaration: spelling.root_declarations(),
            ..self.place.offer_attribute((spelled, fixed(used.map_or(&attribute.value, |used| &used.value))))
        })
    }

    fn has_use_for(&self, own: GoverningDeclaration, local: &str) -> bool {
        let Some(id) = own.element.filter(|_| !self.place.has_attribute(XSI_NAMESPACE, local)) else { return false };
        let (components, element) = (self.components, &self.components[id]);
        let is_own_subtype = |other: TypeId| other != element.type_id && components[other].origin.is_some();
        match local {
            // Nearly every built-in type has others that derive from it, and nobody wants those offered everywhere.
            "type" => components[element.type_id].origin.is_some() && components.xsi_types(id).any(is_own_subtype),
            "nil" => element.is_nillable,
            _ => {
                self.parent.is_none()
                    && (local == "schemaLocation") != components.names.namespace_uri(element.name).is_empty()
            }
        }
    }

    fn offer_instance_attribute(&self, own: GoverningDeclaration, local: &str, purpose: &str) -> Completion {
        let mut spelling = self.spelling();
        let spelled = spelling.instance_attribute(local);
        Completion {
            is_required: local == "type" && self.components[own.type_id].complex().is_some_and(|own| own.is_abstract),
            description: Some(titled(format!("@{spelled}"), Some(purpose))),
            declaration: spelling.root_declarations(),
            ..self.place.offer_attribute((spelled, (local == "nil").then_some("true")))
        }
    }
}
