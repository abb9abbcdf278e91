//! Puts a [`Violation`] into words: what was found, what was expected, and a repair where one is clear.

use std::ops::Range;

use xmlproof_diagnostics::limits::YEAR_DIGITS;
use xmlproof_diagnostics::wording::{count, nearest_first, one_of, quote};
use xmlproof_diagnostics::{Code, LIMIT_EXCEEDED};

use crate::check::Fault;
use crate::datatype::Shape;
use crate::lexical::{Scanned, Syntax};
use crate::value::date_syntax::DateFault;
use crate::whitespace::{trim, words};
use crate::{Bound, Builtin, Datatype, ExplicitTimezone, FacetKind, Violation, codes, uri};

/// A [`Violation`] in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The kind of problem.
    pub code: Code,
    /// The specification's name for the broken rule.
    pub rule: &'static str,
    /// One plain sentence.
    pub message: String,
    /// What was expected.
    pub help: Option<String>,
    /// The origin of the broken facet, unless a built-in type's rule was broken.
    pub origin: Option<u32>,
    /// A valid text that was probably meant, to replace the item if there is one and else the whole text.
    pub replacement: Option<String>,
    /// The bytes of the offending list item in the text.
    pub item: Option<Range<usize>>,
}

/// An explanation before the value and its subject are put in.
struct Finding {
    code: Code,
    rule: &'static str,
    /// What is said of the value, such as "is too long".
    verdict: String,
    /// What follows the subject, such as "it has 12 characters".
    reason: Option<String>,
    expected: Option<String>,
    origin: Option<u32>,
}

impl Finding {
    fn of_facet(code: Code, kind: FacetKind, origin: Option<u32>, verdict: &str, expected: String) -> Self {
        Self {
            code,
            rule: kind.validation_rule(),
            verdict: verdict.into(),
            reason: None,
            expected: Some(expected),
            origin,
        }
    }

    fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}

impl Datatype {
    /// Words a violation that this type found in `text`. `subject` is what holds the value, such as `<status>` or
    /// ``attribute `id` ``.
    pub fn explain(&self, violation: &Violation, text: &str, subject: &str) -> Explanation {
        let item = violation.item(text);
        let mut explanation = match (self.item_type(), item.clone()) {
            (Some(item_type), Some(range)) => {
                item_type.explain(&violation.fault.into(), &text[range], &format!("an item of {subject}"))
            }
            _ => self.explain_whole(violation.fault, text, subject),
        };
        explanation.item = item;
        explanation
    }

    /// What its values are, as a phrase: "a date", "a list" or "`yes` or `no`".
    pub fn describe(&self) -> String {
        self.describe_near("")
    }

    /// As [`Self::describe`]. A list of values that is cut short shows those nearest to `text`.
    fn describe_near(&self, text: &str) -> String {
        if let Some(enumeration) = &self.facets.enumeration {
            return one_of(
                nearest_first(text, enumeration.values.iter().map(|literal| &*literal.text)).into_iter().map(quote),
            );
        }
        let noun = match &self.shape {
            Shape::Atomic(_) => noun(self.builtin).into(),
            Shape::List(item) => format!("a list whose items are each {}", item.describe()),
            Shape::Union(members) if members.candidates.is_empty() => "nothing: the type has no values".into(),
            Shape::Union(members) => one_of(members.candidates.iter().map(|member| member.describe_near(text))),
        };
        let lengths = self.facets.lengths();
        let limits = [
            (lengths != (0..=u64::MAX)).then(|| format!("of {}", self.describe_lengths())),
            self.describe_range(),
            self.facets
                .patterns
                .len()
                .checked_sub(1)
                .map(|last| format!("that matches {}", self.describe_patterns(last))),
        ];
        limits.into_iter().flatten().fold(noun, |phrase, limit| format!("{phrase} {limit}"))
    }

    fn explain_whole(&self, fault: Fault, text: &str, subject: &str) -> Explanation {
        let shown = if self.flattened_members().is_empty() { self.whitespace().normalize(text) } else { text.into() };
        let Finding { code, rule, verdict, reason, expected, origin } = self.find(fault, &shown);
        let value = if shown.is_empty() { "an empty value".into() } else { quote(&shown) };
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let message = format!("{value} {verdict} for {subject}{reason}");
        let help = expected.map(|expected| format!("expected {expected}"));
        Explanation { code, rule, message, help, origin, replacement: self.repair(text), item: None }
    }

    fn find(&self, fault: Fault, text: &str) -> Finding {
        let facets = &self.facets;
        let malformed = || Finding {
            code: codes::INVALID_VALUE,
            rule: "cvc-datatype-valid",
            verdict: match self.shape {
                Shape::Atomic(_) => format!("is not a valid {}", self.builtin),
                _ => "is not a valid value".into(),
            },
            reason: None,
            expected: Some(self.with_example(self.describe_near(text))),
            origin: None,
        };
        match fault {
            Fault::Syntax if self.builtin == Builtin::AnyUri => {
                Finding { reason: uri::fault(text).map(String::from), ..malformed() }
            }
            Fault::Syntax | Fault::NoMember | Fault::Date(DateFault::Shape) => malformed(),
            Fault::Date(DateFault::YearZero) => malformed().because("XSD 1.0 has no year 0000"),
            Fault::Date(DateFault::YearTooLong) => Finding { code: LIMIT_EXCEEDED, ..malformed() }
                .because(format!("the year is past the limit of {YEAR_DIGITS} digits")),
            Fault::Date(DateFault::Month) => malformed().because("months run from 01 to 12"),
            Fault::Date(DateFault::Day(last)) => malformed().because(format!("that month runs from 01 to {last}")),
            Fault::Date(DateFault::Time) => malformed().because("times run from 00:00:00 to 24:00:00"),
            Fault::Date(DateFault::Timezone) => malformed().because("timezones run from -14:00 to +14:00"),
            Fault::UnknownPrefix => {
                let prefix = text.split(':').next().unwrap_or_default();
                let declaration = quote(&format!("xmlns:{prefix}=\"…\""));
                Finding { expected: Some(format!("{declaration} on this element or an ancestor")), ..malformed() }
                    .because(format!("the prefix {} is not declared", quote(prefix)))
            }
            Fault::UnknownNotation => malformed().because("the schema declares no such notation"),
            Fault::Pattern(step) => {
                let origin = facets.patterns.get(step as usize).and_then(|step| step[0].origin);
                let patterns = self.describe_patterns(step as usize);
                let verdict = format!("does not match the pattern {patterns}");
                let finding =
                    Finding::of_facet(codes::PATTERN_MISMATCH, FacetKind::Pattern, origin, &verdict, String::new());
                Finding {
                    expected: self.example().map(|example| format!("a value such as {}", quote(&example))),
                    ..finding
                }
            }
            Fault::Assertion(index) => {
                let assertion = facets.assertions.get(index as usize);
                Finding {
                    code: codes::VALUE_FAILS_ASSERTION,
                    rule: "cvc-assertions-valid",
                    verdict: format!("fails the assertion {}", quote(assertion.map_or("", |test| &test.value))),
                    reason: None,
                    expected: None,
                    origin: assertion.and_then(|assertion| assertion.origin),
                }
            }
            Fault::Facet(kind) => self.find_in_facet(kind, text),
        }
    }

    fn find_in_facet(&self, kind: FacetKind, text: &str) -> Finding {
        let facets = &self.facets;
        let scanned = match self.shape {
            Shape::Atomic(syntax) => syntax.scan(self.builtin, text, self.version, &()).ok(),
            _ => None,
        };
        let (limit, origin) = facets.count(kind).map_or((0, None), |facet| (*facet, facet.origin));
        match (kind, scanned) {
            (FacetKind::Length | FacetKind::MinLength | FacetKind::MaxLength, _) => {
                let length = scanned.and_then(|value| value.length()).unwrap_or_else(|| words(text).count()) as u64;
                let verdict = if length < limit { "is too short" } else { "is too long" };
                Finding::of_facet(codes::WRONG_LENGTH, kind, origin, verdict, self.describe_lengths())
                    .because(format!("it has {}", count(length, self.length_unit())))
            }
            (FacetKind::TotalDigits | FacetKind::FractionDigits, Some(Scanned::Decimal(numeral))) => {
                let (unit, found) = match kind {
                    FacetKind::TotalDigits => ("digit", numeral.total_digits()),
                    _ => ("decimal place", numeral.fraction.len()),
                };
                let (verdict, expected) = (format!("has too many {unit}s"), format!("at most {}", count(limit, unit)));
                Finding::of_facet(codes::TOO_MANY_DIGITS, kind, origin, &verdict, expected)
                    .because(format!("it has {found}"))
            }
            (FacetKind::ExplicitTimezone, _) => {
                let (verdict, expected) = match facets.explicit_timezone.map(|rule| *rule) {
                    Some(ExplicitTimezone::Required) => {
                        ("needs a timezone", "`Z` or an offset such as `+01:00` at the end")
                    }
                    _ => ("must not have a timezone", "no `Z` or offset at the end"),
                };
                let origin = facets.explicit_timezone.and_then(|rule| rule.origin);
                Finding::of_facet(codes::WRONG_TIMEZONE, kind, origin, verdict, expected.into())
            }
            (_, Some(value)) if let Some(bound) = facets.bounds().find(|bound| bound.kind == kind) => {
                let is_date = matches!(value, Scanned::Date(_));
                let verdict = match (value.compare(&bound.value.value.data, self.version), bound.is_lower(), is_date) {
                    (None, ..) => "cannot be compared with the limit",
                    (_, true, false) => "is too small",
                    (_, false, false) => "is too large",
                    (_, true, true) => "is too early",
                    (_, false, true) => "is too late",
                };
                Finding::of_facet(codes::VALUE_OUT_OF_RANGE, kind, bound.origin, verdict, self.describe())
            }
            _ => {
                let origin = facets.enumeration.as_ref().and_then(|enumeration| enumeration.values[0].origin);
                Finding::of_facet(
                    codes::VALUE_NOT_ALLOWED,
                    kind,
                    origin,
                    "is not an allowed value",
                    self.describe_near(text),
                )
            }
        }
    }

    fn with_example(&self, description: String) -> String {
        let needs_none = self.facets.enumeration.is_some() || self.builtin == Builtin::Boolean;
        match self.example().filter(|example| !needs_none && !trim(example).is_empty()) {
            Some(example) => format!("{description}, such as {}", quote(&example)),
            None => description,
        }
    }

    fn length_unit(&self) -> &'static str {
        match self.shape {
            Shape::List(_) => "item",
            Shape::Atomic(Syntax::Hex | Syntax::Base64) => "byte",
            _ => "character",
        }
    }

    fn describe_lengths(&self) -> String {
        let unit = self.length_unit();
        match self.facets.lengths().into_inner() {
            (least, most) if least == most => format!("exactly {}", count(most, unit)),
            (0, most) => format!("at most {}", count(most, unit)),
            (least, u64::MAX) => format!("at least {}", count(least, unit)),
            (least, most) => format!("{least} to {}", count(most, unit)),
        }
    }

    fn describe_range(&self) -> Option<String> {
        let is_date = matches!(self.shape, Shape::Atomic(Syntax::Date(_)));
        let relation = |bound: &Bound| match (bound.kind, is_date) {
            (FacetKind::MinInclusive, false) => "of at least",
            (FacetKind::MinExclusive, false) => "greater than",
            (FacetKind::MaxInclusive, false) => "of at most",
            (_, false) => "less than",
            (FacetKind::MinInclusive, true) => "no earlier than",
            (FacetKind::MinExclusive, true) => "after",
            (FacetKind::MaxInclusive, true) => "no later than",
            (_, true) => "before",
        };
        match self.facets.bounds().collect::<Vec<_>>()[..] {
            [lower, upper] if lower.is_inclusive() && upper.is_inclusive() => {
                Some(format!("from {} to {}", quote(&lower.text), quote(&upper.text)))
            }
            ref bounds => (bounds.iter().map(|bound| format!("{} {}", relation(bound), quote(&bound.text))))
                .reduce(|lower, upper| format!("{lower} and {upper}")),
        }
    }

    fn describe_patterns(&self, step: usize) -> String {
        let patterns = self.facets.patterns.get(step).into_iter().flat_map(|step| step.iter());
        one_of(patterns.map(|pattern| quote(pattern.source())))
    }
}

/// What the values of a built-in type are called, and how they are written.
fn noun(builtin: Builtin) -> &'static str {
    match (Syntax::of(builtin), builtin) {
        (Syntax::Text, _) => "text",
        (Syntax::Language, _) => "a language tag",
        (Syntax::NmToken, _) => "a word of letters, digits and `.-_:`",
        (Syntax::Name, _) => "an XML name (no spaces, and no digit first)",
        (Syntax::NcName, _) => "an XML name (no spaces or colons, and no digit first)",
        (Syntax::Uri, _) => "a URI",
        (Syntax::Boolean, _) => "`true`, `false`, `1` or `0`",
        (Syntax::Decimal, _) => "a decimal number",
        (Syntax::Integer, _) => "a whole number",
        (Syntax::Float | Syntax::Double, _) => "a number",
        (Syntax::Hex, _) => "pairs of hexadecimal digits",
        (Syntax::Base64, _) => "base64 data",
        (Syntax::QName, _) => "an XML name with an optional prefix",
        (_, Builtin::YearMonthDuration) => "a duration in years and months",
        (_, Builtin::DayTimeDuration) => "a duration in days, hours, minutes and seconds",
        (Syntax::Duration, _) => "a duration",
        (_, Builtin::Date) => "a date (YYYY-MM-DD)",
        (_, Builtin::Time) => "a time (hh:mm:ss)",
        (_, Builtin::GYearMonth) => "a year and month (YYYY-MM)",
        (_, Builtin::GYear) => "a year (YYYY)",
        (_, Builtin::GMonthDay) => "a month and day (--MM-DD)",
        (_, Builtin::GDay) => "a day of the month (---DD)",
        (_, Builtin::GMonth) => "a month (--MM)",
        (Syntax::Date(_), _) => "a date and time (YYYY-MM-DDThh:mm:ss)",
    }
}
