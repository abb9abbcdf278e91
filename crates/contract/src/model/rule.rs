//! A quality rule.

use xmlproof_diagnostics::Span;

use super::{Operator, Threshold};
use crate::yaml::Node;

/// The dimensions of data quality that ODCS names.
pub const DIMENSIONS: [&str; 7] =
    ["accuracy", "completeness", "conformity", "consistency", "coverage", "timeliness", "uniqueness"];

#[derive(Clone, Copy)]
pub(crate) struct Rule<'a>(pub &'a Node);

impl<'a> Rule<'a> {
    /// Where it names its library metric. ODCS 3.0 calls the key `rule`.
    pub fn written_metric(self) -> Option<&'a Node> {
        self.0.get("metric").or(self.0.get("rule"))
    }

    /// The name of its library metric. The rules of ODCS 3.0 have the names of their successors.
    pub fn metric(self) -> Option<&'a str> {
        Some(match self.written_metric()?.as_str()? {
            "duplicateCount" | "uniqueCheck" => "duplicateValues",
            "nullCount" | "nullCheck" => "nullValues",
            "validValues" => "invalidValues",
            "countCheck" => "rowCount",
            name => name,
        })
    }

    /// Where it says what it measures.
    pub fn span(self) -> Span {
        let key = ["metric", "rule", "query", "engine"].into_iter().find_map(|key| self.0.entry(key));
        key.map_or(self.0.span, |entry| entry.key_span)
    }

    /// An entry of `arguments`. ODCS 3.0 writes these in the rule itself.
    pub fn argument(self, name: &str) -> Option<&'a Node> {
        self.0.get("arguments").unwrap_or(self.0).get(name).filter(|argument| !argument.is_null())
    }

    /// What the measured value must meet, or why that is not known.
    pub fn threshold(self) -> Result<Threshold, String> {
        // These rules of ODCS 3.0 say by their names that nothing may break them.
        let is_strict = matches!(self.0.text_of("rule"), Some("validValues" | "nullCheck" | "uniqueCheck"));
        Threshold::read(self.0)?
            .or_else(|| is_strict.then(|| Threshold::zero(Operator::Equal)))
            .ok_or_else(|| "The rule has no threshold, such as mustBe.".into())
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
