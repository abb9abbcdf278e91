//! What happens when a selection or a scope ends: duplicates, absent fields and dangling references show.

use hashbrown::HashMap;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Range, uses_fast_paths};
use xmlproof_xml::Context;

use super::{Scope, Selection, Slot};
use crate::codes;
use crate::components::{Components, ConstraintId, ConstraintKind, ElementId, NameId, NameTest, Symbol};
use crate::validate::report::{Spot, Wording, report};
use crate::validate::run::Run;

/// Stands between the fields of a value that is kept for a message. XML cannot hold it.
const FIELD_SEPARATOR: char = '\0';

/// An index of one element's constraints, of which some schemas put a thousand on the root. Each is known by its position.
#[derive(Debug, Default)]
pub(crate) struct ScopePlan {
    /// Constraints by the names that their selectors end in. Sorted.
    by_name: Vec<(NameId, usize)>,
    /// Constraints whose selectors may end in any name.
    unnamed: Vec<usize>,
    /// Whether some selector or field may end at an element of any name.
    sees_all: bool,
    /// The most steps that a field takes.
    field_reach: usize,
    /// For each key reference, its key if that is here too.
    keys: Vec<Option<usize>>,
    /// The key references to each key, wherever that is.
    references: HashMap<ConstraintId, Vec<usize>>,
}

impl ScopePlan {
    pub fn new(components: &Components, element: ElementId) -> Self {
        let constraints = &components[element].constraints;
        let positions: HashMap<ConstraintId, usize> = constraints.iter().copied().zip(0..).collect();
        let mut plan = Self::default();
        for (position, constraint) in constraints.iter().map(|&constraint| &components[constraint]).enumerate() {
            plan.sees_all |= constraint
                .paths()
                .any(|path| path.steps.last().map_or(path.is_deep, |last| !matches!(last, NameTest::Name(_))));
            let fields = constraint.fields.iter().flat_map(|field| &field.branches);
            plan.field_reach = fields
                .map(|path| if path.is_deep { usize::MAX } else { path.steps.len() })
                .fold(plan.field_reach, usize::max);
            let last_names = constraint.selector.branches.iter().map(|path| match path.steps.last() {
                Some(NameTest::Name(name)) => Some((*name, position)),
                _ => None,
            });
            match last_names.collect::<Option<Vec<_>>>().filter(|_| uses_fast_paths()) {
                Some(names) => plan.by_name.extend(names),
                None => plan.unnamed.push(position),
            }
            let key = if let ConstraintKind::KeyRef(key) = constraint.kind { key } else { None };
            plan.keys.push(key.and_then(|key| positions.get(&key).copied()));
            key.into_iter().for_each(|key| plan.references.entry(key).or_default().push(position));
        }
        tiny_sort::stable::sort(&mut plan.by_name);
        plan.by_name.dedup();
        plan
    }

    /// The constraints whose selectors might match an element of this name.
    #[inline]
    pub(super) fn candidates(&self, symbol: Symbol) -> impl Iterator<Item = usize> {
        let first = self.by_name.partition_point(|(name, _)| Some(*name) < symbol.name);
        let named = self.by_name[first..].iter().take_while(move |(name, _)| Some(*name) == symbol.name);
        named.map(|(_, position)| *position).chain(self.unnamed.iter().copied())
    }

    pub(super) fn key_of(&self, reference: usize) -> Option<usize> {
        self.keys[reference]
    }
}

fn joined(slots: &[Slot]) -> std::borrow::Cow<'_, str> {
    match slots {
        [only] => only.text.as_str().into(),
        _ => slots.iter().map(|slot| slot.text.as_str()).collect::<Vec<_>>().join(&FIELD_SEPARATOR.to_string()).into(),
    }
}

fn shown(text: &str) -> String {
    let fields: Vec<_> = text.split(FIELD_SEPARATOR).map(quote).collect();
    if fields.len() == 1 { fields.concat() } else { format!("({})", fields.join(", ")) }
}

impl<'s> Run<'s> {
    pub(super) fn open_scope(&mut self, element: ElementId) {
        let (identity, constraints) = (&mut self.identity, &self.components[element].constraints);
        let plan = self.schema.scope_plan(element);
        identity.field_reach = identity.field_reach.max(plan.field_reach);
        let sees_all = plan.sees_all || identity.scopes.last().is_some_and(|outer| outer.sees_all);
        identity.scopes.push(Scope {
            depth: self.frames.len(),
            constraints,
            plan,
            first_table: identity.tables.len(),
            sees_all,
        });
        for _ in constraints {
            let table = identity.tables.push();
            table.values.clear();
            table.references.clear();
            table.inherited = HashMap::new();
        }
    }

    /// `errors` is how many there were when its element ended.
    pub(super) fn close_selection(&mut self, selection: Selection, errors: u64, context: &Context) {
        let is_in_surplus = self.is_in_surplus();
        let (components, identity, constraint) = (self.components, &mut self.identity, selection.constraint);
        let wording = Wording { components, context };
        let slots = &identity.slots[selection.first_slot..][..constraint.fields.len()];
        if let Some(unfilled) = slots.iter().position(|slot| slot.key.is_empty() || slot.matches > 1) {
            // A mistake inside the element is the likely reason, and has been reported.
            if constraint.kind == ConstraintKind::Key && errors == selection.errors_before {
                report(&mut self.diagnostics, wording, &|say| {
                    let field = &constraint.fields[unfilled];
                    let message = format!(
                        "{} has no `{}`, which the key {} needs",
                        say.current(),
                        field.text,
                        components.quoted(constraint.name)
                    );
                    say.error(
                        codes::INVALID_KEY_FIELD,
                        "cvc-identity-constraint.4.2.1",
                        message,
                        Spot::Element,
                        Some(field.origin),
                    )
                });
            }
            return;
        }
        let (key, spot) = match slots {
            [] => return,
            [only] => (&only.key, only.spot),
            [first, ..] => {
                self.scratch.clear();
                slots.iter().for_each(|slot| self.scratch.extend_from_slice(&slot.key));
                (&self.scratch, first.spot)
            }
        };
        if matches!(constraint.kind, ConstraintKind::KeyRef(_)) {
            if !selection.key_table.is_some_and(|table| identity.tables[table].values.contains(key)) {
                identity.tables[selection.table].references.push(key, &joined(slots), spot, &self.frames, context);
            }
        } else if let Some(first) =
            identity.tables[selection.table].values.insert(key, spot, 0, context).filter(|_| !is_in_surplus)
        {
            report(&mut self.diagnostics, wording, &|say| {
                let message = format!(
                    "{} is used twice, but must be unique in {}",
                    shown(&joined(slots)),
                    components.quoted(constraint.name)
                );
                let rule = if constraint.kind == ConstraintKind::Key {
                    "cvc-identity-constraint.4.2.2"
                } else {
                    "cvc-identity-constraint.4.1"
                };
                let error = say.error(codes::DUPLICATE_KEY, rule, message, spot, Some(constraint.origin));
                error.with_related("its first use", say.location(Range::at(first.position(context))))
            });
        }
    }

    pub(super) fn close_scope(&mut self, scope: Scope, context: &Context) {
        let (components, identity) = (self.components, &mut self.identity);
        let (outer_tables, tables) = identity.tables.split_at_mut(scope.first_table);
        for (position, (&id, table)) in scope.constraints.iter().zip(&*tables).enumerate() {
            let own_key = scope.plan.key_of(position).map(|key| &tables[key].values);
            let is_own = |value: &[u8]| own_key.is_some_and(|values| values.contains(value));
            let key = if let ConstraintKind::KeyRef(Some(key)) = components[id].kind { key } else { id };
            for reference in table.references.iter().filter(|one| {
                !identity.has_lost_keys && !is_own(one.key) && table.inherited.get(one.key) != Some(&true)
            }) {
                report(&mut self.diagnostics, Wording { components, context }, &|say| {
                    let found = if table.inherited.contains_key(reference.key) { "more than one" } else { "no" };
                    let message = format!(
                        "{} matches {found} value of the key {}",
                        shown(reference.text),
                        components.quoted(components[key].name)
                    );
                    let origin = Some(components[id].origin);
                    say.error(
                        codes::DANGLING_REFERENCE,
                        "cvc-identity-constraint.4.3",
                        message,
                        Spot::Far(reference.range),
                        origin,
                    )
                    .with_path(reference.path)
                });
            }
            // A key's values rise to the nearest outer scope that refers to it, once: through the first reference, if any.
            let carrier = scope.plan.references.get(&key).map_or(position, |references| references[0]);
            let Some((outer, heirs)) =
                identity.scopes.iter().rev().find_map(|outer| Some((outer, outer.plan.references.get(&key)?)))
            else {
                continue;
            };
            let own = own_key.unwrap_or(&table.values).iter();
            let inherited = table
                .inherited
                .iter()
                .filter(|(value, is_unique)| **is_unique && !is_own(value))
                .map(|(value, _)| &**value);
            for value in own.chain(inherited).filter(|_| carrier == position) {
                for heir in heirs {
                    outer_tables[outer.first_table + heir]
                        .inherited
                        .entry(value.into())
                        .and_modify(|is_unique| *is_unique = false)
                        .or_insert(true);
                }
            }
        }
        identity.tables.truncate(scope.first_table);
    }
}
