//! The options of the Contract tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;
use xmlproof_protocol::contract::View;
use xmlproof_protocol::validate::SchemaArguments;

use super::{CommandLine, Workspace};

/// What the user chose on the Contract tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The element that a generated contract describes. By default it is the root of the document.
    pub root: Option<String>,
    /// Whether a generated contract keeps only the properties that the documents use.
    pub only_used: bool,
    /// What the pane of results shows.
    pub view: View,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        matches!(kind, Kind::Contract | Kind::Schema | Kind::Document)
    }

    /// The command that imports `schema`, or tests the contract. Either is given the documents `data`.
    pub fn command(&self, workspace: &Workspace, schema: &SchemaArguments, data: &[String]) -> CommandLine {
        let with_data = |line: CommandLine| data.iter().fold(line, |line, path| line.option("--data", Some(path)));
        let Some(contract) = workspace.shown(Kind::Contract) else {
            let import = CommandLine::new("import xsd")
                .option("--source", schema.schemas.is_empty().then_some(Kind::Schema.default_path()))
                .schemas("--source", schema)
                .option("--root", self.root.as_deref())
                .option("--output", Some(Kind::Contract.default_path()));
            return with_data(import);
        };
        if self.view == View::Xsd {
            return CommandLine::new("export xsd").file(contract);
        }
        let format = match self.view {
            View::Json => Some("json"),
            View::Junit => Some("junit"),
            _ => None,
        };
        with_data(CommandLine::new("test").file(contract).option("--output-format", format))
    }
}
