//! Rewrites an expression so that it gives the same value sooner.
//!
//! [`fold`] works out what is constant. [`plan`] then finds what is evaluated again and again with the same result,
//! and which searches can use an index. XPath allows both to skip the errors of parts that they need not evaluate.

mod fold;
mod form;
mod paths;
mod uses;

pub(crate) use fold::fold;
pub(crate) use form::form_of;
pub(crate) use uses::{Role, is_condition, uses};

use crate::Dialect;
use crate::program::Program;
use crate::syntax::{ComparisonKind, Expr, Join, LoopKind, Memo, Relation, Slot};

/// What changes between the evaluations of an expression in one document.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeat {
    Never,
    /// The focus, and the variables from this slot on.
    Focus(Slot),
    /// The variables from this slot on.
    Variables(Slot),
}

impl Repeat {
    pub const EVERYTHING: Self = Self::Focus(0);
}

struct Planner<'p> {
    program: &'p mut Program,
    dialect: Dialect,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
struct Site {
    repeat: Repeat,
    /// The variables in scope have lower slots, and those that the expression declares have this one or higher.
    slots: Slot,
}

/// `slots` is the size of the frame around `expr`.
pub(crate) fn plan(expr: &mut Expr, program: &mut Program, dialect: Dialect, repeat: Repeat, slots: Slot) {
    if xmlproof_diagnostics::uses_fast_paths() {
        Planner { program, dialect }.plan(expr, Site { repeat, slots });
    }
}

impl Planner<'_> {
    fn plan(&mut self, expr: &mut Expr, site: Site) {
        if site.repeat != Repeat::Never && !matches!(expr, Expr::Memo(_) | Expr::Literal(_) | Expr::Variable(_)) {
            let used = uses(expr, site.slots);
            let is_steady = match site.repeat {
                Repeat::Focus(first) => !used.focus && used.variable < Some(first),
                Repeat::Variables(first) => used.variable < Some(first),
                Repeat::Never => false,
            };
            if is_steady && used.is_costly {
                self.remember(expr, site);
            }
        }
        self.plan_inside(expr, site);
    }

    /// Makes `expr` keep its last value.
    fn remember(&mut self, expr: &mut Expr, site: Site) {
        let used = uses(expr, site.slots);
        if !used.position && !used.is_volatile && !matches!(expr, Expr::Memo(_) | Expr::Variable(_) | Expr::Global(_)) {
            let (place, inner) = (self.program.place(form_of(&[expr])), std::mem::take(expr));
            let (reads_focus, reads_root, variable) = (used.focus, used.root, used.variable);
            *expr = Expr::Memo(Box::new(Memo { place, reads_focus, reads_root, variable, expr: inner }));
        }
    }

    fn plan_inside(&mut self, expr: &mut Expr, site: Site) {
        match expr {
            Expr::Memo(memo) => {
                // What does not change at all may still be shared with other expressions.
                let is_constant = !memo.reads_focus && memo.variable.is_none() && !memo.reads_root;
                let repeat = if is_constant { Repeat::Never } else { Repeat::EVERYTHING };
                return self.plan_inside(&mut memo.expr, Site { repeat, ..site });
            }
            Expr::Path(_) | Expr::Step(_) => return self.plan_path(expr, site),
            Expr::Filter(filter) if filter.join.is_none() && site.repeat != Repeat::Never => {
                filter.join = self.join(&filter.source, &mut filter.predicates[0], None, site.slots);
                if filter.join.is_some() {
                    self.remember(&mut filter.source, site);
                }
            }
            Expr::Loop(each) if each.kind == LoopKind::Some => {
                each.join = self.join(&each.source, &mut each.body, Some(each.slot), each.slot + 1);
            }
            Expr::Comparison(comparison) if comparison.relation == Relation::Equal => {
                let can_be_long = comparison.sides.iter().any(|side| matches!(side, Expr::Constants(_)))
                    || !comparison.sides.iter().any(|side| matches!(side, Expr::Literal(_)));
                comparison.index = can_be_long.then(|| self.program.place(None));
            }
            _ => {}
        }
        self.plan_children(expr, site);
    }

    fn plan_children(&mut self, expr: &mut Expr, site: Site) {
        expr.for_each_child(&mut |child, role| {
            let inner = match role {
                Role::Same => site,
                Role::NewFocus => Site { repeat: Repeat::Focus(site.slots), ..site },
                Role::Scope(slot) => Site { slots: slot + 1, ..site },
                Role::LoopBody(slot) => Site { repeat: Repeat::Variables(slot), slots: slot + 1 },
                Role::FunctionBody(slots) => Site { repeat: Repeat::EVERYTHING, slots: slots.max(site.slots) },
            };
            self.plan(child, inner);
        });
    }

    /// The join in a condition on each item of `source`. The item is the `variable`, or else the context item.
    fn join(&mut self, source: &Expr, condition: &mut Expr, variable: Option<Slot>, slots: Slot) -> Option<Join> {
        let (term, key_side) = find_join(condition, variable, slots)?;
        let mut join = Join { index: 0, term, key_side };
        let form = form_of(&[source, join.sides(condition)?.0])
            .map(|form| [form, vec![b'=', variable.is_some().into()]].concat());
        join.index = self.program.place(form);
        Some(join)
    }
}

/// The term and the side of a key that `condition` compares with a value. A value that varies is preferred to a literal.
fn find_join(condition: &mut Expr, variable: Option<Slot>, slots: Slot) -> Option<(usize, usize)> {
    if !is_condition(condition) || uses(condition, slots).position {
        return None;
    }
    let terms = if let Expr::And(terms) = condition { &mut terms[..] } else { std::slice::from_mut(condition) };
    let mut best = None;
    for (term, expr) in terms.iter_mut().enumerate() {
        let Expr::Comparison(comparison) = expr else { continue };
        if comparison.relation != Relation::Equal || comparison.kind == ComparisonKind::Node {
            continue;
        }
        for key_side in [0, 1] {
            let key = uses(&mut comparison.sides[key_side], slots);
            let value = uses(&mut comparison.sides[1 - key_side], slots);
            let fits = match variable {
                None => key.focus && key.variable.is_none() && !value.focus,
                Some(slot) => {
                    let other = uses(&mut comparison.sides[key_side], slot).variable;
                    key.variable == variable && other.is_none() && !key.focus && !key.root && value.variable != variable
                }
            };
            if fits && !key.is_volatile && !uses::is_boolean(&comparison.sides[key_side]) {
                if !matches!(comparison.sides[1 - key_side], Expr::Literal(_)) {
                    return Some((term, key_side));
                }
                best = best.or(Some((term, key_side)));
            }
        }
    }
    best
}

impl Join {
    /// The key and the value in `condition`.
    pub fn sides(self, condition: &Expr) -> Option<(&Expr, &Expr)> {
        let term = if let Expr::And(terms) = condition { terms.get(self.term)? } else { condition };
        let Expr::Comparison(comparison) = term else { return None };
        Some((&comparison.sides[self.key_side], &comparison.sides[1 - self.key_side]))
    }
}
