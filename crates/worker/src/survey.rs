//! Answers the jobs about all the documents at once.

use std::collections::BTreeMap;
use std::sync::Arc;

use xmlproof::rules::RulesReport;
use xmlproof::validate::xsd_codes::{UNCHECKED_CONTENT, UNCHECKED_ENVELOPE};
use xmlproof::validate::{DocumentReport, Report, SchemaReport};
use xmlproof::workspace::{Choice, Compiled, Settings};
use xmlproof::{Diagnostic, Diagnostics};
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::{
    Cause, Choices, FindUndeclared, ListSchemas, Mark, Survey, SurveyStreams, UsedSchema, WriteReport,
};
use xmlproof_protocol::validate::Outcome;

use crate::validate::{Known, check, check_stream, outcome, rivals};
use crate::{Run, Session, SessionFiles};

/// A file with more causes than this has the rest only in its own list of problems.
const CAUSES_KEPT: usize = 50;

/// Compiled schemas by their entries, so each once.
type Schemas = BTreeMap<Vec<String>, Arc<Compiled>>;

impl Run for Survey {
    fn run(self, session: &mut Session) -> Vec<Mark> {
        let (mut marks, mut schemas) = (Vec::new(), Schemas::new());
        note(&mut schemas, session.schema(&self.0.common));
        for path in documents(&session.files) {
            let (chosen, _) = session.choose_with_rules(&self.0.of(&path));
            note(&mut schemas, chosen.1.schema.iter().cloned().chain(rivals(session, &chosen)));
            if session.files.text(&path).is_some() {
                marks.push(session.with_cache(|known: &mut Known<Mark>, Session { files, .. }| {
                    known.get_or(files, &path, &chosen, || mark(&path, &chosen, check(files, Some(&path), &chosen)))
                }));
            }
        }
        // A schema file that several entries use has a mark from each.
        let rule_sets = session.files.rule_sets();
        let mistakes = schemas.values().map(|schema| &schema.compilation.diagnostics);
        let broken =
            BTreeMap::from_iter(mistakes.chain(rule_sets.iter().map(|set| &set.diagnostics)).flat_map(broken_files));
        marks.extend(broken.into_iter().map(|(path, error_count)| Mark {
            path: path.to_owned(),
            outcome: Outcome::Invalid,
            error_count,
            unchecked_count: 0,
            causes: Vec::new(),
        }));
        marks
    }
}

impl Run for SurveyStreams {
    fn run(self, session: &mut Session) -> Vec<Mark> {
        let mark = |path: &String| {
            let (chosen, _) = session.choose_with_rules(&self.0.of(path));
            mark(path, &chosen, check_stream(session, path, &chosen).0)
        };
        self.1.iter().map(mark).collect()
    }
}

impl Run for WriteReport {
    fn run(self, session: &mut Session) -> String {
        let (mut report, mut schemas) = (Report { skipped: self.skipped, ..Report::default() }, Schemas::new());
        for path in documents(&session.files) {
            let (chosen, _) = session.choose_with_rules(&self.choices.of(&path));
            for rules in chosen.1.rules.iter().map(|rules| RulesReport::from(&**rules)) {
                let is_new =
                    !report.rules.iter().any(|known| (&known.file, &known.phase) == (&rules.file, &rules.phase));
                report.rules.extend(is_new.then_some(rules));
            }
            note(&mut schemas, chosen.1.schema.clone());
            report.documents.extend(match session.files.text(&path) {
                Some(_) => check(&session.files, Some(&path), &chosen),
                None => check_stream(session, &path, &chosen).0,
            });
        }
        report.project_schemas = schemas.values().map(|schema| SchemaReport::from(&**schema)).collect();
        if report.project_schemas.len() == 1 {
            report.schema = report.project_schemas.pop();
        }
        serde_json::to_string_pretty(&report).expect("a report is plain data") + "\n"
    }
}

impl Run for ListSchemas {
    fn run(self, session: &mut Session) -> Vec<UsedSchema> {
        let (Choices { common, picked }, mut schemas) = (&self.0, Schemas::new());
        let mut rule_sets = Vec::new();
        for path in documents(&session.files) {
            let (chosen, sets) = session.choose_with_rules(&self.0.of(&path));
            for set in sets.into_iter().map(|set| set.state).filter(|set| set.is_for_document) {
                let used = UsedSchema { entry: set.path().into(), files: set.files };
                rule_sets.extend((!rule_sets.contains(&used)).then_some(used));
            }
            note(&mut schemas, chosen.1.schema.iter().cloned().chain(rivals(session, &chosen)));
        }
        for (input, _) in picked {
            note(&mut schemas, session.schema(&self.0.of(input)));
        }
        if common.is_opened || schemas.is_empty() {
            note(&mut schemas, session.schema(common));
        }
        let used = |schema: &Arc<Compiled>| UsedSchema {
            entry: schema.entries[0].clone(),
            files: schema.files().map(Into::into).collect(),
        };
        schemas.values().map(used).chain(rule_sets).collect()
    }
}

impl Run for FindUndeclared {
    fn run(self, session: &mut Session) -> Vec<String> {
        let is_undeclared = |path: &String| {
            let (asked, files) = (self.0.of(path), &session.files);
            let (_, choice) = session.choose(&asked);
            // A schema is also chosen for a root that is a near miss, and that is no reason to leave the library shut.
            let is_payload_known = choice.schema.is_some() && choice.candidates.is_empty();
            let is_declared = files.root(path).is_none_or(|root| files.workspace().declares(&root));
            !(is_declared || is_payload_known)
        };
        documents(&session.files).into_iter().filter(is_undeclared).collect()
    }
}

/// The paths of the files that are to be checked.
fn documents(files: &SessionFiles) -> Vec<String> {
    files.of_kind(Kind::Document).map(|(path, _)| path).filter(|path| !files.is_catalog(path)).map(Into::into).collect()
}

fn note(schemas: &mut Schemas, used: impl IntoIterator<Item = Arc<Compiled>>) {
    schemas.extend(used.into_iter().map(|schema| (schema.entries.clone(), schema)));
}

fn mark(path: &str, (_, choice): &(Settings, Choice), report: Option<DocumentReport>) -> Mark {
    let (outcome, error_count) = outcome(choice.schema.as_deref(), report.as_ref());
    let of_schema = choice.schema.iter().flat_map(|schema| &schema.compilation.diagnostics.kept);
    let causes = causes(of_schema.chain(report.iter().flat_map(|report| &report.diagnostics)));
    Mark {
        path: path.into(),
        outcome,
        error_count,
        unchecked_count: report.map_or(0, |report| report.unchecked_count),
        causes,
    }
}

fn causes<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for found in
        diagnostics.filter(|found| found.is_error() || found.is(UNCHECKED_CONTENT) || found.is(UNCHECKED_ENVELOPE))
    {
        let key = found.cause();
        let has_room = causes.len() < CAUSES_KEPT;
        match causes.iter_mut().find(|cause| cause.key == key) {
            Some(cause) => cause.count += 1,
            None if has_room => {
                causes.push(Cause { key, count: 1, message: found.message.clone(), location: found.location.clone() });
            }
            None => {}
        }
    }
    causes
}

/// The number of errors in each file that has any.
fn broken_files(diagnostics: &Diagnostics) -> BTreeMap<&str, u64> {
    let mut errors = BTreeMap::new();
    for error in diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()) {
        *errors.entry(&*error.location.file).or_default() += 1;
    }
    errors
}
