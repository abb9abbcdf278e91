//! Opens and closes an element: finds its declaration, and sets up what its content is held to (XSD 1.1 Structures, 3.3.4).

use xmlproof_diagnostics::{Span, uses_fast_paths};
use xmlproof_xml::{Ahead, Context, EndTag, Rest, StartTag, Text};

use super::envelope::Treatment;
use super::plan::{Plan, PlannedChild, TextRule};
use super::report::Spot;
use super::run::{Frame, Run};
use super::typing::xsi_attribute;
use super::unchecked::Reason;
use super::value::Value;
use crate::components::{Element, ElementId, NamespaceId, Process, Symbol, WildcardId};
use crate::content::Child;
use crate::scope::Written;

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
    /// Opens an element. If it is simple and valid up to its end, opens nothing and returns its rest.
    #[inline(always)]
    pub(super) fn start_element<'a>(
        &mut self,
        tag: &StartTag,
        ahead: Option<Ahead<'a>>,
        context: &Context,
    ) -> Option<Rest<'a>> {
        let Some((placement, child)) = self.place_directly(tag) else {
            self.start_any_element(None, tag, context);
            return None;
        };
        let plan = self.schema.plan(child.type_id);
        let is_usual = child.is_usual
            && plan.is_usual
            && !self.assertions.is_active()
            && (tag.attributes.is_empty() && plan.required_attributes == 0 || self.has_plain_attributes(plan, tag));
        // An explanation that is still open learns from each end tag.
        let ahead = ahead.filter(|_| is_usual && context.depth() > self.watched_depth);
        if !is_usual || self.is_keyed(placement.symbol) {
            return self.start_keyed_or_unusual(plan, placement, tag, ahead, context);
        }
        if let Some(ahead) = ahead
            && let Some(rest) = plan.valid_rest(tag, ahead)
        {
            return Some(rest);
        }
        self.push(self.frame(plan, placement.declaration.map(|element| &self.components[element]), placement));
        None
    }

    /// With `ahead`, only a key sets the element apart. Most such elements are one value, which the key takes at once.
    #[inline(never)]
    fn start_keyed_or_unusual<'a>(
        &mut self,
        plan: &'s Plan,
        placement: Placement,
        tag: &StartTag,
        ahead: Option<Ahead<'a>>,
        context: &Context,
    ) -> Option<Rest<'a>> {
        let ahead = ahead.filter(|_| tag.attributes.is_empty() && !plan.has_defaults);
        let whole = plan.datatype.as_deref().and_then(|datatype| Some((datatype, plan.valid_rest(tag, ahead?)?)));
        let Some((datatype, rest)) = whole else {
            self.start_any_element(Some(placement), tag, context);
            return None;
        };
        self.frames.push(self.frame(plan, placement.declaration.map(|element| &self.components[element]), placement));
        self.attributes.clear();
        self.errors_before_tag = self.diagnostics.error_count;
        if self.start_identity(None, tag, context) {
            let spot = Spot::Near(Span::new(tag.span.end, tag.span.end + rest.text.len() as u64));
            let value =
                Value { text: rest.text, spot, written: Written::InDocument(context), attribute: None, origin: None };
            self.capture_value(datatype, value, context);
        }
        self.end_identity(context);
        self.frames.pop();
        Some(rest)
    }

    /// Places a child that is expected by its name.
    #[inline(always)]
    fn place_directly(&mut self, tag: &StartTag) -> Option<(Placement, &'s PlannedChild)> {
        let parent =
            self.frames.last().filter(|parent| self.skipped == 0 && parent.takes_children() && uses_fast_paths())?;
        let namespace = NamespaceId(tag.name.namespace_id);
        let (name, child) = parent.plan.children.get(&self.components.names, namespace, tag.name.local)?;
        let (model, cursor) = (&parent.plan.model, self.cursors.last_mut()?);
        let element = match child.only {
            Some((leaf, element)) => model.step_to(cursor, leaf).then_some(element)?,
            None => model.step_by_name(cursor, Some(name))?,
        };
        let symbol = Symbol { namespace, name: Some(name) };
        Some((Placement { declaration: Some(element), symbol, excused: parent.excused, is_by_wildcard: false }, child))
    }

    /// Opens any element, or skips all of it: under a skip wildcard, or after a mistake that leaves no type.
    #[inline(never)]
    fn start_any_element(&mut self, placement: Option<Placement>, tag: &StartTag, context: &Context) {
        if self.frames.is_empty() && self.skipped == 0 {
            match self.treat_outermost(tag, context) {
                Treatment::Validate => {}
                Treatment::Enter => return,
                Treatment::Skip => return self.skipped = 1,
            }
        }
        let placement = placement.or_else(|| (self.skipped == 0).then(|| self.place(tag, context))?);
        if placement.and_then(|placement| self.open(placement, tag, context)).is_none() {
            self.skipped += 1;
            self.note_skipped_child(context);
            self.assertions.start_untyped(tag, context);
        }
    }

    fn place(&mut self, tag: &StartTag, context: &Context) -> Option<Placement> {
        let symbol = self.components.names.symbol(NamespaceId(tag.name.namespace_id), tag.name.local);
        let (Some(&parent), Some(cursor)) = (self.frames.last(), self.cursors.last_mut()) else {
            return self.place_globally(symbol, tag, context);
        };
        match parent.takes_children().then(|| parent.plan.model.step(self.components, cursor, symbol)).flatten() {
            Some(child) => self.placed(child, symbol, parent.excused, tag, context),
            None => self.place_unexpected(symbol, tag, context),
        }
    }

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
        self.frames_opened += 1;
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
            serial: self.frames_opened,
            text: if is_fixed && plan.text == TextRule::Free { TextRule::Value } else { plan.text },
            is_nil: false,
            may_be_empty: false,
            has_lost_children: false,
            has_plain_value: plan.has_plain_value && !is_fixed,
            is_recovering: false,
            has_refused: false,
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
        let process = self.components[wildcard].process;
        let is_undeclared =
            || self.global_placement(symbol).declaration.is_none() && xsi_attribute(tag, "type").is_none();
        // What an unchecked element holds counts with it, unless it declares a namespace and so may be a document.
        let is_news = || {
            self.frames
                .last()
                .is_some_and(|parent| !parent.is_unchecked() || parent.symbol.namespace != symbol.namespace)
                || context.declarations().len() > 0
        };
        if process == Process::Skip || (process == Process::Lax && is_undeclared() && is_news()) {
            self.note_unchecked_element(Reason::Wildcard(wildcard), tag, context);
        }
        let placement = match process {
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
        if placement.declaration.is_some() || xsi_attribute(tag, "type").is_some() {
            return Some(placement);
        }
        self.refuse_undeclared(symbol, tag, context)
    }

    #[inline]
    pub(super) fn end_element(&mut self, tag: &EndTag, context: &Context) {
        let (Some(frame), Some(cursor)) = (self.frames.last(), self.cursors.last()) else {
            return self.end_wrapper(tag, context);
        };
        let is_keyed = frame.is_keyed;
        if frame.text == TextRule::Value {
            self.end_value(context);
        } else if frame.text == TextRule::Overdue {
            self.refuse_text(
                &Text { value: " ", span: Span::at(tag.span.start), is_blank: true, is_last: true },
                context,
            );
        } else if frame.has_refused || !(frame.plan.model.can_end(cursor) || frame.is_nil) {
            self.end_with_mistakes(tag, context);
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
