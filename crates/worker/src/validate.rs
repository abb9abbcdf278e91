//! Answers the jobs of the Validate tab.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use xmlproof::Diagnostic;
use xmlproof::diagnostics::Range;
use xmlproof::rules::Compilation;
use xmlproof::validate::codes::{AMBIGUOUS_SCHEMA, NO_SCHEMA};
use xmlproof::validate::{DocumentReport, Verdict};
use xmlproof::workspace::{Choice, Compiled, Settings};
use xmlproof_protocol::SchemaChoice;
use xmlproof_protocol::validate::{
    Check, CheckStream, Checked, Excerpt, FindSchemaArguments, FindSchemaInView, InView, Outcome, SchemaArguments,
};

use crate::files::unreadable;
use crate::rules::RuleSetInUse;
use crate::schemas::FileDocument;
use crate::{Run, Session, SessionFiles};

/// What is known of documents, each for as long as all that it was worked out from stays the same.
pub(crate) struct Known<T>(BTreeMap<String, (Dependencies, T)>);

struct Dependencies {
    /// The document and the files that rules read for it, each with its revision if it is there.
    revisions: Vec<(String, Option<u64>)>,
    schema: Option<Weak<Compiled>>,
    rules: Vec<Weak<Compilation>>,
    settings: Settings,
    reasons: Vec<Diagnostic>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Clone> Known<T> {
    pub fn get_or(
        &mut self,
        files: &SessionFiles,
        path: &str,
        (settings, choice): &(Settings, Choice),
        find: impl FnOnce() -> T,
    ) -> T {
        let revision = |path: &str| files.get(path).map(|file| file.revision);
        let holds = |known: &Dependencies| {
            (&known.settings, &known.reasons) == (settings, &choice.diagnostics)
                && known.revisions.iter().all(|(path, earlier)| revision(path) == *earlier)
                && known.schema.as_ref().map(Weak::as_ptr) == choice.schema.as_ref().map(Arc::as_ptr)
                && known.rules.iter().map(Weak::as_ptr).eq(choice.rules.iter().map(Arc::as_ptr))
        };
        if let Some((_, value)) = self.0.get(path).filter(|(known, _)| holds(known)) {
            return value.clone();
        }
        let (value, read) = files.noting_reads(find);
        let dependencies = Dependencies {
            revisions: read.into_iter().chain([path.into()]).map(|path| (path.clone(), revision(&path))).collect(),
            schema: choice.schema.as_ref().map(Arc::downgrade),
            rules: choice.rules.iter().map(Arc::downgrade).collect(),
            settings: settings.clone(),
            reasons: choice.diagnostics.clone(),
        };
        self.0.insert(path.to_owned(), (dependencies, value.clone()));
        value
    }
}

impl Run for FindSchemaArguments {
    fn run(self, session: &mut Session) -> SchemaArguments {
        let ((settings, chosen), sets) = session.choose_with_rules(&self.0);
        let has_document = self.0.document.as_deref().is_some_and(|path| !session.files.is_blank(path));
        let schema = chosen.schema.or_else(|| session.shown_schema(&self.0, &settings).filter(|_| !has_document));
        let Settings { catalogs, version, payload, follow_hints, .. } = settings;
        let schemas = schema.map(|schema| schema.files_to_name()).unwrap_or_default();
        let named =
            sets.into_iter().map(|set| set.state).filter(|set| !set.is_off && (set.is_for_document || !has_document));
        let rules = named.map(|set| (set.path().to_owned(), set.phase)).collect();
        SchemaArguments { schemas, catalogs, version, payload, follow_hints, rules }
    }
}

impl Run for FindSchemaInView {
    fn run(self, session: &mut Session) -> InView {
        let (schema, judge) = (session.schema_in_view(&self.0), session.choose(&self.0).1.schema);
        let is_of_document = schema.as_ref().zip(judge).is_some_and(|(schema, judge)| Arc::ptr_eq(schema, &judge));
        InView { entry: schema.map(|schema| schema.entries[0].clone()), is_of_document }
    }
}

impl Run for Check {
    fn run(self, session: &mut Session) -> Checked {
        let (chosen, sets) = session.choose_with_rules(&self.0);
        with_rules(
            with_schemas(check(&session.files, self.0.document.as_deref(), &chosen), session, &self.0, chosen),
            sets,
        )
    }
}

impl Run for CheckStream {
    fn run(self, session: &mut Session) -> Checked {
        let ((chosen, sets), path) =
            (session.choose_with_rules(&self.0), self.0.document.as_deref().unwrap_or_default());
        let (report, excerpts) = check_stream(session, path, &chosen);
        let checked = with_rules(with_schemas(report, session, &self.0, chosen), sets);
        let excerpts = BTreeMap::from_iter(excerpts);
        let excerpt =
            |found: &Diagnostic| excerpts.get(&found.location.range).filter(|_| *found.location.file == *path).cloned();
        Checked { excerpts: checked.diagnostics.iter().map(excerpt).collect(), ..checked }
    }
}

/// The report on a streamed document, and the excerpts of its diagnostics.
type Streamed = (Option<DocumentReport>, Vec<(Range, Excerpt)>);

/// Reads the document only once for all the jobs that ask about it.
pub(crate) fn check_stream(session: &mut Session, path: &str, chosen: &(Settings, Choice)) -> Streamed {
    session.with_cache(|known: &mut Known<Streamed>, Session { files, .. }| {
        known.get_or(files, path, chosen, || {
            let report = check(files, Some(path), chosen);
            let excerpts = report.iter().flat_map(|report| excerpts(files, path, &report.diagnostics)).collect();
            (report, excerpts)
        })
    })
}

/// The report on `document`, unless there is none or it is blank.
pub(crate) fn check(
    files: &SessionFiles,
    document: Option<&str>,
    (settings, choice): &(Settings, Choice),
) -> Option<DocumentReport> {
    let path = document.filter(|path| !files.is_blank(path))?;
    // The page lists a schema's diagnostics itself, so the report need not repeat them.
    let report = files.workspace().check_as_chosen(
        &mut FileDocument { files, path },
        &Choice { is_named: true, ..choice.clone() },
        settings,
    );
    Some(report.unwrap_or_else(|cause| DocumentReport::unchecked(path, vec![unreadable(path, &cause)])))
}

/// How the check ended, and the number of errors that say why.
pub(crate) fn outcome(schema: Option<&Compiled>, report: Option<&DocumentReport>) -> (Outcome, u64) {
    let Some(report) = report.filter(|_| schema.is_none_or(|schema| schema.compilation.schema.is_some())) else {
        return match schema.map(|schema| schema.compilation.diagnostics.error_count) {
            None => (Outcome::Empty, 0),
            Some(0) => (Outcome::NoDocument, 0),
            Some(errors) => (Outcome::BrokenSchema, errors),
        };
    };
    let has = |code| report.diagnostics.iter().any(|diagnostic| diagnostic.is(code));
    let outcome = match report.verdict {
        Verdict::Valid => Outcome::Valid,
        Verdict::Invalid => Outcome::Invalid,
        Verdict::CouldNotCheck if has(NO_SCHEMA) => Outcome::NoSchema,
        Verdict::CouldNotCheck if has(AMBIGUOUS_SCHEMA) => Outcome::SeveralSchemas,
        Verdict::CouldNotCheck => Outcome::Unchecked,
    };
    (outcome, report.error_count)
}

/// The schemas that a document could not choose between.
pub(crate) fn rivals(session: &Session, (settings, choice): &(Settings, Choice)) -> Vec<Arc<Compiled>> {
    let candidates = choice.candidates.iter().filter(|_| choice.schema.is_none());
    candidates.filter_map(|path| session.files.workspace().schema_with(path, settings)).collect()
}

/// Joins the report on the document with what there is to say of the schemas.
fn with_schemas(
    report: Option<DocumentReport>,
    session: &Session,
    asked: &SchemaChoice,
    chosen: (Settings, Choice),
) -> Checked {
    let (rivals, (settings, choice)) = (rivals(session, &chosen), chosen);
    let is_shown_used =
        asked.shown.as_ref().is_some_and(|shown| choice.schema.as_ref().is_some_and(|used| used.uses(shown)));
    // A schema that the user has not opened is on the screen only for want of the document's.
    let is_aside = !is_shown_used && (asked.is_opened || choice.schema.is_none());
    let shown = is_aside.then(|| session.shown_schema(asked, &settings)).flatten();
    let (schema, shown) = match choice.schema {
        None if report.is_none() => (shown, None),
        schema => (schema, shown),
    };
    let (outcome, error_count) = outcome(schema.as_deref(), report.as_ref());
    let of_schema = |schema: &Arc<Compiled>| schema.compilation.diagnostics.kept.clone();
    let (unchecked_count, of_document) =
        report.map_or((0, choice.diagnostics), |report| (report.unchecked_count, report.diagnostics));
    let of_rivals = rivals.iter().flat_map(of_schema).filter(Diagnostic::is_error);
    let diagnostics = schema.iter().flat_map(of_schema).chain(of_document).chain(of_rivals);
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.partition(Diagnostic::is_error);
    Checked {
        outcome,
        schemas: schema.iter().flat_map(|schema| schema.entries.clone()).collect(),
        candidates: choice.candidates,
        version: schema.map(|schema| schema.compilation.version.to_string()),
        error_count,
        unchecked_count,
        diagnostics: errors.into_iter().chain(warnings).collect(),
        aside: shown.iter().flat_map(of_schema).collect(),
        rule_sets: Vec::new(),
        in_rule_files: Vec::new(),
        excerpts: Vec::new(),
    }
}

/// Adds what there is to say of the rule sets. The mistakes of one that should have run come first in the list.
fn with_rules(mut checked: Checked, sets: Vec<RuleSetInUse>) -> Checked {
    let has_document = !matches!(checked.outcome, Outcome::Empty | Outcome::NoDocument);
    for RuleSetInUse { state, compiled } in sets {
        let counts = state.applies() || (!has_document && !state.is_off);
        let (mistakes, others): (Vec<_>, Vec<_>) =
            compiled.diagnostics.kept.iter().cloned().partition(|found| counts && found.is_error());
        checked.diagnostics.splice(..0, mistakes);
        checked.in_rule_files.extend(others);
        checked.rule_sets.push(state);
    }
    checked
}

fn excerpts(files: &SessionFiles, path: &str, diagnostics: &[Diagnostic]) -> Vec<(Range, Excerpt)> {
    let ranges = diagnostics.iter().filter(|found| *found.location.file == *path).map(|found| found.location.range);
    let found = files.open(path).and_then(|file| xmlproof::validate::excerpts(file, ranges)).unwrap_or_default();
    let shown = |found: xmlproof::validate::Excerpt| Excerpt {
        before: if found.starts_line { found.before } else { format!("…{}", found.before) },
        marked: found.marked,
        after: found.after,
    };
    found.into_iter().map(|(range, found)| (range, shown(found))).collect()
}
