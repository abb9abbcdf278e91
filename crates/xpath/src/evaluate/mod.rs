//! Evaluates an expression within a budget of steps.
//!
//! Whatever is made is paid for by its size, so the budget bounds memory as well as time.

mod calls;
mod direct;
mod index;
mod memory;
mod operators;
mod paths;
mod state;
mod values;

pub(crate) use state::EPOCH;
pub use state::{Evaluator, Focus, Host, Store};
pub(crate) use values::{at_most_one, effective_boolean};

use crate::DynamicError;
use crate::error::XPathResult;
use crate::syntax::{Expr, Loop, LoopKind};
use crate::value::{Atom, Item, Sequence};

/// The focus, where an expression needs one.
#[inline]
pub(crate) fn required<'f, 'a>(focus: Option<&'f Focus<'a>>) -> XPathResult<&'f Focus<'a>> {
    focus.ok_or_else(|| DynamicError::new("XPDY0002", "there is no context item here"))
}

impl<'a> Evaluator<'a> {
    /// The kinds of expression that rules spend their time in. Few enough to keep this function's stack frame small.
    pub(crate) fn evaluate(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        self.spend(1)?;
        match expr {
            Expr::Literal(atom) => Ok(atom.borrowed().alone()),
            Expr::ContextItem => required(focus).map(|focus| focus.item.clone().alone()),
            Expr::Variable(slot) => self.variable(*slot),
            Expr::Step(step) => self.step_from(step, focus, usize::MAX),
            Expr::Path(parts) => self.path(parts, focus),
            Expr::IfNamed(names, _) if self.lacks_any(names, focus) => Ok(Sequence::Empty),
            Expr::IfNamed(_, path) => self.evaluate(path, focus),
            Expr::Call(function, arguments, matcher) => {
                match function
                    .shortcut
                    .and_then(|shortcut| self.direct_call(shortcut, arguments, self.direct_origin(focus)?))
                {
                    Some(value) => Ok(value.atom().into()),
                    None => function.call(self, arguments, matcher.as_deref(), focus),
                }
            }
            Expr::Cast(cast) => cast.apply(self.atomized(&cast.operand, focus)?),
            Expr::Memo(memo) => self.recall(memo, focus),
            Expr::Comparison(comparison) => Ok(self.comparison(comparison, focus)?.map(Atom::Boolean).into()),
            Expr::Arithmetic(first, rest) => Ok(self.arithmetic(first, rest, focus)?.into()),
            Expr::If(branches, otherwise) => {
                let chosen = self.branch(branches, otherwise, focus)?;
                self.evaluate(chosen, focus)
            }
            Expr::HostCall(function, arguments) => self.call_host(*function, arguments, focus),
            _ => self.evaluate_other(expr, focus),
        }
    }

    #[inline(never)]
    fn evaluate_other(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let truth = |truth| Atom::Boolean(truth).alone();
        match expr {
            Expr::Constants(atoms) => self.constants(atoms),
            Expr::Value => self.facet_value(),
            Expr::Global(id) => self.global(*id),
            Expr::Root => self.document(focus).map(|root| Item::Node(root).alone()),
            Expr::Sequence(parts) => self.concatenate(parts, focus),
            Expr::Range(ends) => self.range(ends, focus),
            Expr::Loop(each) if each.kind == LoopKind::For => self.for_each(each, focus),
            Expr::Let(bound, body) => {
                bound.iter().for_each(|(slot, value)| self.defer(*slot, value, focus));
                self.evaluate(body, focus)
            }
            Expr::Signed { negate, operand } => self.signed(operand, *negate, focus).map(Sequence::from),
            Expr::Set(first, rest) => self.combine(first, rest, focus),
            Expr::InstanceOf(operand, wanted) => {
                self.evaluate(operand, focus).and_then(|items| self.is_instance(&items, wanted)).map(truth)
            }
            Expr::Treat(operand, wanted) => self.treat(operand, wanted, focus),
            Expr::Convert(operand, wanted) => {
                self.evaluate(operand, focus).and_then(|items| self.convert(items, wanted))
            }
            Expr::Castable(cast) => {
                self.atomized(&cast.operand, focus).and_then(|items| cast.is_possible(items)).map(truth)
            }
            Expr::SimpleMap(parts) => self.simple_map(parts, focus),
            Expr::Filter(filter) => self.filter(filter, focus, usize::MAX),
            Expr::Apply(parts) => self.apply(parts, focus),
            Expr::Inline(inline) => self.close_over(inline, focus),
            Expr::Map(entries) => self.construct_map(entries, focus),
            Expr::Array(members) => self.evaluate_each(members, focus).and_then(|members| self.array(members)),
            Expr::ArrayOfItems(source) => self.array_of_items(source, focus),
            Expr::Lookup(source, key) => self.lookup(source, key.as_deref(), focus),
            _ => self.truth(expr, focus).map(truth),
        }
    }

    /// The effective boolean value of `expr`.
    pub(crate) fn truth(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        match expr {
            Expr::Not(operand) if matches!(&**operand, Expr::IfNamed(names, _) if self.lacks_any(names, focus)) => {
                Ok(true)
            }
            Expr::Not(operand) => self.truth(operand, focus).map(|truth| !truth),
            Expr::IfNamed(names, _) if self.lacks_any(names, focus) => Ok(false),
            Expr::IfNamed(_, path) => self.truth(path, focus),
            Expr::Exists(operand) => self.exists(operand, focus),
            Expr::Step(_) => self.exists(expr, focus),
            Expr::Path(parts) if matches!(parts.last(), Some(Expr::Step(_))) => self.exists(expr, focus),
            Expr::Or(terms) => self.any_is(true, terms, focus),
            Expr::And(terms) => self.any_is(false, terms, focus).map(|found| !found),
            Expr::Comparison(comparison) => self.comparison(comparison, focus).map(|truth| truth == Some(true)),
            Expr::Loop(each) if each.kind != LoopKind::For => {
                Ok(self.find_witness(each, focus)? == (each.kind == LoopKind::Some))
            }
            Expr::ByName(place, test) => self.test_name(*place, test, required(focus)?),
            Expr::InList(list) => self.is_in_list(list, focus),
            _ => effective_boolean(&self.evaluate(expr, focus)?),
        }
    }

    #[inline]
    fn any_is(&mut self, wanted: bool, terms: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        for term in terms {
            self.spend(1)?;
            if self.truth(term, focus)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The result that a chain of conditions chooses.
    pub(crate) fn branch(
        &mut self,
        branches: &'a [[Expr; 2]],
        otherwise: &'a Expr,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<&'a Expr> {
        for [condition, result] in branches {
            if self.truth(condition, focus)? {
                return Ok(result);
            }
        }
        Ok(otherwise)
    }

    /// Whether an item makes `some` true or `every` false. The variable is left bound to the first that does.
    pub(crate) fn find_witness(&mut self, each: &'a Loop, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        let mut items = self.evaluate(&each.source, focus)?;
        if let Some(join) = each.join {
            items = self.narrow(items, join, &each.body, Some(each.slot), focus);
        }
        for item in items.iter() {
            self.spend(1)?;
            self.bind(each.slot, Ok(item.clone().alone()));
            if self.truth(&each.body, focus)? == (each.kind == LoopKind::Some) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn for_each(&mut self, each: &'a Loop, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let mut items = Sequence::Empty;
        for item in self.evaluate(&each.source, focus)?.iter() {
            self.bind(each.slot, Ok(item.clone().alone()));
            let more = self.evaluate(&each.body, focus)?;
            self.append(&mut items, more)?;
        }
        Ok(items)
    }

    fn concatenate(&mut self, parts: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let mut items = Sequence::Empty;
        for part in parts {
            let more = self.evaluate(part, focus)?;
            self.append(&mut items, more)?;
        }
        Ok(items)
    }

    fn evaluate_each(&mut self, exprs: &'a [Expr], focus: Option<&Focus<'a>>) -> XPathResult<Vec<Sequence<'a>>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.evaluate(expr, focus)?);
        }
        Ok(values)
    }
}
