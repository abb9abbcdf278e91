//! The checks that follow from the keys of a property: its type, presence, uniqueness and lengths.

use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::near_miss;

use super::offence::{Offence, ValueSet};
use super::plan::{Planner, Subject};
use super::{Planned, Probe};
use crate::model::{LogicalType, Property, custom};
use crate::records::{FieldId, Scalar};
use crate::report::Outcome;
use crate::yaml::{Node, Value};

/// Relationships met on the way, which are listed after the schema's other checks.
type Relationships<'a> = Vec<(Subject, &'a Node)>;

/// An option that is a count: its key, the kind of its check, the words around the number, and what breaks it.
type Counted = (&'static str, &'static str, [&'static str; 2], fn(u64) -> Offence);

pub(super) const OBJECT_HAS_NO_VALUE: &str =
    "An object has no value of its own. Move the rule to one of its properties.";

const LENGTHS: [Counted; 2] = [
    ("minLength", "field_min_length", ["a min length of", ""], |least| Offence::Length(least..=u64::MAX)),
    ("maxLength", "field_max_length", ["a max length of", ""], |most| Offence::Length(0..=most)),
];
const SIZES: [Counted; 2] = [
    ("minItems", "field_min_items", ["at least", " items"], |least| Offence::Items(least..=u64::MAX)),
    ("maxItems", "field_max_items", ["at most", " items"], |most| Offence::Items(0..=most)),
];

impl Planner<'_> {
    /// Plans the properties that `object` lists itself. Those of its shared type wait for the data.
    pub(super) fn own_properties<'a>(
        &mut self,
        object: Property<'a>,
        subject: &Subject,
        relationships: &mut Relationships<'a>,
    ) {
        self.type_reference(object, subject);
        let field = |slot: usize| {
            if subject.is_out_of_reach { subject.field } else { self.layout[subject.field].children[slot] }
        };
        let members: Vec<_> = object.properties().enumerate().map(|(slot, property)| (property, field(slot))).collect();
        self.properties(&members, subject, relationships);
    }

    /// Lists an `xmlType` that names no type as an error.
    pub(super) fn type_reference(&mut self, object: Property<'_>, subject: &Subject) {
        let types = &self.layout.types;
        if let Some(name) = object.custom(custom::TYPE).filter(|_| types.position_for(object).is_none()) {
            let meant = near_miss(name.shown(), types.iter().map(Property::name), |name| name);
            let hint = meant.map(|meant| format!(" Did you mean '{meant}'?")).unwrap_or_default();
            let claim = format!("Check that {} has the type {}", subject.qualified_name(), name.shown());
            self.add(subject, "field_shared_type", claim, name.span, Probe::Settled)
                .settle(Outcome::Error, format!("{} has no type '{}'.{hint}", custom::TYPES, name.shown()));
        }
    }

    /// Plans the properties of one object depth first, and then its composite key.
    pub(super) fn properties<'a>(
        &mut self,
        members: &[(Property<'a>, FieldId)],
        parent: &Subject,
        relationships: &mut Relationships<'a>,
    ) {
        let has_sole_key = members.iter().filter(|(property, _)| property.flag("primaryKey").is_some()).count() == 1;
        for &(property, field) in members {
            let is_whole_array = property.logical_type() == LogicalType::Array;
            let subject = Subject { is_whole_array, ..parent.member(field, property.label()) };
            if let Some(rule) = property.flag("required").filter(|_| parent.path.is_empty()) {
                let name = format!("Check that field '{}' is present", subject.path);
                self.add(&subject, "field_is_present", name, rule, Probe::Presence(field));
            }
            self.property(property, &subject, has_sole_key, relationships);
        }
        self.composite_key(members, parent);
    }

    fn property<'a>(
        &mut self,
        property: Property<'a>,
        subject: &Subject,
        has_sole_key: bool,
        relationships: &mut Relationships<'a>,
    ) {
        self.type_check(property, subject);
        self.presence_and_uniqueness(property, subject, has_sole_key);
        self.counts(property, subject, LENGTHS);
        self.bounds(property, subject);
        self.counts(property, subject, SIZES);
        self.allowed_values(property, subject);
        self.format(property, subject);
        self.digits(property, subject);
        self.timezone(property, subject);
        self.object_options(property, subject);
        for entry in ["dimensions", "normalized"].into_iter().filter_map(|key| property.option(key)) {
            self.untested(subject, entry, "A vector is read as a string.");
        }
        self.rules(property, subject);
        relationships.extend(property.0.items_of("relationships").iter().map(|node| (subject.clone(), node)));
        if !subject.is_whole_array {
            self.own_properties(property, subject, relationships);
        } else if let Some(items) = property.items() {
            let is_whole_array = items.logical_type() == LogicalType::Array;
            let is_out_of_reach = subject.is_out_of_reach || subject.path.ends_with("[]");
            let each = Subject { is_whole_array, is_out_of_reach: is_out_of_reach || is_whole_array, ..subject.each() };
            self.property(items, &each, true, relationships);
        }
        for (part, inner) in ["key", "value"].into_iter().filter_map(|part| Some((part, property.map_part(part)?))) {
            let is_whole_array = inner.logical_type() == LogicalType::Array;
            let within = Subject {
                path: format!("{}.{part}", subject.path),
                is_whole_array,
                is_out_of_reach: true,
                ..subject.clone()
            };
            self.property(inner, &within, true, relationships);
        }
    }

    /// Adds "Check that field F `claim`", which counts the records with `offence`.
    pub(super) fn forbid(
        &mut self,
        subject: &Subject,
        kind: &'static str,
        claim: &str,
        rule: Span,
        offence: Offence,
    ) -> &mut Planned {
        let name = format!("Check that field {} {claim}", subject.path);
        self.add(subject, kind, name, rule, Probe::Values { field: subject.field, offence })
    }

    fn type_check(&mut self, property: Property<'_>, subject: &Subject) {
        // A date with a format is read by that, so the check of the format stands for this one.
        let is_typed = Scalar::of(property).is_some_and(|scalar| scalar != Scalar::String);
        if !subject.is_out_of_reach && is_typed && property.date_format().is_none() {
            let rule = property.0.get("logicalType").map_or(property.span(), |node| node.span);
            let kind = property.logical_type().name();
            self.forbid(subject, "field_type", &format!("has type {kind}"), rule, Offence::Unreadable)
                .constrain("logical_type", kind);
        }
    }

    fn presence_and_uniqueness(&mut self, property: Property<'_>, subject: &Subject, has_sole_key: bool) {
        let (required, unique, key) = (property.flag("required"), property.flag("unique"), property.flag("primaryKey"));
        let missing =
            || Probe::Values { field: subject.field, offence: Offence::missing(subject, ValueSet::default()) };
        let path = &subject.path;
        if let Some(rule) = required {
            self.add(
                subject,
                "field_required",
                format!("Check that field {path} has no missing values"),
                rule,
                missing(),
            );
        }
        if let Some(rule) = unique {
            let name = format!("Check that unique field {path} has no duplicate values");
            self.add(subject, "field_unique", name, rule, Probe::duplicates_of(subject));
        }
        if let Some(rule) = key.filter(|_| required.is_none()) {
            let name = format!("Check that primary key field {path} has no missing values");
            self.add(subject, "field_primary_key_required", name, rule, missing());
        }
        if let Some(rule) = key.filter(|_| has_sole_key && unique.is_none()) {
            let name = format!("Check that primary key field {path} has no duplicate values");
            self.add(subject, "field_primary_key_unique", name, rule, Probe::duplicates_of(subject));
        }
    }

    fn counts(&mut self, property: Property<'_>, subject: &Subject, options: [Counted; 2]) {
        for (key, kind, [before, after], offence) in options {
            if let (Some(entry), Some(limit)) = (property.option(key), property.option_count(key)) {
                let planned =
                    self.forbid(subject, kind, &format!("has {before} {limit}{after}"), entry.key_span, offence(limit));
                planned.constrain(kind.trim_start_matches("field_"), limit);
            }
        }
    }
}

impl Planned {
    pub(super) fn constrain(&mut self, key: &'static str, value: impl Into<Node>) {
        self.details.set("constraint", Node::map([(key, value.into())]));
    }
}

/// `['a', 1, True]`: the names of checks show values as Python prints them, and people match on those names.
pub(crate) fn python_list<'a>(values: impl IntoIterator<Item = &'a Node>) -> String {
    let python = |node: &Node| match &node.value {
        Value::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Value::Text(_) | Value::Expanded { .. } => {
            let text = node.shown().replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t");
            if text.contains('\'') && !text.contains('"') {
                format!("\"{text}\"")
            } else {
                format!("'{}'", text.replace('\'', "\\'"))
            }
        }
        _ => node.as_str().unwrap_or("None").to_owned(),
    };
    format!("[{}]", values.into_iter().map(python).collect::<Vec<_>>().join(", "))
}
