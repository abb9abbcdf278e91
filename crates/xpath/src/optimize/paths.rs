//! Plans a path: which names settle it at once, which part is the same for many context nodes, and which steps are joins.

use smallvec::SmallVec;

use super::{Planner, Repeat, Site, find_join, uses};
use crate::Dialect;
use crate::syntax::{Axis, Expr, Filter, Join, Need, SetOperator};
use crate::tree::NONE;

fn joined(mut parts: Vec<Expr>) -> Expr {
    if parts.len() == 1 { parts.remove(0) } else { Expr::Path(parts) }
}

/// Whether it gives only nodes of the context node's tree.
fn stays_in_tree(expr: &Expr) -> bool {
    match expr {
        Expr::Step(_) | Expr::Root | Expr::ContextItem => true,
        Expr::Path(parts) => parts.iter().all(stays_in_tree),
        Expr::Set(first, rest) => stays_in_tree(first) && rest.iter().all(|(_, other)| stays_in_tree(other)),
        _ => false,
    }
}

/// The names without which the path is empty, the last first, as that is most often the one that a document lacks.
fn required_names(parts: &[Expr]) -> SmallVec<[Need; 2]> {
    let name = |part: &Expr| if let Expr::Step(step) = part { step.test.name } else { None };
    let names = |part: &Expr| match part {
        Expr::Set(first, rest) if let [(SetOperator::Union, second)] = &rest[..] => Some([name(first)?, name(second)?]),
        _ => Some([name(part)?; 2]),
    };
    let need = |index: usize| {
        let is_child = matches!(&parts[index], Expr::Step(step) if matches!(step.axis, Axis::Child | Axis::Attribute));
        let parents = parts[..index].last().filter(|_| is_child).and_then(names).unwrap_or([NONE; 2]);
        Some(Need { name: name(&parts[index])?, parents })
    };
    let inside = parts.iter().take_while(|part| stays_in_tree(part)).count();
    (0..inside).rev().filter_map(need).take(4).collect()
}

impl Planner<'_> {
    pub(super) fn plan_path(&mut self, expr: &mut Expr, site: Site) {
        if matches!(expr, Expr::Step(step) if step.predicates.is_empty()) {
            return;
        }
        let mut parts = match std::mem::take(expr) {
            Expr::Path(parts) => parts,
            step => vec![step],
        };
        // In an assertion, a path from `/` must stay an error.
        let names = if self.dialect == Dialect::Assertion || parts.len() == 1 {
            SmallVec::new()
        } else {
            required_names(&parts)
        };
        if site.repeat != Repeat::Never {
            self.share_among_siblings(&mut parts, site);
            parts = self.find_joins(parts, site);
        }
        *expr = joined(parts);
        self.plan_children(expr, site);
        if !names.is_empty() {
            *expr = Expr::IfNamed(names, Box::new(std::mem::take(expr)));
        }
    }

    /// What follows `../` is the same for all the siblings.
    fn share_among_siblings(&mut self, parts: &mut Vec<Expr>, site: Site) {
        let is_bare = |part: &Expr| matches!(part, Expr::Step(step) if step.predicates.is_empty());
        let goes_up = |part: &&Expr| matches!(part, Expr::Step(step) if step.axis == Axis::Parent) && is_bare(part);
        let up = parts.iter().take_while(goes_up).count();
        if up > 0 && matches!(parts.get(up), Some(Expr::Step(_))) {
            let mut rest = joined(parts.split_off(up));
            self.remember(&mut rest, site);
            parts.push(rest);
        }
    }

    /// Turns `a/b[@id = $x]/c` into `(a/b)[@id = $x]/c`, where `a/b` is kept and can be indexed.
    fn find_joins(&mut self, parts: Vec<Expr>, site: Site) -> Vec<Expr> {
        let (mut before, mut reads_focus, mut has_join) = (Vec::new(), false, false);
        for mut part in parts {
            reads_focus |= before.is_empty() && uses(&mut part, site.slots).focus;
            let mut predicates = Vec::new();
            if let Expr::Step(step) = &mut part
                && step.plain == step.predicates.len()
            {
                // A search for a literal is worth an index only where other expressions may search the same nodes.
                let mut first = None;
                for (index, predicate) in step.predicates.iter_mut().enumerate() {
                    let join = find_join(predicate, None, site.slots).map(|(term, key_side)| Join {
                        index: 0,
                        term,
                        key_side,
                    });
                    match join.and_then(|join| join.sides(predicate)) {
                        Some((_, Expr::Literal(_))) if reads_focus || has_join || first.is_some() => {}
                        Some((_, Expr::Literal(_))) => first = Some(index),
                        Some(_) => {
                            first = Some(index);
                            break;
                        }
                        None => {}
                    }
                }
                predicates = step.predicates.split_off(first.unwrap_or(step.plain));
                step.plain = step.predicates.len();
            }
            before.push(part);
            if !predicates.is_empty() {
                let mut source = joined(std::mem::take(&mut before));
                let join = self.join(&source, &mut predicates[0], None, site.slots);
                self.remember(&mut source, site);
                before.push(Expr::Filter(Box::new(Filter { source, predicates, join })));
                has_join = true;
            }
        }
        before
    }
}
