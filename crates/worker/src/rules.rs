//! Adds the rule sets that apply to what was chosen for a document.

use std::sync::Arc;

use xmlproof::rules::Compilation;
use xmlproof::validate::codes::NO_SCHEMA;
use xmlproof::workspace::{Choice, Document, Project, Rules, Settings};
use xmlproof_protocol::rules::{FindRuleSets, RuleSetState};
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::schemas::FileDocument;
use crate::{Run, Session, SessionFiles};

/// A rule set of the workspace, compiled for its phase.
pub(crate) struct RuleSetInUse {
    pub state: RuleSetState,
    pub compiled: Arc<Compilation>,
}

impl SessionFiles {
    /// The rule sets among them, in their default phases.
    pub(crate) fn rule_sets(&self) -> Vec<Arc<Compilation>> {
        let paths = self.of_kind(Kind::Rules).map(|(path, _)| path).filter(|path| !self.is_blank(path));
        self.workspace().rule_sets_among(&Vec::from_iter(paths))
    }
}

impl Session {
    /// The schema and the rules for the document of `asked`, and every rule set that there is.
    pub(crate) fn choose_with_rules(&self, asked: &SchemaChoice) -> ((Settings, Choice), Vec<RuleSetInUse>) {
        let ((mut settings, mut choice), path) = (self.choose(asked), asked.document.as_deref().unwrap_or_default());
        let mut document = FileDocument { files: &self.files, path };
        let sets = self.rule_sets_for(asked, path, (!self.files.is_blank(path)).then_some(&mut document), &settings);
        let applying = || sets.iter().filter(|set| set.state.applies());
        settings.rules =
            applying().map(|set| Rules { path: set.state.path().into(), phase: set.state.phase.clone() }).collect();
        choice.rules = applying().map(|set| set.compiled.clone()).collect();
        // Rules can run alone, as they do in the command. The verdict then says that no schema ran.
        if !choice.rules.is_empty() {
            choice.diagnostics.retain(|reason| !reason.is(NO_SCHEMA));
        }
        ((settings, choice), sets)
    }

    /// How each rule set stands to `document`, which is the file at `path` or lies in it.
    ///
    /// A project file that names the document decides. Otherwise a set is for the documents whose root it knows.
    pub(crate) fn rule_sets_for(
        &self,
        asked: &SchemaChoice,
        path: &str,
        document: Option<&mut dyn Document>,
        settings: &Settings,
    ) -> Vec<RuleSetInUse> {
        let (workspace, options) = (self.files.workspace(), asked.rules.clone().unwrap_or_default());
        let compile =
            |rules: Rules| workspace.compile_rules(&Settings { rules: vec![rules], ..Settings::default() }).remove(0);
        let mut sets = self.files.rule_sets();
        let of_project = Project::nearest(path, &self.files).ok().flatten().and_then(|project| {
            let inside = path.strip_prefix(project.folder()).filter(|inside| project.names(inside))?;
            Some(project.settings_for(&[inside], &Settings::default()).rules)
        });
        for Rules { path, .. } in of_project.iter().flatten() {
            if !sets.iter().any(|set| set.files[0] == *path) {
                sets.push(compile(Rules { path: path.clone(), phase: None }));
            }
        }
        let by_root = document
            .filter(|_| !sets.is_empty())
            .and_then(|document| workspace.are_rules_for(&sets, document, settings).ok());
        let in_use = |(index, default): (usize, Arc<Compilation>)| {
            let path = &default.files[0];
            let named = of_project.iter().flatten().find(|rules| rules.path == *path);
            let is_offered = |phase: &&String| default.phases.contains(phase) || *phase == "#ALL";
            let phase =
                options.phases.get(path).filter(is_offered).or(named.and_then(|rules| rules.phase.as_ref())).cloned();
            let compiled = compile(Rules { path: path.clone(), phase: phase.clone() });
            let state = RuleSetState {
                files: compiled.files.clone(),
                phases: default.phases.clone(),
                phase,
                is_for_document: if of_project.is_some() {
                    named.is_some()
                } else {
                    by_root.as_ref().is_some_and(|are| are[index])
                },
                is_off: options.off.contains(path),
                error_count: compiled.diagnostics.error_count,
            };
            RuleSetInUse { state, compiled }
        };
        sets.into_iter().enumerate().map(in_use).collect()
    }
}

impl Run for FindRuleSets {
    fn run(self, session: &mut Session) -> Vec<RuleSetState> {
        session.choose_with_rules(&self.0).1.into_iter().map(|set| set.state).collect()
    }
}
