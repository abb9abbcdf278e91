//! Plans the two service levels that data can show, freshness and retention, and lists the others as not tested.

use xmlproof_datatypes::{Builtin, Decimal, Duration, Rounding};

use super::plan::{Planner, Subject};
use super::{Planned, Probe};
use crate::report::{Category, Outcome};
use crate::yaml::Node;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const MONTH: u64 = 30 * DAY;
const YEAR: u64 = 365 * DAY;

impl Planner<'_> {
    pub(super) fn service_levels(&mut self, contract: &Node) {
        for level in contract.items_of("slaProperties") {
            let of_newest = match level.text_of("property").unwrap_or_default().to_ascii_lowercase().as_str() {
                "freshness" => true,
                "retention" => false,
                "latency" | "ly" => {
                    let reason = "Documents do not show when they arrived. To test their age, use freshness.";
                    self.untested_level(level, Outcome::Warning, reason);
                    continue;
                }
                _ => {
                    self.untested_level(level, Outcome::Skipped, "Documents cannot show this service level.");
                    continue;
                }
            };
            let Some(list) = level.get("element").or(contract.get("slaDefaultElement")) else {
                self.untested_level(level, Outcome::Warning, "It names no element, as in element: order.placed_at.");
                continue;
            };
            let mut shown = list.shown().split(',');
            for element in list.as_str().unwrap_or_default().split(',') {
                self.age(level, of_newest, element.trim(), shown.next().unwrap_or(list.shown()).trim());
            }
        }
    }

    /// Plans the freshness or the retention of one `element`, which reports call `shown`.
    fn age(&mut self, level: &Node, of_newest: bool, element: &str, shown: &str) {
        let unknown = format!("'{shown}' is not a property of this contract.");
        let (field, nearest) = match self.layout.resolve(element) {
            Ok(field) if self.layout[field].parent.is_some() => (Some(field), field),
            Err(Some(nearest)) => (None, nearest),
            Ok(_) | Err(None) => return self.untested_level(level, Outcome::Warning, &unknown),
        };
        let subject = self.subject(nearest);
        let (value, unit) = (level.get("value").cloned().unwrap_or_default(), level.text_of("unit").unwrap_or("d"));
        let limit = limit(value.as_str().unwrap_or_default().trim(), unit, of_newest);
        let about = if field.is_some() { subject.qualified_name() } else { shown.to_owned() };
        let (kind, title) =
            if of_newest { ("servicelevel_freshness", "Freshness") } else { ("servicelevel_retention", "Retention") };
        let name = match &limit {
            None => format!("{title} of {about}"),
            Some(_) if value.as_str() != Some(value.shown()) => format!("{title} of {about} < {}", value.shown()),
            Some((_, written)) if of_newest => format!("{title} of {about} < {written}"),
            Some((seconds, _)) => format!("{title} of {about} < {seconds}s"),
        };
        // The value of an element with attributes is its text.
        let field = field.map(|id| self.layout[id].texts.first().copied().unwrap_or(id));
        let is_sensitive = field.is_some_and(|id| self.layout[id].is_sensitive);
        let planned = self.add_level(&subject, kind, name, level);
        planned.is_sensitive = is_sensitive;
        match (field, limit) {
            (_, None) => planned.settle(
                if of_newest { Outcome::Failed } else { Outcome::Warning },
                format!(
                    "The limit '{}' cannot be read: give a number with a unit, or an ISO 8601 duration.",
                    value.shown()
                ),
            ),
            (None, _) => planned.settle(Outcome::Error, unknown),
            (Some(field), Some((limit_seconds, _))) => {
                planned.probe = Probe::Age { field, of_newest, limit_seconds, found: None }
            }
        }
    }

    fn add_level(&mut self, subject: &Subject, kind: &'static str, name: String, level: &Node) -> &mut Planned {
        let planned = self.add(subject, kind, name, level.span, Probe::Settled);
        planned.check.category = Some(Category::ServiceLevel);
        planned
    }

    /// Lists a service level that belongs to no schema and is not tested.
    fn untested_level(&mut self, level: &Node, result: Outcome, reason: &str) {
        // Without any schema nothing is tested, which the run says itself.
        let Some(&any) = self.layout.schemas.first() else { return };
        let subject = Subject { model: "slaProperties".into(), ..self.subject(any) };
        let name = format!("Service level {} cannot be tested", level.shown_of("property").unwrap_or_default());
        let planned = self.add_level(&subject, "servicelevel_untested", name, level);
        (planned.schema, planned.check.model, planned.check.dimension) = (None, None, None);
        planned.settle(result, reason);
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
