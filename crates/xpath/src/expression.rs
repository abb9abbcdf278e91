//! Compiling an expression, asking whether it holds, and saying why it does not.

use xmlproof_datatypes::{DateTime, Value};

use crate::atom::{Item, Sequence};
use crate::error::Outcome;
use crate::evaluate::{Evaluator, Focus};
use crate::syntax::{Expr, Loop};
use crate::{CompileError, DynamicError, NodeId, StaticContext, Tree, parse};

/// A compiled expression.
///
/// To evaluate it, give the element that is the context item and the root (the assertion facet has none), the value
/// of `$value` (`None` is the empty sequence), and the current `xs:dateTime`, whose timezone is the implicit one.
#[derive(Debug)]
pub struct Expression {
    text: Box<str>,
    pub(crate) root: Expr,
    reads_prefixes: bool,
}

/// One side of the comparison that made an expression false.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// The side as it is written.
    pub source: &'a str,
    /// Its items, as text.
    pub values: Vec<String>,
}

impl Expression {
    /// Compiles `text`, or finds its first mistake.
    pub fn compile(text: &str, context: &dyn StaticContext) -> Result<Self, CompileError> {
        let (root, reads_prefixes) = parse::parse(text, context).map_err(|error| *error)?;
        Ok(Self { text: text.into(), root, reads_prefixes })
    }

    /// Whether it needs the document's namespace declarations in its [`Tree`]. Few expressions do.
    pub fn reads_prefixes(&self) -> bool {
        self.reads_prefixes
    }

    /// The text that it was compiled from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its effective boolean value.
    pub fn holds(
        &self,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
        now: DateTime,
    ) -> Result<bool, DynamicError> {
        let (mut evaluator, focus) = Evaluator::new(element, value, now);
        evaluator.truth(&self.root, focus.as_ref()).map_err(|error| *error)
    }

    /// Its items, as text.
    pub fn evaluate(
        &self,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
        now: DateTime,
    ) -> Result<Vec<String>, DynamicError> {
        let (mut evaluator, focus) = Evaluator::new(element, value, now);
        let items = evaluator.evaluate(&self.root, focus.as_ref()).map_err(|error| *error)?;
        Ok(texts(&evaluator, &items))
    }

    /// The sides of the comparison that makes it false, if one does, looking through `and`, `if` and `every`.
    /// A side that is a literal explains nothing and is left out.
    pub fn explain(&self, element: Option<(&Tree, NodeId)>, value: Option<&Value>, now: DateTime) -> Vec<Operand<'_>> {
        let (mut evaluator, focus) = Evaluator::new(element, value, now);
        let sides = failing_sides(&mut evaluator, &self.root, focus.as_ref()).unwrap_or_default();
        sides.into_iter().map(|(range, values)| Operand { source: &self.text[range], values }).collect()
    }
}

type Side = (std::ops::Range<usize>, Vec<String>);

fn failing_sides<'a>(evaluator: &mut Evaluator<'a>, expr: &'a Expr, focus: Option<&Focus<'a>>) -> Outcome<Vec<Side>> {
    let mut sides = Vec::new();
    match expr {
        Expr::And(terms) => {
            for term in terms {
                if !evaluator.truth(term, focus)? {
                    return failing_sides(evaluator, term, focus);
                }
            }
        }
        Expr::If(branches, otherwise) => {
            let chosen = evaluator.branch(branches, otherwise, focus)?;
            return failing_sides(evaluator, chosen, focus);
        }
        Expr::Loop(Loop::Every, parts) => {
            if let Some(item) = evaluator.witness(parts, false, focus)? {
                return evaluator.with_variable(item, |evaluator| failing_sides(evaluator, &parts[1], focus));
            }
        }
        Expr::Comparison(comparison) if !evaluator.truth(expr, focus)? => {
            for (side, range) in comparison.sides.iter().zip(&comparison.ranges).filter(|(side, _)| !is_literal(side)) {
                let items = evaluator.evaluate(side, focus)?;
                sides.push((range.clone(), texts(evaluator, &items)));
            }
        }
        _ => {}
    }
    Ok(sides)
}

fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(_) => true,
        Expr::Signed { operand, .. } => is_literal(operand),
        Expr::Sequence(items) => items.iter().all(is_literal),
        Expr::Range(ends) => ends.iter().all(is_literal),
        _ => false,
    }
}

fn texts<'a>(evaluator: &Evaluator<'a>, items: &Sequence<'a>) -> Vec<String> {
    items.iter().map(|item: &Item<'a>| evaluator.text(item).into_owned()).collect()
}
