//! Writes the start tag and the text of one planned element, declaring the namespaces that they need.

use std::borrow::Cow;

use hashbrown::HashSet;
use xmlproof_json::{Kind, Value};
use xmlproof_xsd::components::{Components, Content, ElementId, NameId, NamespaceId, Term, TypeId};

use super::plan::Plan;
use super::value::respell;
use crate::Refusal;
use crate::names::XSI_NAMESPACE;
use crate::to_xml::pen::DraftWriter;
use crate::to_xml::plain;

/// An element about to be written.
pub struct Tag<'s> {
    pub components: &'s Components,
    pub element: ElementId,
    pub type_id: TypeId,
    /// Whether `xsi:type` must name the type.
    pub is_derived: bool,
}

impl<'s> Tag<'s> {
    /// `hoisted` are further prefixes and namespaces to declare here.
    pub fn write<'a>(
        &self,
        pen: &mut DraftWriter<'a>,
        plan: &Plan<'_, 'a>,
        hoisted: &[(String, String)],
    ) -> Result<(), Refusal> {
        let name = self.element_name(pen);
        pen.start(&name);
        for (prefix, uri) in hoisted {
            pen.prefix(uri, prefix);
        }
        self.attributes(pen, plan)?;
        self.instance_attributes(pen, plan)?;
        if self.has_significant_space(plan) {
            pen.draft.writer.keep_inline();
        }
        for &text in &plan.texts {
            match self.components.datatype(self.type_id).map(|datatype| respell(pen.source, datatype, text)) {
                Some(Err(refusal)) => return Err(refusal),
                Some(Ok(Some(spelling))) => pen.text_spelled(text, &spelling)?,
                Some(Ok(None)) | None => pen.text(text)?,
            }
        }
        Ok(())
    }

    /// Whether indentation inside the element would be text. `xs:anyType` is mixed only because it allows anything.
    pub fn has_significant_space(&self, plan: &Plan) -> bool {
        let (components, names) = (self.components, &self.components.names);
        let is_mixed = matches!(components.content(self.type_id), Content::Elements(content) if content.is_mixed);
        let is_space = |name| names.namespace(name) == NamespaceId::XML && names.local(name) == "space";
        let given = plan.attributes.iter().find(|(used, _)| is_space(used.name)).map(|(_, member)| member.value.text());
        let by_default = || {
            let used = components[self.type_id].attributes().iter().find(|used| is_space(used.name))?;
            Some(Cow::Borrowed(&*used.value.as_ref()?.text))
        };
        (is_mixed && self.type_id != TypeId::ANY)
            || given.or_else(by_default).is_some_and(|value| value == "preserve")
            || plan.other_attributes.iter().any(|&member| plain::preserves_space(member))
    }

    /// The root's namespace becomes the default, unless unqualified children would have to undo that one by one.
    pub fn element_name(&self, pen: &mut DraftWriter) -> Cow<'s, str> {
        let (name, names) = (self.components[self.element].name, &self.components.names);
        let (uri, local, depth) = (names.namespace_uri(name), names.local(name), pen.draft.writer.depth() + 1);
        let namespaces = &mut pen.draft.namespaces;
        if namespaces.uri("") == Some(uri) {
            return local.into();
        }
        let takes_default = || depth == 1 && namespaces.prefix(uri).is_none() && !self.has_unqualified_children();
        if !namespaces.is_declared_at("", depth) && (uri.is_empty() || takes_default()) {
            namespaces.bind("", uri, depth);
        }
        if uri.is_empty() || namespaces.uri("") == Some(uri) {
            return local.into();
        }
        format!("{}:{local}", namespaces.require(uri, || self.usual_prefix(uri), depth)).into()
    }

    fn has_unqualified_children(&self) -> bool {
        let Content::Elements(content) = self.components.content(self.type_id) else { return false };
        self.components.leaves(content.particle).any(|leaf| {
            matches!(leaf.term, Term::Element(child) if self.components.names.namespace(self.components[child].name) == NamespaceId::NONE)
        })
    }

    fn usual_prefix(&self, uri: &str) -> &'s str {
        self.components.names.usual_prefix(self.components.names.find_namespace(uri)).unwrap_or("ns")
    }

    /// `name` as an attribute's name, or as a QName in a value.
    pub fn prefixed(&self, pen: &mut DraftWriter, name: NameId) -> Cow<'s, str> {
        let (uri, local) = (self.components.names.namespace_uri(name), self.components.names.local(name));
        match pen.draft.namespaces.prefix(uri) {
            _ if uri.is_empty() => local.into(),
            Some(prefix) => format!("{prefix}:{local}").into(),
            None => format!("{}:{local}", pen.prefix(uri, self.usual_prefix(uri))).into(),
        }
    }

    fn attributes<'a>(&self, pen: &mut DraftWriter<'a>, plan: &Plan<'_, 'a>) -> Result<(), Refusal> {
        let mut given = HashSet::new();
        for (attribute, member) in &plan.attributes {
            if !given.insert(attribute.name) {
                return Err(plain::twin(pen, member.key));
            }
            let name = self.prefixed(pen, attribute.name);
            let datatype = self.components.datatype(self.components[attribute.attribute].type_id);
            match datatype.map(|datatype| respell(pen.source, datatype, member.value)).transpose()?.flatten() {
                Some(spelling) => pen.attribute_spelled(&name, member.value, &spelling)?,
                None => pen.attribute(&name, member.value)?,
            }
        }
        // What is required and can have only one value need not be in the JSON.
        for attribute in self.components[self.type_id].attributes().iter().filter(|attribute| attribute.is_required) {
            if let Some(fixed) = attribute.value.as_ref().filter(|_| !given.contains(&attribute.name)) {
                let name = self.prefixed(pen, attribute.name);
                pen.own_attribute(&name, &fixed.text);
            }
        }
        plain::write_attributes(pen, &plan.other_attributes)
    }

    fn instance_attributes<'a>(&self, pen: &mut DraftWriter<'a>, plan: &Plan<'_, 'a>) -> Result<(), Refusal> {
        let given =
            |wanted: &str| plan.instance.iter().find(|(local, _)| local == wanted).map(|(_, member)| member.value);
        if let Some(type_name) = self.components[self.type_id].name.filter(|_| self.is_derived) {
            given("type").into_iter().for_each(|value| pen.mark(value));
            let is_default = pen.draft.namespaces.uri("") == Some(self.components.names.namespace_uri(type_name));
            let value =
                if is_default { self.components.names.local(type_name).into() } else { self.prefixed(pen, type_name) };
            let name = pen.prefix(XSI_NAMESPACE, "xsi") + ":type";
            pen.own_attribute(&name, &value);
        }
        let mut seen = HashSet::new();
        for (local, member) in &plan.instance {
            if !seen.insert(local) {
                return Err(plain::twin(pen, member.key));
            }
            if local != "type" || !self.is_derived {
                let name = format!("{}:{}", pen.prefix(XSI_NAMESPACE, "xsi"), crate::names::escape(local));
                pen.attribute(&name, member.value)?;
            }
        }
        let is_null = |value: &Value| value.kind() == Kind::Null;
        if let Some(&null) = plan.texts.first().filter(|text| is_null(text) && given("nil").is_none()) {
            pen.mark(null);
            pen.nil();
        }
        Ok(())
    }
}
