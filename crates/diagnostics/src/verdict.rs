//! The three ways in which a check can end.

use serde::{Deserialize, Serialize};

use crate::Diagnostics;

/// What became of a document. The worst of several is their `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every check was made and passed.
    Valid,
    /// The document breaks a rule.
    Invalid,
    /// Some check could not be made, and none that was made failed.
    CouldNotCheck,
}

impl Verdict {
    /// The verdict that a document's diagnostics amount to.
    pub fn of(diagnostics: &Diagnostics) -> Self {
        if diagnostics.is_valid() {
            Self::Valid
        } else if diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()).all(|error| error.prevents_check) {
            Self::CouldNotCheck
        } else {
            Self::Invalid
        }
    }
}
