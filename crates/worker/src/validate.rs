//! Answers the jobs of the Validate tab.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use xmlproof::validate::Verdict;
use xmlproof::validate::{Schema, ValidateOptions};
use xmlproof::xml::{self, Reader, WellFormed};
use xmlproof::{Diagnostic, Diagnostics};
use xmlproof_protocol::validate::{Check, CheckStream, Checked, Excerpt, FindEntry, Mark, Outcome, Survey};
use xmlproof_protocol::{Kind, SchemaChoice};

use crate::files::unreadable;
use crate::{Compiled, Files, Run, Session};

/// What is known of documents, each for as long as its revision and its compiled schema stay the same.
struct Known<T>(BTreeMap<String, (u64, Option<Weak<Compiled>>, T)>);

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Clone> Known<T> {
    fn get_or(&mut self, files: &Files, path: &str, schema: Option<&Rc<Compiled>>, find: impl FnOnce() -> T) -> T {
        let revision = files.get(path).map_or(0, |file| file.revision);
        match self.0.get(path) {
            Some((known, used, value))
                if *known == revision && used.as_ref().map(Weak::as_ptr) == schema.map(Rc::as_ptr) =>
            {
                value.clone()
            }
            _ => {
                let value = find();
                self.0.insert(path.to_owned(), (revision, schema.map(Rc::downgrade), value.clone()));
                value
            }
        }
    }
}

impl Run for FindEntry {
    fn run(self, session: &mut Session) -> Option<String> {
        session.entry(&self.0)
    }
}

impl Run for Check {
    fn run(self, session: &mut Session) -> Checked {
        let schema = session.schema(&self.0);
        let checked = check(&session.files, schema.as_deref(), self.0.document.as_deref());
        Checked { aside: aside(session, &self.0, schema.as_deref()), ..checked }
    }
}

impl Run for CheckStream {
    fn run(self, session: &mut Session) -> Checked {
        let (schema, path) = (session.schema(&self.0), self.0.document.as_deref().unwrap_or_default());
        let checked = session.with_cache(|known: &mut Known<Checked>, Session { files, .. }| {
            known.get_or(files, path, schema.as_ref(), || {
                let checked = check(files, schema.as_deref(), Some(path));
                Checked { excerpts: excerpts(files, path, &checked.diagnostics), ..checked }
            })
        });
        Checked { aside: aside(session, &self.0, schema.as_deref()), ..checked }
    }
}

impl Run for Survey {
    fn run(self, session: &mut Session) -> Vec<Mark> {
        let documents = session.files.of_kind(Kind::Document).filter(|(path, _)| session.files.text(path).is_some());
        let documents: Vec<String> = documents.map(|(path, _)| path.to_owned()).collect();
        let mut schemas = BTreeMap::from_iter(session.schema(&self.0).map(|schema| (schema.entry.clone(), schema)));
        let mut marks = Vec::new();
        for path in documents {
            let schema = session.schema(&SchemaChoice { document: Some(path.clone()), ..self.0.clone() });
            marks.push(session.with_cache(|known: &mut Known<Mark>, Session { files, .. }| {
                known.get_or(files, &path, schema.as_ref(), || {
                    let Checked { outcome, error_count, .. } = check(files, schema.as_deref(), Some(&path));
                    Mark { path: path.clone(), outcome, error_count }
                })
            }));
            schemas.extend(schema.map(|schema| (schema.entry.clone(), schema)));
        }
        marks.extend(schemas.values().flat_map(|schema| broken_files(schema)));
        // A schema file that several entries use has a mark from each.
        let mut sorted: Vec<Mark> = Vec::new();
        for mark in marks {
            if let Err(index) = sorted.binary_search_by(|other| other.path.cmp(&mark.path)) {
                sorted.insert(index, mark);
            }
        }
        sorted
    }
}

fn check(files: &Files, compiled: Option<&Compiled>, document: Option<&str>) -> Checked {
    let compilation = compiled.map(|compiled| &compiled.compilation);
    let schema = compilation.and_then(|compilation| compilation.schema.as_ref());
    let mut diagnostics = compilation.map(|compilation| compilation.diagnostics.kept.clone()).unwrap_or_default();
    let schema_errors = compilation.map_or(0, |compilation| compilation.diagnostics.error_count);
    // Under a broken schema the document's syntax is still worth underlining.
    let found = document.filter(|path| !files.is_blank(path)).map(|path| read(files, schema, path));

    let (outcome, error_count) = match (compiled, &found) {
        (Some(_), _) if schema.is_none() => (Outcome::BrokenSchema, schema_errors),
        (Some(_), None) => (Outcome::NoDocument, 0),
        (None, None) => (Outcome::Empty, 0),
        (_, Some(found)) => match Verdict::of(found) {
            Verdict::Valid if schema.is_none() => (Outcome::NoSchema, 0),
            Verdict::Valid => (Outcome::Valid, 0),
            Verdict::Invalid => (Outcome::Invalid, found.error_count),
            Verdict::CouldNotCheck => (Outcome::Unchecked, found.error_count),
        },
    };
    diagnostics.extend(found.into_iter().flat_map(|found| found.kept));
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(Diagnostic::is_error);
    Checked {
        outcome,
        entry: compiled.map(|compiled| compiled.entry.clone()),
        version: compilation.map(|compilation| compilation.version.to_string()),
        error_count,
        diagnostics: errors.into_iter().chain(warnings).collect(),
        aside: Vec::new(),
        excerpts: Vec::new(),
    }
}

/// Validates the document at `path`, or checks its syntax if there is no schema.
fn read(files: &Files, schema: Option<&Schema>, path: &str) -> Diagnostics {
    let streamed = match (files.text(path), schema) {
        (Some(text), Some(schema)) => return schema.validate(path, &*text),
        (Some(text), None) => return xml::check(path, &*text),
        (None, Some(schema)) => {
            let mut validator = schema.validator(path, &ValidateOptions::default());
            files.feed(path, |chunk| validator.feed(chunk)).map(|()| validator.finish())
        }
        (None, None) => {
            let (mut reader, mut syntax) = (Reader::new(path), WellFormed::default());
            let fed = files.feed(path, |chunk| reader.feed(chunk, &mut syntax));
            reader.finish(&mut syntax);
            fed.map(|()| syntax.0)
        }
    };
    streamed.unwrap_or_else(|cause| {
        let mut diagnostics = Diagnostics::default();
        diagnostics.push(unreadable(path, &cause));
        diagnostics
    })
}

/// The diagnostics of the shown schema, if `used` does not read it.
fn aside(session: &mut Session, choice: &SchemaChoice, used: Option<&Compiled>) -> Vec<Diagnostic> {
    let is_used = choice.shown.as_ref().is_none_or(|shown| used.is_some_and(|used| used.uses(shown)));
    let own = (!is_used).then(|| session.schema(&SchemaChoice { entry: None, document: None, ..choice.clone() }));
    own.flatten().map(|own| own.compilation.diagnostics.kept.clone()).unwrap_or_default()
}

fn broken_files(schema: &Compiled) -> impl Iterator<Item = Mark> {
    let mut errors = BTreeMap::new();
    for error in schema.compilation.diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()) {
        *errors.entry(&*error.location.file).or_default() += 1;
    }
    errors.into_iter().map(|(path, error_count)| Mark { path: path.to_owned(), outcome: Outcome::Invalid, error_count })
}

fn excerpts(files: &Files, path: &str, diagnostics: &[Diagnostic]) -> Vec<Option<Excerpt>> {
    let ranges =
        diagnostics.iter().map(|diagnostic| (*diagnostic.location.file == *path).then_some(diagnostic.location.range));
    let found = files
        .open(path)
        .and_then(|file| xmlproof::validate::excerpts(file, ranges.clone().flatten()))
        .unwrap_or_default();
    let excerpt = |range| found.get(&range?).cloned();
    ranges
        .map(excerpt)
        .map(|found| {
            found.map(|found| Excerpt {
                before: if found.starts_line { found.before } else { format!("…{}", found.before) },
                marked: found.marked,
                after: found.after,
            })
        })
        .collect()
}
