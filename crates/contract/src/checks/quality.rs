//! Plans the checks of quality rules: library metrics, SQL and custom engines.

use super::offence::{Offence, ValueSet};
use super::plan::{Planner, Subject};
use super::{Planned, Probe};
use crate::model::{Property, Rule, variables};
use crate::report::{Category, Outcome};
use crate::sql::fill_placeholders;
use crate::yaml::Node;

/// A library metric that can be measured.
struct Metric {
    kind: &'static str,
    /// What is counted, as the name of the check says it.
    counted: &'static str,
    probe: Probe,
    details: Node,
}

const NO_THRESHOLD: &str = "The rule has no threshold, such as mustBe.";

impl Planner<'_> {
    pub(super) fn rules(&mut self, owner: Property<'_>, subject: &Subject) {
        for (index, rule) in owner.rules().enumerate() {
            let planned = match (rule.0.text_of("type"), rule.metric()) {
                (Some("sql"), _) => self.sql_rule(rule, index, subject),
                (Some("custom"), _) => match rule.0.text_of("engine") {
                    Some(engine @ ("soda" | "datacontract-cli")) => self.custom_rule(rule, index, subject, engine),
                    _ => continue,
                },
                (Some("library"), _) | (None, Some(_)) => self.library_rule(rule, index, subject),
                _ => continue,
            };
            planned.describe(rule);
        }
    }

    fn library_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let measurable =
            self.metric(rule, subject).and_then(|metric| Ok((metric, rule.threshold().ok_or(NO_THRESHOLD)?)));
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
        let planned =
            self.add(subject, kind, format!("Check that {about} has {counted} {threshold}{over}"), rule.span(), probe);
        (planned.threshold, planned.details, planned.is_in_percent) = (threshold, details, rule.is_in_percent());
        if let Some(Err(reason)) = pattern {
            planned.settle(Outcome::Error, reason);
        }
        planned
    }

    fn metric(&mut self, rule: Rule<'_>, subject: &Subject) -> Result<Metric, String> {
        let (field, scalar) = (subject.field, self.layout[subject.field].scalar);
        let metric = |kind, counted, probe| Metric { kind, counted, probe, details: Node::map([]) };
        let missing =
            |also: &[Node]| Probe::Values { field, offence: Offence::missing(subject, ValueSet::new(scalar, also)) };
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
                    ("pattern", pattern.map(str::to_owned).into()),
                ]);
                let offence = Offence::Invalid {
                    allowed: values.map(|values| ValueSet::new(scalar, values.items())),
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
                    let name = name.as_str().unwrap_or_default();
                    self.layout
                        .child(field, name)
                        .ok_or_else(|| format!("'{name}' is not a property of {}.", subject.model))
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
            (name, _) => Err(format!("Metric '{name}' is not one of the standard library.")),
        }
    }

    fn sql_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject) -> &mut Planned {
        let written = rule.0.text_of("query").unwrap_or_default();
        let columns: Vec<_> =
            self.layout.ancestry(subject.field).into_iter().map(|id| self.layout[id].column.as_str()).collect();
        let query = fill_placeholders(written, &subject.model, &columns, self.context.server);
        let expanded = self.context.variables.map_or(Ok(query.clone()), |known| variables::expand(&query, known));
        let kinds = ["model_quality_sql", "field_quality_sql"];
        let probe = Probe::Sql(expanded.clone().unwrap_or_default());
        let planned = self.numbered(rule, index, subject, kinds, "Quality Check".into(), probe);
        // Reports show the query before variables are expanded, as they may be secrets.
        (planned.check.language, planned.check.implementation) = (Some("sql"), Some(query));
        match (rule.threshold(), expanded) {
            _ if written.trim().is_empty() => planned.settle(Outcome::Warning, "The rule has no query."),
            _ if subject.repeats => {
                planned.settle(
                    Outcome::Warning,
                    "A query cannot be a rule of the items of an array. Move it to the schema.",
                );
            }
            (None, _) => planned.settle(Outcome::Warning, NO_THRESHOLD),
            (_, Err(reason)) => planned.settle(Outcome::Failed, reason),
            (Some(threshold), Ok(_)) => planned.threshold = threshold,
        }
        planned
    }

    fn custom_rule(&mut self, rule: Rule<'_>, index: usize, subject: &Subject, engine: &str) -> &mut Planned {
        let kinds = if engine == "soda" {
            ["quality_custom_soda"; 2]
        } else {
            ["model_quality_custom", "field_quality_custom"]
        };
        let planned =
            self.numbered(rule, index, subject, kinds, format!("Custom quality check ({engine})"), Probe::Settled);
        planned.settle(
            Outcome::Error,
            format!("xmlproof does not run the custom engine '{engine}'. Write the rule with type: sql."),
        );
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
        let text = |key| rule.0.text_of(key).map(str::to_owned);
        let tags: Vec<_> = rule.0.items_of("tags").iter().filter_map(Node::as_str).map(str::to_owned).collect();
        self.advisory = text("severity").filter(|_| rule.is_advisory());
        self.check.category =
            Some(if rule.0.text_of("type") == Some("custom") { Category::Custom } else { Category::Quality });
        self.check.quality_id = text("id");
        self.check.dimension = text("dimension");
        self.check.tags = (!tags.is_empty()).then_some(tags);
        self.check.quality_definition = Some(rule.0.to_yaml());
    }
}
