//! Paths, steps and predicates (XPath 3.1, 3.3).

use super::{Evaluator, Focus, effective_boolean, required};
use crate::DynamicError;
use crate::compare::is_equal;
use crate::error::XPathResult;
use crate::optimize::is_condition;
use crate::sequence_type::NodeTest;
use crate::syntax::{Axis, Expr, Filter, Need, Step};
use crate::tree::{NONE, Node, NodeKind};
use crate::value::{Atom, Item, Sequence};

#[cold]
fn not_a_node(code: &'static str, item: &Item<'_>) -> Box<DynamicError> {
    DynamicError::new(code, format!("a step needs a node to start from, but found {}", item.describe()))
}

#[inline]
fn context_node<'a>(focus: Option<&Focus<'a>>) -> XPathResult<Node<'a>> {
    let item = &required(focus)?.item;
    item.node().ok_or_else(|| not_a_node("XPTY0020", item))
}

/// The position that a predicate such as `[2]` asks for.
fn fixed_position(predicate: &Expr) -> Option<usize> {
    if let Expr::Literal(Atom::Fixed(_, units, 0)) = predicate {
        Some(usize::try_from(*units).unwrap_or(0))
    } else {
        None
    }
}

impl<'a> Evaluator<'a> {
    /// Whether the context node's tree is known to lack something that a path needs.
    #[inline]
    pub(super) fn lacks_any(&self, needs: &[Need], focus: Option<&Focus<'a>>) -> bool {
        self.lacks_any_of(needs)
            && focus.and_then(|focus| focus.item.node()).is_some_and(|node| self.is_in_own_tree(node))
    }

    #[inline]
    pub(super) fn lacks_any_of(&self, needs: &[Need]) -> bool {
        let names = &self.names[..];
        needs.iter().any(|need| {
            let name = names[need.name as usize];
            let may_hold =
                |parent: u32| names[parent as usize] != NONE && self.tree.names.may_hold(names[parent as usize], name);
            name == NONE || need.parents[0] != NONE && !need.parents.into_iter().any(may_hold)
        })
    }

    /// The number that `node`'s tree has for the name that `test` asks for, if it asks for just a name.
    #[inline]
    pub(crate) fn tested_name(&self, test: &NodeTest, node: Node<'_>) -> Option<u32> {
        let name = test.name?;
        if self.is_in_own_tree(node) {
            return Some(self.names[name as usize]);
        }
        Some(node.tree.names.find(test.kind?, test.namespace.as_ref()?, test.local.as_ref()?))
    }

    pub(super) fn document(&self, focus: Option<&Focus<'a>>) -> XPathResult<Node<'a>> {
        Some(self.root_of(context_node(focus)?)).filter(|root| root.kind() == NodeKind::Document).ok_or_else(|| {
            let message =
                "a path cannot start with `/`, because the element is seen without its document; start it with `./`";
            DynamicError::new("XPDY0050", message)
        })
    }

    /// Whether `expr` gives any item. It stops at the first where it can.
    pub(super) fn exists(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        if let Some((count, _)) = self.direct_origin(focus).and_then(|origin| self.direct_nodes(expr, origin)) {
            return self.spend(4).map(|()| count > 0);
        }
        let items = match expr {
            Expr::Step(step) => self.step_from(step, focus, 1)?,
            Expr::IfNamed(names, _) if self.lacks_any(names, focus) => return Ok(false),
            Expr::IfNamed(_, path) => return self.exists(path, focus),
            Expr::Filter(filter) => self.filter(filter, focus, 1)?,
            Expr::Path(parts) if let [before @ .., Expr::Step(last)] = &parts[..] => {
                let mut found = Sequence::Empty;
                for item in self.path(before, focus)?.iter() {
                    self.step(last, item.node().ok_or_else(|| not_a_node("XPTY0019", item))?, 1, &mut found)?;
                    if !found.is_empty() {
                        break;
                    }
                }
                found
            }
            _ => self.evaluate(expr, focus)?,
        };
        Ok(!items.is_empty())
    }

    pub(crate) fn path(&mut self, parts: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let mut items = self.evaluate(&parts[0], focus)?;
        for part in &parts[1..] {
            if items.is_empty() {
                break;
            }
            let mut next = Sequence::Empty;
            for (index, item) in items.iter().enumerate() {
                let node = item.node().ok_or_else(|| not_a_node("XPTY0019", item))?;
                if let Expr::Step(step) = part {
                    self.step(step, node, usize::MAX, &mut next)?;
                } else {
                    let more = self.evaluate(
                        part,
                        Some(&Focus { item: Item::Node(node), position: index + 1, size: items.len() }),
                    )?;
                    self.append(&mut next, more)?;
                }
                // Steps from many nodes can reach the same ones again and again.
                if next.len() > 1024 && self.allow_items(2 * next.len()).is_err() && matches!(part, Expr::Step(_)) {
                    self.spend(next.len())?;
                    next.sort_nodes();
                }
            }
            // A kept result is in order already, and may be long.
            if next.len() > 1 && !(items.len() == 1 && matches!(part.bare(), Expr::Step(_) | Expr::Path(_))) {
                self.put_in_order(&mut next)?;
            }
            items = next;
        }
        Ok(items)
    }

    fn put_in_order(&mut self, items: &mut Sequence<'a>) -> XPathResult<()> {
        self.spend(items.len())?;
        match items.iter().filter(|item| item.node().is_some()).count() {
            0 => {}
            nodes if nodes == items.len() => items.sort_nodes(),
            _ => {
                return Err(DynamicError::new("XPTY0018", "the last step of a path gives both nodes and other values"));
            }
        }
        Ok(())
    }

    pub(super) fn simple_map(&mut self, parts: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let mut items = self.evaluate(&parts[0], focus)?;
        for part in &parts[1..] {
            let mut next = Sequence::Empty;
            for (index, item) in items.iter().enumerate() {
                let more =
                    self.evaluate(part, Some(&Focus { item: item.clone(), position: index + 1, size: items.len() }))?;
                self.append(&mut next, more)?;
            }
            items = next;
        }
        Ok(items)
    }

    #[inline]
    pub(super) fn step_from(
        &mut self,
        step: &'a Step,
        focus: Option<&Focus<'a>>,
        most: usize,
    ) -> XPathResult<Sequence<'a>> {
        let mut found = Sequence::Empty;
        self.step(step, context_node(focus)?, most, &mut found)?;
        Ok(found)
    }

    /// Adds the step's nodes to `found`, in document order. It may stop after `most`.
    #[inline]
    pub(crate) fn step(
        &mut self,
        step: &'a Step,
        origin: Node<'a>,
        most: usize,
        found: &mut Sequence<'a>,
    ) -> XPathResult<()> {
        match self.tested_name(&step.test, origin) {
            Some(NONE) => Ok(()),
            // A name includes the kind of node, so children and attributes can be looked through together.
            Some(name)
                if matches!(step.axis, Axis::Child | Axis::Attribute)
                    && step.predicates.is_empty()
                    && origin.is_stored()
                    && !origin.has_many_children() =>
            {
                let (entries, mut at) = (&origin.tree.entries[..origin.entry().end as usize], origin.index + 1);
                while let Some(entry) = entries.get(at as usize) {
                    if entry.name == name {
                        found.push(Item::Node(Node::at(origin.tree, at)));
                    }
                    at = entry.end;
                }
                self.spend(1 + origin.entry().children as usize / 4)
            }
            name => self.any_step(step, origin, name, most, found),
        }
    }

    #[inline(never)]
    fn any_step(
        &mut self,
        step: &'a Step,
        origin: Node<'a>,
        name: Option<u32>,
        most: usize,
        found: &mut Sequence<'a>,
    ) -> XPathResult<()> {
        let root = self.root_index(origin);
        let may_be_text = name.is_none() && step.test.kind.is_none_or(|kind| kind == NodeKind::Text);
        let with_text = may_be_text.then(|| origin.walk_with_text(step.axis, root)).flatten();
        match (name, with_text) {
            (Some(name), _) => {
                self.take_nodes(origin.walk_towards(step.axis, root, name), step, Some(name), most, found)
            }
            (_, Some(nodes)) => self.take_nodes(nodes, step, None, most, found),
            _ if step.axis == Axis::Namespace => {
                let nodes: Box<dyn Iterator<Item = _>> = Box::new(self.namespace_nodes(origin)?.into_iter());
                self.take_nodes(nodes, step, None, most, found)
            }
            _ => self.take_nodes(origin.walk(step.axis, root), step, None, most, found),
        }
    }

    /// Adds those of `nodes` that pass the step's test and predicates.
    fn take_nodes(
        &mut self,
        nodes: impl Iterator<Item = Node<'a>>,
        step: &'a Step,
        name: Option<u32>,
        most: usize,
        found: &mut Sequence<'a>,
    ) -> XPathResult<()> {
        let (plain, counting) = step.predicates.split_at(step.plain);
        let wanted = counting.first().map_or(most, |first| fixed_position(first).unwrap_or(usize::MAX));
        let is_direct = counting.is_empty() && !step.axis.is_reverse();
        let (mut own, mut count) = (Sequence::Empty, 0);
        'nodes: for node in nodes {
            self.spend(1)?;
            if !name.map_or_else(|| step.test.accepts(self, node), |name| node.name_number() == name) {
                continue;
            }
            for predicate in plain {
                if !self.truth(predicate, Some(&node.into()))? {
                    continue 'nodes;
                }
            }
            if is_direct { &mut *found } else { &mut own }.push(Item::Node(node));
            count += 1;
            if count >= wanted {
                break;
            }
        }
        if !own.is_empty() {
            let own = self.select(own, counting, usize::MAX)?;
            found.append(if step.axis.is_reverse() && own.len() > 1 {
                own.iter().rev().cloned().collect()
            } else {
                own
            });
        }
        Ok(())
    }

    pub(crate) fn namespace_nodes(&mut self, element: Node<'a>) -> XPathResult<Vec<Node<'a>>> {
        self.spend(element.ancestors_or_self().map(|one| 4 + 4 * one.declarations().count()).sum())?;
        Ok(element.namespace_nodes())
    }

    pub(super) fn filter(
        &mut self,
        filter: &'a Filter,
        focus: Option<&Focus<'a>>,
        most: usize,
    ) -> XPathResult<Sequence<'a>> {
        let mut items = self.evaluate(&filter.source, focus)?;
        if let Some(join) = filter.join {
            items = self.narrow(items, join, &filter.predicates[0], None, focus);
        }
        self.select(items, &filter.predicates, most)
    }

    /// The items that pass each predicate in turn. It may stop after `most`.
    fn select(&mut self, mut items: Sequence<'a>, predicates: &'a [Expr], most: usize) -> XPathResult<Sequence<'a>> {
        for (number, predicate) in predicates.iter().enumerate() {
            let at =
                |position: usize| items.get(position.wrapping_sub(1)).cloned().map_or(Sequence::Empty, Item::alone);
            items = match predicate {
                _ if items.is_empty() => break,
                _ if let Some(position) = fixed_position(predicate) => at(position),
                Expr::Call(function, ..) if function.name == "last" => at(items.len()),
                // `$digits[$i]` need not look at each item.
                Expr::Variable(slot) if let [Item::Atom(Atom::Fixed(_, units, 0))] = self.variable(*slot)?[..] => {
                    at(usize::try_from(units).unwrap_or(0))
                }
                _ => {
                    let wanted =
                        predicates.get(number + 1).map_or(most, |next| fixed_position(next).unwrap_or(usize::MAX));
                    self.select_by(&items, predicate, wanted)?
                }
            };
        }
        Ok(items)
    }

    fn select_by(&mut self, items: &[Item<'a>], predicate: &'a Expr, most: usize) -> XPathResult<Sequence<'a>> {
        let (mut kept, is_condition) = (Sequence::Empty, is_condition(predicate));
        for (index, item) in items.iter().enumerate() {
            self.spend(1)?;
            let focus = Focus { item: item.clone(), position: index + 1, size: items.len() };
            let passes = if is_condition {
                self.truth(predicate, Some(&focus))?
            } else {
                match &self.evaluate(predicate, Some(&focus))?[..] {
                    [Item::Atom(number)] if number.numeric_type().is_some() => {
                        is_equal(number, &Atom::integer(index as i64 + 1), 0)
                    }
                    value => effective_boolean(value)?,
                }
            };
            if passes {
                kept.push(focus.item);
                if kept.len() >= most {
                    break;
                }
            }
        }
        Ok(kept)
    }
}
