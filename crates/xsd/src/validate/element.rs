//! Opens and closes an element: finds its declaration, and sets up what its content is held to (XSD 1.1 Structures, 3.3.4).

use xmlproof_diagnostics::Span;
use xmlproof_xml::{Context, EndTag, StartTag, Text};

use super::plan::TextRule;
use super::run::{Frame, Run};
use crate::components::{ElementId, NamespaceId, Process, Symbol, TypeId, WildcardId};
use crate::content::Child;

/// What an element's place gives it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub declaration: Option<ElementId>,
    /// Its name, or the one that was meant if it is a mistake.
    pub symbol: Symbol,
    pub excused: Option<NamespaceId>,
    /// Whether a wildcard admitted it.
    pub is_by_wildcard: bool,
}

impl<'s> Run<'s> {
    /// `None` if the element and all in it go unvalidated: under a skip wildcard, or after a mistake that leaves no type.
    #[inline]
    pub(super) fn start_element(&mut self, tag: &StartTag, context: &Context) -> Option<()> {
        let components = self.components;
        let symbol = components.names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let placement = match (self.frames.last(), self.cursors.last_mut()) {
            (Some(parent), Some(cursor))
                if !parent.is_recovering && parent.text != TextRule::Value && !parent.is_nil =>
            {
                let excused = parent.excused;
                match parent.plan.model.step(components, cursor, symbol) {
                    Some(child) => self.placed(child, symbol, excused, tag, context)?,
                    None => self.place_with_care(symbol, tag, context)?,
                }
            }
            (Some(_), _) => self.place_with_care(symbol, tag, context)?,
            (None, _) => self.place_globally(symbol, tag, context)?,
        };

        let element = placement.declaration.map(|declaration| &components[declaration]);
        let mut frame = self.frame(element.map_or(TypeId::ANY, |element| element.type_id), placement);
        let is_usual = element.is_some_and(|element| !element.is_abstract && element.alternatives.is_empty());
        let has_xsi = tag.attributes.iter().any(|attribute| attribute.name.namespace_id == NamespaceId::XSI.0);
        if !is_usual || has_xsi || frame.plan.is_abstract || placement.is_by_wildcard {
            frame = self.retyped(frame, placement, tag, context)?;
        }
        self.elements_seen += 1;
        self.frames.push(frame);
        self.cursors.push().reset();

        let is_scope = element.is_some_and(|element| !element.constraints.is_empty());
        let is_watched =
            is_scope || self.identity.is_active() || frame.plan.has_assertions || self.assertions.is_active();
        if is_watched
            || !tag.attributes.is_empty()
            || frame.plan.required_attributes > 0
            || frame.plan.has_live_defaults
        {
            self.check_attributes(frame.plan, is_watched, tag, context);
        }
        if is_watched {
            self.watch(placement.declaration.filter(|_| is_scope), tag, context);
        }
        Some(())
    }

    #[inline]
    pub(super) fn frame(
        &self,
        type_id: TypeId,
        Placement { declaration, symbol, excused, .. }: Placement,
    ) -> Frame<'s> {
        let (plan, element) = (self.schema.plan(type_id), declaration.map(|declaration| &self.components[declaration]));
        let is_fixed = element.is_some_and(|element| element.value.as_ref().is_some_and(|value| value.is_fixed));
        Frame {
            plan,
            element,
            symbol,
            serial: self.elements_seen,
            text: if is_fixed && plan.text == TextRule::Free { TextRule::Value } else { plan.text },
            is_nil: false,
            may_be_empty: false,
            has_plain_value: plan.has_plain_value && !is_fixed,
            is_recovering: false,
            excused,
        }
    }

    /// Shows the new element to keys and assertions, which may want its value.
    fn watch(&mut self, scope: Option<ElementId>, tag: &StartTag, context: &Context) {
        let is_field = self.start_identity(scope, tag, context);
        let is_in_tree = self.start_assertions(tag, context);
        if let Some(frame) = self
            .frames
            .last_mut()
            .filter(|frame| (is_field || is_in_tree) && frame.plan.datatype.is_some() && !frame.is_nil)
        {
            (frame.text, frame.has_plain_value) = (TextRule::Value, false);
        }
    }

    /// The placement of a child that its parent's model accepted.
    #[inline]
    pub(super) fn placed(
        &mut self,
        child: Child,
        symbol: Symbol,
        excused: Option<NamespaceId>,
        tag: &StartTag,
        context: &Context,
    ) -> Option<Placement> {
        match child {
            Child::Element(element) => {
                Some(Placement { declaration: Some(element), symbol, excused, is_by_wildcard: false })
            }
            Child::Wildcard(wildcard) => self.place_by_wildcard(wildcard, symbol, tag, context),
        }
    }

    fn place_by_wildcard(
        &mut self,
        wildcard: WildcardId,
        symbol: Symbol,
        tag: &StartTag,
        context: &Context,
    ) -> Option<Placement> {
        let placement = match self.components[wildcard].process {
            Process::Skip => return None,
            Process::Lax => self.global_placement(symbol),
            Process::Strict => self.place_globally(symbol, tag, context)?,
        };
        Some(Placement { is_by_wildcard: true, ..placement })
    }

    fn global_placement(&self, symbol: Symbol) -> Placement {
        let declaration = symbol.name.and_then(|name| self.components.global_element(name));
        Placement { declaration, symbol, excused: None, is_by_wildcard: false }
    }

    /// The placement of an element that must have a global declaration or an `xsi:type`.
    fn place_globally(&mut self, symbol: Symbol, tag: &StartTag, context: &Context) -> Option<Placement> {
        let placement = self.global_placement(symbol);
        if placement.declaration.is_some() || super::typing::xsi_attribute(tag, "type").is_some() {
            return Some(placement);
        }
        self.refuse_undeclared(symbol, tag, context)
    }

    #[inline]
    pub(super) fn end_element(&mut self, tag: &EndTag, context: &Context) {
        let (Some(frame), Some(cursor)) = (self.frames.last(), self.cursors.last()) else { return };
        if frame.text == TextRule::Value {
            self.end_value(context);
        } else if frame.text == TextRule::Overdue {
            self.refuse_text(
                &Text { value: " ", span: Span::at(tag.span.start), is_blank: true, is_last: true },
                context,
            );
        } else if frame.is_recovering || !(frame.plan.model.can_end(cursor) || frame.is_nil) {
            self.end_with_care(tag, context);
        }
        if self.identity.is_active() || self.assertions.is_active() || self.frames.len() == 1 {
            self.end_assertions(context);
            self.end_identity(context);
        }
        self.frames.pop();
        self.cursors.truncate(self.frames.len());
    }
}
