//! The checks on which values a property may have: ranges, patterns, enums and digits.

use xmlproof_datatypes::Decimal;

use super::offence::{Offence, ValueSet};
use super::plan::{Planner, Subject};
use super::property::{OBJECT_HAS_NO_VALUE, python_list};
use crate::model::{Property, custom};
use crate::records::Scalar;
use crate::report::Outcome;
use crate::yaml::Node;

impl Planner<'_> {
    pub(super) fn bounds(&mut self, property: Property<'_>, subject: &Subject) {
        let Some(scalar) = Scalar::of(property) else { return };
        let field = &self.layout[subject.field];
        let read = |text| if subject.is_out_of_reach { scalar.read_constant(text) } else { field.read_constant(text) };
        let sides =
            [("field_minimum", ["minimum", "exclusiveMinimum"]), ("field_maximum", ["maximum", "exclusiveMaximum"])];
        let mut bounds: Vec<_> = sides
            .iter()
            .flat_map(|(kind, keys)| property.bounds(*keys).into_iter().flatten().map(|bound| (*kind, keys[0], bound)))
            .collect();
        tiny_sort::stable::sort_by_key(&mut bounds, |(_, _, bound)| bound.is_exclusive);
        for (kind, side, bound) in bounds {
            let written = bound.value.shown();
            let claim = format!("has a {side} of {written}");
            let Some(limit) = bound.value.as_str().and_then(read) else {
                let reason = format!("The {side} cannot be read as {}.", property.logical_type().name());
                self.forbid(subject, kind, &claim, bound.span, Offence::Unreadable).settle(Outcome::Error, reason);
                continue;
            };
            let offence = if side == "minimum" { Offence::Below(limit.clone()) } else { Offence::Above(limit.clone()) };
            self.forbid(subject, kind, &claim, bound.span, offence).constrain(side, bound.value.clone());
            if bound.is_exclusive {
                self.forbid(
                    subject,
                    "field_not_equal",
                    &format!("is not equal to {written}"),
                    bound.span,
                    Offence::Equal(limit),
                )
                .constrain("invalid_values", Node::list([bound.value.clone()]));
            }
        }
    }

    pub(super) fn allowed_values(&mut self, property: Property<'_>, subject: &Subject) {
        if let Some(entry) = property.option("uniqueItems").filter(|entry| entry.node.as_bool() == Some(true)) {
            self.forbid(subject, "field_unique_items", "has no duplicate items", entry.key_span, Offence::RepeatedItem)
                .constrain("unique_items", true);
        }
        if let (Some(entry), Some(pattern)) = (property.option("pattern"), property.option_text("pattern")) {
            let matcher = self.matcher(pattern);
            let offence = Offence::Invalid { allowed: None, pattern: matcher.clone().ok() };
            let planned = self.forbid(
                subject,
                "field_regex",
                &format!("matches regex pattern {}", entry.node.shown()),
                entry.key_span,
                offence,
            );
            planned.constrain("pattern", entry.node.clone());
            if let Err(reason) = matcher {
                planned.settle(Outcome::Error, reason);
            }
        }
        if let Some((values, rule)) = property.enumeration() {
            let field = &self.layout[subject.field];
            let allowed = Some(ValueSet::new(field, values.iter().copied()));
            let claim = format!("only contains enum values {}", python_list(values.iter().copied()));
            let planned = self.forbid(subject, "field_enum", &claim, rule, Offence::Invalid { allowed, pattern: None });
            planned.constrain("valid_values", Node::list(values.into_iter().cloned()));
            if field.scalar.is_none() {
                planned.settle(Outcome::Warning, OBJECT_HAS_NO_VALUE);
            }
        }
    }

    pub(super) fn digits(&mut self, property: Property<'_>, subject: &Subject) {
        if !property.logical_type().is_numeric() {
            return;
        }
        let stated =
            |name| property.custom(name).and_then(|node| Some((node.as_str()?.parse::<u64>().ok()?, node.span)));
        if let Some((most, rule)) = stated(custom::PRECISION) {
            self.forbid(
                subject,
                "field_precision",
                &format!("has at most {most} digits"),
                rule,
                Offence::Precision(most),
            )
            .constrain("precision", most);
        }
        if let Some((most, rule)) = stated(custom::SCALE) {
            self.forbid(
                subject,
                "field_scale",
                &format!("has at most {most} decimal places"),
                rule,
                Offence::Scale(most),
            )
            .constrain("scale", most);
        }
        if let Some(entry) = property.option("multipleOf")
            && let Some(step) = entry.node.as_str().and_then(Decimal::parse_scientific)
        {
            self.forbid(
                subject,
                "field_multiple_of",
                &format!("is a multiple of {step}"),
                entry.key_span,
                Offence::NoMultipleOf(step),
            )
            .constrain("multiple_of", entry.node.clone());
        }
    }
}
