//! The options of the Rows tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;

use super::{CommandLine, Workspace};

/// What the user chose on the Rows tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        kind == Kind::Rows
    }

    pub(super) fn command(&self, workspace: &Workspace, entry: Option<&str>) -> CommandLine {
        let path = workspace.shown(Kind::Rows).unwrap_or(Kind::Rows.default_path());
        CommandLine::new("route").file(path).option("--schema", entry)
    }
}
