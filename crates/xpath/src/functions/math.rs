//! Trigonometric and exponential functions (Functions and Operators, 4.8).

use xmlproof_datatypes::Builtin;

use super::{Call, DOUBLE, Function, Parameter, Wanted, function, maybe, optional_of};
use crate::error::XPathResult;
use crate::value::{Atom, Sequence};

const NUMBER: Parameter = optional_of(Builtin::Double);

pub(super) const ALL: &[Function] = &[
    function("math:pi", &[], |_| maybe(Some(Atom::double(std::f64::consts::PI)))),
    function("math:exp", &[NUMBER], |call| apply(call, f64::exp)),
    function("math:exp10", &[NUMBER], |call| apply(call, |exponent| 10_f64.powf(exponent))),
    function("math:log", &[NUMBER], |call| apply(call, f64::ln)),
    function("math:log10", &[NUMBER], |call| apply(call, f64::log10)),
    function("math:sqrt", &[NUMBER], |call| apply(call, f64::sqrt)),
    function("math:sin", &[NUMBER], |call| apply(call, f64::sin)),
    function("math:cos", &[NUMBER], |call| apply(call, f64::cos)),
    function("math:tan", &[NUMBER], |call| apply(call, f64::tan)),
    function("math:asin", &[NUMBER], |call| apply(call, f64::asin)),
    function("math:acos", &[NUMBER], |call| apply(call, f64::acos)),
    function("math:atan", &[NUMBER], |call| apply(call, f64::atan)),
    function("math:atan2", &[DOUBLE, DOUBLE], |call| maybe(Some(Atom::double(call.double(0).atan2(call.double(1)))))),
    function("math:pow", &[NUMBER, Parameter::One(Wanted::Number)], |call| {
        maybe(call.atom(0).map(|_| Atom::double(call.double(0).powf(call.double(1)))))
    }),
];

fn apply<'a>(call: &Call<'_, 'a>, operation: fn(f64) -> f64) -> XPathResult<Sequence<'a>> {
    maybe(call.atom(0).map(|_| Atom::double(operation(call.double(0)))))
}
