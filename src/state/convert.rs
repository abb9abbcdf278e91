//! The options of the Convert tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;
use xmlproof_protocol::convert::{Direction, Null, Settings};
use xmlproof_protocol::validate::SchemaArguments;

use super::{CommandLine, Workspace};

/// What the user chose on the Convert tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Options {
    /// The direction and its options.
    pub settings: Settings,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        let direction = [self.settings.direction, Direction::ToXml, Direction::ToJson]
            .into_iter()
            .find(|direction| direction.input() == kind);
        direction.map(|direction| self.settings.direction = direction).is_some()
    }

    /// The command that makes the table of `documents`, with a row for each `record`.
    pub fn table_command(&self, documents: &[String], record: Option<&str>, schema: &SchemaArguments) -> CommandLine {
        let line = documents.iter().fold(CommandLine::new("to-table"), |line, path| line.file(path));
        let format = self.settings.json_lines.then_some("jsonl");
        line.schemas("--schema", schema).option("--record", record).option("--output-format", format)
    }

    /// The command that converts as `schema` directs, or by the fixed rules.
    pub fn command(&self, workspace: &Workspace, schema: &SchemaArguments) -> CommandLine {
        let settings = &self.settings;
        let (kind, is_to_xml) = (settings.direction.input(), settings.direction == Direction::ToXml);
        let line = CommandLine::new(if is_to_xml { "to-xml" } else { "to-json" })
            .file(workspace.shown(kind).unwrap_or(kind.default_path()))
            .schemas("--schema", schema)
            .option("--indent", settings.indent.map(|indent| indent.to_string()).as_deref())
            .option(
                "--arrays",
                if is_to_xml {
                    settings.repeat_arrays.then_some("repeat")
                } else {
                    settings.value_items.then_some("wrap")
                },
            );
        if !is_to_xml {
            return line;
        }
        let null = match settings.null {
            Null::Empty => None,
            Null::Omit => Some("omit"),
            Null::Nil => Some("nil"),
        };
        line.option("--root", Some(settings.root.trim()).filter(|root| !root.is_empty()))
            .option("--null", null)
            .flag("--allow-ragged", settings.allow_ragged)
            .option("--output-type", settings.file_output.then_some("file"))
            .flag("--event", settings.event)
    }
}
