//! Jobs of the Validate tab, and the choice of schema that every tab shares.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::count;

use crate::rules::{RuleOptions, RuleSetState};
use crate::{Job, Kind};

/// The version of XML Schema to read a schema as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum XsdVersion {
    /// 1.0, or 1.1 when the schema needs that.
    #[default]
    #[serde(rename = "auto")]
    Auto,
    /// Strictly 1.0.
    #[serde(rename = "1.0")]
    V1_0,
    /// Strictly 1.1.
    #[serde(rename = "1.1")]
    V1_1,
}

impl XsdVersion {
    /// How each is written in an option, in the order of the variants.
    pub const NAMES: [&str; 3] = ["auto", "1.0", "1.1"];

    /// How it is written in an option.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// "1 part was not checked", for the end of a verdict line, unless `parts` is 0.
pub fn unchecked_remark(parts: u64) -> Option<String> {
    (parts > 0).then(|| format!("{} {} not checked", count(parts, "part"), if parts == 1 { "was" } else { "were" }))
}

/// What the worker needs to pick the entry schema among the workspace's files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchemaChoice {
    /// The entry that the user chose. It overrides the rest.
    pub entry: Option<String>,
    /// Schemas that the user has picked or opened. Where several could be meant, the first of these among them is.
    pub preferred: Vec<String>,
    /// The document whose root element picks the entry.
    pub document: Option<String>,
    /// The schema in the editor. It has no say in a verdict on a document.
    pub shown: Option<String>,
    /// Whether the user put that schema in the editor.
    pub is_opened: bool,
    /// The version to read it as.
    pub version: XsdVersion,
    /// Whether any root that no schema declares is a wrapper, whose payloads are checked.
    pub payload: bool,
    /// What the user has said about rule sets. `None` if there are no rule files.
    pub rules: Option<RuleOptions>,
}

impl SchemaChoice {
    /// Whether this file has a say in the choice, or in what the chosen schema is.
    pub fn reads(&self, path: &str, kind: Kind) -> bool {
        kind == Kind::Schema || self.document.as_deref() == Some(path) || is_settings_file(path)
    }

    /// Whether this file has a say in a verdict, which rules have too. They can read any document as a code list.
    pub fn checks_with(&self, path: &str, kind: Kind) -> bool {
        self.reads(path, kind) || kind == Kind::Rules || (kind == Kind::Document && self.rules.is_some())
    }
}

/// Whether the file at `path` is named like a project file or a catalog.
pub fn is_settings_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    name == "xmlproof.toml" || name.contains("catalog") || name.ends_with(".cat")
}

/// Finds what the command must be told in order to use the same schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindSchemaArguments(pub SchemaChoice);

/// The result of [`FindSchemaArguments`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SchemaArguments {
    /// The entries, then the files that the page found in other folders, where the command would not look.
    pub schemas: Vec<String>,
    /// The catalogs.
    pub catalogs: Vec<String>,
    /// The version of XML Schema.
    pub version: XsdVersion,
    /// Whether the payloads of any wrapper are checked.
    pub payload: bool,
    /// Whether the project file lets the document add schema files.
    pub follow_hints: bool,
    /// The rule sets, each with its phase.
    pub rules: Vec<(String, Option<String>)>,
}

impl Job for FindSchemaArguments {
    const NAME: &'static str = "find-schema-arguments";
    type Output = SchemaArguments;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.0.checks_with(path, kind)
    }
}

/// Finds the schema that goes with the XSD editor. The diagram, a sample and a contract are made from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindSchemaInView(pub SchemaChoice);

/// The result of [`FindSchemaInView`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InView {
    /// Its entry file.
    pub entry: Option<String>,
    /// Whether it judges the document of the choice.
    pub is_of_document: bool,
}

impl Job for FindSchemaInView {
    const NAME: &'static str = "find-schema-in-view";
    type Output = InView;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.0.reads(path, kind)
    }
}

/// How a check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// The document follows the schema.
    Valid,
    /// The document breaks the schema, or is not well-formed.
    Invalid,
    /// The document is past a limit, or needs something that is never opened.
    Unchecked,
    /// The schema is fine, and there is no document.
    NoDocument,
    /// The document is well-formed, and no schema declares its root.
    NoSchema,
    /// Several schemas declare the document's root, and none was chosen.
    SeveralSchemas,
    /// The schema has errors.
    BrokenSchema,
    /// There is neither a schema nor a document.
    Empty,
}

/// The text around a problem in a file that no editor shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// What leads up to it on its line.
    pub before: String,
    /// The text at fault.
    pub marked: String,
    /// What follows on its line.
    pub after: String,
}

/// Checks the chosen schema, and the document of the choice against it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check(pub SchemaChoice);

/// [`Check`] for a document that is streamed, in a worker of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckStream(pub SchemaChoice);

/// The result of a [`Check`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    /// How it ended.
    pub outcome: Outcome,
    /// The entry files of the schema that was used: the root's first, then those of its payloads.
    pub schemas: Vec<String>,
    /// The schemas that declare the document's root, unless one was named.
    pub candidates: Vec<String>,
    /// The version that it was read as: `1.0` or `1.1`.
    pub version: Option<String>,
    /// All errors, also those past the limit on diagnostics.
    pub error_count: u64,
    /// How many of the warnings are about a part of the document that was not checked.
    pub unchecked_count: u64,
    /// The diagnostics of the schema, then those of the document.
    pub diagnostics: Vec<Diagnostic>,
    /// The diagnostics of the shown schema when the entry does not use it, and so they have no say in the outcome.
    pub aside: Vec<Diagnostic>,
    /// Every rule set of the workspace.
    pub rule_sets: Vec<RuleSetState>,
    /// The mistakes and warnings in rule files that have no say in the outcome.
    pub in_rule_files: Vec<Diagnostic>,
    /// For a streamed document, the excerpt of each diagnostic.
    pub excerpts: Vec<Option<Excerpt>>,
}

impl Job for Check {
    const NAME: &'static str = "check";
    // Checks are quick, and one that is overtaken while it waits for the worker is never run.
    const DEBOUNCE_MS: u32 = 20;
    type Output = Checked;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.0.checks_with(path, kind)
    }
}

impl Job for CheckStream {
    const NAME: &'static str = "check-stream";
    const WORKER: &'static str = "stream";
    type Output = Checked;

    fn reads(&self, path: &str, kind: Kind) -> bool {
        self.0.checks_with(path, kind)
    }
}
