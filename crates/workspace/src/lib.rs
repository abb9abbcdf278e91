//! Knows which schemas and rules apply to an input, and keeps them compiled. The page, JavaScript and the command all ask here.
//!
//! A [`Workspace`] is some files and a [`Cache`] of what was made from them. [`Settings`] are what the user said, and
//! a [`Project`] file adds to those. [`Workspace::choose`] turns them into a [`Choice`], and refuses rather than
//! guesses. [`Workspace::check`] goes on to a [`DocumentReport`], which says what was checked.

mod at_hand;
mod cache;
mod catalog;
mod check;
mod choice;
pub mod codes;
mod compiled;
mod hints;
mod outline;
mod paths;
mod project;
mod report;
mod rules;
mod settings;
mod standards;

use xmlproof_xsd::Resolver;

pub use cache::Cache;
pub use check::{Document, DocumentCheck};
pub use choice::Choice;
pub use compiled::Compiled;
pub use outline::{DocumentOutline, ElementName};
pub use paths::{Glob, is_catalog, is_document, is_schema_path};
pub use project::Project;
pub use report::{DocumentReport, Report, SchemaReport};
pub use rules::{Rules, RulesReport, check_with_rules};
pub use settings::{Fallback, Settings};
pub use xmlproof_protocol::validate::XsdVersion;

/// Some files, and what has been made from them. It is only a view, so each thread or job makes its own.
#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    files: &'a dyn Resolver,
    cache: &'a Cache,
}

impl<'a> Workspace<'a> {
    /// `cache` must be used with no other files, and be told when one of them changes.
    pub fn new(files: &'a dyn Resolver, cache: &'a Cache) -> Self {
        Self { files, cache }
    }
}
