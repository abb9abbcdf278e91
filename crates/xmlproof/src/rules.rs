//! Checks documents against ISO Schematron rules. [`Workspace`](crate::workspace::Workspace) runs them together with a schema.

pub use xmlproof_schematron::{CheckOptions, Compilation, KnownNames, Outcome, RuleSet, check, codes};
pub use xmlproof_workspace::RulesReport;
