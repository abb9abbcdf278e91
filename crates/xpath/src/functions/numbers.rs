//! Functions on numbers, and the aggregates (Functions and Operators, 6.4, 14.4 and 15.4).

use xmlproof_datatypes::{Builtin, Rounding};

use super::{
    ATOMS, COLLATION, Call, Function, INTEGER, Implied, OPTIONAL_ATOM, Parameter, Wanted, function, integer, maybe,
};
use crate::DynamicError;
use crate::arithmetic::signed;
use crate::cast::{cast, exact, to_number, untyped_to};
use crate::compare::compare;
use crate::error::XPathResult;
use crate::syntax::{Arithmetic, Relation};
use crate::value::{Atom, Sequence, wider};

const NUMBER: Parameter = Parameter::Optional(Wanted::Number);

pub(super) const ALL: &[Function] = &[
    function("number", &[OPTIONAL_ATOM], |call| maybe(Some(Atom::double(call.atom(0).map_or(f64::NAN, to_number)))))
        .implying(Implied::ContextItem),
    function("abs", &[NUMBER], |call| {
        let is_negative = |number: &Atom<'_>| number.promoted(Builtin::Double).is_sign_negative();
        maybe(call.atom(0).map(|number| signed(number, is_negative(number))).transpose()?)
    }),
    function("floor", &[NUMBER], |call| round(call, Rounding::Floor)),
    function("ceiling", &[NUMBER], |call| round(call, Rounding::Ceiling)),
    function("round", &[NUMBER, INTEGER], |call| round(call, Rounding::HalfCeiling)).last_optional(),
    function("round-half-to-even", &[NUMBER, INTEGER], |call| round(call, Rounding::HalfEven)).last_optional(),
    function("sum", &[ATOMS, OPTIONAL_ATOM], |call| match total(call)? {
        None if call.has(1) => Ok(call.take(1)),
        None => integer(0),
        total => maybe(total),
    })
    .last_optional(),
    function("avg", &[ATOMS], |call| {
        let count = Atom::integer(call.items(0).len() as i64);
        maybe(total(call)?.map(|total| call.evaluator.calculate(&total, Arithmetic::Divide, &count)).transpose()?)
    }),
    function("min", &[ATOMS, COLLATION], |call| extreme(call, Relation::Less)).last_optional(),
    function("max", &[ATOMS, COLLATION], |call| extreme(call, Relation::Greater)).last_optional(),
];

/// Rounds a half toward positive infinity.
pub(super) fn round_half_up(number: f64) -> f64 {
    if number - number.floor() == 0.5 { number.ceil() } else { number.round() }
}

fn round<'a>(call: &Call<'_, 'a>, rounding: Rounding) -> XPathResult<Sequence<'a>> {
    let Some((number, builtin)) = call.atom(0).and_then(|number| Some((number, number.numeric_type()?))) else {
        return maybe(None);
    };
    let places = if call.has(1) { call.double(1) } else { 0.0 };
    maybe(Some(match (number, number.as_fixed()) {
        (_, Some(fixed)) if places >= 0.0 => Atom::fixed(builtin, fixed.round(places as u8, rounding)),
        (&Atom::Floating(_, value), _) if places == 0.0 || value == 0.0 || !value.is_finite() => {
            let whole = match rounding {
                Rounding::Floor => value.floor(),
                Rounding::Ceiling => value.ceil(),
                Rounding::HalfEven => value.round_ties_even(),
                _ => round_half_up(value),
            };
            Atom::floating(builtin, whole)
        }
        _ => {
            let digits = exact(number)?;
            // Rounding further left than the first digit always gives zero.
            let rounded = Atom::decimal(
                Builtin::Decimal,
                digits.round(places.max(-1.0 - digits.total_digits() as f64) as i32, rounding),
            );
            match *number {
                Atom::Floating(_, value) => Atom::floating(builtin, rounded.promoted(builtin).copysign(value)),
                _ => cast(rounded, builtin)?,
            }
        }
    }))
}

fn unfit(what: &str, atom: &Atom<'_>) -> Box<DynamicError> {
    DynamicError::new("FORG0006", format!("{} cannot be {what} with the other values", atom.describe()))
}

fn total<'a>(call: &mut Call<'_, 'a>) -> XPathResult<Option<Atom<'a>>> {
    let mut total: Option<Atom<'a>> = None;
    for atom in call.take(0).iter().filter_map(|item| item.atom()) {
        let atom = untyped_to(atom.clone(), Builtin::Double)?;
        let can_add =
            atom.numeric_type().is_some() || atom.is(Builtin::YearMonthDuration) || atom.is(Builtin::DayTimeDuration);
        total = Some(match total {
            None if can_add => atom,
            Some(total)
                if can_add
                    && (total.builtin() == atom.builtin()
                        || total.numeric_type().and(atom.numeric_type()).is_some()) =>
            {
                call.evaluator.calculate(&total, Arithmetic::Add, &atom)?
            }
            _ => return Err(unfit("added up", &atom)),
        });
    }
    Ok(total)
}

fn extreme<'a>(call: &mut Call<'_, 'a>, beats: Relation) -> XPathResult<Sequence<'a>> {
    let (mut best, mut widest): (Option<Atom<'a>>, _) = (None, Builtin::Integer);
    let has_string = call.atoms(0).any(|atom| atom.is(Builtin::String));
    for atom in call.atoms(0) {
        let atom = untyped_to(atom.clone(), Builtin::Double)?;
        let atom = if has_string && atom.is(Builtin::AnyUri) { atom.into_text(Builtin::String) } else { atom };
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
