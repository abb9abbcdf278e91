//! The options of the Rows tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;
use xmlproof_protocol::rows::Routing;
use xmlproof_protocol::validate::SchemaArguments;

use super::{CommandLine, Workspace};

/// What the user chose on the Rows tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The field that the user picked.
    pub field: Option<String>,
    /// The path of the array of rows inside one JSON object; empty to find it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub array: String,
    /// Whether the rows are CSV without a header.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_header: bool,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        kind == Kind::Rows
    }

    /// The command that does what `routing` did.
    pub fn command(&self, workspace: &Workspace, routing: Option<&Routing>, schema: &SchemaArguments) -> CommandLine {
        let path = workspace.shown(Kind::Rows).unwrap_or(Kind::Rows.default_path());
        let field = routing.and_then(|routing| routing.field.as_deref()).or(self.field.as_deref()).unwrap_or("FIELD");
        let encoding = routing.and_then(|routing| routing.encoding.as_deref());
        let [valid, errors] = output_names(path);
        let line = CommandLine::new("route").file(path).schemas("--schema", schema).option("--select", Some(field));
        let line = line.rules(routing.map_or(&[], |routing| &routing.rules));
        let array = Some(self.array.trim()).filter(|path| !path.is_empty());
        let line = line.option("--rows", array).flag("--no-header", self.no_header && array.is_none());
        line.option("--encoding", encoding).option("--valid", Some(&valid)).option("--errors", Some(&errors))
    }
}

/// The names for the valid and the rejected rows of the file at `path`.
pub fn output_names(path: &str) -> [String; 2] {
    let name = super::file_name(path);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    [format!("{stem}.valid{extension}"), format!("{stem}.errors.jsonl")]
}
