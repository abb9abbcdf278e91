//! The report as JSON.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use xmlproof_diagnostics::Location;

use super::{Category, Check, ENGINE, Note, Offender, Report};
use crate::yaml::Node;

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut filters = Node::map([]);
        self.filters
            .iter()
            .for_each(|(schema, predicate)| filters.push(schema.clone().into(), predicate.clone().into()));
        let header: [(_, Node); 12] = [
            ("runId", self.started.uuid(0).into()),
            ("datacontractCliVersion", env!("CARGO_PKG_VERSION").into()),
            ("dataContractId", self.contract_id.clone().into()),
            ("dataContractVersion", self.contract_version.clone().into()),
            ("dataProductId", self.data_product.clone().into()),
            ("outputPortId", Node::default()),
            ("server", self.server.clone().into()),
            ("filters", filters.unless_empty()),
            ("timestampStart", self.started.to_string().into()),
            ("timestampEnd", self.ended.to_string().into()),
            ("result", self.result().name().into()),
            ("dryRun", self.is_dry_run.into()),
        ];
        let mut map = serializer.serialize_map(None)?;
        header.iter().try_for_each(|(key, node)| map.serialize_entry(key, node))?;
        map.serialize_entry("checks", &self.checks)?;
        let note = |Note { message, location }: &Note| {
            Node::map([("message", message.clone().into()), ("contractLocation", place(location))])
        };
        map.serialize_entry("notes", &Node::list(self.notes.iter().map(note)))?;
        map.serialize_entry("logs", &self.logs)?;
        map.end()
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let offender = |offender: &Offender| {
            let mut node = place(&offender.location);
            node.push("value".into(), offender.value.clone().into());
            node
        };
        let entries: [(_, Node); 20] = [
            ("id", self.id.clone().into()),
            ("key", self.key.clone().into()),
            ("category", self.category.map(Category::name).into()),
            ("type", self.kind.into()),
            ("name", self.name.clone().into()),
            ("model", self.model.clone().into()),
            ("field", self.field.clone().into()),
            ("qualityId", self.quality_id.clone().into()),
            ("tags", self.tags.clone().map(Node::list).into()),
            ("dimension", self.dimension.clone().into()),
            ("qualityDefinition", self.quality_definition.clone().into()),
            ("engine", ENGINE.into()),
            ("language", self.language.into()),
            ("implementation", self.implementation.clone().into()),
            ("result", self.result.name().into()),
            ("reason", self.reason.clone().into()),
            ("diagnostics", self.diagnostics.clone()),
            ("failedSamples", self.failed_samples.clone()),
            ("offenders", Node::list(self.offenders.iter().map(offender))),
            ("contractLocation", self.rule.as_ref().map(place).into()),
        ];
        let older_names =
            [("quality_id", self.quality_id.clone().into()), ("failed_samples", self.failed_samples.clone())];
        serializer.collect_map(entries.into_iter().chain(older_names.into_iter().filter(|(_, node)| !node.is_null())))
    }
}

fn place(Location { file, range }: &Location) -> Node {
    Node::map([
        ("file", file.to_string().into()),
        ("line", range.start.line.into()),
        ("column", range.start.column.into()),
        ("endLine", range.end.line.into()),
        ("endColumn", range.end.column.into()),
    ])
}
