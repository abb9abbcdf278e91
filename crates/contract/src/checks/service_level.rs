//! Plans the two service levels that data can show: freshness and retention.

use xmlproof_datatypes::{Builtin, Decimal, Duration, Rounding};

use super::Probe;
use super::plan::Planner;
use crate::report::{Category, Outcome};
use crate::yaml::Node;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const MONTH: u64 = 30 * DAY;
const YEAR: u64 = 365 * DAY;

impl Planner<'_> {
    pub(super) fn service_level(&mut self, level: &Node) {
        let of_newest = match level.text_of("property").unwrap_or_default().to_ascii_lowercase().as_str() {
            "freshness" => true,
            "retention" => false,
            _ => return,
        };
        let (Some(value), Some(element)) = (level.text_of("value"), level.text_of("element")) else { return };
        let Some(schema) = element.split_once('.').and_then(|(schema, _)| self.layout.resolve(schema)) else { return };
        let field = self.layout.resolve(element);
        let subject = self.subject(field.unwrap_or(schema));
        let limit = limit(value.trim(), level.text_of("unit").unwrap_or("d"), of_newest);
        let about = if field.is_some() { subject.qualified_name() } else { element.to_owned() };
        let (kind, name) = match &limit {
            Some((_, written)) if of_newest => ("servicelevel_freshness", format!("Freshness of {about} < {written}")),
            None if of_newest => ("servicelevel_freshness", format!("Freshness of {about}")),
            Some((seconds, _)) => ("servicelevel_retention", format!("Retention of {about} < {seconds}s")),
            None => ("servicelevel_retention", format!("Retention of {about}")),
        };
        let planned = self.add(&subject, kind, name, level.span, Probe::Settled);
        planned.check.category = Some(Category::ServiceLevel);
        let unreadable =
            format!("The limit '{value}' cannot be read: give a number with a unit, or an ISO 8601 duration.");
        match (field, limit) {
            (_, None) => planned.settle(if of_newest { Outcome::Failed } else { Outcome::Skipped }, unreadable),
            (None, _) => planned.settle(Outcome::Error, format!("'{element}' is not a property of this contract.")),
            (Some(field), Some((limit_seconds, _))) => {
                planned.probe = Probe::Age { field, of_newest, limit_seconds, found: None }
            }
        }
    }
}

/// The limit in seconds, and as a name shows it.
fn limit(value: &str, unit: &str, is_freshness: bool) -> Option<(u64, String)> {
    let whole = |number: &Decimal| u64::try_from(number.round(0, Rounding::Floor).to_i64()?).ok();
    if let Some(number) = Decimal::parse_scientific(value) {
        let (seconds, sign) = match unit.trim().to_ascii_lowercase().as_str() {
            "y" | "yr" | "year" | "years" => (YEAR, "y"),
            "m" if is_freshness => (MINUTE, "m"),
            "m" | "mo" | "month" | "months" => (MONTH, "mo"),
            "d" | "day" | "days" => (DAY, "d"),
            "h" | "hr" | "hour" | "hours" => (HOUR, "h"),
            "min" | "minute" | "minutes" => (MINUTE, "m"),
            "s" | "sec" | "second" | "seconds" => (1, "s"),
            _ => return None,
        };
        return Some((whole(&number)?.checked_mul(seconds)?, format!("{}{sign}", whole(&number)?)));
    }
    let weeks = value.strip_prefix('P').and_then(|rest| rest.strip_suffix('W')?.parse::<u64>().ok());
    let seconds = if let Some(weeks) = weeks {
        weeks.checked_mul(7 * DAY)?
    } else {
        let [years, months, days, hours, minutes, seconds] = Duration::parse(Builtin::Duration, value)?.components();
        let parts = [(years, YEAR), (months, MONTH), (days, DAY), (hours, HOUR), (minutes, MINUTE), (seconds, 1)];
        parts.iter().try_fold(0, |sum: u64, (count, each)| sum.checked_add(whole(count)?.checked_mul(*each)?))?
    };
    Some((seconds, value.to_owned()))
}
