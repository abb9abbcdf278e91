//! XSLT's patterns (XSLT 3.0, 5.5), which say what nodes a rule or a key is for.
//!
//! The usual kind is matched backwards, from the nodes that have its last name. Any other is evaluated as `//(pattern)`.

use crate::error::XPathResult;
use crate::evaluate::{Evaluator, Focus, effective_boolean};
use crate::optimize::{self, Repeat, form_of, uses};
use crate::program::{Frame, Program};
use crate::syntax::{Axis, Expr, SetOperator, Slot, Step};
use crate::tree::{NONE, Node, NodeKind};
use crate::value::{Item, Sequence};
use crate::{CompileError, DynamicError, StaticContext, parse};

/// A compiled pattern.
#[derive(Debug)]
pub struct Pattern {
    alternatives: Vec<Alternative>,
    slots: u32,
    current: Option<Slot>,
}

#[derive(Debug)]
enum Alternative {
    Steps {
        /// Whether it starts with `/`.
        is_rooted: bool,
        /// Each with whether a predicate calls `position()` or `last()`.
        steps: Vec<(Step, bool)>,
    },
    /// With whether it depends on the context node.
    Other(Expr, bool),
}

fn is_downward(part: &Expr) -> bool {
    matches!(part, Expr::Step(step) if match step.axis {
        Axis::Child | Axis::Attribute => true,
        Axis::Descendant | Axis::DescendantOrSelf | Axis::AttributeBelow => step.plain == step.predicates.len(),
        _ => false,
    })
}

fn split_unions(expr: Expr, branches: &mut Vec<Expr>) {
    match expr {
        Expr::Set(first, rest) if rest.iter().all(|(operator, _)| *operator == SetOperator::Union) => {
            std::iter::once(*first)
                .chain(rest.into_iter().map(|(_, other)| other))
                .for_each(|branch| split_unions(branch, branches));
        }
        _ => branches.push(expr),
    }
}

impl Program {
    /// Compiles a pattern, or finds its first mistake. It sees no local variables.
    pub fn compile_pattern(&mut self, text: &str, context: &dyn StaticContext) -> Result<Pattern, CompileError> {
        let parse::Syntax { mut root, slots, current, .. } =
            parse::parse(text, context, self, &Frame::default()).map_err(|error| *error)?;
        optimize::fold(&mut root, self);
        let (mut branches, mut alternatives, outer) = (Vec::new(), Vec::new(), current.map_or(0, |slot| slot + 1));
        split_unions(root, &mut branches);
        for mut branch in branches {
            let parts =
                if let Expr::Path(parts) = &mut branch { &mut parts[..] } else { std::slice::from_mut(&mut branch) };
            let is_rooted = matches!(parts[0], Expr::Root);
            let parts = &mut parts[usize::from(is_rooted)..];
            if parts.len() > xmlproof_diagnostics::limits::XPATH_NESTING || !parts.iter().all(is_downward) {
                let reads_focus = uses(&mut branch, outer).focus;
                optimize::plan(&mut branch, self, context.dialect(), Repeat::EVERYTHING, outer);
                alternatives.push(Alternative::Other(branch, reads_focus));
                continue;
            }
            let (count, mut steps) = (parts.len(), Vec::new());
            for part in parts {
                let Expr::Step(mut step) = std::mem::take(part) else { continue };
                let counts_positions = step.predicates.iter_mut().any(|predicate| uses(predicate, outer).position);
                for predicate in &mut step.predicates {
                    // An ancestor is asked again for each of its descendants.
                    let repeat = if steps.len() + 1 < count { Repeat::Variables(outer) } else { Repeat::EVERYTHING };
                    optimize::plan(predicate, self, context.dialect(), repeat, outer);
                }
                steps.push((*step, counts_positions));
            }
            alternatives.push(Alternative::Steps { is_rooted, steps });
        }
        Ok(Pattern { alternatives, slots, current })
    }
}

impl Pattern {
    fn paths(&self) -> impl Iterator<Item = Option<(bool, &[(Step, bool)])>> {
        self.alternatives.iter().map(|alternative| match alternative {
            Alternative::Steps { is_rooted, steps } => Some((*is_rooted, &steps[..])),
            Alternative::Other(..) => None,
        })
    }

    /// Whether it plainly matches every node that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        let forms =
            |step: &Step| step.predicates.iter().map(|predicate| form_of(&[predicate])).collect::<Option<Vec<_>>>();
        let step_covers = |own: &Step, other: &Step| {
            own.test.covers(&other.test)
                && (own.predicates.is_empty()
                    || forms(own).zip(forms(other)).is_some_and(|(own, other)| other.starts_with(&own)))
        };
        let path_covers = |(is_rooted, own): (bool, &[(Step, bool)]),
                           (other_is_rooted, other): (bool, &[(Step, bool)])| {
            let starts_anywhere = own.first().is_some_and(|(first, _)| !is_rooted || first.axis == Axis::Descendant);
            let is_attribute = |step: &Step| matches!(step.axis, Axis::Attribute | Axis::AttributeBelow);
            let mut pairs = own.iter().enumerate().rev().zip(other.iter().rev());
            let has_room =
                if starts_anywhere { own.len() <= other.len() } else { other_is_rooted && own.len() == other.len() };
            has_room
                && pairs.all(|((index, (own, _)), (other, _))| {
                    (own.axis == other.axis
                        || index == 0 && starts_anywhere && is_attribute(own) == is_attribute(other))
                        && step_covers(own, other)
                })
        };
        other.paths().all(|other| other.is_some_and(|other| self.paths().flatten().any(|own| path_covers(own, other))))
    }

    /// The namespace and local name of each element that its steps name.
    pub fn element_names(&self) -> Vec<(&str, &str)> {
        let tests = self.paths().flatten().flat_map(|(_, steps)| steps).map(|(step, _)| &step.test);
        tests
            .filter(|test| test.kind == Some(NodeKind::Element))
            .filter_map(|test| test.namespace.as_deref().zip(test.local.as_deref()))
            .collect()
    }

    /// The default priority of a template with this pattern (XSLT 3.0, 6.5), for its most specific alternative.
    pub fn priority(&self) -> f64 {
        let priority = |path: Option<(bool, &[(Step, bool)])>| match path {
            Some((false, [(step, _)])) if step.predicates.is_empty() => {
                [-0.5, -0.25, 0.0][usize::from(step.test.local.is_some()) + usize::from(step.test.namespace.is_some())]
            }
            Some((true, [])) => -0.5,
            _ => 0.5,
        };
        self.paths().map(priority).fold(-0.5, f64::max)
    }
}

type Failed<'f, 'a> = &'f mut dyn FnMut(Node<'a>, Box<DynamicError>);

impl<'a> Evaluator<'a> {
    /// Adds to `found` the nodes under `root` that match and are not `taken`, in no order and perhaps twice.
    ///
    /// As in XSLT, a node for which a predicate raises an error does not match. `failed` is told of it.
    pub fn find_matches(
        &mut self,
        pattern: &'a Pattern,
        root: Node<'a>,
        taken: &dyn Fn(Node<'a>) -> bool,
        found: &mut Vec<Node<'a>>,
        failed: Failed<'_, 'a>,
    ) -> XPathResult<()> {
        self.in_frame(pattern.slots, |evaluator| {
            for alternative in &pattern.alternatives {
                let (is_rooted, steps) = match alternative {
                    Alternative::Steps { is_rooted, steps } => (*is_rooted, steps),
                    Alternative::Other(expr, reads_focus) => {
                        for origin in root.descendants_or_self().take(if *reads_focus { usize::MAX } else { 1 }) {
                            evaluator.bind_current(pattern, origin);
                            match evaluator.evaluate(expr, Some(&origin.into())) {
                                Ok(items) => found.extend(
                                    items
                                        .iter()
                                        .filter_map(Item::node)
                                        .filter(|&node| root.contains(node) && !taken(node)),
                                ),
                                Err(error) if error.is_limit() => return Err(error),
                                Err(error) => failed(origin, error),
                            }
                            evaluator.allow_items(found.len() / 2)?;
                        }
                        continue;
                    }
                };
                if steps.iter().any(|(step, _)| evaluator.tested_name(&step.test, root) == Some(NONE)) {
                    continue;
                }
                let last = steps.last().map(|(step, _)| step);
                let last_name = last.and_then(|step| evaluator.tested_name(&step.test, root));
                let listed = last_name.map(|name| root.tree.names.nodes(name));
                let count = listed.map_or(if last.is_some() { root.tree.entries.len() } else { 1 }, <[u32]>::len);
                let (kind, by_name) = (last.and_then(|step| step.test.kind), last.and_then(first_name_test));
                let parent_name = match &steps[..] {
                    [.., (parent, _), (last, _)] if matches!(last.axis, Axis::Child | Axis::Attribute) => {
                        evaluator.tested_name(&parent.test, root)
                    }
                    _ => None,
                };
                if parent_name.zip(last_name).is_some_and(|(parent, name)| !root.tree.names.may_hold(parent, name)) {
                    continue;
                }
                evaluator.spend(count)?;
                let stored = |number| Node::at(root.tree, listed.map_or(number as u32, |nodes| nodes[number]));
                let may_be_text = last.is_some() && listed.is_none() && kind.is_none_or(|kind| kind == NodeKind::Text);
                let texts = may_be_text.then(|| root.descendants().filter(|node| !node.is_stored()));
                for node in (0..count).map(stored).chain(texts.into_iter().flatten()) {
                    let is_ruled_out = listed.is_none()
                        && (kind.is_some_and(|kind| kind != node.kind())
                            || by_name.is_some_and(|place| evaluator.known_for_name(place, node) == Some(false)));
                    let has_other_parent = |name| node.parent().is_none_or(|parent| parent.entry().name != name);
                    if is_ruled_out || parent_name.is_some_and(has_other_parent) || taken(node) {
                        continue;
                    }
                    evaluator.bind_current(pattern, node);
                    match evaluator.matches_steps(is_rooted, steps, node) {
                        Ok(matches) => found.extend(matches.then_some(node)),
                        Err(error) if error.is_limit() => return Err(error),
                        Err(error) => failed(node, error),
                    }
                }
            }
            Ok(())
        })
    }

    /// Whether one node matches.
    pub fn matches(&mut self, pattern: &'a Pattern, node: Node<'a>) -> XPathResult<bool> {
        self.in_frame(pattern.slots, |evaluator| {
            evaluator.bind_current(pattern, node);
            for alternative in &pattern.alternatives {
                let matches = match alternative {
                    Alternative::Steps { is_rooted, steps } => evaluator.matches_steps(*is_rooted, steps, node),
                    Alternative::Other(expr, _) => node.ancestors_or_self().try_fold(false, |found, origin| {
                        Ok(found
                            || evaluator
                                .evaluate(expr, Some(&origin.into()))?
                                .iter()
                                .any(|item| item.node() == Some(node)))
                    }),
                };
                if matches.or_else(|error| if error.is_limit() { Err(error) } else { Ok(false) })? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn bind_current(&mut self, pattern: &Pattern, node: Node<'a>) {
        if let Some(slot) = pattern.current {
            self.bind(slot, Ok(Item::Node(node).alone()));
        }
    }

    fn matches_steps(&mut self, is_rooted: bool, steps: &'a [(Step, bool)], node: Node<'a>) -> XPathResult<bool> {
        let Some(((step, counts_positions), before)) = steps.split_last() else {
            return Ok(!is_rooted || node.kind() == NodeKind::Document);
        };
        self.spend(1)?;
        let passes_test = self
            .tested_name(&step.test, node)
            .map_or_else(|| step.test.accepts(self, node), |name| name != NONE && name == node.name_number());
        if !passes_test
            || (node.kind() == NodeKind::Attribute) != matches!(step.axis, Axis::Attribute | Axis::AttributeBelow)
        {
            return Ok(false);
        }
        let is_reached = match step.axis {
            Axis::Child if before.is_empty() && !is_rooted => node.parent().is_some() || step.test.kind.is_some(),
            Axis::Child | Axis::Attribute => {
                node.parent().map_or(Ok(false), |parent| self.matches_steps(is_rooted, before, parent))?
            }
            Axis::Descendant if before.is_empty() => node.parent().is_some(),
            axis => {
                let mut origins = node.ancestors_or_self().skip(usize::from(axis != Axis::DescendantOrSelf));
                origins
                    .find_map(|origin| {
                        Some(self.matches_steps(is_rooted, before, origin)).filter(|outcome| *outcome != Ok(false))
                    })
                    .unwrap_or(Ok(false))?
            }
        };
        Ok(is_reached && (step.predicates.is_empty() || self.passes_predicates(step, *counts_positions, node)?))
    }

    fn passes_predicates(&mut self, step: &'a Step, mut counts_positions: bool, node: Node<'a>) -> XPathResult<bool> {
        let focus = Focus::from(node);
        for (index, predicate) in step.predicates.iter().enumerate() {
            let passes = match index < step.plain {
                true => self.truth(predicate, Some(&focus))?,
                false if counts_positions => break,
                false => match &self.evaluate(predicate, Some(&focus))?[..] {
                    [Item::Atom(atom)] if atom.numeric_type().is_some() => {
                        counts_positions = true;
                        break;
                    }
                    value => effective_boolean(value)?,
                },
            };
            if !passes {
                return Ok(false);
            }
        }
        let Some(parent) = node.parent().filter(|_| counts_positions) else { return Ok(true) };
        let mut siblings = Sequence::Empty;
        self.step(step, parent, usize::MAX, &mut siblings)?;
        Ok(siblings.iter().any(|sibling| sibling.node() == Some(node)))
    }
}

/// The place of a test of names that is the first condition of `step`.
fn first_name_test(step: &Step) -> Option<u32> {
    let first = step.predicates.first()?;
    match if let Expr::And(terms) = first { terms.first()? } else { first } {
        Expr::ByName(place, _) => Some(*place),
        _ => None,
    }
}
