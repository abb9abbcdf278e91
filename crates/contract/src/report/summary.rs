//! A run in the words that people read: the closing lines, and diagnostics for an editor.

use std::borrow::Cow;
use std::fmt;

use hashbrown::HashMap;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Location};

use super::{Check, Offender, Outcome, Report};
use crate::codes::{CONTRACT_UNUSABLE_RULE, CONTRACT_VIOLATED};
use crate::model::Contract;

impl Report {
    /// How long the run took, in seconds.
    pub(super) fn seconds(&self) -> String {
        let milliseconds = (self.ended.microseconds - self.started.microseconds).max(0) / 1000;
        format!("{}.{:03}", milliseconds / 1000, milliseconds % 1000)
    }

    /// Names the field of a check, with its schema in front if the report has several.
    pub fn field_labels(&self) -> impl Fn(&Check) -> String + use<> {
        let mut models = self.checks.iter().filter_map(|check| check.model.as_ref());
        let has_several = models.next().is_some_and(|first| models.any(|model| model != first));
        move |check| {
            let parts =
                [check.model.as_deref().filter(|_| has_several || check.kind == "lint"), check.field.as_deref()];
            parts.into_iter().flatten().collect::<Vec<_>>().join(".")
        }
    }

    /// The verdict, then a numbered line for each problem with its first offenders below it.
    pub fn summary(&self) -> Vec<String> {
        let (seconds, count) = (self.seconds(), self.checks.len());
        let ran = self.checks.iter().filter(|check| check.result != Outcome::Skipped).count();
        let verdict = match self.result() {
            Outcome::Passed if ran < count => {
                format!("🟢 Data contract is valid. Ran {ran} checks, skipped {}. Took {seconds} seconds.", count - ran)
            }
            Outcome::Passed => format!("🟢 Data contract is valid. Ran {count} checks. Took {seconds} seconds."),
            Outcome::Warning => "🟠 Data contract has warnings. Found the following warnings:".into(),
            Outcome::Error | Outcome::Failed => "🔴 Data contract is invalid, found the following errors:".into(),
            Outcome::Skipped => format!("⚪ No checks were executed. Planned {count} checks. Took {seconds} seconds."),
            Outcome::Unknown => format!("⚪ No checks were executed. Took {seconds} seconds."),
        };
        let label = self.field_labels();
        let mut lines = vec![verdict];
        for (number, group) in (1..).zip(self.problems()) {
            let about = match group[..] {
                [check] => format!("{} {}", label(check), check.name),
                _ => {
                    let mut labels: Vec<_> = group
                        .iter()
                        .map(|check| Some(label(check)).filter(|label| !label.is_empty()).or(check.model.clone()))
                        .collect();
                    labels.dedup();
                    format!("{} checks on {}", group.len(), labels.into_iter().flatten().collect::<Vec<_>>().join(", "))
                }
            };
            lines.push(format!("{number}) {}: {}", about.trim(), group[0].reason.as_deref().unwrap_or_default()));
            lines.extend(group.iter().flat_map(|check| &check.offenders).map(|offender| format!("   at {offender}")));
        }
        lines
    }

    /// The checks that found a problem, with those that give one reason together.
    fn problems(&self) -> Vec<Vec<&Check>> {
        let (mut groups, mut by_reason) = (Vec::<Vec<&Check>>::new(), HashMap::new());
        for check in self.checks.iter().filter(|check| check.result <= Outcome::Warning) {
            // Two measurements that happen to read alike are still two findings.
            let index = if check.diagnostics.is_null() && check.key.is_some() {
                *by_reason.entry(&check.reason).or_insert(groups.len())
            } else {
                groups.len()
            };
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(check);
        }
        groups
    }
}

impl Check {
    /// A check of `contract` that did not pass, as one diagnostic for each offender; or else as one at its rule.
    pub fn to_diagnostics(&self, contract: &Contract) -> Vec<Diagnostic> {
        let code = if self.diagnostics.is_null() { CONTRACT_UNUSABLE_RULE } else { CONTRACT_VIOLATED };
        let at = |location: Location| {
            let make = if self.result.is_fatal() { Diagnostic::error } else { Diagnostic::warning };
            Diagnostic { help: self.reason.clone(), ..make(code, &self.name, location) }
        };
        if self.offenders.is_empty() {
            return vec![at(self.rule.clone().unwrap_or_else(|| contract.places().at(contract.tree.span)))];
        }
        let placed = |Offender { location, value }: &Offender| {
            let found = value.as_ref().map(|value| format!("Found {}. ", quote(value))).unwrap_or_default();
            let help = Some(found + self.reason.as_deref().unwrap_or_default());
            Diagnostic { schema_location: self.rule.clone(), help, ..at(location.clone()) }
        };
        self.offenders.iter().map(placed).collect()
    }
}

/// At most so many `characters` of `text`, with an ellipsis for the rest.
pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Writes `file:line:column`, and the value if there is one.
impl fmt::Display for Offender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.location.range.start;
        write!(formatter, "{}:{}:{}", self.location.file, start.line, start.column)?;
        self.value.as_ref().map_or(Ok(()), |value| write!(formatter, ": {}", quote(value)))
    }
}
