//! Arithmetic on numbers, durations and dates (Functions and Operators, 6.2, 10.6 and 10.8).

use xmlproof_datatypes::Builtin::{DayTimeDuration, YearMonthDuration};
use xmlproof_datatypes::{Builtin, Data, DateKind, DateTime, Decimal, Duration, Rounding};
use xmlproof_diagnostics::limits;

use crate::DynamicError;
use crate::cast::{exact, shortest};
use crate::error::{LIMIT, XPathResult};
use crate::syntax::Arithmetic::{self, Add, Divide, IntegerDivide, Modulo, Multiply, Subtract};
use crate::value::{Atom, Fixed, wider};

/// `left operator right`. `timezone` is the implicit one.
pub(crate) fn calculate(
    left: &Atom<'_>,
    operator: Arithmetic,
    right: &Atom<'_>,
    timezone: i16,
) -> XPathResult<Atom<'static>> {
    if let (Some(one), Some(other)) = (left.numeric_type(), right.numeric_type()) {
        let common = wider(one, other);
        if matches!(common, Builtin::Float | Builtin::Double) {
            return floats(left.promoted(common), operator, right.promoted(common), common);
        }
        let builtin = match operator {
            Divide => Builtin::Decimal,
            IntegerDivide => Builtin::Integer,
            _ => common,
        };
        return Ok(match left.as_fixed().zip(right.as_fixed()).and_then(|(one, other)| fixed(one, operator, other)) {
            Some(result) => Atom::fixed(builtin, result),
            None => Atom::decimal(builtin, decimals(&exact(left)?, operator, &exact(right)?)?),
        });
    }
    let alike = left.builtin() == right.builtin();
    match (amount(left), operator, amount(right), left.as_date_time(), right.as_date_time()) {
        (Some(one), Add | Subtract, Some(other), ..) if alike => Ok(lasting(left, decimals(one, operator, other)?)),
        (Some(one), Divide, Some(other), ..) if alike => {
            Ok(Atom::decimal(Builtin::Decimal, decimals(one, Divide, other)?))
        }
        (Some(one), Multiply | Divide, ..) if right.numeric_type().is_some() => {
            if operator == Divide && right.as_decimal().is_none() && right.promoted(Builtin::Double).is_infinite() {
                return Ok(lasting(left, Decimal::zero()));
            }
            Ok(lasting(left, decimals(one, operator, &shortest(right)?)?))
        }
        (None, Multiply, Some(_), ..) if left.numeric_type().is_some() => calculate(right, operator, left, timezone),
        (Some(_), Add, _, _, Some(_)) => calculate(right, operator, left, timezone),
        (_, Add | Subtract, Some(_), Some(moment), _) if can_move(moment, right.builtin()) => {
            let duration = right.as_duration().cloned().unwrap_or_default();
            let moved = moment.checked_add(&if operator == Add { duration } else { duration.negated() });
            Ok(Atom::new(left.builtin().primitive(), Data::DateTime(moved.ok_or_else(year_overflow)?)))
        }
        (_, Subtract, _, Some(later), Some(earlier))
            if later.kind == earlier.kind && can_move(later, DayTimeDuration) =>
        {
            Ok(Atom::duration(DayTimeDuration, later.since(earlier, timezone)))
        }
        _ => Err(DynamicError::wrong_type(format!(
            "this arithmetic is not defined for {} and {}",
            left.describe(),
            right.describe()
        ))),
    }
}

/// `-number`, or `+number` unless `negate`.
pub(crate) fn signed(number: &Atom<'_>, negate: bool) -> XPathResult<Atom<'static>> {
    let Some(builtin) = number.numeric_type() else {
        return Err(DynamicError::wrong_type(format!("{} cannot have a sign", number.describe())));
    };
    Ok(match number.as_decimal() {
        Some(exact) => Atom::decimal(builtin, if negate { -&exact } else { exact }),
        None => Atom::floating(builtin, number.promoted(builtin) * if negate { -1.0 } else { 1.0 }),
    })
}

pub(crate) fn year_overflow() -> Box<DynamicError> {
    DynamicError::new(LIMIT, format!("the resulting year is past the limit of {} digits", limits::YEAR_DIGITS))
}

/// The months or the seconds of a duration that has only one of them.
fn amount<'v>(atom: &'v Atom<'_>) -> Option<&'v Decimal> {
    match atom.builtin() {
        YearMonthDuration => Some(&atom.as_duration()?.months),
        DayTimeDuration => Some(&atom.as_duration()?.seconds),
        _ => None,
    }
}

/// A duration of the same type as `like`, with another [`amount`].
fn lasting(like: &Atom<'_>, amount: Decimal) -> Atom<'static> {
    let duration = match like.builtin() {
        YearMonthDuration => Duration::from_months(amount.round(0, Rounding::HalfCeiling)),
        _ => Duration::from_seconds(amount),
    };
    Atom::duration(like.builtin(), duration)
}

fn can_move(moment: &DateTime, by: Builtin) -> bool {
    matches!((moment.kind, by), (DateKind::DateTime | DateKind::Date, _) | (DateKind::Time, DayTimeDuration))
}

fn division_by_zero() -> Box<DynamicError> {
    DynamicError::new("FOAR0001", "division by zero")
}

#[inline]
fn fixed(left: Fixed, operator: Arithmetic, right: Fixed) -> Option<Fixed> {
    match operator {
        Add => left.plus(right),
        Subtract => left.plus(right.negated()?),
        Multiply => left.times(right),
        Divide => left.over(right),
        IntegerDivide => Some(left.divide_whole(right)?.0),
        Modulo => Some(left.divide_whole(right)?.1),
    }
}

fn decimals(left: &Decimal, operator: Arithmetic, right: &Decimal) -> XPathResult<Decimal> {
    let result = match operator {
        Add => Some(left + right),
        Subtract => Some(left - right),
        Multiply => left.checked_mul(right),
        _ if right.is_zero() => return Err(division_by_zero()),
        Divide => left.checked_div(right),
        IntegerDivide => left.checked_div_rem(right).map(|(quotient, _)| quotient),
        Modulo => left.checked_rem(right),
    };
    result.ok_or_else(|| {
        let limit = limits::XPATH_OPERAND_DIGITS;
        DynamicError::new(LIMIT, format!("a number to multiply or divide is past the limit of {limit} digits"))
    })
}

/// A double has more than twice a float's precision, so floats can be computed as doubles and rounded afterwards.
fn floats(left: f64, operator: Arithmetic, right: f64, builtin: Builtin) -> XPathResult<Atom<'static>> {
    let result = match operator {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        IntegerDivide if right == 0.0 => return Err(division_by_zero()),
        Divide | IntegerDivide => left / right,
        Modulo => left % right,
    };
    let result = Atom::floating(builtin, result);
    Ok(if operator == IntegerDivide {
        Atom::decimal(Builtin::Integer, exact(&result)?.round(0, Rounding::Truncate))
    } else {
        result
    })
}
