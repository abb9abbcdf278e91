//! Checks keys, key references and uniqueness as the elements go by (XSD 1.1 Structures, 3.11.4).
//!
//! An element that declares constraints opens a *scope*, with a table for each. An element that a selector matches opens
//! a *selection*, with a slot for each field. Paths are matched against the open elements, so they need no state.

mod ids;
mod scopes;
mod table;

use hashbrown::HashMap;
use xmlproof_datatypes::Datatype;
use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED, limits, uses_fast_paths};
use xmlproof_xml::{Context, StartTag, push_short};

pub(crate) use scopes::ScopePlan;
use table::{References, Values};

use super::report::{Spot, Wording, report};
use super::run::{Frame, Run};
use super::stack::Stack;
use super::value::Value;
use crate::codes;
use crate::components::{
    ConstraintId, ConstraintKind, ElementId, IdentityConstraint, Path, Paths, Process, Symbol, TypeId,
};
use crate::scope::ValueScope;

#[derive(Clone, Copy)]
struct Scope<'s> {
    depth: usize,
    constraints: &'s [ConstraintId],
    plan: &'s ScopePlan,
    first_table: usize,
    /// Whether a path of this or an outer scope may end at an element of any name.
    sees_all: bool,
}

#[derive(Default)]
struct Table {
    values: Values,
    references: References,
    /// For a key reference, the values that its key had in inner scopes, each with whether it was unique among them.
    inherited: HashMap<Box<[u8]>, bool>,
}

#[derive(Clone, Copy)]
struct Selection<'s> {
    depth: usize,
    constraint: &'s IdentityConstraint,
    table: usize,
    /// For a key reference, the table of its key if that has the same scope.
    key_table: Option<usize>,
    first_slot: usize,
    errors_before: u64,
}

#[derive(Default)]
struct Slot {
    matches: usize,
    /// The depth of the element whose value it waits for.
    awaited: Option<usize>,
    /// Empty while it has no value.
    key: Vec<u8>,
    text: String,
    spot: Spot,
}

#[derive(Default)]
pub(super) struct Identity<'s> {
    scopes: Vec<Scope<'s>>,
    tables: Stack<Table>,
    selections: Vec<Selection<'s>>,
    slots: Stack<Slot>,
    /// The most steps that a field of any scope so far takes.
    field_reach: usize,
    ids: Values,
    id_references: References,
    /// Whether content was passed over for a mistake that explains it, so that a reference may only seem to dangle.
    pub has_lost_keys: bool,
}

impl Identity<'_> {
    pub fn clear(&mut self) {
        self.clear_scopes();
        self.has_lost_keys = false;
        self.ids.clear();
        self.id_references.clear();
    }

    fn clear_scopes(&mut self) {
        self.scopes.clear();
        self.tables.truncate(0);
        self.selections.clear();
        self.slots.truncate(0);
    }

    /// Whether any constraint is in scope. `None` if one may select an element of any name.
    pub fn has_keys_by_name(&self) -> Option<bool> {
        self.scopes.last().map_or(Some(false), |scope| (!scope.sees_all).then_some(true))
    }

    /// The first selection whose fields can reach an element at `depth`, and its first slot.
    fn first_in_reach(&self, depth: usize) -> (usize, usize) {
        let far = self.selections.iter().rposition(|selection| depth - selection.depth > self.field_reach);
        let first = far.map_or(0, |far| far + 1);
        (first, self.selections.get(first).map_or(self.slots.len(), |selection| selection.first_slot))
    }

    pub fn release(&mut self, context: &Context) {
        for slot in self.slots.iter_mut().filter(|slot| matches!(slot.spot, Spot::Near(_))) {
            slot.spot = Spot::Far(slot.spot.range(context));
        }
        self.tables
            .iter_mut()
            .map(|table| &mut table.values)
            .chain([&mut self.ids])
            .for_each(|values| values.release(context));
    }
}

impl Path {
    /// Whether its element steps lead through exactly these elements.
    #[inline]
    fn leads_through(&self, below: &[Frame]) -> bool {
        let is_long_enough =
            if self.is_deep { below.len() >= self.steps.len() } else { below.len() == self.steps.len() };
        is_long_enough
            && self.steps.iter().rev().zip(below.iter().rev()).all(|(step, frame)| step.matches(frame.symbol))
    }
}

impl Slot {
    fn fill(&mut self, datatype: &Datatype, value: Value, scope: &ValueScope, context: &Context) {
        self.key.clear();
        self.text.clear();
        if datatype.write_key(value.text, scope, &mut self.key).is_ok() {
            push_short(&mut self.text, value.text.trim_ascii());
            self.spot =
                if matches!(value.spot, Spot::Element) { Spot::Far(value.spot.range(context)) } else { value.spot };
        }
    }
}

impl<'s> Run<'s> {
    /// Whether a selector or field may end at an element of this name here.
    #[inline]
    pub(super) fn is_keyed(&self, symbol: Symbol) -> bool {
        let is_path_end = || symbol.name.is_some_and(|name| self.components.is_path_end(name));
        self.identity.scopes.last().is_some_and(|scope| scope.sees_all || is_path_end() || !uses_fast_paths())
    }

    /// Opens what the new element starts, and matches it against the open fields. Returns whether one waits for its value.
    pub(super) fn start_identity(&mut self, declaration: Option<ElementId>, tag: &StartTag, context: &Context) -> bool {
        if let Some(element) = declaration {
            self.open_scope(element);
        }
        self.open_selections();
        if self.identity.selections.len() > limits::KEY_SELECTIONS {
            self.identity.clear_scopes();
            self.report(context, &|say| {
                let message = format!(
                    "nested keys select more than the limit of {} open elements, so they were not checked",
                    limits::KEY_SELECTIONS
                );
                Diagnostic::error(LIMIT_EXCEEDED, message, say.location(Spot::Element.range(context)))
            });
        }
        let mut is_field = false;
        for index in self.identity.first_in_reach(self.frames.len()).0..self.identity.selections.len() {
            let Selection { depth, constraint, first_slot, .. } = self.identity.selections[index];
            for (slot, field) in (first_slot..).zip(&constraint.fields) {
                if field.branches.iter().any(|path| path.leads_through(&self.frames[depth..])) {
                    is_field |= self.match_field(index, slot, field, tag, context);
                }
            }
        }
        is_field
    }

    fn open_selections(&mut self) {
        let (identity, Some(frame)) = (&mut self.identity, self.frames.last()) else { return };
        for scope in &identity.scopes {
            for position in scope.plan.candidates(frame.symbol) {
                let constraint = &self.components[scope.constraints[position]];
                if !constraint.selector.branches.iter().any(|path| path.leads_through(&self.frames[scope.depth..])) {
                    continue;
                }
                identity.selections.push(Selection {
                    depth: self.frames.len(),
                    constraint,
                    table: scope.first_table + position,
                    key_table: scope.plan.key_of(position).map(|key| scope.first_table + key),
                    first_slot: identity.slots.len(),
                    errors_before: self.errors_before_tag,
                });
                for _ in &constraint.fields {
                    let slot = identity.slots.push();
                    slot.key.clear();
                    (slot.matches, slot.awaited, slot.spot) = (0, None, Spot::Element);
                }
            }
        }
    }

    /// Takes the current element, or some of its attributes, as a field. Returns whether it takes the element.
    fn match_field(&mut self, selection: usize, slot: usize, field: &Paths, tag: &StartTag, context: &Context) -> bool {
        let (components, Selection { depth, constraint, .. }) = (self.components, self.identity.selections[selection]);
        let (slot, below, frame) =
            (&mut self.identity.slots[slot], &self.frames[depth..], &self.frames[self.frames.len() - 1]);
        let paths = || field.branches.iter().filter(|path| path.leads_through(below));
        let (matches_before, mut is_untyped) = (slot.matches, false);
        for seen in self
            .attributes
            .iter()
            .filter(|seen| paths().any(|path| path.attribute.is_some_and(|test| test.matches(seen.symbol))))
        {
            // XSD 1.1 lets a field overlook what is skipped. A key then lacks its value.
            if seen.passed_by == Some(Process::Skip) && components.is_1_1() {
                continue;
            }
            is_untyped |= seen.passed_by.is_some();
            let value = seen.source.value(tag, context);
            let untyped = || components.datatype(TypeId::ANY_SIMPLE).map(|datatype| &**datatype);
            let Some(datatype) = seen.datatype.or_else(untyped) else { continue };
            slot.matches += 1;
            slot.fill(
                datatype,
                value,
                &ValueScope { components, evaluator: &self.evaluator, written: value.written },
                context,
            );
        }
        let takes_element = paths().any(|path| path.attribute.is_none());
        if takes_element {
            (slot.matches, slot.awaited) = (slot.matches + 1, Some(self.frames.len()));
        }
        let reason = if slot.matches > 1 && matches_before <= 1 {
            "has more than one value"
        } else if is_untyped {
            "is an attribute without a type, since a wildcard let it through unchecked"
        } else if takes_element && frame.plan.datatype.is_none() {
            "is an element without a simple type"
        } else if takes_element
            && constraint.kind == ConstraintKind::Key
            && frame.element.is_some_and(|element| element.is_nillable)
        {
            "is a nillable element"
        } else {
            return takes_element;
        };
        report(&mut self.diagnostics, Wording { components, context }, &|say| {
            let message = format!("the field `{}` of {} {reason}", field.text, components.quoted(constraint.name));
            say.error(codes::INVALID_KEY_FIELD, "cvc-identity-constraint.3", message, Spot::Element, Some(field.origin))
        });
        takes_element
    }

    /// Gives the current element's valid value to the fields that wait for it.
    pub(super) fn capture_value(&mut self, datatype: &Datatype, value: Value, context: &Context) {
        let scope = ValueScope { components: self.components, evaluator: &self.evaluator, written: value.written };
        let (_, first) = self.identity.first_in_reach(self.frames.len());
        for slot in self.identity.slots[first..].iter_mut().filter(|slot| slot.awaited == Some(self.frames.len())) {
            slot.fill(datatype, value, &scope, context);
        }
    }

    pub(super) fn end_identity(&mut self, context: &Context) {
        let depth = self.frames.len();
        let (_, near) = self.identity.first_in_reach(depth);
        self.identity.slots[near..]
            .iter_mut()
            .for_each(|slot| slot.awaited = slot.awaited.filter(|awaited| *awaited != depth));
        let first =
            self.identity.selections.iter().rposition(|selection| selection.depth < depth).map_or(0, |outer| outer + 1);
        if let Some(first_slot) = self.identity.selections.get(first).map(|selection| selection.first_slot) {
            let errors = self.diagnostics.error_count;
            for index in first..self.identity.selections.len() {
                self.close_selection(self.identity.selections[index], errors, context);
            }
            self.identity.selections.truncate(first);
            self.identity.slots.truncate(first_slot);
        }
        if let Some(scope) = self.identity.scopes.pop_if(|scope| scope.depth == depth) {
            self.close_scope(scope, context);
        }
        if depth == 1 {
            self.report_dangling_ids(context);
            // Each payload of an envelope has IDs of its own.
            self.identity.clear();
        }
    }
}
