//! A pattern for most of the valid texts of each syntax, which keeps a search for pattern matches among them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::datatype::Shape;
use crate::lexical::Syntax;
use crate::pattern::Pattern;
use crate::{DateKind, Version};

/// The outline of a type. Each of the few that there are is read once, and kept with its automaton.
pub(super) fn outline(shape: &Shape) -> &'static Pattern {
    static READ: Mutex<BTreeMap<&str, &Pattern>> = Mutex::new(BTreeMap::new());
    let read = |source: &&str| &*Box::leak(Pattern::parse(source, Version::V1_1).expect("outlines are valid").into());
    READ.lock().unwrap_or_else(PoisonError::into_inner).entry(source(shape)).or_insert_with_key(read)
}

fn source(shape: &Shape) -> &'static str {
    macro_rules! zoned {
        ($($part:expr),*) => { concat!($($part,)* r"(Z|[+\-](0[0-9]|1[0-3]):[0-5][0-9])?") };
    }
    macro_rules! part {
        (year) => {
            "(19|20)[0-9]{2}"
        };
        (month) => {
            "-(0[1-9]|1[0-2])"
        };
        (day) => {
            "-(0[1-9]|1[0-9]|2[0-8])"
        };
        (time) => {
            r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?"
        };
    }
    let Shape::Atomic(syntax) = shape else { return r"\S+( \S+)*" };
    match syntax {
        Syntax::Text | Syntax::Uri | Syntax::Boolean => r"[\s\S]*",
        Syntax::Language => "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
        Syntax::NmToken => r"\c+",
        Syntax::Name | Syntax::QName => r"\i\c*",
        Syntax::NcName => r"[\i-[:]][\c-[:]]*",
        Syntax::Integer => r"[+\-]?[0-9]+",
        Syntax::Decimal => r"[+\-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)",
        Syntax::Float | Syntax::Double => r"[+\-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+\-]?[0-9]+)?|-?INF|NaN",
        Syntax::Duration => r"-?P([0-9]+Y)?([0-9]+M)?([0-9]+D)?(T([0-9]+H)?([0-9]+M)?([0-9]+(\.[0-9]+)?S)?)?",
        Syntax::Hex => "([0-9a-fA-F]{2})*",
        Syntax::Base64 => "([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[AQgw]=|[A-Za-z0-9+/][AQgw]==)?",
        Syntax::Date(DateKind::DateTime) => zoned!(part!(year), part!(month), part!(day), "T", part!(time)),
        Syntax::Date(DateKind::Time) => zoned!(part!(time)),
        Syntax::Date(DateKind::Date) => zoned!(part!(year), part!(month), part!(day)),
        Syntax::Date(DateKind::GYearMonth) => zoned!(part!(year), part!(month)),
        Syntax::Date(DateKind::GYear) => zoned!(part!(year)),
        Syntax::Date(DateKind::GMonthDay) => zoned!("-", part!(month), part!(day)),
        Syntax::Date(DateKind::GDay) => zoned!("--", part!(day)),
        Syntax::Date(DateKind::GMonth) => zoned!("-", part!(month)),
    }
}
