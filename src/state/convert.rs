//! The options of the Convert tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;

use super::{CommandLine, Workspace};

/// What the user chose on the Convert tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        kind == Kind::Json
    }

    pub(super) fn command(&self, workspace: &Workspace, _entry: Option<&str>) -> CommandLine {
        let path = workspace.shown(Kind::Json).unwrap_or(Kind::Json.default_path());
        CommandLine::new("to-xml").file(path)
    }
}
