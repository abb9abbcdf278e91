//! Functions on booleans and sequences, and on the focus (Functions and Operators, 3, 4, 9, 15 and 16).

use hashbrown::HashSet;
use xmlproof_datatypes::{Builtin, Data};
use xmlproof_diagnostics::wording::quote;

use super::{
    ATOMS, COLLATION, Call, DOUBLE, Function, INTEGER, ITEMS, STRING, function, integer, nodes, one_of, optional_of,
    sequence, truth,
};
use crate::DynamicError;
use crate::atom::{Atom, Item, Sequence, wider};
use crate::compare::is_equal;
use crate::error::Outcome;
use crate::evaluate::{effective_boolean, required};

pub(super) const ALL: &[Function] = &[
    function("true", &[], |_| truth(true)),
    function("false", &[], |_| truth(false)),
    function("not", &[ITEMS], |call| truth(!effective_boolean(call.items(0))?)),
    function("boolean", &[ITEMS], |call| truth(effective_boolean(call.items(0))?)),
    function("position", &[], |call| integer(required(call.focus)?.position)),
    function("last", &[], |call| integer(required(call.focus)?.size)),
    function("count", &[ITEMS], |call| integer(call.items(0).len())),
    function("empty", &[ITEMS], |call| truth(call.items(0).is_empty())),
    function("exists", &[ITEMS], |call| truth(!call.items(0).is_empty())),
    function("data", &[ATOMS], |call| Ok(call.take(0))),
    function("unordered", &[ITEMS], |call| Ok(call.take(0))),
    function("trace", &[ITEMS, STRING], |call| Ok(call.take(0))),
    function("reverse", &[ITEMS], |call| Ok(call.take(0).into_iter().rev().collect())),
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
) -> Outcome<Sequence<'a>> {
    match call.take(0) {
        items if allowed.contains(&items.len()) => Ok(items),
        items => Err(DynamicError::new(code, format!("expected {expected}, but found {}", items.len()))),
    }
}

fn subsequence<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    Ok(call.items(0)[call.window(1, call.items(0).len())].into())
}

fn insert_before<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let (before, after) = call.items(0).split_at(((call.double(1) - 1.0) as usize).min(call.items(0).len()));
    call.evaluator.allow_items(call.items(0).len() + call.items(2).len())?;
    Ok([before, call.items(2), after].concat().into())
}

fn remove<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let (mut items, position) = (call.take(0), call.double(1) as usize);
    if (1..=items.len()).contains(&position) {
        items.remove(position - 1);
    }
    Ok(items)
}

fn index_of<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let is_sought = |atom| call.atom(1).is_some_and(|sought| is_equal(atom, sought, call.evaluator.timezone()));
    sequence(&mut call.atoms(0).zip(1_usize..).filter(|(atom, _)| is_sought(atom)).map(|(_, at)| Atom::integer(at)))
}

/// Compares keys rather than pairs, because counting distinct values is how a schema asks for uniqueness.
fn distinct_values<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let numbers = call.atoms(0).filter_map(Atom::numeric_type).fold(Builtin::Integer, wider);
    let key = |atom: &Atom<'_>| match &*atom.data {
        Data::String(text) => (Builtin::String, text.clone()),
        Data::Decimal(number) if numbers.derives_from(Builtin::Decimal) => (numbers, number.to_string()),
        // Adding zero turns -0 into 0.
        Data::Decimal(_) | Data::Float(_) | Data::Double(_) => (numbers, (atom.promoted(numbers) + 0.0).to_string()),
        Data::Duration(duration) => (Builtin::Duration, duration.to_string()),
        Data::DateTime(moment) => {
            let (seconds, fraction) = moment.instant(call.evaluator.timezone());
            (atom.builtin.primitive(), format!("{seconds} {fraction}"))
        }
        Data::QName(name) => (atom.builtin, format!("{} {}", name.local, name.namespace)),
        Data::Boolean(_) | Data::Binary(_) => (atom.builtin, atom.text().into_owned()),
    };
    let mut seen = HashSet::new();
    sequence(&mut call.atoms(0).filter(|atom| seen.insert(key(atom))).cloned())
}

fn deep_equal<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let (left, right) = (call.take(0), call.take(1));
    let mut pending = vec![(left, right)];
    while let Some((left, right)) = pending.pop() {
        call.evaluator.spend(left.len() + right.len())?;
        if left.len() != right.len() {
            return truth(false);
        }
        for pair in left.iter().zip(&right) {
            let is_alike = match pair {
                (Item::Atom(one), Item::Atom(other)) => {
                    is_equal(one, other, call.evaluator.timezone()) || one.is_nan() && other.is_nan()
                }
                (Item::Node(one), Item::Node(other)) => nodes::are_alike(call.evaluator, [*one, *other], &mut pending)?,
                _ => false,
            };
            if !is_alike {
                return truth(false);
            }
        }
    }
    truth(true)
}

fn error<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let said = call.atom(1).or(call.atom(0)).map_or_else(String::new, |atom| format!(" with {}", quote(&atom.text())));
    Err(DynamicError::new("FOER0000", format!("the expression called `error`{said}")))
}
