//! The checks that follow from the `logicalTypeOptions` of objects, from formats and from timezones.

use xmlproof_datatypes::Decimal;

use super::offence::{Offence, ValueSet};
use super::plan::{Planner, Subject};
use super::{Probe, formats};
use crate::model::{LogicalType, Property};
use crate::records::{DateFormat, Datum};
use crate::report::Outcome;
use crate::yaml::{Entry, Node};

impl Planner<'_> {
    /// An object's `required`, `minProperties` and `maxProperties`.
    pub(super) fn object_options(&mut self, object: Property<'_>, subject: &Subject) {
        for listed in object.option("required").map_or(&[][..], |entry| entry.node.items()) {
            let name = listed.as_str().unwrap_or_default();
            let is_said_twice = |property: Property<'_>| property.name() == name && property.flag("required").is_some();
            if !object.properties().any(is_said_twice) {
                let member = subject.member(subject.field, listed.shown());
                let claim = format!("Check that field {} has no missing values", member.path);
                let probe = match self.layout.child(subject.field, name) {
                    Some(field) if self.layout[field].is_array => Probe::Values { field, offence: Offence::NoItems },
                    Some(field) => Probe::Values { field, offence: Offence::Missing(ValueSet::default()) },
                    None => Probe::Object { field: subject.field, offence: Offence::Lacks(name.into()) },
                };
                self.add(&member, "field_required", claim, listed.span, probe);
            }
        }
        let sides =
            [("minProperties", "field_min_properties", "least"), ("maxProperties", "field_max_properties", "most")];
        for (key, kind, side) in sides {
            if let (Some(entry), Some(limit)) = (object.option(key), object.option_count(key)) {
                let offence = Offence::Properties(if side == "least" { limit..=u64::MAX } else { 0..=limit });
                let name = format!("Check that field {} has at {side} {limit} properties", subject.path);
                self.add(subject, kind, name, entry.key_span, Probe::Object { field: subject.field, offence })
                    .constrain(kind.trim_start_matches("field_"), limit);
            }
        }
    }

    /// The `format` of a string, an integer or a date.
    pub(super) fn format(&mut self, property: Property<'_>, subject: &Subject) {
        let (Some(entry), Some(format)) = (property.option("format"), property.option_text("format")) else { return };
        let (offence, refusal) = match property.logical_type() {
            // These two allow any text.
            LogicalType::String if ["password", "binary"].contains(&format) => return,
            LogicalType::String => match formats::by_name(format) {
                Some(accepts) => (Offence::Format(accepts), None),
                None => return self.untested(subject, entry, "ODCS defines no such format. State it as a pattern."),
            },
            LogicalType::Integer => match integer_range(format).filter(|range| !is_bounded_within(property, range)) {
                Some(range) => (Offence::Outside(range), None),
                None => return,
            },
            _ if property.date_format().is_some() => (Offence::Unreadable, DateFormat::new(format).err()),
            _ => return,
        };
        let claim = format!("has format {}", entry.node.shown());
        let planned = self.forbid(subject, "field_format", &claim, entry.key_span, offence);
        planned.constrain("format", entry.node.clone());
        refusal.inspect(|why| planned.settle(Outcome::Error, format!("The format cannot be used: {why}.")));
    }

    pub(super) fn timezone(&mut self, property: Property<'_>, subject: &Subject) {
        let stated = property.option("timezone").and_then(|entry| Some((entry.key_span, entry.node.as_bool()?)));
        if let Some((rule, is_wanted)) = stated {
            let claim = if is_wanted { "has a timezone" } else { "has no timezone" };
            self.forbid(subject, "field_timezone", claim, rule, Offence::Timezone { is_wanted })
                .constrain("timezone", is_wanted);
        }
        let is_utc = |entry: &&Entry| {
            let name = entry.node.as_str().unwrap_or_default().trim_start_matches("Etc/");
            ["UTC", "GMT", "Z", "+00:00"].iter().any(|utc| name.eq_ignore_ascii_case(utc))
        };
        let always_has_one = matches!(stated, Some((_, true)));
        if let Some(entry) = property.option("defaultTimezone").filter(|entry| !is_utc(entry) && !always_has_one) {
            self.untested(subject, entry, "A value without a timezone is taken to be in UTC.");
        }
    }

    /// Lists the option `entry` as one that is not tested.
    pub(super) fn untested(&mut self, subject: &Subject, entry: &Entry, reason: &str) {
        let name = format!("The {} of field {} cannot be tested", entry.key, subject.path);
        self.add(subject, "field_option", name, entry.key_span, Probe::Settled).settle(Outcome::Warning, reason);
    }
}

/// The least and the greatest value of a format such as `u8`.
fn integer_range(format: &str) -> Option<[Datum; 2]> {
    let spare_bits = 128_u32.checked_sub(format.get(1..)?.parse().ok().filter(|bits| *bits > 0)?)?;
    let ends = match &format[..1] {
        "i" => [i128::MIN, i128::MAX].map(|end| (end >> spare_bits).to_string()),
        _ => [u128::MIN, u128::MAX].map(|end| (end >> spare_bits).to_string()),
    };
    Some([Datum::Decimal(Decimal::parse(&ends[0])?), Datum::Decimal(Decimal::parse(&ends[1])?)])
}

/// Whether the bounds of `property` already keep its values within `range`.
fn is_bounded_within(property: Property<'_>, [least, most]: &[Datum; 2]) -> bool {
    let is_within = |bound: &Node| {
        bound.as_str().and_then(Decimal::parse_scientific).map(Datum::Decimal).is_some_and(|bound| {
            bound.compare(least).is_some_and(|order| order.is_ge())
                && bound.compare(most).is_some_and(|order| order.is_le())
        })
    };
    [["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]]
        .into_iter()
        .all(|keys| property.bounds(keys).into_iter().flatten().any(|bound| is_within(bound.value)))
}
