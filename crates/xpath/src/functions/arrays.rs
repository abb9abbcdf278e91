//! Functions on arrays (Functions and Operators, 17.3).

use super::higher_order::{self, OPTIONAL_COLLATION};
use super::{Call, Function, INTEGER, ITEMS, Parameter, Wanted, callback, function, integer};
use crate::DynamicError;
use crate::error::XPathResult;
use crate::value::{Atom, Item, Sequence};

const ARRAY: Parameter = Parameter::One(Wanted::Array);

pub(super) const ALL: &[Function] = &[
    function("array:size", &[ARRAY], |call| integer(call.array(0).members.len())),
    function("array:get", &[ARRAY, INTEGER], |call| Ok(call.array(0).members[index(call, 0)?].clone())),
    function("array:head", &[ARRAY], |call| Ok(call.array(0).members[first(call)?].clone())),
    function("array:tail", &[ARRAY], |call| rebuilt(call, |call, mut members| Ok(members.split_off(first(call)? + 1)))),
    function("array:put", &[ARRAY, INTEGER, ITEMS], |call| {
        rebuilt(call, |call, mut members| {
            members[index(call, 0)?] = call.take(2);
            Ok(members)
        })
    }),
    function("array:append", &[ARRAY, ITEMS], |call| {
        rebuilt(call, |call, members| Ok([members, vec![call.take(1)]].concat()))
    }),
    function("array:insert-before", &[ARRAY, INTEGER, ITEMS], |call| {
        rebuilt(call, |call, mut members| {
            members.insert(index(call, 1)?, call.take(2));
            Ok(members)
        })
    }),
    function("array:subarray", &[ARRAY, INTEGER, INTEGER], |call| rebuilt(call, subarray)).last_optional(),
    function("array:remove", &[ARRAY, Parameter::Many(Wanted::Atomic(xmlproof_datatypes::Builtin::Integer))], |call| {
        rebuilt(call, |call, members| {
            let mut kept: Vec<_> = members.into_iter().map(Some).collect();
            for position in call.atoms(1) {
                kept[call.array(0).index(position, 0)?] = None;
            }
            Ok(kept.into_iter().flatten().collect())
        })
    }),
    function("array:reverse", &[ARRAY], |call| rebuilt(call, |_, members| Ok(members.into_iter().rev().collect()))),
    function("array:join", &[Parameter::Many(Wanted::Array)], |call| {
        let mut members = Vec::new();
        for item in call.take(0).iter() {
            members.extend_from_slice(if let Item::Array(array) = item { &array.members } else { &[] });
            call.evaluator.allow_items(members.len())?;
        }
        call.evaluator.array(members)
    }),
    function("array:flatten", &[ITEMS], flatten),
    function("array:for-each", &[ARRAY, callback(1)], |call| rebuilt(call, higher_order::for_each)),
    function("array:filter", &[ARRAY, callback(1)], |call| rebuilt(call, higher_order::filter)),
    function("array:sort", &[ARRAY, OPTIONAL_COLLATION, callback(1)], |call| rebuilt(call, higher_order::sort))
        .last_optional()
        .last_optional(),
    function("array:fold-left", &[ARRAY, ITEMS, callback(2)], |call| {
        higher_order::fold_left(call, call.array(0).members.clone())
    }),
    function("array:fold-right", &[ARRAY, ITEMS, callback(2)], |call| {
        higher_order::fold_right(call, call.array(0).members.clone())
    }),
    function("array:for-each-pair", &[ARRAY, ARRAY, callback(2)], |call| {
        rebuilt(call, |call, members| higher_order::for_each_pair(call, members, call.array(1).members.clone()))
    }),
];

type Members<'a> = Vec<Sequence<'a>>;

fn rebuilt<'a>(
    call: &mut Call<'_, 'a>,
    change: fn(&mut Call<'_, 'a>, Members<'a>) -> XPathResult<Members<'a>>,
) -> XPathResult<Sequence<'a>> {
    call.evaluator.spend(call.array(0).members.len())?;
    let members = change(call, call.array(0).members.clone())?;
    call.evaluator.array(members)
}

fn index(call: &Call<'_, '_>, beyond: usize) -> XPathResult<usize> {
    call.array(0).index(&call.one_atom(1), beyond)
}

fn first(call: &Call<'_, '_>) -> XPathResult<usize> {
    call.array(0).index(&Atom::integer(1), 0)
}

fn subarray<'a>(call: &mut Call<'_, 'a>, mut members: Members<'a>) -> XPathResult<Members<'a>> {
    let mut rest = members.split_off(index(call, 1)?);
    let length = if call.has(2) { call.double(2) } else { rest.len() as f64 };
    if !(0.0..=rest.len() as f64).contains(&length) {
        let code = if length < 0.0 { "FOAY0002" } else { "FOAY0001" };
        return Err(DynamicError::new(code, format!("the array has no part of length {length} there")));
    }
    rest.truncate(length as usize);
    Ok(rest)
}

fn flatten<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (mut pending, mut flat): (Vec<_>, _) = (call.items(0).iter().rev().cloned().collect(), Sequence::Empty);
    while let Some(item) = pending.pop() {
        call.evaluator.spend(1)?;
        call.evaluator.allow_items(pending.len() + flat.len())?;
        match item {
            Item::Array(array) => pending.extend(array.members.iter().flat_map(|member| member.iter()).rev().cloned()),
            _ => flat.push(item),
        }
    }
    Ok(flat)
}
