//! The paths by which an expression reaches nodes from its context element, so that they can be held against a schema.

use hashbrown::HashMap;

use crate::optimize::fold;
use crate::program::{Frame, Program};
use crate::syntax::{Axis, Expr, Slot, Step};
use crate::{Dialect, Expression, StaticContext, parse};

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
        self.paths.clone()
    }
}

/// The paths of an assertion, from its syntax before the optimizer rearranges them.
pub(crate) fn find(text: &str, context: &dyn StaticContext) -> Vec<Vec<PathStep>> {
    let (mut walk, mut program) = (Walk::default(), Program::default());
    if context.dialect() == Dialect::Assertion
        && let Ok(mut syntax) = parse::parse(text, context, &mut program, &Frame::default())
    {
        fold(&mut syntax.root, &mut program);
        walk.visit(&mut syntax.root, &Some(Vec::new()));
    }
    walk.found
}

#[derive(Default)]
struct Walk {
    variables: HashMap<Slot, Path>,
    found: Vec<Vec<PathStep>>,
}

impl Walk {
    fn visit_all(&mut self, parts: &mut [Expr], focus: &Path) {
        parts.iter_mut().for_each(|part| _ = self.visit(part, focus));
    }

    /// Notes the paths in `expr`, and returns that of its result.
    fn visit(&mut self, expr: &mut Expr, focus: &Path) -> Path {
        match expr {
            Expr::ContextItem => focus.clone(),
            Expr::Variable(slot) => self.variables.get(slot)?.clone(),
            Expr::Step(step) => self.step(step, focus),
            Expr::Path(parts) => parts.iter_mut().fold(focus.clone(), |focus, part| self.visit(part, &focus)),
            Expr::Filter(filter) => {
                let source = self.visit(&mut filter.source, focus);
                self.visit_all(&mut filter.predicates, &source);
                source
            }
            Expr::Loop(each) => {
                let source = self.visit(&mut each.source, focus);
                self.variables.insert(each.slot, source);
                self.visit(&mut each.body, focus);
                None
            }
            _ => {
                expr.for_each_child(&mut |child, _| _ = self.visit(child, focus));
                None
            }
        }
    }

    fn step(&mut self, step: &mut Step, focus: &Path) -> Path {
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
        self.visit_all(&mut step.predicates, &path);
        path
    }
}
