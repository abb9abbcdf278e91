//! Narrows the problems of a document down to one severity or one source.

use xmlproof_diagnostics::{Diagnostic, Severity};
use xmlproof_protocol::rules::RuleSetState;

use super::Problems;

/// What found a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The schema, or the rules of XML itself.
    Schema,
    /// The rule set that starts at this file.
    Rules(String),
}

impl Source {
    /// What found `diagnostic`, given the rule sets that there are.
    pub fn of(diagnostic: &Diagnostic, sets: &[RuleSetState]) -> Self {
        let file = &diagnostic.schema_location.as_ref().unwrap_or(&diagnostic.location).file;
        let having = || sets.iter().filter(|set| set.files.iter().any(|own| **own == **file));
        // Sets may share a file.
        let set = having().find(|set| set.applies()).or_else(|| having().next());
        set.map_or(Self::Schema, |set| Self::Rules(set.path().to_owned()))
    }
}

/// Which problems are shown. It never changes a verdict.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Only those of this severity.
    pub severity: Option<Severity>,
    /// Only those from this source.
    pub source: Option<Source>,
}

impl Filter {
    /// The problems that it lets through.
    pub fn apply(&self, problems: &Problems, sets: &[RuleSetState]) -> Problems {
        if *self == Self::default() {
            return problems.clone();
        }
        problems.filtered(|found| {
            self.severity.is_none_or(|severity| found.severity == severity)
                && self.source.as_ref().is_none_or(|source| Source::of(found, sets) == *source)
        })
    }
}
