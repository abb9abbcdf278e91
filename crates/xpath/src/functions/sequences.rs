//! Functions on booleans and sequences, and on the focus (Functions and Operators, 3, 4, 9, 15 and 16).

use std::cmp::Ordering;

use hashbrown::HashTable;
use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;

use super::{
    ATOMS, COLLATION, Call, DOUBLE, Function, INTEGER, ITEMS, Implied, STRING, function, integer, nodes, one_of,
    optional_of, sequence, truth,
};
use crate::DynamicError;
use crate::compare::{compare, is_equal};
use crate::error::XPathResult;
use crate::evaluate::{Evaluator, effective_boolean, required};
use crate::syntax::Relation;
use crate::value::{Atom, Item, Sequence};

pub(super) const ALL: &[Function] = &[
    function("true", &[], |_| truth(true)),
    function("false", &[], |_| truth(false)),
    function("not", &[ITEMS], |call| truth(!effective_boolean(call.items(0))?)),
    function("boolean", &[ITEMS], |call| truth(effective_boolean(call.items(0))?)),
    function("position", &[], |call| integer(required(call.focus)?.position)),
    function("last", &[], |call| integer(required(call.focus)?.size)),
    function("count", &[ITEMS], |call| integer(call.items(0).len())).with_shortcut(super::Shortcut::Count),
    function("empty", &[ITEMS], |call| truth(call.items(0).is_empty())),
    function("exists", &[ITEMS], |call| truth(!call.items(0).is_empty())),
    function("data", &[ATOMS], |call| Ok(call.take(0))).implying(Implied::ContextItem),
    function("head", &[ITEMS], |call| Ok(call.items(0).get(..1).unwrap_or_default().into())).new_in_3(),
    function("tail", &[ITEMS], |call| Ok(call.items(0).get(1..).unwrap_or_default().into())).new_in_3(),
    function("unordered", &[ITEMS], |call| Ok(call.take(0))),
    function("trace", &[ITEMS, STRING], |call| Ok(call.take(0))).last_optional(),
    function("reverse", &[ITEMS], |call| Ok(call.items(0).iter().rev().cloned().collect())),
    function("zero-or-one", &[ITEMS], |call| counted(call, 0..=1, "FORG0003", "at most one item")),
    function("one-or-more", &[ITEMS], |call| counted(call, 1..=usize::MAX, "FORG0004", "at least one item")),
    function("exactly-one", &[ITEMS], |call| counted(call, 1..=1, "FORG0005", "exactly one item")),
    function("subsequence", &[ITEMS, DOUBLE, DOUBLE], subsequence).last_optional(),
    function("insert-before", &[ITEMS, INTEGER, ITEMS], insert_before),
    function("remove", &[ITEMS, INTEGER], remove),
    function("index-of", &[ATOMS, one_of(Builtin::AnyAtomicType), COLLATION], index_of).last_optional(),
    function("distinct-values", &[ATOMS, COLLATION], distinct_values).last_optional(),
    function("deep-equal", &[ITEMS, ITEMS, COLLATION], deep_equal).last_optional(),
    function("error", &[optional_of(Builtin::QName), STRING, ITEMS], error)
        .last_optional()
        .last_optional()
        .last_optional(),
];

fn counted<'a>(
    call: &mut Call<'_, 'a>,
    allowed: std::ops::RangeInclusive<usize>,
    code: &'static str,
    expected: &str,
) -> XPathResult<Sequence<'a>> {
    match call.take(0) {
        items if allowed.contains(&items.len()) => Ok(items),
        items => Err(DynamicError::new(code, format!("expected {expected}, but found {}", items.len()))),
    }
}

fn subsequence<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    Ok(call.items(0)[call.window(1, call.items(0).len())].into())
}

fn insert_before<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (before, after) = call.items(0).split_at(((call.double(1) - 1.0) as usize).min(call.items(0).len()));
    call.evaluator.allow_items(call.items(0).len() + call.items(2).len())?;
    Ok([before, call.items(2), after].concat().into())
}

fn remove<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (mut items, position) = (call.take(0).into_vec(), call.double(1) as usize);
    if (1..=items.len()).contains(&position) {
        items.remove(position - 1);
    }
    Ok(items.into())
}

fn index_of<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let is_sought = |atom| call.atom(1).is_some_and(|sought| is_equal(atom, sought, call.evaluator.timezone()));
    sequence(&mut call.atoms(0).zip(1..).filter(|(atom, _)| is_sought(atom)).map(|(_, at)| Atom::integer(at)))
}

/// Compares hashes rather than pairs, because counting distinct values is how a schema asks for uniqueness.
fn distinct_values<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (timezone, has_float) = (call.evaluator.timezone(), call.atoms(0).any(|atom| atom.is(Builtin::Float)));
    let (mut seen, mut distinct) = (HashTable::<(u64, &Atom<'a>)>::new(), Sequence::Empty);
    for atom in call.arguments[0].iter().filter_map(Item::atom) {
        let rounded = atom.as_number().filter(|_| has_float).map(|number| Atom::floating(Builtin::Float, number));
        let (hash, mut compared) = (rounded.as_ref().unwrap_or(atom).hash(timezone), 0);
        let is_same = |(_, other): &(u64, &Atom<'a>)| {
            compared += 1;
            is_equal(atom, other, timezone) || atom.is_nan() && other.is_nan()
        };
        if seen.find(hash, is_same).is_none() {
            seen.insert_unique(hash, (hash, atom), |entry| entry.0);
            distinct.push(Item::Atom(atom.clone()));
        }
        call.evaluator.spend(compared + atom.weight())?;
    }
    Ok(distinct)
}

/// The indices of atomized `keys` in the order of `fn:sort`. Equal keys stay as they are.
pub(crate) fn sorted_order(evaluator: &mut Evaluator<'_>, keys: &[Sequence<'_>]) -> XPathResult<Vec<usize>> {
    evaluator.spend(keys.iter().map(|key| key.len() + 1).sum::<usize>() * (keys.len() + 1).ilog2() as usize)?;
    let (timezone, mut failure) = (evaluator.timezone(), None);
    let mut is_less = |one: &Atom<'_>, other: &Atom<'_>| {
        let is_less = compare(one, Relation::Less, other, timezone).map_err(|error| failure = Some(error));
        is_less == Ok(true) || one.is_nan() && !other.is_nan()
    };
    let mut order: Vec<usize> = (0..keys.len()).collect();
    tiny_sort::stable::sort_by(&mut order, |&one, &other| {
        let pairs = keys[one].iter().filter_map(Item::atom).zip(keys[other].iter().filter_map(Item::atom));
        let mut orders = pairs.map(|(one, other)| is_less(other, one).cmp(&is_less(one, other)));
        orders.find(|order| *order != Ordering::Equal).unwrap_or(keys[one].len().cmp(&keys[other].len()))
    });
    failure.map_or(Ok(order), Err)
}

fn deep_equal<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let (left, right) = (call.take(0), call.take(1));
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        call.evaluator.spend(left.len() + right.len())?;
        if left.len() != right.len() {
            return truth(false);
        }
        for pair in left.iter().zip(right.iter()) {
            let is_alike = match pair {
                (Item::Atom(one), Item::Atom(other)) => {
                    is_equal(one, other, call.evaluator.timezone()) || one.is_nan() && other.is_nan()
                }
                (Item::Node(one), Item::Node(other)) => nodes::are_alike(call.evaluator, [*one, *other], &mut pending)?,
                (Item::Array(one), Item::Array(other)) => {
                    pending.extend(one.members.iter().cloned().zip(other.members.iter().cloned()));
                    call.evaluator.spend(one.members.len())?;
                    one.members.len() == other.members.len()
                }
                (Item::Map(one), Item::Map(other)) => {
                    call.evaluator.spend(one.entries.len())?;
                    let mut is_matched = |(key, value): &(Atom<'a>, Sequence<'a>)| {
                        other.get(key).map(|own| pending.push((value.clone(), own.clone()))).is_some()
                    };
                    one.entries.len() == other.entries.len() && one.entries.iter().all(&mut is_matched)
                }
                (Item::Function(_), _) | (_, Item::Function(_)) => {
                    return Err(DynamicError::new("FOTY0015", "functions cannot be compared"));
                }
                _ => false,
            };
            if !is_alike {
                return truth(false);
            }
        }
    }
    truth(true)
}

fn error<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Sequence<'a>> {
    let said = call.atom(1).or(call.atom(0)).map_or_else(String::new, |atom| format!(" with {}", quote(&atom.text())));
    Err(DynamicError::new("FOER0000", format!("the expression called `error`{said}")))
}
