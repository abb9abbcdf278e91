//! Opens and closes an element: finds its declaration, and sets up what its content is held to (XSD 1.1 Structures, 3.3.4).

use xmlproof_diagnostics::Span;
use xmlproof_xml::{Context, EndTag, StartTag, Text};

use super::plan::{Plan, TextRule};
use super::run::{Frame, Run};
use crate::components::{Element, ElementId, NamespaceId, Process, Symbol, WildcardId};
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
        let Some((placement, element)) = self.place_directly(tag) else {
            let placement = self.place(tag, context)?;
            return self.open(placement, tag, context);
        };
        let plan = self.schema.plan(element.type_id);
        let is_usual = !(element.is_abstract || plan.is_abstract || plan.has_assertions || plan.has_live_defaults)
            && element.alternatives.is_empty()
            && element.constraints.is_empty();
        if is_usual
            && !self.assertions.is_active()
            && !self.is_keyed(placement.symbol)
            && (tag.attributes.is_empty() && plan.required_attributes == 0 || self.has_plain_attributes(plan, tag))
        {
            self.push(self.frame(plan, Some(element), placement));
            return Some(());
        }
        self.open(placement, tag, context)
    }

    /// Places a child that is expected, and that its parent's model names only once.
    #[inline]
    fn place_directly(&mut self, tag: &StartTag) -> Option<(Placement, &'s Element)> {
        let (parent, namespace) =
            (self.frames.last().filter(|parent| parent.takes_children())?, NamespaceId(tag.name.namespace_id));
        let (name, &(leaf, element)) = parent.plan.children.get(&self.components.names, namespace, tag.name.local)?;
        let placement = Placement {
            declaration: Some(element),
            symbol: Symbol { namespace, name: Some(name) },
            excused: parent.excused,
            is_by_wildcard: false,
        };
        parent.plan.model.step_to(self.cursors.last_mut()?, leaf).then(|| (placement, &self.components[element]))
    }

    #[inline(never)]
    fn place(&mut self, tag: &StartTag, context: &Context) -> Option<Placement> {
        let symbol = self.components.names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let (Some(&parent), Some(cursor)) = (self.frames.last(), self.cursors.last_mut()) else {
            return self.place_globally(symbol, tag, context);
        };
        match parent.takes_children().then(|| parent.plan.model.step(self.components, cursor, symbol)).flatten() {
            Some(child) => self.placed(child, symbol, parent.excused, tag, context),
            None => self.place_with_care(symbol, tag, context),
        }
    }

    /// Opens any element. The usual one takes a shorter way in [`Self::start_element`].
    #[inline(never)]
    fn open(&mut self, placement: Placement, tag: &StartTag, context: &Context) -> Option<()> {
        let element = placement.declaration.map(|declaration| &self.components[declaration]);
        let mut frame = self.typed_frame(element, placement, tag, context)?;
        let scope = placement.declaration.filter(|&declaration| !self.components[declaration].constraints.is_empty());
        frame.is_keyed = scope.is_some() || self.is_keyed(frame.symbol) || self.frames.is_empty();
        self.push(frame);
        self.check_attributes(frame.plan, tag, context);
        let is_field = frame.is_keyed && self.start_identity(scope, tag, context);
        let is_value_wanted = self.start_assertions(tag, context) || is_field;
        if is_value_wanted && frame.plan.datatype.is_some() && !frame.is_nil {
            let frame = self.frames.last_mut()?;
            (frame.text, frame.has_plain_value) = (TextRule::Value, false);
        }
        Some(())
    }

    #[inline(always)]
    fn push(&mut self, frame: Frame<'s>) {
        self.elements_seen += 1;
        self.frames.push(frame);
        self.cursors.push().reset();
    }

    #[inline(always)]
    pub(super) fn frame(
        &self,
        plan: &'s Plan,
        element: Option<&'s Element>,
        Placement { symbol, excused, .. }: Placement,
    ) -> Frame<'s> {
        let is_fixed = element.is_some_and(|element| element.value.as_ref().is_some_and(|value| value.is_fixed));
        Frame {
            plan,
            element,
            symbol,
            serial: self.elements_seen,
            text: if is_fixed && plan.text == TextRule::Free { TextRule::Value } else { plan.text },
            is_nil: false,
            may_be_empty: false,
            has_lost_children: false,
            has_plain_value: plan.has_plain_value && !is_fixed,
            is_recovering: false,
            is_keyed: false,
            excused,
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
        let is_keyed = frame.is_keyed;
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
        if self.assertions.is_active() {
            self.end_assertions(context);
        }
        if is_keyed {
            self.end_identity(context);
        }
        self.frames.pop();
        self.cursors.truncate(self.frames.len());
    }
}
