//! What a measured value must meet.

use std::cmp::Ordering;

use xmlproof_datatypes::Decimal;

use crate::yaml::Node;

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

/// Conditions that must all hold.
#[derive(Clone, Debug)]
pub(crate) struct Threshold(Vec<Condition>);

#[derive(Clone, Debug)]
struct Condition {
    operator: Operator,
    /// One value, or the two ends of a range.
    values: Vec<Node>,
}

impl Threshold {
    pub fn zero(operator: Operator) -> Self {
        Self(vec![Condition { operator, values: vec![0.into()] }])
    }

    /// Every operator of `rule`: `None` if it has none, and an error if one cannot be applied.
    pub(super) fn read(rule: &Node) -> Result<Option<Self>, String> {
        let mut conditions = Vec::new();
        for entry in rule.entries().iter().filter(|entry| entry.key.starts_with("must")) {
            let operator = Operator::ALL.into_iter().find(|operator| operator.key() == entry.key);
            let operator = operator.ok_or_else(|| format!("{} is not an operator of ODCS.", entry.key))?;
            let (values, count, needed) = match operator {
                Operator::Between | Operator::NotBetween => (entry.node.items(), 2, "a list of two values"),
                _ => (std::slice::from_ref(&entry.node), 1, "one value"),
            };
            if values.len() != count || values.iter().any(|value| value.as_str().is_none()) {
                return Err(format!("{} needs {needed}.", entry.key));
            }
            conditions.push(Condition { operator, values: values.to_vec() });
        }
        Ok((!conditions.is_empty()).then_some(Self(conditions)))
    }

    /// Whether `measured` meets it. Numbers compare exactly, and anything else can only be equal or not.
    pub fn holds(&self, measured: &str) -> bool {
        self.0.iter().all(|condition| condition.holds(measured))
    }

    /// Whether the number `measured` breaks a condition that a smaller number would meet.
    pub fn is_exceeded_by(&self, measured: &str) -> bool {
        let is_above = |condition: &Condition| {
            let most = condition.value(condition.values.len() - 1);
            condition.holds("0") || compare(measured, most).is_some_and(Ordering::is_gt)
        };
        self.0.iter().any(|condition| !condition.holds(measured) && is_above(condition))
    }

    /// As in `> 0 and < 100`, with `unit` after each condition.
    pub fn describe(&self, unit: &str) -> String {
        let describe = |Condition { operator, values }: &Condition| {
            let values: Vec<_> = values.iter().map(Node::shown).collect();
            format!("{} {}{unit}", operator.spellings().1, values.join(" and "))
        };
        self.0.iter().map(describe).collect::<Vec<_>>().join(" and ")
    }
}

impl Condition {
    fn value(&self, position: usize) -> &str {
        self.values[position].as_str().unwrap_or_default()
    }

    fn holds(&self, measured: &str) -> bool {
        let order = compare(measured, self.value(0));
        let is_within = || Some(order?.is_ge() && compare(measured, self.value(1))?.is_le());
        let is_equal = order.map_or(measured == self.value(0), Ordering::is_eq);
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
