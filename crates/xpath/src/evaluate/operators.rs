//! Brings operands to the form that each operator needs (XPath 2.0, 3.3 to 3.5 and 3.10).

use xmlproof_datatypes::{Builtin, Decimal};

use super::{Evaluator, Focus, at_most_one};
use crate::DynamicError;
use crate::arithmetic::{calculate, signed};
use crate::atom::{Atom, Item, Sequence};
use crate::cast::{convert, untyped_to};
use crate::compare::{compare, compare_loosely};
use crate::error::Outcome;
use crate::sequence_type::SequenceType;
use crate::syntax::{Arithmetic, Comparison, ComparisonKind, Expr, Relation};

impl<'a> Evaluator<'a> {
    fn operand(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> Outcome<Option<Atom<'a>>> {
        at_most_one(self.atomized(expr, focus)?)
    }

    fn number(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> Outcome<Option<Atom<'a>>> {
        self.operand(expr, focus)?.map(|atom| untyped_to(atom, Builtin::Double)).transpose()
    }

    /// `None` is the empty sequence.
    pub(super) fn comparison(
        &mut self,
        comparison: &'a Comparison,
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Option<bool>> {
        let Comparison { relation, sides: [left, right], .. } = comparison;
        match comparison.kind {
            ComparisonKind::General => self.any_pair(left, *relation, right, focus).map(Some),
            ComparisonKind::Value => {
                let sides = self.operand(left, focus)?.zip(self.operand(right, focus)?);
                sides.map(|(left, right)| compare(&left, *relation, &right, self.timezone())).transpose()
            }
            ComparisonKind::Node => match (&self.nodes(left, focus)?[..], &self.nodes(right, focus)?[..]) {
                ([left], [right]) => Ok(Some(relation.admits(Some(left.cmp(right))))),
                ([] | [_], [] | [_]) => Ok(None),
                _ => Err(DynamicError::wrong_type("`is`, `<<` and `>>` compare single nodes")),
            },
        }
    }

    fn any_pair(
        &mut self,
        left: &'a Expr,
        relation: Relation,
        right: &'a Expr,
        focus: Option<&Focus<'a>>,
    ) -> Outcome<bool> {
        let left = self.atomized(left, focus)?;
        // `$value = 1 to 1000000` need not count to a million.
        if let (Relation::Equal, Expr::Range(ends), [Item::Atom(atom)]) = (relation, right, &left[..])
            && let Some(number) = atom.as_decimal()
        {
            let ends = self.range_ends(ends, focus)?;
            return Ok(number.is_integer() && ends.is_some_and(|(first, last)| first <= *number && *number <= last));
        }
        let right = self.atomized(right, focus)?;
        for one in left.iter().filter_map(Item::atom) {
            for other in right.iter().filter_map(Item::atom) {
                self.spend(one.weight() + other.weight())?;
                if compare_loosely(one, relation, other, self.timezone())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Arithmetic, Expr)],
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Option<Atom<'a>>> {
        let Some(mut result) = self.number(first, focus)? else { return Ok(None) };
        for (operator, operand) in rest {
            let Some(operand) = self.number(operand, focus)? else { return Ok(None) };
            result = self.calculate(&result, *operator, &operand)?;
        }
        Ok(Some(result))
    }

    pub fn calculate(&mut self, left: &Atom<'_>, operator: Arithmetic, right: &Atom<'_>) -> Outcome<Atom<'a>> {
        let result = calculate(left, operator, right, self.timezone())?;
        let is_linear = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
        let size = |atom: &Atom<'_>| atom.as_decimal().map_or_else(|| atom.weight(), Decimal::total_digits);
        self.spend(if is_linear { result.weight() } else { (size(left) + size(right)).saturating_pow(2) / 16 })?;
        Ok(result)
    }

    pub(super) fn signed(
        &mut self,
        operand: &'a Expr,
        negate: bool,
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Option<Atom<'a>>> {
        self.number(operand, focus)?.map(|number| signed(&number, negate)).transpose()
    }

    fn range_ends(&mut self, ends: &'a [Expr; 2], focus: Option<&Focus<'a>>) -> Outcome<Option<(Decimal, Decimal)>> {
        let mut integer = |end: &'a Expr| -> Outcome<Option<Decimal>> {
            let atom = self.operand(end, focus)?.map(|atom| convert(atom, Builtin::Integer)).transpose()?;
            Ok(atom.and_then(|atom| atom.as_decimal().cloned()))
        };
        Ok(integer(&ends[0])?.zip(integer(&ends[1])?))
    }

    pub(super) fn range(&mut self, ends: &'a [Expr; 2], focus: Option<&Focus<'a>>) -> Outcome<Sequence<'a>> {
        let ends = self.range_ends(ends, focus)?.filter(|(first, last)| first <= last);
        let Some((first, last)) = ends else { return Ok(Sequence::new()) };
        let gaps = (&last - &first).to_i64().and_then(|gaps| usize::try_from(gaps).ok()).unwrap_or(usize::MAX);
        self.allow_items(gaps.saturating_add(1))?;
        self.spend(gaps.saturating_mul(last.total_digits().max(first.total_digits())))?;
        Ok((0..=gaps).map(|offset| Item::Atom(Atom::integer(&first + &offset.into()))).collect())
    }

    pub(super) fn treat(
        &mut self,
        operand: &'a Expr,
        wanted: &SequenceType,
        focus: Option<&Focus<'a>>,
    ) -> Outcome<Sequence<'a>> {
        let items = self.evaluate(operand, focus)?;
        if !wanted.accepts(self.view, &items) {
            return Err(DynamicError::new("XPDY0050", "the value does not have the type that `treat as` names"));
        }
        Ok(items)
    }
}
