//! Paths, steps, predicates and sets of nodes (XPath 2.0, 3.2 and 3.3.3).

use xmlproof_datatypes::Builtin;

use super::{Evaluator, Focus, effective_boolean, required};
use crate::DynamicError;
use crate::atom::{Atom, Item, Sequence};
use crate::axes::Node;
use crate::compare::is_equal;
use crate::error::Outcome;
use crate::syntax::{Axis, Expr, SetOperator, Step};

impl<'a> Evaluator<'a> {
    pub(super) fn path(
        &mut self,
        first: &'a Expr,
        steps: &'a [Expr],
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Sequence<'a>> {
        let mut items = self.evaluate(first, focus)?;
        for step in steps {
            let (size, mut reached) = (items.len(), Sequence::new());
            // Steps from many nodes can reach the same nodes again and again, so repeats are dropped on the way.
            let mut tidy_at = size.max(1024);
            for (item, position) in items.into_iter().zip(1..) {
                if let Item::Atom(atom) = item {
                    return Err(DynamicError::new("XPTY0019", format!("a path cannot go on from {}", atom.describe())));
                }
                let more = self.evaluate(step, Some(&Focus { item, position, size }))?;
                self.append(&mut reached, more)?;
                if reached.len() > tidy_at {
                    put_in_order(&mut reached)?;
                    tidy_at = tidy_at.max(2 * reached.len());
                }
            }
            put_in_order(&mut reached)?;
            items = reached;
        }
        Ok(items)
    }

    pub(super) fn step(&mut self, step: &'a Step, focus: Option<&Focus<'a>>) -> Outcome<Sequence<'a>> {
        let from = required(focus)?.item.node();
        let from = from.ok_or_else(|| DynamicError::new("XPTY0020", "a step needs a node to start from"))?;
        // `following-sibling::*[1]` stops at the first: otherwise a check of neighbours would take quadratic time.
        let wanted = step.predicates.first().and_then(constant_position).unwrap_or(usize::MAX);
        let (view, mut items) = (self.view, Sequence::new());
        let cost = if step.axis == Axis::Namespace { view.bindings(from).count() } else { 1 };
        for node in view.walk(step.axis, from) {
            self.spend(cost)?;
            if step.test.accepts(view, node) {
                items.push(Item::Node(node));
                if items.len() == wanted {
                    break;
                }
            }
        }
        let mut items = self.filter(items, &step.predicates)?;
        if step.axis.is_reverse() {
            items.reverse();
        }
        Ok(items)
    }

    pub(super) fn filter(&mut self, mut items: Sequence<'a>, predicates: &'a [Expr]) -> Outcome<Sequence<'a>> {
        for predicate in predicates {
            let (size, mut kept) = (items.len(), Sequence::new());
            for (item, position) in items.into_iter().zip(1..) {
                let focus = Focus { item, position, size };
                let passes = match &self.evaluate(predicate, Some(&focus))?[..] {
                    [Item::Atom(number)] if number.numeric_type().is_some() => {
                        is_equal(number, &Atom::integer(position), 0)
                    }
                    other => effective_boolean(other)?,
                };
                if passes {
                    kept.push(focus.item);
                }
            }
            items = kept;
        }
        Ok(items)
    }

    pub(super) fn nodes(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> Outcome<Vec<Node>> {
        let as_node = |item: &Item<'_>| match item {
            Item::Node(node) => Ok(*node),
            Item::Atom(atom) => {
                Err(DynamicError::wrong_type(format!("expected a node, but found {}", atom.describe())))
            }
        };
        self.evaluate(expr, focus)?.iter().map(as_node).collect()
    }

    pub(super) fn combine(
        &mut self,
        first: &'a Expr,
        rest: &'a [(SetOperator, Expr)],
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Sequence<'a>> {
        let mut nodes = self.nodes(first, focus)?;
        for (operator, operand) in rest {
            let others = in_order(self.nodes(operand, focus)?);
            self.spend(nodes.len())?;
            match operator {
                SetOperator::Union => nodes.extend(others),
                _ => nodes.retain(|node| others.binary_search(node).is_ok() == (*operator == SetOperator::Intersect)),
            }
            nodes = in_order(nodes);
        }
        Ok(nodes.into_iter().map(Item::Node).collect())
    }
}

fn constant_position(predicate: &Expr) -> Option<usize> {
    match predicate {
        Expr::Literal(atom) if atom.builtin == Builtin::Integer => atom.as_decimal()?.to_i64()?.try_into().ok(),
        _ => None,
    }
}

fn in_order(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

/// Puts the nodes that a step reached in document order, without repeats. Values stay as they are.
fn put_in_order(items: &mut Sequence<'_>) -> Outcome<()> {
    let nodes = || items.iter().filter_map(Item::node);
    let count = nodes().count();
    if count != 0 && count != items.len() {
        return Err(DynamicError::new("XPTY0018", "the last step of a path gives both nodes and values"));
    }
    if !nodes().is_sorted_by(|one, other| one < other) {
        *items = in_order(nodes().collect()).into_iter().map(Item::Node).collect();
    }
    Ok(())
}
