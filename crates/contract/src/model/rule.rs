//! A quality rule, and the threshold that a measured value must meet.

use std::cmp::Ordering;
use std::fmt;

use xmlproof_datatypes::Decimal;
use xmlproof_diagnostics::Span;

use crate::yaml::Node;

/// The dimensions of data quality that ODCS names.
pub const DIMENSIONS: [&str; 7] =
    ["accuracy", "completeness", "conformity", "consistency", "coverage", "timeliness", "uniqueness"];

#[derive(Clone, Copy)]
pub(crate) struct Rule<'a>(pub &'a Node);

impl<'a> Rule<'a> {
    /// The name of its library metric. ODCS 3.0 calls the key `rule`.
    pub fn metric(self) -> Option<&'a str> {
        self.0.text_of("metric").or(self.0.text_of("rule"))
    }

    /// Where it says what it measures.
    pub fn span(self) -> Span {
        let key = ["metric", "query", "engine"].into_iter().find_map(|key| self.0.entry(key));
        key.map_or(self.0.span, |entry| entry.key_span)
    }

    pub fn argument(self, name: &str) -> Option<&'a Node> {
        self.0.get("arguments")?.get(name).filter(|argument| !argument.is_null())
    }

    pub fn threshold(self) -> Option<Threshold> {
        Operator::ALL.into_iter().find_map(|operator| {
            let written = self.0.get(operator.key())?;
            let text = |node: &Node| node.as_str().map(str::to_owned);
            let (first, second) = match (operator, written.items()) {
                (Operator::Between | Operator::NotBetween, [low, high]) => (text(low)?, text(high)?),
                (Operator::Between | Operator::NotBetween, _) => return None,
                _ => (text(written)?, String::new()),
            };
            Some(Threshold { operator, first, second })
        })
    }

    /// Whether missing its threshold is only a warning.
    pub fn is_advisory(self) -> bool {
        self.is_any_of("severity", &["info", "warning", "warn", "low", "minor", "trivial"])
    }

    pub fn is_in_percent(self) -> bool {
        self.is_any_of("unit", &["percent", "percentage", "%"])
    }

    fn is_any_of(self, key: &str, words: &[&str]) -> bool {
        self.0.text_of(key).is_some_and(|written| words.iter().any(|word| written.trim().eq_ignore_ascii_case(word)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Equal,
    NotEqual,
    Greater,
    GreaterOrEqual,
    Less,
    LessOrEqual,
    Between,
    NotBetween,
}

impl Operator {
    pub const ALL: [Self; 8] = [
        Self::Equal,
        Self::NotEqual,
        Self::Greater,
        Self::GreaterOrEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Between,
        Self::NotBetween,
    ];

    pub fn key(self) -> &'static str {
        self.spellings().0
    }

    /// Its key in a contract, and its sign in a report.
    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Equal => ("mustBe", "="),
            Self::NotEqual => ("mustNotBe", "!="),
            Self::Greater => ("mustBeGreaterThan", ">"),
            Self::GreaterOrEqual => ("mustBeGreaterOrEqualTo", ">="),
            Self::Less => ("mustBeLessThan", "<"),
            Self::LessOrEqual => ("mustBeLessOrEqualTo", "<="),
            Self::Between => ("mustBeBetween", "between"),
            Self::NotBetween => ("mustNotBeBetween", "not between"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Threshold {
    operator: Operator,
    first: String,
    /// The upper end of a range.
    second: String,
}

impl Threshold {
    pub fn zero(operator: Operator) -> Self {
        Self { operator, first: "0".into(), second: String::new() }
    }

    /// Whether `measured` meets it. Numbers compare exactly, and anything else can only be equal or not.
    pub fn holds(&self, measured: &str) -> bool {
        let order = compare(measured, &self.first);
        let is_within = || Some(order?.is_ge() && compare(measured, &self.second)?.is_le());
        let is_equal = order.map_or(measured == self.first, Ordering::is_eq);
        match self.operator {
            Operator::Equal => is_equal,
            Operator::NotEqual => !is_equal,
            Operator::Greater => order.is_some_and(Ordering::is_gt),
            Operator::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
            Operator::Less => order.is_some_and(Ordering::is_lt),
            Operator::LessOrEqual => order.is_some_and(Ordering::is_le),
            Operator::Between => is_within() == Some(true),
            Operator::NotBetween => is_within() == Some(false),
        }
    }
}

fn compare(left: &str, right: &str) -> Option<Ordering> {
    let exact = |text| {
        Decimal::parse_scientific(if text == "true" {
            "1"
        } else if text == "false" {
            "0"
        } else {
            text
        })
    };
    match (exact(left), exact(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        _ => left.parse::<f64>().ok()?.partial_cmp(&right.parse().ok()?),
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.operator.spellings().1, self.first)?;
        if self.second.is_empty() { Ok(()) } else { write!(formatter, " and {}", self.second) }
    }
}
