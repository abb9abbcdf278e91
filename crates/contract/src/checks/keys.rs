//! Plans the checks that compare records with one another: uniqueness, composite keys and relationships.

use hashbrown::{HashMap, HashSet};

use super::Probe;
use super::offence::Offence;
use super::plan::{Planner, Subject};
use crate::model::Property;
use crate::records::FieldId;
use crate::report::Outcome;
use crate::yaml::Node;

impl Probe {
    /// Repeats across records; or, for what a record has several of, repeats within its array.
    pub(super) fn duplicates_of(subject: &Subject) -> Self {
        if subject.repeats {
            Self::Values { field: subject.field, offence: Offence::RepeatedInArray }
        } else {
            Self::duplicates(vec![subject.field])
        }
    }

    pub(super) fn duplicates(key: Vec<FieldId>) -> Self {
        Self::Duplicates { key, is_repeated: HashMap::new(), rows: 0 }
    }
}

impl Planner<'_> {
    pub(super) fn composite_key(&mut self, members: &[(Property<'_>, FieldId)], subject: &Subject) {
        let mut parts: Vec<_> =
            members.iter().filter_map(|&(property, id)| Some((property, id, property.flag("primaryKey")?))).collect();
        tiny_sort::stable::sort_by_key(&mut parts, |(property, ..)| {
            property.0.get("primaryKeyPosition").and_then(Node::as_count).unwrap_or(u64::MAX)
        });
        if let [(_, _, rule), _, ..] = parts[..] {
            let key: Vec<_> = parts.iter().map(|(_, id, _)| *id).collect();
            let columns = self.paths(&key);
            let name = format!("Check that primary key ({}) has no duplicate values", columns.join(", "));
            let planned = self.add(subject, "primary_key_unique", name, rule, Probe::duplicates(key));
            planned.details.set("columns", Node::list(columns));
            if subject.repeats {
                planned.settle(Outcome::Warning, "A key of several properties cannot be tested in an array.");
            }
        }
    }

    pub(super) fn paths(&self, fields: &[FieldId]) -> Vec<String> {
        fields.iter().map(|&id| self.layout.path(id)).collect()
    }

    /// Plans the foreign key `node`, which belongs to the schema or property `owner`.
    pub(super) fn relationship(&mut self, owner: &Subject, node: &Node) {
        let (from, to) = match self.ends(owner, node) {
            Ok(ends) => ends,
            Err(reason) => {
                let name = format!("Relationship on {} cannot be tested", owner.qualified_name());
                return self
                    .add(owner, "field_relationships", name, node.span, Probe::Settled)
                    .settle(Outcome::Warning, reason);
            }
        };
        let (sources, targets, target_model) = (self.paths(&from), self.paths(&to), self.subject(to[0]).model);
        let name = match (&sources[..], &targets[..]) {
            ([source], [target]) => {
                format!("Check that field {source} has no values missing from {target_model}.{target}")
            }
            _ => format!(
                "Check that ({}) has no values missing from {target_model} ({})",
                sources.join(", "),
                targets.join(", ")
            ),
        };
        let mut suffix = format!("{target_model}__{}__field_relationships", targets.join("__"));
        let mut subject = self.subject(from[0]);
        if from.len() > 1 {
            subject.path.clear();
            suffix = format!("{}__{suffix}", sources.join("__"));
        }
        let probe = Probe::References { from, to, targets: HashSet::new(), unmatched: HashMap::new() };
        self.add_keyed(&subject, &suffix, "field_relationships", name, node.span, probe)
            .details
            .set("columns", Node::list(sources));
    }

    /// The fields that refer and the fields that they refer to, or why the relationship cannot be followed.
    fn ends(&self, owner: &Subject, node: &Node) -> Result<(Vec<FieldId>, Vec<FieldId>), String> {
        let resolve = |key: &str| {
            let written = node.get(key).unwrap_or(node);
            let references = if written.items().is_empty() { std::slice::from_ref(written) } else { written.items() };
            references.iter().map(|reference| self.referenced(reference)).collect::<Result<Vec<_>, _>>()
        };
        if owner.is_shared {
            return Err("A relationship cannot be part of a shared type. Move it to the schema.".into());
        }
        let from = if owner.path.is_empty() { resolve("from")? } else { vec![owner.field] };
        let to = resolve("to")?;
        let is_one_schema =
            |fields: &[FieldId]| fields.iter().all(|&id| self.layout[id].schema == self.layout[fields[0]].schema);
        if from.len() != to.len() || !is_one_schema(&from) || !is_one_schema(&to) {
            return Err("Both ends must have the same number of properties, each end from one schema.".into());
        }
        if owner.repeats || from.iter().chain(&to).any(|&id| self.layout[id].is_array || self.subject(id).repeats) {
            return Err("A relationship cannot start or end in an array.".into());
        }
        Ok((from, to))
    }

    fn referenced(&self, reference: &Node) -> Result<FieldId, String> {
        let (written, shown) = (reference.as_str().unwrap_or_default(), reference.shown());
        let (file, within) = written.split_once('#').unwrap_or(("", written));
        let own_name = self.context.places.file().rsplit(['/', '\\']).next();
        if !file.is_empty() && Some(file.trim_start_matches("./")) != own_name {
            return Err(format!("'{shown}' is in another contract, which is not read."));
        }
        let found = self.layout.resolve(within).ok().filter(|&id| self.layout[id].parent.is_some());
        found.ok_or_else(|| format!("'{shown}' is not a property of this contract."))
    }
}
