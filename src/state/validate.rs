//! The options of the Validate tab.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::{SchemaArguments, XsdVersion};

use super::{CommandLine, Workspace};

/// What the user chose on the Validate tab.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// In version 1, the schema that was picked for every input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) entry: Option<String>,
    /// The version of XML Schema.
    pub version: XsdVersion,
    /// Whether the schema is drawn as a diagram in place of its source.
    pub diagram: bool,
    /// Whether the project file is shown in place of the schema.
    pub project: bool,
    /// Whether any root that no schema declares is a wrapper, whose payloads are checked.
    pub payload: bool,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        self.diagram &= kind != Kind::Schema;
        self.project = kind == Kind::Project || (self.project && kind != Kind::Schema);
        matches!(kind, Kind::Schema | Kind::Document | Kind::Project)
    }

    /// The command that checks the shown document as `arguments` say.
    pub fn command(&self, workspace: &Workspace, arguments: &SchemaArguments) -> CommandLine {
        let line = CommandLine::new("validate")
            .schemas("--schema", arguments)
            .flag("--payload", arguments.payload)
            .flag("--follow-hints", arguments.follow_hints);
        workspace.shown(Kind::Document).into_iter().fold(line, CommandLine::file)
    }
}
