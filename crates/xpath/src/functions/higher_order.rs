//! Functions on functions (Functions and Operators, 16). The array functions share their loops.

use super::{Call, Function, ITEMS, Parameter, Wanted, callback, function, integer, maybe, sorted_order};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::value::{Atom, Item, Sequence};

const FUNCTION: Parameter = Parameter::One(Wanted::Function(None));
pub(super) const OPTIONAL_COLLATION: Parameter = Parameter::Optional(Wanted::Collation);

pub(super) const ALL: &[Function] = &[
    function("function-name", &[FUNCTION], |call| match call.items(0) {
        [Item::Function(closure)] => maybe(closure.inline.name.clone()),
        _ => maybe(None),
    }),
    function("function-arity", &[FUNCTION], |call| integer(call.items(0)[0].arity().unwrap_or(0))),
    function("apply", &[FUNCTION, Parameter::One(Wanted::Array)], |call| call.invoke(0, call.array(1).members.clone())),
    function("for-each", &[ITEMS, callback(1)], |call| on_items(call, for_each)),
    function("filter", &[ITEMS, callback(1)], |call| on_items(call, filter)),
    function("sort", &[ITEMS, OPTIONAL_COLLATION, callback(1)], |call| on_items(call, sort))
        .last_optional()
        .last_optional(),
    function("fold-left", &[ITEMS, ITEMS, callback(2)], |call| fold_left(call, singles(call, 0))),
    function("fold-right", &[ITEMS, ITEMS, callback(2)], |call| fold_right(call, singles(call, 0))),
    function("for-each-pair", &[ITEMS, ITEMS, callback(2)], |call| {
        let results = for_each_pair(call, singles(call, 0), singles(call, 1))?;
        concatenated(call, results)
    }),
];

type Values<'a> = Vec<Sequence<'a>>;

fn singles<'a>(call: &Call<'_, 'a>, index: usize) -> Values<'a> {
    call.items(index).iter().cloned().map(Item::alone).collect()
}

pub(super) fn concatenated<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Sequence<'a>> {
    let mut items = Sequence::Empty;
    values.into_iter().try_for_each(|value| call.evaluator.append(&mut items, value))?;
    Ok(items)
}

fn on_items<'a>(
    call: &mut Call<'_, 'a>,
    body: fn(&mut Call<'_, 'a>, Values<'a>) -> XPathResult<Values<'a>>,
) -> XPathResult<Sequence<'a>> {
    let results = body(call, singles(call, 0))?;
    concatenated(call, results)
}

pub(super) fn for_each<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Values<'a>> {
    values.into_iter().map(|value| call.invoke(1, vec![value])).collect()
}

pub(super) fn for_each_pair<'a>(
    call: &mut Call<'_, 'a>,
    left: Values<'a>,
    right: Values<'a>,
) -> XPathResult<Values<'a>> {
    left.into_iter().zip(right).map(|(one, other)| call.invoke(2, vec![one, other])).collect()
}

pub(super) fn filter<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Values<'a>> {
    let (mut kept, boolean) = (Vec::new(), super::one_of(xmlproof_datatypes::Builtin::Boolean).sequence_type());
    for value in values {
        let verdict = call.invoke(1, vec![value.clone()])?;
        let verdict = call.evaluator.convert(verdict, &boolean);
        match verdict
            .map_err(|error| DynamicError::new(error.code, format!("a filter must give a boolean: {error}")))?[..]
        {
            [Item::Atom(Atom::Boolean(true))] => kept.push(value),
            _ => continue,
        }
    }
    Ok(kept)
}

pub(super) fn sort<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Values<'a>> {
    let mut keys = Vec::new();
    for value in &values {
        let key = if call.has(2) { call.invoke(2, vec![value.clone()])? } else { value.clone() };
        keys.push(call.evaluator.atomize(key)?);
    }
    Ok(sorted_order(call.evaluator, &keys)?.into_iter().map(|index| values[index].clone()).collect())
}

pub(super) fn fold_left<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Sequence<'a>> {
    values.into_iter().try_fold(call.take(1), |so_far, value| call.invoke(2, vec![so_far, value]))
}

pub(super) fn fold_right<'a>(call: &mut Call<'_, 'a>, values: Values<'a>) -> XPathResult<Sequence<'a>> {
    values.into_iter().try_rfold(call.take(1), |so_far, value| call.invoke(2, vec![value, so_far]))
}
