//! Finds what is wrong with an open file.

use std::sync::Arc;

use xmlproof::diagnostics::Location;
use xmlproof::rules::RuleSet;
use xmlproof::validate::codes::NO_SCHEMA;
use xmlproof::workspace::{Choice, Compiled, DocumentCheck, Project, Settings};
use xmlproof::{Diagnostic, Diagnostics, Source, contract};

use super::Server;
use super::files::Role;

impl Server {
    /// The diagnostics may also lie in other files, such as the schema of a document.
    pub(super) fn check(&self, path: &str) -> Vec<Diagnostic> {
        let text = self.files.text(path).unwrap_or_default();
        let checked = match self.files.role(path) {
            _ if text.trim().is_empty() => Ok(Vec::new()),
            Role::Document => self.check_document(path, text),
            Role::Schema => self.schema_with(path).map(|schema| schema.iter().flat_map(diagnostics_of).collect()),
            Role::Rules => self.check_rules(path),
            Role::Catalog => Ok(self.workspace().check_catalog(path).kept),
            Role::Contract => Ok(contract::lint(path, text).diagnostics),
            Role::Project => Project::read(path, &self.files).map(|_| Vec::new()),
            Role::Other => Ok(Vec::new()),
        };
        checked.unwrap_or_else(|mistakes| with_pointer(path, "the project file", mistakes.kept))
    }

    fn check_document(&self, path: &str, text: &str) -> Result<Vec<Diagnostic>, Diagnostics> {
        let (settings, choice) = self.choose(path, text)?;
        let of_schema = with_pointer(path, "the schema", choice.schema.iter().flat_map(diagnostics_of).collect());
        let of_rules: Vec<_> = choice.rules.iter().flat_map(|rules| rules.diagnostics.kept.clone()).collect();
        let mut check = DocumentCheck::new(path, Choice { is_named: true, ..choice }, &settings);
        check.feed_text(text);
        Ok([check.finish_with(&self.files).diagnostics, of_schema, of_rules].concat())
    }

    /// As a part of one of the project's rule sets, since a file that another includes is not whole; or else by itself.
    fn check_rules(&self, path: &str) -> Result<Vec<Diagnostic>, Diagnostics> {
        let project = Project::nearest(path, &self.files)?;
        let mut sets =
            project.iter().flat_map(Project::each_check).flat_map(|settings| self.workspace().compile_rules(&settings));
        let whole = sets.find(|set| set.files.iter().any(|file| file == path));
        Ok(whole.map_or_else(
            || RuleSet::compile(path, &self.files, None).diagnostics.kept,
            |set| set.diagnostics.kept.clone(),
        ))
    }

    pub(super) fn choose(&self, path: &str, text: &str) -> Result<(Settings, Choice), Diagnostics> {
        let settings = match Project::nearest(path, &self.files)? {
            Some(project) => project.settings_for(&[&path[project.folder().len()..], path], &Settings::default()),
            None => Settings::default(),
        };
        // Text in memory is always readable.
        let choice = self.workspace().choose(&mut (path, Source::from(text)), &settings).unwrap_or_default();
        Ok((settings, choice))
    }

    /// The schema that the file at `path` is a part of: one of the project's, or else one that lies beside it.
    pub(super) fn schema_with(&self, path: &str) -> Result<Option<Arc<Compiled>>, Diagnostics> {
        let (workspace, project) = (self.workspace(), Project::nearest(path, &self.files)?);
        let mut of_project =
            project.iter().flat_map(Project::each_check).filter_map(|settings| workspace.compile(&settings));
        let settings = project.as_ref().map(|project| project.complete(&Settings::default())).unwrap_or_default();
        Ok(of_project
            .find(|schema| schema.files().any(|file| file == path))
            .or_else(|| workspace.schema_with(path, &settings)))
    }
}

fn diagnostics_of(schema: &Arc<Compiled>) -> Vec<Diagnostic> {
    schema.compilation.diagnostics.kept.clone()
}

/// Adds a warning in the file at `path` if an error elsewhere stopped its check, so that silence never passes for valid.
fn with_pointer(path: &str, cause: &str, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if let Some(first) = diagnostics.iter().find(|found| found.is_error() && *found.location.file != *path) {
        let message = format!("this file could not be checked, since {cause} has an error: {}", first.message);
        let pointer = Diagnostic::warning(NO_SCHEMA, message, Location::new(path, Default::default()));
        diagnostics.push(pointer.with_related("the error", first.location.clone()));
    }
    diagnostics
}
