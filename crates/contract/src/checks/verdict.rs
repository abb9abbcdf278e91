//! Turns what was measured into a result, a reason and the figures of a report.

use xmlproof_datatypes::{DateKind, DateTime, Decimal};

use super::{Planned, Probe, Tally};
use crate::report::{Check, Offender, Outcome};
use crate::sql::Measured;
use crate::yaml::Node;

/// How many records a schema has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub found: u64,
    /// Those that pass its filter.
    pub selected: u64,
}

impl Planned {
    /// Gives an SQL check its result.
    pub fn answer(&mut self, answer: Result<Measured, String>) {
        let Measured { value, shown, rows } = match answer {
            Ok(measured) => measured,
            Err(reason) => return self.settle(Outcome::Failed, reason),
        };
        let figure = shown.as_deref().map(|text| match (text, Decimal::parse_scientific(text)) {
            ("true" | "false", _) => (text == "true").into(),
            (_, Some(number)) => Node::number(number),
            _ => text.to_owned().into(),
        });
        self.judge("custom_sql", value.as_deref(), figure.into(), None);
        if let Some(reason) = self.check.reason.take() {
            let hidden = || self.actual("custom_sql", shown.as_deref().unwrap_or("a value that is not shown"), "");
            self.check.reason = Some(if shown == value { reason } else { hidden() });
        }
        // Where there are too few rows, those that were counted are not at fault.
        if value.is_some_and(|count| self.threshold.is_exceeded_by(&count)) {
            self.check.offenders = rows.into_iter().map(|location| Offender { location, value: None }).collect();
        }
        self.probe = Probe::Settled;
    }

    /// The check with its result, once all records have been seen.
    pub fn conclude(mut self, totals: Totals, now: &DateTime, offenders_kept: usize) -> Check {
        let rows = totals.selected;
        match std::mem::replace(&mut self.probe, Probe::Settled) {
            Probe::Settled | Probe::Sql(_) => return self.check,
            Probe::AnyRecords => self.judge_count("row_count", totals.found, totals.found),
            Probe::RowCount => self.judge_count("row_count", rows, rows),
            Probe::Presence(_) => self.judge_presence(),
            Probe::Values { offence, .. } | Probe::Object { offence, .. } => self.judge_share(offence.metric(), rows),
            Probe::Duplicates { rows: failed_rows, .. } => {
                self.details.set("failed_rows", failed_rows);
                self.judge_count("duplicate_count", self.tally.count, rows);
            }
            Probe::References { unmatched, .. } => {
                let mut unmatched: Vec<_> = unmatched.into_values().collect();
                tiny_sort::stable::sort_by_key(&mut unmatched, |key| key.order);
                unmatched.into_iter().for_each(|key| self.tally.absorb(key.tally, offenders_kept));
                self.judge_share("missing_reference_count", rows);
            }
            Probe::Age { of_newest, limit_seconds, found, .. } => self.judge_age(of_newest, limit_seconds, found, now),
        }
        if self.check.result != Outcome::Passed {
            self.check.offenders = self.tally.offenders;
            self.check.failed_samples = Node::list(self.tally.samples).unless_empty();
        }
        self.check
    }

    fn judge_share(&mut self, metric: &'static str, rows: u64) {
        self.judge_count(metric, self.tally.count, rows);
        self.check.diagnostics.set("failed_fraction", Node::number(ratio(self.tally.count, rows, 1.0)));
    }

    fn judge_count(&mut self, metric: &'static str, count: u64, rows: u64) {
        if !self.is_in_percent {
            return self.judge(metric, Some(&count.to_string()), count.into(), Some(rows));
        }
        let percent = ratio(count, rows, 100.0);
        self.judge(metric, Some(&percent), count.into(), Some(rows));
        self.check.diagnostics.set("unit", "percent");
        self.check.diagnostics.set("percent", Node::number(&percent));
        if self.check.reason.is_some() {
            self.check.reason = Some(self.actual(metric, &format!("{percent}% ({count} of {rows} rows)"), "%"));
        }
    }

    /// Holds `measured` against the threshold. `figure` is what the report gives as the value.
    fn judge(&mut self, metric: &'static str, measured: Option<&str>, figure: Node, rows: Option<u64>) {
        let mut diagnostics = self.start_diagnostics(metric);
        diagnostics.push("value".into(), figure);
        diagnostics.set("severity", self.advisory.clone());
        diagnostics.set("threshold", self.threshold.describe(""));
        diagnostics.set("row_count", rows);
        self.details.entries().iter().for_each(|entry| diagnostics.push(entry.key.clone(), entry.node.clone()));
        let is_met = measured.is_some_and(|measured| self.threshold.holds(measured));
        self.decide(diagnostics, (!is_met).then(|| self.actual(metric, measured.unwrap_or("None"), "")));
    }

    fn actual(&self, metric: &str, measured: &str, unit: &str) -> String {
        let about = self.check.field.as_ref().or(self.check.model.as_ref()).map_or("", String::as_str);
        format!("Actual {metric}({about}) was {measured}, expected {}", self.threshold.describe(unit))
    }

    fn judge_presence(&mut self) {
        let is_present = self.tally.count > 0;
        let mut diagnostics = self.start_diagnostics("field_present");
        diagnostics.set("present", is_present);
        let reason = format!("Required column '{}' is missing", self.check.field.as_deref().unwrap_or_default());
        self.decide(diagnostics, (!is_present).then_some(reason));
    }

    fn judge_age(&mut self, of_newest: bool, limit_seconds: u64, found: Option<DateTime>, now: &DateTime) {
        let (metric, title, key) = if of_newest {
            ("freshness", "Freshness", "latest_timestamp")
        } else {
            ("retention", "Retention", "oldest_timestamp")
        };
        let mut diagnostics = self.start_diagnostics(metric);
        diagnostics.set("threshold_seconds", limit_seconds);
        let Some(found) = found else {
            let reason = format!("No timestamp value found in '{}'", self.check.field.as_deref().unwrap_or_default());
            return self.decide(diagnostics, Some(reason));
        };
        let age = now.instant(0).0 - found.instant(0).0;
        if self.is_sensitive {
            let reason = format!("{title} exceeds the threshold of {limit_seconds}s");
            return self.decide(diagnostics, (age >= limit_seconds.into()).then_some(reason));
        }
        diagnostics.set("age_seconds", Node::number(age));
        diagnostics.set(
            key,
            found.to_kind(DateKind::DateTime).adjusted(Some(0)).map(|utc| utc.to_string().replace('Z', "+00:00")),
        );
        let reason = format!("{title} is {age}s, which exceeds the threshold of {limit_seconds}s");
        self.decide(diagnostics, (age >= limit_seconds.into()).then_some(reason));
    }

    fn start_diagnostics(&self, metric: &'static str) -> Node {
        Node::map([("metric", metric.into()), ("field", self.check.field.clone().into())])
    }

    fn decide(&mut self, diagnostics: Node, miss: Option<String>) {
        self.check.result = match (&miss, &self.advisory) {
            (None, _) => Outcome::Passed,
            (Some(_), Some(_)) => Outcome::Warning,
            (Some(_), None) => Outcome::Failed,
        };
        (self.check.diagnostics, self.check.reason) = (diagnostics, miss);
    }
}

impl Tally {
    fn absorb(&mut self, other: Self, offenders_kept: usize) {
        self.count += other.count;
        self.offenders.extend(other.offenders);
        self.offenders.truncate(offenders_kept);
        self.samples.extend(other.samples);
        self.samples.truncate(super::offenders::SAMPLES_KEPT);
    }
}

/// `scale` × `count` / `rows` to six decimals, and with at least one. It is zero without rows.
fn ratio(count: u64, rows: u64, scale: f64) -> String {
    let text = format!("{:.6}", scale * count as f64 / rows.max(1) as f64);
    let trimmed = text.trim_end_matches('0');
    text[..trimmed.len() + usize::from(trimmed.ends_with('.'))].to_owned()
}
