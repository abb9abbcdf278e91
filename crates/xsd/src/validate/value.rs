//! Checks the text of elements and the values of attributes.

use xmlproof_datatypes::{Datatype, Violation};
use xmlproof_diagnostics::wording::{one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Fix, LIMIT_EXCEEDED, Range, Span, limits, uses_fast_paths};
use xmlproof_xml::{Context, Text, escape_attribute, escape_text};

use super::plan::TextRule;
use super::report::{Spot, Wording};
use super::run::{Frame, Run};
use crate::codes;
use crate::components::{Origin, ValueConstraint};
use crate::scope::{ValueScope, Written};

/// The text of the current element, when it comes in pieces.
#[derive(Default)]
pub(super) struct ValueBuffer {
    text: String,
    /// From its first to its last character that is not white space, or all of it while there is none.
    /// It is placed piece by piece, since the reader may drop the earlier ones.
    range: Option<Range>,
    has_solid_piece: bool,
}

impl ValueBuffer {
    pub fn clear(&mut self) {
        self.text.clear();
        (self.range, self.has_solid_piece) = (None, false);
    }

    fn push(&mut self, piece: &Text, context: &Context) {
        self.text.push_str(piece.value);
        if !(piece.is_blank && self.has_solid_piece) {
            let Range { start, end } = Spot::Near(piece.span).range(context);
            let earlier = self.range.filter(|_| piece.is_blank || self.has_solid_piece);
            self.range = Some(Range { start: earlier.map_or(start, |earlier| earlier.start), end });
            self.has_solid_piece = !piece.is_blank;
        }
    }
}

/// A value and all that is known of it.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub text: &'a str,
    pub spot: Spot,
    pub written: Written<'a>,
    /// The attribute that holds it; none for the current element's text.
    pub attribute: Option<&'a str>,
    /// Its declaration.
    pub origin: Option<Origin>,
}

impl Wording<'_> {
    fn subject(self, value: Value) -> String {
        value.attribute.map_or_else(|| self.current(), |name| format!("attribute {}", quote(name)))
    }

    /// Replaces the value at `range`, unless markup is mixed into it.
    fn replacement(self, value: Value, range: Range, text: &str) -> Option<Fix> {
        self.context
            .source(range.span())
            .filter(|source| !source.contains('<') && matches!(value.spot, Spot::Near(_)))?;
        let mut escaped = String::new();
        if value.attribute.is_some() {
            escape_attribute(&mut escaped, text)
        } else {
            escape_text(&mut escaped, text)
        }
        let escaped = if value.attribute.is_some() { escaped.replace('\'', "&apos;") } else { escaped };
        Some(Fix::replace(format!("replace it with {}", quote(text)), range, escaped))
    }

    fn violation(self, datatype: &Datatype, violation: Violation, value: Value) -> Diagnostic {
        let explanation = datatype.explain(&violation, value.text, &self.subject(value));
        let facet = explanation.origin.and_then(|facet| self.components.facets.get(facet as usize));
        let origin = facet.map(|facet| facet.rule).or(value.origin);
        let mut error = self.error(explanation.code, explanation.rule, explanation.message, value.spot, origin);
        let mut replaced = None;
        if let Spot::Near(span) = value.spot {
            // An item can be placed only if references and line ends have not moved it.
            let item = explanation.item.as_ref().filter(|_| span.indices().len() == value.text.len());
            let item = item.map(|item| {
                self.context.range(Span::new(span.start + item.start as u64, span.start + item.end as u64))
            });
            error.location.range = item.unwrap_or(error.location.range);
            replaced = if explanation.item.is_some() { item } else { Some(self.context.range(span)) };
        }
        error.fixes.extend(
            replaced.zip(explanation.replacement).and_then(|(range, text)| self.replacement(value, range, &text)),
        );
        Diagnostic { help: explanation.help, ..error }
    }
}

impl<'s> Run<'s> {
    pub(super) fn scope<'a>(&'a self, written: Written<'a>) -> ValueScope<'a> {
        ValueScope { components: self.components, evaluator: &self.evaluator, written }
    }

    #[inline]
    pub(super) fn read_value(&mut self, text: &Text, context: &Context) {
        let Some(frame) = self.frames.last_mut() else { return };
        let is_whole = text.is_last && self.value.text.is_empty();
        if is_whole
            && frame.has_plain_value
            && frame.plan.datatype.as_ref().is_some_and(|datatype| datatype.check(text.value, &()).is_ok())
        {
            frame.text = TextRule::Free;
        } else {
            self.read_any_value(text, is_whole, context);
        }
    }

    #[inline(never)]
    fn read_any_value(&mut self, text: &Text, is_whole: bool, context: &Context) {
        if context.is_recovered() {
            self.stop_judging_text();
        } else if is_whole {
            self.check_element_value(text.value, Spot::Near(text.span), context);
        } else if self.value.text.len() + text.value.len() > limits::VALUE_BYTES {
            self.stop_judging_text();
            self.report(context, &|say| {
                let message = format!(
                    "the value of {} is longer than the limit of {} MB",
                    say.current(),
                    limits::VALUE_BYTES / 1_000_000
                );
                Diagnostic::error(LIMIT_EXCEEDED, message, say.location(Spot::Element.range(context)))
            });
        } else {
            self.value.push(text, context);
        }
    }

    pub(super) fn stop_judging_text(&mut self) {
        self.value.clear();
        self.set_text_rule(TextRule::Free);
    }

    fn set_text_rule(&mut self, rule: TextRule) {
        if let Some(frame) = self.frames.last_mut() {
            frame.text = rule;
        }
    }

    /// Checks the current element's value if it came in pieces, or is empty.
    pub(super) fn end_value(&mut self, context: &Context) {
        let spot = self.value.range.map_or(Spot::Element, Spot::Far);
        let text = std::mem::take(&mut self.value.text);
        let is_excused = text.is_empty() && self.frames.last().is_some_and(|frame| frame.may_be_empty);
        if !context.is_recovered() && !is_excused {
            self.check_element_value(&text, spot, context);
        }
        self.value.text = text;
        self.value.clear();
    }

    fn check_element_value(&mut self, text: &str, spot: Spot, context: &Context) {
        let Some(&Frame { plan, element, .. }) = self.frames.last() else { return };
        self.set_text_rule(TextRule::Free);
        let constraint = element.and_then(|element| element.value.as_deref());
        let mut value = Value {
            text,
            spot,
            written: Written::InDocument(context),
            attribute: None,
            origin: element.map(|one| one.origin),
        };
        if let Some(default) = constraint.filter(|_| text.is_empty()) {
            (value.text, value.written) = (&default.text, Written::InSchema(default));
            self.assertions.text(value.text);
        }
        let Some(datatype) = plan.datatype.as_deref() else {
            return constraint
                .filter(|fixed| *fixed.text != *value.text)
                .into_iter()
                .for_each(|fixed| self.refuse_unfixed(fixed, value, context));
        };
        if self.check_value(datatype, constraint, value, context) {
            self.capture_value(datatype, value, context);
            if self.assertions.is_active() {
                self.assertions.value = datatype.parse(value.text, &self.scope(value.written)).ok();
            }
        }
    }

    /// Checks a value against its type and any fixed value, and notes the IDs and references in it.
    pub(super) fn check_value(
        &mut self,
        datatype: &Datatype,
        constraint: Option<&ValueConstraint>,
        value: Value,
        context: &Context,
    ) -> bool {
        if let Err(violation) = datatype.check(value.text, &self.scope(value.written)) {
            self.report(context, &|say| say.violation(datatype, violation, value));
            return false;
        }
        self.report_given_up_test(context);
        if let Some(fixed) =
            constraint.filter(|constraint| constraint.is_fixed && !self.is_fixed_value(datatype, constraint, value))
        {
            self.refuse_unfixed(fixed, value, context);
            return false;
        }
        if datatype.has_identifiers() {
            self.note_identifiers(datatype, value, context);
        }
        true
    }

    fn is_fixed_value(&mut self, datatype: &Datatype, fixed: &ValueConstraint, value: Value) -> bool {
        if *fixed.text == *value.text && !datatype.needs_scope() && uses_fast_paths() {
            return true;
        }
        let mut keys = std::mem::take(&mut self.scratch);
        keys.clear();
        let is_written = datatype.write_key(&fixed.text, fixed, &mut keys).is_ok();
        let middle = keys.len();
        let is_equal = is_written
            && datatype.write_key(value.text, &self.scope(value.written), &mut keys).is_ok()
            && keys[..middle] == keys[middle..];
        self.scratch = keys;
        is_equal
    }

    fn refuse_unfixed(&mut self, fixed: &ValueConstraint, value: Value, context: &Context) {
        self.report(context, &|say| {
            let message = format!("{} must be {}, not {}", say.subject(value), quote(&fixed.text), quote(value.text));
            let rule = if value.attribute.is_some() { "cvc-au" } else { "cvc-elt.5.2.2" };
            let mut error = say.error(codes::NOT_THE_FIXED_VALUE, rule, message, value.spot, Some(fixed.origin));
            if let Spot::Near(span) = value.spot {
                error.fixes.extend(say.replacement(value, context.range(span), &fixed.text));
            }
            error
        });
    }

    /// Reports text in an element that takes none. Its further text is the same mistake.
    #[cold]
    pub(super) fn refuse_text(&mut self, text: &Text, context: &Context) {
        let Some(&frame) = self.frames.last() else { return };
        if context.is_recovered() {
            return;
        } else if text.is_blank && !text.is_last {
            return self.set_text_rule(TextRule::Overdue);
        }
        self.stop_judging_text();
        let holders = if text.is_blank { Vec::new() } else { self.holders_of(text) };
        // Its lack of children is then the same mistake.
        self.frames.last_mut().into_iter().for_each(|frame| frame.may_be_empty |= !holders.is_empty());
        self.report(context, &|say| {
            let found = if text.is_blank {
                "white space".into()
            } else {
                format!("the text {}", quote(text.value.trim_ascii()))
            };
            let (code, rule, reason) = match frame.text {
                _ if frame.is_nil => (codes::INVALID_NIL, "cvc-elt.3.2.1", "is nil"),
                TextRule::Forbidden | TextRule::Overdue => {
                    (codes::UNEXPECTED_TEXT, "cvc-complex-type.2.1", "must be empty")
                }
                _ => (codes::UNEXPECTED_TEXT, "cvc-complex-type.2.3", "holds only elements"),
            };
            let message = format!("{} {reason}, but has {found}", say.current());
            let title = if text.is_blank { "remove the white space".into() } else { format!("remove {found}") };
            let mut error =
                say.error(code, rule, message, Spot::Near(text.span), frame.element.map(|element| element.origin));
            let range = if frame.text == TextRule::Forbidden { context.range(text.span) } else { error.location.range };
            let is_bare = context.source(text.span).is_some_and(|source| !source.is_empty() && !source.contains('<'));
            let tags = holders.iter().map(|&holder| say.tag(say.components[holder].name));
            error.help = (!holders.is_empty()).then(|| format!("expected it inside {}", one_of(tags)));
            if is_bare {
                error.fixes.extend(holders.iter().filter_map(|&holder| say.text_wrapping(range, holder)));
                error.fixes.push(Fix::replace(title, range, ""));
            }
            error
        });
    }
}
