//! Plans the checks of quality rules: library metrics, SQL and custom engines.

use super::offence::{Offence, ValueSet};
use super::plan::{Planner, Subject};
use super::property::OBJECT_HAS_NO_VALUE;
use super::{Planned, Probe};
use crate::model::{Property, Rule, variables};
use crate::records::Field;
use crate::report::{Category, Outcome};
use crate::sql::{Query, fill_placeholders};
use crate::yaml::Node;

/// A library metric that can be measured.
struct Metric {
    kind: &'static str,
    /// What is counted, as the name of the check says it.
    counted: &'static str,
    probe: Probe,
    details: Node,
}

impl Planner<'_> {
    pub(super) fn rules(&mut self, owner: Property<'_>, subject: &Subject) {
        for (index, rule) in owner.rules().enumerate() {
            let planned = match (rule.0.text_of("type"), rule.metric()) {
                (Some("sql"), _) => self.sql_rule(rule, index, subject),
                (Some("custom"), _) => self.custom_rule(rule, index, subject),
                (Some("library"), _) | (None, Some(_)) => self.library_rule(rule, index, subject),
                _ => self.text_rule(rule, index, subject),
            };
            planned.describe(rule);
        }
    }

    fn library_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let measurable = self.metric(rule, subject).and_then(|metric| Ok((metric, rule.threshold()?)));
        let (Metric { kind, counted, probe, details }, threshold) = match measurable {
            Ok(measurable) => measurable,
            Err(reason) => {
                let name = format!("Quality rule on {} cannot be tested", subject.qualified_name());
                let kinds = ["model_quality_library", "field_quality_library"];
                let planned = self.numbered(rule, index, subject, kinds, name, Probe::Settled);
                planned.settle(Outcome::Warning, reason);
                return planned;
            }
        };
        let about = if subject.path.is_empty() {
            format!("model {}", subject.model)
        } else {
            format!("field {}", subject.path)
        };
        let columns: Vec<_> = details.items_of("columns").iter().filter_map(Node::as_str).collect();
        let over = if columns.is_empty() { String::new() } else { format!(" for columns {}", columns.join(", ")) };
        let pattern = rule.argument("pattern").and_then(Node::as_str).map(|pattern| self.matcher(pattern));
        let name = format!("Check that {about} has {counted} {}{over}", threshold.describe(""));
        let planned = self.add(subject, kind, name, rule.span(), probe);
        (planned.threshold, planned.details, planned.is_in_percent) = (threshold, details, rule.is_in_percent());
        if let Some(Err(reason)) = pattern {
            planned.settle(Outcome::Error, reason);
        }
        planned
    }

    fn metric(&mut self, rule: Rule<'_>, subject: &Subject) -> Result<Metric, String> {
        let (field, holder) = (subject.field, &self.layout[subject.field]);
        let metric = |kind, counted, probe| Metric { kind, counted, probe, details: Node::map([]) };
        let missing =
            |also: &[Node]| Probe::Values { field, offence: Offence::missing(subject, ValueSet::new(holder, also)) };
        let misplaced = |name, supported, declared| {
            format!(
                "Metric {name} is only supported at {supported} level, but this rule is declared at {declared} level."
            )
        };
        match (rule.metric().unwrap_or_default(), subject.path.is_empty()) {
            ("nullValues", false) => Ok(metric("field_null_values", "missing_count", missing(&[]))),
            ("missingValues", false) => {
                let also = rule.argument("missingValues");
                let details = Node::map([("missing_values", also.cloned().into())]);
                Ok(Metric {
                    details,
                    ..metric("field_missing_values", "missing_count", missing(also.map_or(&[], Node::items)))
                })
            }
            ("invalidValues", false) if holder.scalar.is_none() => Err(OBJECT_HAS_NO_VALUE.into()),
            ("invalidValues", false) => {
                let values = rule.argument("validValues").filter(|values| !values.is_scalar());
                let pattern = rule.argument("pattern").and_then(Node::as_str);
                if values.is_none() && pattern.is_none() {
                    return Err(
                        "Metric invalidValues needs a list in arguments.validValues, or arguments.pattern.".into()
                    );
                }
                let constraint = Node::map([
                    ("valid_values", values.cloned().into()),
                    ("pattern", rule.argument("pattern").cloned().into()),
                ]);
                let offence = Offence::Invalid {
                    allowed: values.map(|values| ValueSet::new(holder, values.items())),
                    pattern: pattern.and_then(|pattern| self.matcher(pattern).ok()),
                };
                let details = Node::map([("constraint", constraint)]);
                Ok(Metric {
                    details,
                    ..metric("field_invalid_values", "invalid_count", Probe::Values { field, offence })
                })
            }
            ("duplicateValues", false) => {
                Ok(metric("field_duplicate_values", "duplicate_count", Probe::duplicates_of(subject)))
            }
            ("duplicateValues", true) => {
                let column = |name: &Node| {
                    self.layout
                        .child(field, name.as_str().unwrap_or_default())
                        .ok_or_else(|| format!("'{}' is not a property of {}.", name.shown(), subject.model))
                };
                let key = rule
                    .argument("properties")
                    .map_or(&[][..], Node::items)
                    .iter()
                    .map(column)
                    .collect::<Result<Vec<_>, _>>()?;
                if key.is_empty() {
                    return Err("Metric duplicateValues needs arguments.properties at schema level.".into());
                }
                let details = Node::map([("columns", Node::list(self.paths(&key)))]);
                Ok(Metric { details, ..metric("model_duplicate_values", "duplicate_count", Probe::duplicates(key)) })
            }
            ("rowCount", true) if rule.is_in_percent() => Err("Metric rowCount cannot be measured in percent.".into()),
            ("rowCount", true) => Ok(metric("row_count", "row_count", Probe::RowCount)),
            (name @ "rowCount", false) => Err(misplaced(name, "schema", "property")),
            (name @ ("nullValues" | "missingValues" | "invalidValues"), true) => {
                Err(misplaced(name, "property", "schema"))
            }
            _ => {
                let name = rule.written_metric().map_or("", Node::shown);
                Err(format!("Metric '{name}' is not one of the standard library."))
            }
        }
    }

    fn sql_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let written = rule.0.text_of("query").unwrap_or_default();
        let (layout, variables) = (self.layout, self.context.variables);
        let fill = |spell: fn(&Field, bool) -> &str| {
            let columns: Vec<_> =
                layout.ancestry(subject.field).into_iter().map(|id| spell(&layout[id], true)).collect();
            let schema = &layout[layout.schemas[layout[subject.field].schema]];
            fill_placeholders(written, spell(schema, false), &columns, self.context.server)
        };
        let query = fill(|field, is_column| if is_column { &field.column } else { &field.physical_name });
        // Reports show the query before variables are expanded, as they may be secrets.
        let shown = fill(
            |field, is_column| {
                if is_column && field.label == field.physical_name { &field.column } else { &field.label }
            },
        );
        let expanded = variables.map_or(Ok(query.clone()), |known| variables::expand(&query, known));
        let used = variables::Used::by(&shown, variables.unwrap_or_default());
        let probe = Probe::Sql(Query::new(expanded.clone().unwrap_or_default(), used, self.context.offenders_kept));
        let kinds = ["model_quality_sql", "field_quality_sql"];
        let planned = self.numbered(rule, index, subject, kinds, "Quality Check".into(), probe);
        (planned.check.language, planned.check.implementation) = (Some("sql"), Some(shown));
        let misplaced = |place| format!("A query cannot be a rule of {place}. Move it to the schema.");
        match (rule.threshold(), expanded) {
            _ if written.trim().is_empty() => planned.settle(Outcome::Warning, "The rule has no query."),
            _ if subject.repeats => planned.settle(Outcome::Warning, misplaced("the items of an array")),
            _ if subject.is_shared => planned.settle(Outcome::Warning, misplaced("a shared type")),
            (Err(reason), _) => planned.settle(Outcome::Warning, reason),
            (_, Err(reason)) => planned.settle(Outcome::Failed, reason),
            (Ok(threshold), Ok(_)) => planned.threshold = threshold,
        }
        planned
    }

    fn custom_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let engine = rule.0.shown_of("engine").unwrap_or_default();
        let kinds = if engine == "soda" {
            ["quality_custom_soda"; 2]
        } else {
            ["model_quality_custom", "field_quality_custom"]
        };
        let planned =
            self.numbered(rule, index, subject, kinds, format!("Custom quality check ({engine})"), Probe::Settled);
        // A pipeline that came from datacontract-cli may count on these two being run.
        let result = if ["soda", "datacontract-cli"].contains(&engine) { Outcome::Error } else { Outcome::Warning };
        planned.settle(
            result,
            format!("xmlproof does not run the custom engine '{engine}'. Write the rule with type: sql."),
        );
        planned
    }

    fn text_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let kinds = ["model_quality_text", "field_quality_text"];
        let name = format!("Quality rule on {} cannot be tested", subject.qualified_name());
        let planned = self.numbered(rule, index, subject, kinds, name, Probe::Settled);
        match rule.0.get("query") {
            Some(_) => planned.settle(Outcome::Warning, "The rule has a query, but not type: sql."),
            None => planned.settle(Outcome::Skipped, "The rule is a text for people."),
        }
        planned
    }

    /// Adds a check whose key has the rule's `index`. `kinds` are its types on a schema and on a property.
    fn numbered(
        &mut self,
        rule: Rule<'_>,
        index: usize,
        subject: &Subject,
        kinds: [&'static str; 2],
        unnamed: String,
        probe: Probe,
    ) -> &mut Planned {
        let suffix = format!("{}_{index}", kinds[0].trim_start_matches("model_"));
        let name = rule.0.text_of("description").map_or(unnamed, |description| description.trim().to_owned());
        self.add_keyed(subject, &suffix, kinds[usize::from(!subject.path.is_empty())], name, rule.span(), probe)
    }
}

impl Planned {
    fn describe(&mut self, rule: Rule<'_>) {
        let text = |key| rule.0.shown_of(key).map(str::to_owned);
        let tags: Vec<_> = rule.0.items_of("tags").iter().map(|tag| tag.shown().to_owned()).collect();
        self.advisory = text("severity").filter(|_| rule.is_advisory());
        self.check.category =
            Some(if rule.0.text_of("type") == Some("custom") { Category::Custom } else { Category::Quality });
        self.check.quality_id = text("id");
        self.check.dimension = text("dimension");
        self.check.tags = (!tags.is_empty()).then_some(tags);
        self.check.quality_definition = Some(rule.0.to_yaml());
    }
}
