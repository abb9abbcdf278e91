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
    /// Whether the rules are shown in place of the schema.
    pub rules: bool,
    /// The expression in the XPath bar.
    pub query: String,
    /// Whether any root that no schema declares is a wrapper, whose payloads are checked.
    pub payload: bool,
}

impl Options {
    /// Brings the editor for `kind` into view, if this tab has one.
    pub(super) fn bring_forward(&mut self, kind: Kind) -> bool {
        self.diagram &= kind != Kind::Schema;
        if matches!(kind, Kind::Schema | Kind::Rules | Kind::Project) {
            (self.rules, self.project) = (kind == Kind::Rules, kind == Kind::Project);
        }
        matches!(kind, Kind::Schema | Kind::Rules | Kind::Document | Kind::Project)
    }

    /// The command that checks the shown document as `arguments` say.
    pub fn command(&self, workspace: &Workspace, arguments: &SchemaArguments) -> CommandLine {
        // One command runs all its rule sets in one phase, so each further phase takes another.
        let mut phases: Vec<Option<&String>> = Vec::new();
        for phase in arguments.rules.iter().map(|(_, phase)| phase.as_ref()) {
            phases.extend((!phases.contains(&phase)).then_some(phase));
        }
        let with_rules = |line: CommandLine, phase: Option<&String>| {
            let rules: Vec<_> = arguments.rules.iter().filter(|(_, own)| own.as_ref() == phase).cloned().collect();
            let line = line.rules(&rules).flag("--payload", arguments.payload);
            workspace.shown(Kind::Document).into_iter().fold(line, CommandLine::file)
        };
        let first =
            CommandLine::new("validate").schemas("--schema", arguments).flag("--follow-hints", arguments.follow_hints);
        let first = with_rules(first, phases.first().copied().flatten());
        phases.into_iter().skip(1).fold(first, |line, phase| with_rules(line.and_then("validate"), phase))
    }
}
