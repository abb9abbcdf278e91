//! The options of the Validate tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::XsdVersion;

use super::{CommandLine, Workspace};

/// What the user chose on the Validate tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The entry schema, unless it is found from each document's root.
    pub entry: Option<String>,
    /// The version of XML Schema.
    pub version: XsdVersion,
    /// Whether the schema is drawn as a diagram in place of its source.
    pub diagram: bool,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        self.diagram &= kind != Kind::Schema;
        matches!(kind, Kind::Schema | Kind::Document)
    }

    /// The command that checks the shown document against the schema `entry`.
    pub fn command(&self, workspace: &Workspace, entry: Option<&str>) -> CommandLine {
        let version = match self.version {
            XsdVersion::Auto => None,
            XsdVersion::V1_0 => Some("1.0"),
            XsdVersion::V1_1 => Some("1.1"),
        };
        let line = CommandLine::new("validate").option("--schema", entry).flag("--well-formed", entry.is_none());
        workspace.shown(Kind::Document).into_iter().fold(line.option("--xsd-version", version), CommandLine::file)
    }
}
