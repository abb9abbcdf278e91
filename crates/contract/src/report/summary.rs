//! A run in the words that people read: the closing lines, and diagnostics for an editor.

use std::borrow::Cow;
use std::fmt;

use hashbrown::HashMap;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Location};

use super::{Check, Offender, Outcome, Report};
use crate::codes::{CONTRACT_UNUSABLE_RULE, CONTRACT_VIOLATED};

/// Characters in the name of a check. An enum of thousands of values makes a longer one than anyone reads.
const LONGEST_NAME: usize = 400;
/// The most fields that one line names.
const FIELDS_NAMED: usize = 8;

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
                [check] => format!("{} {}", label(check), shorten(&check.name, LONGEST_NAME)),
                _ => {
                    let mut labels: Vec<_> = group
                        .iter()
                        .map(|check| Some(label(check)).filter(|label| !label.is_empty()).or(check.model.clone()))
                        .collect();
                    labels.dedup();
                    let more = labels.len().saturating_sub(FIELDS_NAMED);
                    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
                    let named: Vec<_> = labels.into_iter().take(FIELDS_NAMED).flatten().collect();
                    format!("{} checks on {}{more}", group.len(), named.join(", "))
                }
            };
            lines.push(format!("{number}) {}: {}", about.trim(), group[0].reason.as_deref().unwrap_or_default()));
            lines.extend(group.iter().flat_map(|check| &check.offenders).map(|offender| format!("   at {offender}")));
        }
        lines
    }

    /// The mistakes in the contract, and then each check that found a problem or could not run.
    pub fn to_diagnostics(&self) -> Vec<Diagnostic> {
        let is_mistake = |check: &Check| check.kind == "lint" && check.key.is_none();
        let problems = self.checks.iter().filter(|check| check.result <= Outcome::Warning && !is_mistake(check));
        self.mistakes.iter().cloned().chain(problems.flat_map(|check| self.diagnostics_of(check))).collect()
    }

    /// The checks that found a problem, with those that give one reason together.
    fn problems(&self) -> Vec<Vec<&Check>> {
        let (mut groups, mut by_reason) = (Vec::<Vec<&Check>>::new(), HashMap::new());
        for check in self.checks.iter().filter(|check| check.result <= Outcome::Warning) {
            // Two measurements that happen to read alike are still two findings.
            let index = if !check.is_measured() && check.key.is_some() {
                *by_reason.entry(&check.reason).or_insert(groups.len())
            } else {
                groups.len()
            };
            groups.resize_with(groups.len().max(index + 1), Vec::new);
            groups[index].push(check);
        }
        groups
    }

    /// One of its checks that did not pass, as one diagnostic for each offender; or else as one at its rule.
    pub fn diagnostics_of(&self, check: &Check) -> Vec<Diagnostic> {
        let code = if check.is_measured() { CONTRACT_VIOLATED } else { CONTRACT_UNUSABLE_RULE };
        let at = |location: Location| {
            let make = if check.result.is_fatal() { Diagnostic::error } else { Diagnostic::warning };
            Diagnostic { help: check.reason.clone(), ..make(code, shorten(&check.name, LONGEST_NAME), location) }
        };
        if check.offenders.is_empty() {
            return vec![at(check.rule.as_ref().unwrap_or(&self.location).clone())];
        }
        let placed = |Offender { location, value }: &Offender| {
            let found = value.as_ref().map(|value| format!("Found {}. ", quote(value))).unwrap_or_default();
            let help = Some(found + check.reason.as_deref().unwrap_or_default());
            let schema_location = check.rule.clone().filter(|rule| rule != location);
            Diagnostic { schema_location, help, ..at(location.clone()) }
        };
        check.offenders.iter().map(placed).collect()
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
