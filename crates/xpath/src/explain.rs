//! Says why a test is false, or true: the values that it compared, and the node that it is about.

use crate::error::XPathResult;
use crate::evaluate::{Evaluator, Focus};
use crate::program::Compiled;
use crate::syntax::{Expr, LoopKind};
use crate::tree::{Node, NodeKind};
use crate::value::Item;

/// One side of the comparison that decided a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The side as it is written.
    pub source: String,
    /// Its items, as text.
    pub values: Vec<String>,
}

/// Why a test has its result.
#[derive(Default)]
pub struct Explanation<'a> {
    /// The sides of the comparison that decided it, but for those that are literals.
    pub operands: Vec<Operand>,
    /// The single nodes that the deciding part reads, in the order written. For a test that something is absent, what was found.
    pub nodes: Vec<Node<'a>>,
    /// How many conditions were met on the way to the deciding part. The alternative of an `or` that gets furthest is the one meant.
    progress: usize,
}

struct Explainer<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    text: &'a str,
}

impl<'a> Evaluator<'a> {
    /// Why `test` has the effective boolean value `outcome`. Nothing, if it does not.
    pub fn explain(&mut self, test: &'a Compiled, outcome: bool, focus: Option<&Focus<'a>>) -> Explanation<'a> {
        if self.holds(test, focus) != Ok(outcome) {
            return Explanation::default();
        }
        Explainer { evaluator: self, text: &test.text }.explain(&test.root, outcome, focus).unwrap_or_default()
    }
}

impl<'a> Explainer<'_, 'a> {
    fn explain(&mut self, expr: &'a Expr, outcome: bool, focus: Option<&Focus<'a>>) -> XPathResult<Explanation<'a>> {
        let mut explanation = Explanation::default();
        match (expr.bare(), outcome) {
            (Expr::Not(operand), _) => return self.explain(operand, !outcome, focus),
            (Expr::And(terms), false) | (Expr::Or(terms), true) => {
                for (progress, term) in terms.iter().enumerate() {
                    if self.evaluator.truth(term, focus)? == outcome {
                        let inner = self.explain(term, outcome, focus)?;
                        return Ok(Explanation { progress: progress + inner.progress, ..inner });
                    }
                }
            }
            (Expr::And(terms) | Expr::Or(terms), _) => {
                let rank = |one: &Explanation<'_>| (!one.operands.is_empty(), one.progress, !one.nodes.is_empty());
                for term in terms {
                    let other = self.explain(term, outcome, focus)?;
                    // Conditions come first and what they guard last, so the later of two equals is preferred.
                    if rank(&other) >= rank(&explanation) {
                        explanation = other;
                    }
                }
            }
            (Expr::If(branches, otherwise), _) => {
                let chosen = self.evaluator.branch(branches, otherwise, focus)?;
                return self.explain(chosen, outcome, focus);
            }
            (Expr::Let(bound, body), _) => {
                bound.iter().for_each(|(slot, value)| self.evaluator.defer(*slot, value, focus));
                return self.explain(body, outcome, focus);
            }
            (Expr::Loop(each), _) if each.kind != LoopKind::For && self.evaluator.find_witness(each, focus)? => {
                return self.explain(&each.body, outcome, focus);
            }
            (Expr::Loop(each), _) => self.find_nodes(&each.body, Some(each.slot), focus, &mut explanation.nodes),
            (Expr::Comparison(comparison), _) => {
                for (side, range) in
                    comparison.sides.iter().zip(&comparison.ranges).filter(|(side, _)| !is_literal(side))
                {
                    let items = self.evaluator.evaluate(side, focus)?;
                    let values =
                        items.iter().map(|item| item.text().map_or_else(|_| item.describe(), String::from)).collect();
                    explanation.operands.push(Operand { source: self.text[range.clone()].into(), values });
                    self.find_nodes(side, None, focus, &mut explanation.nodes);
                }
            }
            (Expr::Exists(path), true) => {
                explanation.nodes.extend(self.evaluator.evaluate(path, focus)?.first().and_then(Item::node))
            }
            (other, _) => match self.evaluator.evaluate(expr, focus)?.first() {
                Some(Item::Node(node)) => explanation.nodes.push(*node),
                _ => self.find_nodes(other, None, focus, &mut explanation.nodes),
            },
        }
        Ok(explanation)
    }

    /// Adds the nodes whose values go into `expr`, where a path gives just one. Variables from the slot `unbound` on have no value.
    fn find_nodes(
        &mut self,
        expr: &'a Expr,
        unbound: Option<u32>,
        focus: Option<&Focus<'a>>,
        nodes: &mut Vec<Node<'a>>,
    ) {
        let mut look = |part: &'a Expr| self.find_nodes(part, unbound, focus, nodes);
        match expr.bare() {
            Expr::Call(function, ..) if matches!(function.name, "count" | "sum" | "name" | "local-name") => {}
            Expr::Call(_, parts, _) | Expr::HostCall(_, parts) | Expr::Sequence(parts) => parts.iter().for_each(look),
            Expr::Comparison(comparison) => comparison.sides.iter().for_each(look),
            Expr::Cast(cast) | Expr::Castable(cast) => look(&cast.operand),
            Expr::InList(list) => look(&list.code),
            Expr::Signed { operand, .. } | Expr::Not(operand) => look(operand),
            Expr::Arithmetic(first, rest) => {
                std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).for_each(look)
            }
            Expr::Variable(slot) if Some(*slot) >= unbound && unbound.is_some() => {}
            Expr::Path(parts)
                if let [before @ .., last] = &parts[..]
                    && !matches!(last.bare(), Expr::Step(_) | Expr::Filter(_)) =>
            {
                if let Ok([Item::Node(node)]) = self.evaluator.path(before, focus).as_deref() {
                    self.find_nodes(last, unbound, Some(&(*node).into()), nodes);
                }
            }
            Expr::Path(_) | Expr::Step(_) | Expr::Filter(_) | Expr::Set(..) | Expr::ContextItem | Expr::Variable(_) => {
                if let Ok([Item::Node(node)]) = self.evaluator.evaluate(expr, focus).as_deref() {
                    nodes.extend(Some(*node).filter(|node| node.kind() != NodeKind::Document));
                }
            }
            _ => {}
        }
    }
}

fn is_literal(expr: &Expr) -> bool {
    match expr.bare() {
        Expr::Literal(_) | Expr::Constants(_) => true,
        Expr::Range(ends) => ends.iter().all(is_literal),
        Expr::Sequence(items) => items.iter().all(is_literal),
        _ => false,
    }
}
