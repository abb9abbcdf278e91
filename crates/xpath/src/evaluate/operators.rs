//! Brings operands to the form that each operator needs (XPath 3.1, 3.4 to 3.7).

use hashbrown::HashSet;
use xmlproof_datatypes::{Builtin, Decimal};

use super::{Evaluator, Focus, at_most_one, effective_boolean};
use crate::DynamicError;
use crate::arithmetic::{calculate, signed};
use crate::cast::{convert, untyped_to};
use crate::compare::{compare, compare_as_version_1, compare_loosely};
use crate::error::XPathResult;
use crate::syntax::{Arithmetic, CodeList, Comparison, ComparisonKind, Expr, Relation, SetOperator};
use crate::value::{Atom, Item, Sequence};

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn operand(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Option<Atom<'a>>> {
        at_most_one(self.atomized(expr, focus)?)
    }

    fn number(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Option<Atom<'a>>> {
        self.operand(expr, focus)?.map(|atom| untyped_to(atom, Builtin::Double)).transpose()
    }

    /// `None` is the empty sequence.
    pub(super) fn comparison(
        &mut self,
        comparison: &'a Comparison,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Option<bool>> {
        let Comparison { relation, sides: [left, right], .. } = comparison;
        match comparison.kind {
            ComparisonKind::General | ComparisonKind::Version1 => self.any_pair(comparison, focus).map(Some),
            ComparisonKind::Value => {
                let sides = self.operand(left, focus)?.zip(self.operand(right, focus)?);
                self.spend(sides.as_ref().map_or(0, |(left, _)| left.weight()))?;
                sides.map(|(left, right)| compare(&left, *relation, &right, self.timezone())).transpose()
            }
            ComparisonKind::Node => match (&self.nodes(left, focus)?[..], &self.nodes(right, focus)?[..]) {
                ([left], [right]) => Ok(Some(relation.admits(Some(left.node().cmp(&right.node()))))),
                ([] | [_], [] | [_]) => Ok(None),
                _ => Err(DynamicError::wrong_type("`is`, `<<` and `>>` compare single nodes")),
            },
        }
    }

    fn any_pair(&mut self, comparison: &'a Comparison, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        let Comparison { kind, relation, sides: [left, right], .. } = comparison;
        if let (ComparisonKind::General, Expr::Literal(other)) = (kind, right) {
            if let Some(value) = self.direct(left, focus) {
                self.spend(4)?;
                return value.atom().map_or(Ok(false), |one| compare_loosely(&one, *relation, other, self.timezone()));
            }
            let left = self.evaluate(left, focus).and_then(|left| self.atomize(left))?;
            return self.any_with(&left, comparison, other);
        }
        let left = self.evaluate(left, focus)?;
        if let (Relation::Equal, Some(ends)) = (relation, right.as_range())
            && let Some(is_inside) = self.is_in_range(&left, ends, focus)?
        {
            return Ok(is_inside);
        }
        let right = self.evaluate(right, focus)?;
        let is_boolean = |side: &[Item<'_>]| matches!(side, [Item::Atom(Atom::Boolean(_))]);
        if *kind == ComparisonKind::Version1 && (is_boolean(&left) || is_boolean(&right)) {
            return Ok(relation.admits(Some(effective_boolean(&left)?.cmp(&effective_boolean(&right)?))));
        }
        if left.is_empty() || right.is_empty() {
            return Ok(false);
        }
        if let Some(place) = comparison.index
            && let Some(is_found) = self.search(place, &left, &right)?
        {
            return Ok(is_found);
        }
        let left = self.atomize(left)?;
        for other in self.atomize(right)?.iter().filter_map(Item::atom) {
            if self.any_with(&left, comparison, other)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn any_with(&mut self, left: &[Item<'a>], comparison: &Comparison, other: &Atom<'_>) -> XPathResult<bool> {
        for one in left.iter().filter_map(Item::atom) {
            self.spend(one.weight())?;
            let holds = match comparison.kind {
                ComparisonKind::Version1 => compare_as_version_1(one, comparison.relation, other),
                _ => compare_loosely(one, comparison.relation, other, self.timezone())?,
            };
            if holds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `$value = 1 to 1000000` need not count to a million.
    fn is_in_range(
        &mut self,
        left: &Sequence<'a>,
        ends: &'a [Expr; 2],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Option<bool>> {
        let [Item::Atom(atom)] = &self.atomize(left.clone())?[..] else { return Ok(None) };
        let Some(number) = atom.as_decimal() else { return Ok(None) };
        let ends = self.range_ends(ends, focus)?;
        Ok(Some(number.is_integer() && ends.is_some_and(|(first, last)| first <= number && number <= last)))
    }

    pub(super) fn is_in_list(&mut self, list: &'a CodeList, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        let code = self.operand(&list.code, focus)?;
        let (code, separator) = (code.as_ref().map(Atom::text).unwrap_or_default(), list.separator);
        self.spend(code.len() / 16)?;
        if !code.contains(separator) {
            return Ok(list.codes.contains(&*code));
        }
        self.spend(list.list.len() / 16)?;
        Ok(list.list.contains(&format!("{separator}{code}{separator}")))
    }

    pub(super) fn arithmetic(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Arithmetic, Expr)],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Option<Atom<'a>>> {
        let Some(mut result) = self.number(first, focus)? else { return Ok(None) };
        for (operator, operand) in rest {
            let Some(operand) = self.number(operand, focus)? else { return Ok(None) };
            result = self.calculate(&result, *operator, &operand)?;
        }
        Ok(Some(result))
    }

    pub(crate) fn calculate(
        &mut self,
        left: &Atom<'_>,
        operator: Arithmetic,
        right: &Atom<'_>,
    ) -> XPathResult<Atom<'a>> {
        let result = calculate(left, operator, right, self.timezone())?;
        let is_linear = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
        self.spend(
            result.weight() + if is_linear { 0 } else { (left.weight() + right.weight()).saturating_pow(2) / 16 },
        )?;
        Ok(result)
    }

    pub(super) fn signed(
        &mut self,
        operand: &'a Expr,
        negate: bool,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Option<Atom<'a>>> {
        self.number(operand, focus)?.map(|number| signed(&number, negate)).transpose()
    }

    fn range_ends(
        &mut self,
        ends: &'a [Expr; 2],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Option<(Decimal, Decimal)>> {
        let mut integer = |end: &'a Expr| -> XPathResult<Option<Decimal>> {
            let atom = self.operand(end, focus)?.map(|atom| convert(atom, Builtin::Integer)).transpose()?;
            Ok(atom.and_then(|atom| atom.as_decimal()))
        };
        Ok(integer(&ends[0])?.zip(integer(&ends[1])?))
    }

    pub(super) fn range(&mut self, ends: &'a [Expr; 2], focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let ends = self.range_ends(ends, focus)?.filter(|(first, last)| first <= last);
        let Some((first, last)) = ends else { return Ok(Sequence::Empty) };
        let gaps = (&last - &first).to_i64().and_then(|gaps| usize::try_from(gaps).ok()).unwrap_or(usize::MAX);
        self.allow_items(gaps.saturating_add(1))?;
        self.spend(gaps.saturating_mul(last.total_digits().max(first.total_digits())))?;
        let small = first.to_i64().filter(|_| last.to_i64().is_some());
        let number = |offset: usize| match small {
            Some(first) => Atom::integer(first + offset as i64),
            None => Atom::decimal(Builtin::Integer, &first + &offset.into()),
        };
        Ok((0..=gaps).map(|offset| Item::Atom(number(offset))).collect::<Vec<_>>().into())
    }

    fn nodes(&mut self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        let items = self.evaluate(expr, focus)?;
        if matches!(expr, Expr::Step(_)) {
            return Ok(items);
        }
        self.spend(items.len())?;
        match items.iter().find(|item| item.node().is_none()) {
            Some(item) => {
                Err(DynamicError::wrong_type(format!("this operator needs nodes, but found {}", item.describe())))
            }
            None => Ok(items),
        }
    }

    pub(super) fn combine(
        &mut self,
        first: &'a Expr,
        rest: &'a [(SetOperator, Expr)],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let mut nodes = self.nodes(first, focus)?;
        for (operator, operand) in rest {
            let others = self.nodes(operand, focus)?;
            if *operator == SetOperator::Union {
                self.append(&mut nodes, others)?;
            } else {
                let identity =
                    |item: &Item<'_>| item.node().map(|node| (std::ptr::from_ref(node.tree), node.index, node.part));
                let others: HashSet<_> = others.iter().map(identity).collect();
                let stays =
                    |node: &&Item<'a>| others.contains(&identity(node)) == (*operator == SetOperator::Intersect);
                self.spend(nodes.len())?;
                nodes = nodes.iter().filter(stays).cloned().collect();
            }
        }
        nodes.sort_nodes();
        Ok(nodes)
    }
}

impl Expr {
    /// The expression without what the optimizer has wrapped it in.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Memo(memo) => memo.expr.bare(),
            Self::IfNamed(_, inner) | Self::ByName(_, inner) => inner.bare(),
            _ => self,
        }
    }

    fn as_range(&self) -> Option<&[Self; 2]> {
        if let Self::Range(ends) = self.bare() { Some(ends) } else { None }
    }
}
