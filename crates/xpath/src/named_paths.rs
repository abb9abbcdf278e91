//! The paths by which an expression reaches nodes from its context element, so that they can be held against a schema.

use crate::Expression;
use crate::syntax::{Axis, Expr, Step};

/// One step of a path that can be followed without a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// To the children with this namespace and local name.
    Child(String, String),
    /// To the descendants with this name.
    Descendant(String, String),
    /// To the attribute with this name.
    Attribute(String, String),
    /// From the context element to its parent, ancestors or siblings.
    Outside,
}

/// `None` where it is unknown what an expression gives.
type Path = Option<Vec<PathStep>>;

/// Longer paths are not followed, so that the work stays in proportion to the expression.
const LONGEST_PATH: usize = 32;

impl Expression {
    /// Every path in it that goes by names alone, and every start of one, in the order written.
    pub fn named_paths(&self) -> Vec<Vec<PathStep>> {
        let mut walk = Walk::default();
        walk.visit(&self.root, &Some(Vec::new()));
        walk.found
    }
}

#[derive(Default)]
struct Walk {
    variables: Vec<Path>,
    found: Vec<Vec<PathStep>>,
}

impl Walk {
    fn visit_all<'a>(&mut self, parts: impl IntoIterator<Item = &'a Expr>, focus: &Path) -> Path {
        parts.into_iter().for_each(|part| _ = self.visit(part, focus));
        None
    }

    /// Notes the paths in `expr`, and returns that of its result.
    fn visit(&mut self, expr: &Expr, focus: &Path) -> Path {
        match expr {
            Expr::ContextItem => focus.clone(),
            Expr::Variable(index) => self.variables.get(*index)?.clone(),
            Expr::Step(step) => self.step(step, focus),
            Expr::Path(first, steps) => {
                let first = self.visit(first, focus);
                steps.iter().fold(first, |focus, step| self.visit(step, &focus))
            }
            Expr::Filter(source, predicates) => {
                let source = self.visit(source, focus);
                self.visit_all(predicates, &source);
                source
            }
            Expr::Loop(_, parts) => {
                let source = self.visit(&parts[0], focus);
                self.variables.push(source);
                self.visit(&parts[1], focus);
                self.variables.pop();
                None
            }
            Expr::Sequence(parts) | Expr::Or(parts) | Expr::And(parts) | Expr::Call(_, parts, ..) => {
                self.visit_all(parts, focus)
            }
            Expr::Range(ends) => self.visit_all(ends.iter(), focus),
            Expr::If(branches, otherwise) => self.visit_all(branches.iter().flatten().chain([&**otherwise]), focus),
            Expr::Comparison(comparison) => self.visit_all(&comparison.sides, focus),
            Expr::Arithmetic(first, rest) => {
                self.visit_all([&**first].into_iter().chain(rest.iter().map(|one| &one.1)), focus)
            }
            Expr::Set(first, rest) => {
                self.visit_all([&**first].into_iter().chain(rest.iter().map(|one| &one.1)), focus)
            }
            Expr::Signed { operand, .. } | Expr::InstanceOf(operand, _) | Expr::Treat(operand, _) => {
                self.visit_all([&**operand], focus)
            }
            Expr::Cast(cast) | Expr::Castable(cast) => self.visit_all([&cast.operand], focus),
            _ => None,
        }
    }

    fn step(&mut self, step: &Step, focus: &Path) -> Path {
        use Axis::{Ancestor, FollowingSibling, Parent, PrecedingSibling};
        let name = step.test.namespace.as_deref().zip(step.test.local.as_deref());
        let path = focus.clone().filter(|path| path.len() < LONGEST_PATH).and_then(|mut path| {
            path.push(match (step.axis, name) {
                (Axis::Child, Some((uri, local))) => PathStep::Child(uri.into(), local.into()),
                (Axis::Descendant, Some((uri, local))) => PathStep::Descendant(uri.into(), local.into()),
                (Axis::Attribute, Some((uri, local))) => PathStep::Attribute(uri.into(), local.into()),
                (Parent | Ancestor | PrecedingSibling | FollowingSibling, _) if path.is_empty() => PathStep::Outside,
                (Parent, _) => {
                    return matches!(path.pop()?, PathStep::Child(..) | PathStep::Attribute(..)).then_some(path);
                }
                _ => return None,
            });
            self.found.push(path.clone());
            Some(path)
        });
        self.visit_all(&step.predicates, &path);
        path
    }
}
