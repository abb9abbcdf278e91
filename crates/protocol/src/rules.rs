//! Which Schematron rule sets apply, and the jobs of the XPath bar.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Diagnostic, Location};

use crate::hints::Completions;
use crate::{Job, Kind, SchemaChoice};

/// That of ISO Schematron, and that of its predecessor 1.5.
pub const SCHEMATRON_NAMESPACES: [&str; 2] =
    ["http://purl.oclc.org/dsdl/schematron", "http://www.ascc.net/xml/schematron"];

/// What the user has said about rule sets, each by the path of its first file. It is saved and shared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleOptions {
    /// Those that are switched off.
    pub off: Vec<String>,
    /// Those that run in another phase than their default, each with that phase.
    pub phases: BTreeMap<String, String>,
}

/// A rule set of the workspace, and how it stands to a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleSetState {
    /// Its files, the first of which it starts from.
    pub files: Vec<String>,
    /// The phases that it has.
    pub phases: Vec<String>,
    /// The phase that was chosen for it, by the user or by the project file.
    pub phase: Option<String>,
    /// Whether it is written for the document, or the project file gives it to the document.
    pub is_for_document: bool,
    /// Whether the user has switched it off.
    pub is_off: bool,
    /// The mistakes in its files.
    pub error_count: u64,
}

impl RuleSetState {
    /// The file that it starts from.
    pub fn path(&self) -> &str {
        &self.files[0]
    }

    /// Whether the document is to be checked against it.
    pub fn applies(&self) -> bool {
        self.is_for_document && !self.is_off
    }
}

/// Finds how the rule sets stand to the document of the choice, without checking it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindRuleSets(pub SchemaChoice);

impl Job for FindRuleSets {
    const NAME: &'static str = "find-rule-sets";
    type Output = Vec<RuleSetState>;
}

/// Evaluates an XPath expression on a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunQuery {
    /// The document.
    pub path: String,
    /// The expression.
    pub expression: String,
}

/// The result of a [`RunQuery`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QueryResult {
    /// How many items there are.
    pub count: u64,
    /// The first of them.
    pub items: Vec<QueryItem>,
    /// Why there is no result: a mistake in the expression, or in the document.
    pub error: Option<Diagnostic>,
}

/// One item of a [`QueryResult`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueryItem {
    /// The start of its text, on one line.
    pub text: String,
    /// Its type.
    pub kind: String,
    /// For a node of the document, where it is written.
    pub location: Option<Location>,
}

impl Job for RunQuery {
    const NAME: &'static str = "run-query";
    // A query can take seconds, and the verdict must not wait for it.
    const WORKER: &'static str = "query";
    type Output = QueryResult;

    fn reads(&self, path: &str, _: Kind) -> bool {
        path == self.path
    }
}

/// Lists what may be written at this UTF-16 offset in the expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompleteQuery(pub RunQuery, pub usize);

impl Job for CompleteQuery {
    const NAME: &'static str = "complete-query";
    type Output = Option<Completions>;
}

/// Finds the path of the node at this UTF-16 offset in the document, unless that is not well-formed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindPath(pub String, pub usize);

impl Job for FindPath {
    const NAME: &'static str = "find-path";
    type Output = Option<String>;
}
