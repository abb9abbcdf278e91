//! Functions on numbers, and the aggregates (Functions and Operators, 6.4, 14.4 and 15.4).

use xmlproof_datatypes::{Builtin, Data, Decimal, Rounding};

use super::{
    ATOMS, COLLATION, Call, Function, INTEGER, Implied, OPTIONAL_ATOM, Parameter, Wanted, function, integer, maybe,
};
use crate::DynamicError;
use crate::atom::{Atom, Sequence, wider};
use crate::cast::{cast, exact, untyped_to};
use crate::compare::compare;
use crate::error::Outcome;
use crate::syntax::{Arithmetic, Relation};

const NUMBER: Parameter = Parameter::Optional(Wanted::Number);

pub(super) const ALL: &[Function] = &[
    function("number", &[OPTIONAL_ATOM], |call| {
        let number = call.atom(0).and_then(|atom| cast(atom.clone(), Builtin::Double).ok());
        maybe(number.or(Some(Atom::double(f64::NAN))))
    })
    .implying(Implied::ContextItem),
    function("abs", &[NUMBER], |call| apply(call, Decimal::abs, f64::abs)),
    function("floor", &[NUMBER], |call| apply(call, |number| number.round(0, Rounding::Floor), f64::floor)),
    function("ceiling", &[NUMBER], |call| apply(call, |number| number.round(0, Rounding::Ceiling), f64::ceil)),
    function("round", &[NUMBER], |call| apply(call, |number| number.round(0, Rounding::HalfCeiling), round_half_up)),
    function("round-half-to-even", &[NUMBER, INTEGER], round_half_to_even).last_optional(),
    function("sum", &[ATOMS, OPTIONAL_ATOM], |call| match total(call)? {
        None if call.has(1) => Ok(call.take(1)),
        None => integer(0),
        total => maybe(total),
    })
    .last_optional(),
    function("avg", &[ATOMS], |call| {
        let count = Atom::integer(call.items(0).len());
        maybe(total(call)?.map(|total| call.evaluator.calculate(&total, Arithmetic::Divide, &count)).transpose()?)
    }),
    function("min", &[ATOMS, COLLATION], |call| extreme(call, Relation::Less)).last_optional(),
    function("max", &[ATOMS, COLLATION], |call| extreme(call, Relation::Greater)).last_optional(),
];

/// Rounds a half toward positive infinity.
pub(super) fn round_half_up(number: f64) -> f64 {
    if number - number.floor() == 0.5 { number.ceil() } else { number.round() }
}

fn apply<'a>(
    call: &Call<'_, 'a>,
    on_decimal: fn(&Decimal) -> Decimal,
    on_float: fn(f64) -> f64,
) -> Outcome<Sequence<'a>> {
    maybe(call.atom(0).and_then(|number| {
        let builtin = number.numeric_type()?;
        Some(match number.as_decimal() {
            Some(exact) => Atom::new(builtin, Data::Decimal(on_decimal(exact))),
            None => Atom::floating(builtin, on_float(number.promoted(builtin))),
        })
    }))
}

fn round_half_to_even<'a>(call: &mut Call<'_, 'a>) -> Outcome<Sequence<'a>> {
    let finite = call.atom(0).and_then(|number| Some((number.numeric_type()?, exact(number).ok()?)));
    let Some((builtin, number)) = finite else { return Ok(call.take(0)) };
    // Rounding further left than the first digit always gives zero.
    let places = if call.has(1) { call.double(1).max(-1.0 - number.total_digits() as f64) as i32 } else { 0 };
    maybe(Some(cast(Atom::decimal(number.round(places, Rounding::HalfEven)), builtin)?))
}

fn unfit(what: &str, atom: &Atom<'_>) -> Box<DynamicError> {
    DynamicError::new("FORG0006", format!("{} cannot be {what} with the other values", atom.describe()))
}

fn total<'a>(call: &mut Call<'_, 'a>) -> Outcome<Option<Atom<'a>>> {
    let mut total: Option<Atom<'a>> = None;
    for atom in call.take(0).iter().filter_map(|item| item.atom()) {
        let atom = untyped_to(atom.clone(), Builtin::Double)?;
        let can_add =
            atom.numeric_type().is_some() || atom.is(Builtin::YearMonthDuration) || atom.is(Builtin::DayTimeDuration);
        total = Some(match total {
            None if can_add => atom,
            Some(total)
                if can_add
                    && (total.builtin == atom.builtin || total.numeric_type().and(atom.numeric_type()).is_some()) =>
            {
                call.evaluator.calculate(&total, Arithmetic::Add, &atom)?
            }
            _ => return Err(unfit("added up", &atom)),
        });
    }
    Ok(total)
}

fn extreme<'a>(call: &mut Call<'_, 'a>, beats: Relation) -> Outcome<Sequence<'a>> {
    let (mut best, mut widest): (Option<Atom<'a>>, _) = (None, Builtin::Integer);
    for atom in call.atoms(0) {
        let atom = untyped_to(atom.clone(), Builtin::Double)?;
        widest = wider(widest, atom.numeric_type().unwrap_or(widest));
        let wins = compare(&atom, beats, best.as_ref().unwrap_or(&atom), call.evaluator.timezone());
        if wins.map_err(|_| unfit("put in order", &atom))? || best.is_none() || atom.is_nan() {
            best = Some(atom);
        }
    }
    maybe(
        best.map(|best| if best.numeric_type().is_none() || best.is(widest) { Ok(best) } else { cast(best, widest) })
            .transpose()?,
    )
}
