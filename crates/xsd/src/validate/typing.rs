//! The type that governs an element when that is not simply the declared one, and `xsi:nil` (XSD 1.1 Structures, 3.3.4).

use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Fix, Span};
use xmlproof_xml::{Attribute, Context, StartTag, is_qname, split_qname};

use super::element::Placement;
use super::plan::TextRule;
use super::report::{Spot, Wording};
use super::run::{Frame, Run};
use crate::components::{Derivations, Element, ElementId, NameId, NamespaceId, TypeId, XSI_NAMESPACE};
use crate::{codes, edits};

pub(super) fn xsi_attribute<'a>(tag: &StartTag<'a>, local: &str) -> Option<&'a Attribute<'a>> {
    tag.attributes
        .iter()
        .find(|attribute| attribute.name.namespace_id == NamespaceId::XSI.0 && attribute.name.local == local)
}

impl Wording<'_> {
    /// Removes an attribute, with the space before it.
    pub fn removal(self, attribute: &Attribute) -> Option<Fix> {
        let (start, end) = (attribute.name.span.start, attribute.value_span.end + 1);
        let span = Span::new(start - edits::indentation(start, self.context).len() as u64, end);
        let title = format!("remove {}", quote(&format!("{}=\"{}\"", attribute.name.qualified, attribute.value)));
        // One that a DTD supplies is not in the text.
        (attribute.value_span != attribute.name.span).then(|| Fix::replace(title, self.context.range(span), ""))
    }

    /// The types that `xsi:type` could name.
    fn type_choices(self, element: Option<ElementId>) -> Vec<NameId> {
        let types = element.into_iter().flat_map(|element| self.components.xsi_types(element));
        types.filter_map(|type_id| self.components[type_id].name).collect()
    }
}

impl<'s> Run<'s> {
    /// Whether the tag has an `xsi:type` that names a type of the schema.
    pub(super) fn names_a_known_type(&self, tag: &StartTag, context: &Context) -> bool {
        let named = xsi_attribute(tag, "type").and_then(|attribute| {
            let (prefix, local) = split_qname(attribute.value.trim_ascii());
            let namespace = NamespaceId(context.resolve_prefix(prefix)?.1);
            self.components.global_type(self.components.names.find(namespace, local)?)
        });
        named.is_some_and(|named| self.components[named].origin.is_some())
    }

    /// The frame of an element with its true type. `None` after a mistake that leaves the content with no type to be held to.
    pub(super) fn typed_frame(
        &mut self,
        element: Option<&'s Element>,
        placement: Placement,
        tag: &StartTag,
        context: &Context,
    ) -> Option<Frame<'s>> {
        if let Some(element) = placement.declaration.filter(|&element| self.components[element].is_abstract) {
            self.refuse_abstract_element(element, context);
            return None;
        }
        let mut type_id = element.map_or(TypeId::ANY, |element| element.type_id);
        if let Some(element) = element.filter(|element| !element.alternatives.is_empty()) {
            type_id = self.alternative_type(element, tag, context)?;
        }
        if let Some(attribute) = xsi_attribute(tag, "type") {
            type_id = self.xsi_type(attribute, type_id, placement, context)?;
        }
        let frame = self.frame(self.schema.plan(type_id), element, placement);
        if self.refuse_misspelt_xsi(type_id, tag, context) {
            return None;
        }
        if frame.plan.is_abstract {
            self.refuse_abstract_type(type_id, placement, tag, context);
            return None;
        }
        if placement.is_by_wildcard && self.components.is_1_1() && (frame.element.is_some() || type_id != TypeId::ANY) {
            self.check_locally_declared_type(frame, context);
        }
        Some(xsi_attribute(tag, "nil").map_or(frame, |attribute| self.with_nil(attribute, frame, context)))
    }

    /// Reports a misspelt `xsi:type` or `xsi:nil`, after which it is unknown what the content should be.
    fn refuse_misspelt_xsi(&mut self, type_id: TypeId, tag: &StartTag, context: &Context) -> bool {
        let wildcard = || self.components[type_id].complex().and_then(|complex| complex.attribute_wildcard);
        let misspelling = |attribute: &Attribute| {
            let is_xsi =
                attribute.name.namespace_id == NamespaceId::XSI.0 && !matches!(attribute.name.local, "type" | "nil");
            is_xsi.then(|| near_miss(attribute.name.local, ["type", "nil"], |name| name))?
        };
        let found = tag.attributes.iter().find_map(|attribute| Some((attribute.name, misspelling(attribute)?)));
        let Some((name, meant)) = found.filter(|_| wildcard().is_none()) else { return false };
        self.report(context, &|say| {
            let (message, meant) =
                (format!("there is no attribute {}", quote(name.qualified)), format!("{}:{meant}", name.prefix()));
            let error =
                say.error(codes::UNEXPECTED_ATTRIBUTE, "cvc-complex-type.3.2.2", message, Spot::Near(name.span), None);
            error.with_help(format!("did you mean `{meant}`?")).with_fix(Fix::replace(
                format!("rename it to `{meant}`"),
                context.range(name.span),
                meant,
            ))
        });
        true
    }

    fn refuse_abstract_element(&mut self, element: ElementId, context: &Context) {
        self.report(context, &|say| {
            let components = say.components;
            let message = format!("{} is abstract, so another element must stand in for it", say.current());
            let error = say.error(
                codes::ABSTRACT_ELEMENT,
                "cvc-elt.2",
                message,
                Spot::Element,
                Some(components[element].origin),
            );
            match one_of(components.stand_ins(element).map(|one| say.tag(components[one].name))) {
                none if none.is_empty() => error,
                stand_ins => error.with_help(format!("expected {stand_ins}")),
            }
        });
    }

    fn refuse_abstract_type(&mut self, type_id: TypeId, placement: Placement, tag: &StartTag, context: &Context) {
        let written = xsi_attribute(tag, "type");
        self.report(context, &|say| {
            let message = format!("the type of {} is abstract: {}", say.current(), say.components.type_phrase(type_id));
            let spot = written.map_or(Spot::Element, |attribute| Spot::Near(attribute.value_span));
            let error = say.error(codes::WRONG_TYPE, "cvc-type.2", message, spot, say.components[type_id].origin);
            let choices = say.type_choices(placement.declaration);
            let xsi = context.attribute_prefix_for(XSI_NAMESPACE);
            let error = match (choices.as_slice(), written, xsi) {
                ([], ..) => return error,
                ([only], None, Some(xsi)) if say.spelling(*only).is_some() => {
                    let addition = format!("{xsi}:type=\"{}\"", say.name(*only));
                    error.with_fix(Fix::replace(
                        format!("add `{addition}`"),
                        context.range(Span::at(tag.name.span.end)),
                        format!(" {addition}"),
                    ))
                }
                _ => error,
            };
            error.with_help(format!(
                "choose {} with `xsi:type`",
                one_of(choices.iter().map(|&choice| quote(&say.name(choice))))
            ))
        });
    }

    fn xsi_type(
        &mut self,
        attribute: &Attribute,
        selected: TypeId,
        placement: Placement,
        context: &Context,
    ) -> Option<TypeId> {
        let (components, written) = (self.components, attribute.value.trim_ascii());
        let element = placement.declaration.map(|element| &components[element]);
        let (prefix, local) = split_qname(written);
        let namespace = context.resolve_prefix(prefix).map(|(_, namespace)| NamespaceId(namespace));
        let named = namespace
            .filter(|_| is_qname(written))
            .and_then(|namespace| components.global_type(components.names.find(namespace, local)?));
        let blocked = element.map_or(Derivations::NONE, |element| element.block);
        if named.is_some_and(|named| components.may_replace(named, selected, blocked)) {
            return named;
        }
        if namespace.is_some() && namespace == placement.excused {
            return None;
        }
        self.report(context, &|say| {
            let declared = format!("{}, the type of {}", components.type_phrase(selected), say.current());
            let (rule, reason) = match named {
                None if namespace.is_none() => ("cvc-elt.4.1", format!("has the undeclared prefix {}", quote(prefix))),
                None => ("cvc-elt.4.2", "is not a type that the schema defines".into()),
                Some(named) if components.derives(named, selected, Derivations::NONE) => {
                    ("cvc-elt.4.3", format!("is blocked from standing in for {declared}"))
                }
                Some(_) => ("cvc-elt.4.3", format!("is not derived from {declared}")),
            };
            let spot = Spot::Near(attribute.value_span);
            let mut error = say.error(
                codes::WRONG_TYPE,
                rule,
                format!("{} {reason}", quote(written)),
                spot,
                element.map(|one| one.origin),
            );
            let choices = say.type_choices(placement.declaration);
            let meant = near_miss(
                local,
                choices.iter().map(|&choice| (choice, components.names.local(choice))),
                |(_, local)| local,
            );
            if let Some(meant) = meant.and_then(|(meant, _)| say.spelling(meant)).filter(|meant| meant != written) {
                error.fixes.push(Fix::replace(format!("replace it with `{meant}`"), error.location.range, meant));
            }
            if choices.is_empty() {
                error
            } else {
                error.with_help(format!("expected {}", one_of(choices.iter().map(|&choice| quote(&say.name(choice))))))
            }
        });
        named
    }

    /// An element that a wildcard admits must agree with a declaration of its name in the parent's type or its bases.
    fn check_locally_declared_type(&mut self, frame: Frame<'s>, context: &Context) {
        let (components, schema) = (self.components, self.schema);
        let Some(parent) = self.frames.last() else { return };
        let mut declarations = components
            .ancestry(parent.plan.type_id)
            .filter_map(|one| schema.model(one).declarations(frame.symbol).next());
        let Some(local) = declarations.next().map(|(_, local)| &components[local]) else { return };
        if !components.derives(frame.plan.type_id, local.type_id, Derivations::NONE) {
            self.report(context, &|say| {
                let [own, wanted] = [frame.plan.type_id, local.type_id].map(|type_id| components.type_phrase(type_id));
                let message = format!("{} has {own} here, but its parent declares it with {wanted}", say.current());
                say.error(codes::WRONG_TYPE, "cvc-complex-type.5", message, Spot::Element, Some(local.origin))
            });
        }
    }

    fn with_nil(&mut self, attribute: &Attribute, frame: Frame<'s>, context: &Context) -> Frame<'s> {
        let Some(element) = frame.element else { return frame };
        let is_nil = matches!(attribute.value.trim_ascii(), "true" | "1");
        let (rule, reason) = match &element.value {
            _ if !element.is_nillable => ("cvc-elt.3.1", "is not nillable"),
            Some(value) if value.is_fixed && is_nil => ("cvc-elt.3.2.2", "has a fixed value"),
            _ if is_nil => return Frame { is_nil, text: TextRule::Forbidden, ..frame },
            // A value that is no boolean is reported with the other attributes.
            _ => return Frame { may_be_empty: !matches!(attribute.value.trim_ascii(), "false" | "0"), ..frame },
        };
        self.report(context, &|say| {
            let message = format!("{} {reason}, so it cannot have `{}`", say.current(), attribute.name.qualified);
            let mut error =
                say.error(codes::INVALID_NIL, rule, message, Spot::Near(attribute.name.span), Some(element.origin));
            error.fixes.extend(say.removal(attribute));
            error
        });
        Frame { may_be_empty: true, ..frame }
    }
}
