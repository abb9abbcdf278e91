//! Assertions and type alternatives: the part of the document that their XPath tests see (XSD 1.1 Structures, 3.12 and 3.13).

use xmlproof_datatypes::Value;
use xmlproof_diagnostics::wording::{all_of, quote};
use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED};
use xmlproof_xml::{Context, StartTag};
use xmlproof_xpath::{Content, NodeId, Tree};

use super::attributes::AttributeSource;
use super::report::{Spot, Wording, report};
use super::run::Run;
use crate::codes;
use crate::components::{self, Element, NameId, NamespaceId, TypeId};

/// An inheritable attribute of the element with this depth and serial number.
struct InheritableAttribute {
    depth: usize,
    serial: u64,
    name: NameId,
    text: String,
}

#[derive(Default)]
pub(super) struct Assertions {
    /// The outermost open element that has assertions, and all in it so far.
    tree: Tree,
    /// Its open elements, each with the number of other mistakes that came before it.
    open: Vec<(NodeId, u64)>,
    /// The typed value of the current element.
    pub value: Option<Value>,
    pub failures: u64,
    inheritable: Vec<InheritableAttribute>,
    /// The lone element that an alternative's test sees.
    probe: Tree,
}

/// Opens the current element in `tree`. If prefixes are wanted, the first one brings all that are in scope.
fn open_in(tree: &mut Tree, is_first: bool, wants_prefixes: bool, tag: &StartTag, context: &Context) -> NodeId {
    if is_first {
        tree.clear();
        tree.set_base_uri(context.file());
    }
    let node = tree.start_element(context.namespace_of(&tag.name), tag.name.qualified);
    if wants_prefixes && is_first {
        context.bindings().for_each(|binding| tree.namespace(binding.prefix, binding.uri));
    } else if wants_prefixes {
        context.declarations().for_each(|binding| tree.namespace(binding.prefix, binding.uri));
    }
    node
}

fn add_untyped_attributes(tree: &mut Tree, tag: &StartTag, context: &Context) {
    for attribute in tag.attributes {
        tree.attribute(context.namespace_of(&attribute.name), attribute.name.qualified, attribute.value, None);
    }
}

impl Assertions {
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn clear(&mut self) {
        self.open.clear();
        self.inheritable.clear();
        (self.value, self.failures) = (None, 0);
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        if self.is_active() {
            self.tree.text(text);
        }
    }

    pub fn start_untyped(&mut self, tag: &StartTag, context: &Context) {
        if self.is_active() {
            open_in(&mut self.tree, false, true, tag, context);
            add_untyped_attributes(&mut self.tree, tag, context);
        }
    }

    pub fn end_untyped(&mut self) {
        if self.is_active() {
            self.tree.end_element(Content::Untyped, false);
        }
    }
}

impl<'s> Run<'s> {
    /// Adds the new element to the tree, if an assertion will see it.
    pub(super) fn start_assertions(&mut self, tag: &StartTag, context: &Context) -> bool {
        let is_first = !self.assertions.is_active();
        if is_first && !self.frames.last().is_some_and(|frame| frame.plan.has_assertions) {
            return false;
        }
        let node = open_in(&mut self.assertions.tree, is_first, self.components.tests_read_prefixes, tag, context);
        for seen in &self.attributes {
            let value = seen.source.value(tag, context);
            let typed = seen.datatype.and_then(|datatype| datatype.parse(value.text, &self.scope(value.written)).ok());
            let (tree, names) = (&mut self.assertions.tree, &self.components.names);
            match (seen.source, seen.symbol.name) {
                (AttributeSource::Tag(index), _) => tree.attribute(
                    context.namespace_of(&tag.attributes[index].name),
                    tag.attributes[index].name.qualified,
                    value.text,
                    typed,
                ),
                (_, Some(name)) => tree.attribute(names.namespace_uri(name), names.local(name), value.text, typed),
                (_, None) => continue,
            };
        }
        self.assertions.open.push((node, self.errors_before_tag.saturating_sub(self.assertions.failures)));
        true
    }

    pub(super) fn end_assertions(&mut self, context: &Context) {
        let (Some(&frame), Some((node, mistakes_before))) = (self.frames.last(), self.assertions.open.pop()) else {
            return;
        };
        let (components, value) = (self.components, self.assertions.value.take());
        let content = match (components.content(frame.plan.type_id), &value) {
            (_, Some(value)) => Content::Simple(value.clone()),
            (components::Content::Empty, _) => Content::Empty,
            (components::Content::Elements(children), _) if !children.is_mixed => Content::ElementOnly,
            _ => Content::Mixed,
        };
        self.assertions.tree.end_element(content, frame.is_nil);
        // After a mistake inside, values lack their types and an assertion would fail for that alone.
        if !frame.plan.has_assertions || self.diagnostics.error_count - self.assertions.failures > mistakes_before {
            return;
        }
        let element = Some((&self.assertions.tree, node));
        for &test in components[frame.plan.type_id].complex().into_iter().flat_map(|complex| &complex.assertions) {
            let outcome = self.evaluator.holds(components, test, element, value.as_ref());
            if outcome == Ok(true) {
                continue;
            }
            self.assertions.failures += 1;
            report(&mut self.diagnostics, Wording { components, context }, &|say| {
                let test = &components[test];
                let text = test.text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
                let message = format!("{} fails the assertion `{text}`", say.current());
                let error =
                    say.error(codes::ASSERTION_FAILED, "cvc-assertion", message, Spot::Element, Some(test.origin));
                let sides = test
                    .expression
                    .iter()
                    .zip(self.evaluator.now())
                    .flat_map(|(expression, now)| expression.explain(element, value.as_ref(), now));
                let describe = |values: Vec<String>| {
                    if values.is_empty() { "absent".into() } else { all_of(values.iter().map(|one| quote(one))) }
                };
                let facts = all_of(sides.map(|side| format!("{} is {}", quote(&side.source), describe(side.values))));
                let facts = outcome.as_ref().err().map_or(facts, |cause| format!("it cannot be evaluated: {cause}"));
                let help: Vec<_> = components
                    .sources
                    .documentation(test.origin)
                    .into_iter()
                    .chain([&*facts])
                    .filter(|part| !part.is_empty())
                    .collect();
                Diagnostic { help: (!help.is_empty()).then(|| help.join("; ")), ..error }
            });
        }
        self.report_given_up_test(context);
    }

    #[inline]
    pub(super) fn report_given_up_test(&mut self, context: &Context) {
        if let Some(cause) = self.evaluator.unreported_limit() {
            report(&mut self.diagnostics, Wording { components: self.components, context }, &|say| {
                let message =
                    format!("a test on {} was given up, and no later one was evaluated: {cause}", say.current());
                Diagnostic::error(LIMIT_EXCEEDED, message, say.location(Spot::Element.range(context)))
            });
        }
    }

    /// Forgets the inheritable attributes of elements that have ended.
    fn drop_attributes_of_ended_elements(&mut self) {
        let is_stale = |attribute: &mut InheritableAttribute| {
            self.frames.get(attribute.depth - 1).is_none_or(|frame| frame.serial != attribute.serial)
        };
        while self.assertions.inheritable.pop_if(is_stale).is_some() {}
    }

    /// Keeps an inheritable attribute of the current element for the alternatives of its descendants.
    pub(super) fn note_inheritable(&mut self, name: NameId, text: &str) {
        self.drop_attributes_of_ended_elements();
        let attribute = |serial| InheritableAttribute { depth: self.frames.len(), serial, name, text: text.into() };
        self.assertions.inheritable.extend(self.frames.last().map(|frame| attribute(frame.serial)));
    }

    /// The type that the element's attributes choose. `None` if that is `xs:error`, which has been reported.
    pub(super) fn alternative_type(
        &mut self,
        element: &'s Element,
        tag: &StartTag,
        context: &Context,
    ) -> Option<TypeId> {
        self.drop_attributes_of_ended_elements();
        let (components, names, probe) = (self.components, &self.components.names, &mut self.assertions.probe);
        let node = open_in(probe, true, components.tests_read_prefixes, tag, context);
        add_untyped_attributes(probe, tag, context);
        let mut present: Vec<_> = tag
            .attributes
            .iter()
            .filter_map(|one| names.find(NamespaceId(one.name.namespace_id), one.name.local))
            .collect();
        for InheritableAttribute { name, text, .. } in self.assertions.inheritable.iter().rev() {
            if !present.contains(name) {
                present.push(*name);
                probe.attribute(names.namespace_uri(*name), names.local(*name), text, None);
            }
        }
        probe.end_element(Content::Untyped, false);
        let holds = |test| self.evaluator.holds(components, test, Some((probe, node)), None) == Ok(true);
        let chosen = element.alternative(holds);
        self.report_given_up_test(context);
        let Some(refusal) = chosen.filter(|chosen| chosen.type_id == TypeId::ERROR) else {
            return Some(chosen.map_or(element.type_id, |chosen| chosen.type_id));
        };
        self.report(context, &|say| {
            let reason = refusal.test.map_or("none of its type alternatives applies".into(), |test| {
                format!("{} holds", quote(&components[test].text))
            });
            say.error(
                codes::WRONG_TYPE,
                "cvc-type.3",
                format!("{} is not allowed when {reason}", say.current()),
                Spot::Element,
                Some(refusal.origin),
            )
        });
        None
    }
}
