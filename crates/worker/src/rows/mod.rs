//! Answers the jobs of the Rows tab.

mod listing;
mod saved;

use std::io::{BufRead, Cursor};
use std::sync::Arc;

use xmlproof::convert::format_json;
use xmlproof::diagnostics::limits::EDITOR_BYTES;
use xmlproof::diagnostics::{Location, Locator, Position, Range};
use xmlproof::format::{FormatOptions, format};
use xmlproof::rows::{
    Batch, Checker, Encoding, Fields, Joiner, Rejection, RouteOptions, RowFormat, Splitter, XmlCheck, check_with_rules,
};
use xmlproof::rules::Compilation;
use xmlproof::workspace::{Rules, Settings};
use xmlproof::{Diagnostic, Diagnostics, Schema};
use xmlproof_protocol::rows::{Cause, Inspect, Inspection, List, Obstacle, Output, Route, Routed, Routing};
use xmlproof_protocol::{Job, SchemaChoice};

use self::listing::{Detail, Listing};
pub(crate) use self::saved::legacy_encoding;
use self::saved::placed_in;
use crate::inputs::Fit;
use crate::rules::RuleSetInUse;
use crate::{Run, Session, SessionFiles};

const CAUSES_SHOWN: usize = 20;
const ROWS_SAMPLED: usize = 50;
const UNDERLINED_ROWS: usize = 200;
/// Input is cut into batches of about this size, so that a batch is still in the processor's cache when it is checked.
const CHUNK_BYTES: usize = 128 * 1024;

/// The last routing, with the job and the revisions of the files that it was made from.
struct Kept {
    asked: (Route, Vec<u64>),
    routing: Routing,
    listing: Listing,
}

impl Run for Route {
    fn run(self, session: &mut Session) -> Routing {
        with_kept(self, session, |kept, _| kept.routing.clone())
    }
}

impl Run for List {
    fn run(self, session: &mut Session) -> Vec<(u64, String)> {
        with_kept(self.route, session, |kept, _| {
            kept.listing.lines(self.rejected, self.first as usize, self.count as usize)
        })
    }
}

impl Run for Inspect {
    fn run(self, session: &mut Session) -> Option<Inspection> {
        with_kept(self.route, session, |kept, session| {
            let (row, Detail { text, error }) = kept.listing.detail(self.row)?;
            // An editor counts every line end as one LF.
            let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
            let diagnostics = match error {
                Some(error) => vec![in_editor(&kept.asked.0, &session.files, (**error).clone())],
                None => {
                    let choice = SchemaChoice { entry: kept.routing.entry.clone(), ..kept.asked.0.schema.clone() };
                    let schema = session.schema(&choice)?.compilation.schema.clone()?;
                    // Rows often hold a document as one line, which is hard to read. Indenting keeps a schema's verdict,
                    // but rules can see white space.
                    if !text.contains('\n') && kept.routing.rules.is_empty() {
                        let options =
                            FormatOptions { force: true, ..Default::default() }.with_schema(Some(schema.clone()));
                        text = format("", text.as_str(), options).unwrap_or(text);
                    }
                    let rules = kept.routing.rules.iter().cloned().map(|(path, phase)| Rules { path, phase }).collect();
                    let rules = session.files.workspace().compile_rules(&Settings { rules, ..Settings::default() });
                    let mut check = row_check(&format!("row {row}"), &schema, &rules);
                    let found = Rejection::of(row, Some(text.as_str().into()), &mut *check)
                        .map_or(Vec::new(), |rejection| rejection.diagnostics);
                    found.into_iter().map(|diagnostic| Diagnostic { fixes: Vec::new(), ..diagnostic }).collect()
                }
            };
            text.truncate(text.floor_char_boundary(EDITOR_BYTES));
            let marks = error.iter().map(|error| in_record(error, &text)).collect();
            Some(Inspection { row, text, is_xml: error.is_none(), diagnostics, marks })
        })
    }
}

/// The error of a row that gives no XML, placed in the row's own text: at its mistake, or else on all of it.
fn in_record(error: &Diagnostic, record: &str) -> Diagnostic {
    let mistake = format_json("", record, 0)
        .err()
        .and_then(|mut found| found.kept.pop())
        .filter(|found| found.code == error.code);
    let range = mistake.map(|found| found.location.range).filter(|range| range.start != range.end);
    let range = range
        .unwrap_or_else(|| Range { start: Position::START, end: Locator::new(record).position(record.len() as u64) });
    Diagnostic { location: Location::new("", range), fixes: Vec::new(), ..error.clone() }
}

fn with_kept<T>(job: Route, session: &mut Session, answer: impl FnOnce(&Kept, &mut Session) -> T) -> T {
    let read = session.files.iter().filter(|(path, file)| job.reads(path, file.kind));
    let revisions = read.map(|(_, file)| file.revision).collect();
    let asked = (job, revisions);
    session.with_cache(|kept: &mut Option<Kept>, session| {
        kept.take_if(|kept| kept.asked != asked);
        let kept = kept.get_or_insert_with(|| {
            let mut listing = Listing::default();
            Kept { routing: routing(&asked.0, session, &mut listing), asked, listing }
        });
        answer(kept, session)
    })
}

fn routing(job: &Route, session: &mut Session, listing: &mut Listing) -> Routing {
    let mut fields = Fields::default();
    let surveyed = for_each_batch(&session.files, job, "", |batch| {
        fields.add(&batch);
        Ok(!fields.has_enough())
    });
    let picked = job.field.as_deref().filter(|picked| fields.names().any(|name| name == *picked));
    let field = picked.or(fields.likeliest()).map(str::to_owned);
    let (fit, rule_sets) = fit(job, session, field.as_deref().unwrap_or_default()).unzip();
    let (named, rules): (Vec<_>, Vec<_>) = rule_sets
        .into_iter()
        .flatten()
        .map(|set| ((set.state.path().to_owned(), set.state.phase), set.compiled))
        .unzip();
    let mistakes = rules.iter().filter(|set| set.rules.is_none()).flat_map(|set| set.diagnostics.kept.clone());
    let mistakes: Vec<_> = mistakes.collect();
    let (compiled, lack) = match fit {
        Some(Fit::One(compiled)) => (Some(compiled), Obstacle::NoSchema),
        Some(Fit::Several) => (None, Obstacle::SeveralSchemas),
        Some(Fit::None) => (None, Obstacle::Undeclared),
        None => (None, Obstacle::NoSchema),
    };
    let compilation = compiled.as_ref().map(|compiled| &compiled.compilation);
    let (routed, diagnostics) = match (compilation.map(|compilation| (&compilation.schema, compilation)), &field) {
        (None, _) => (Err(lack), Vec::new()),
        (Some((None, broken)), _) => (Err(Obstacle::BrokenSchema), broken.diagnostics.kept.clone()),
        _ if !mistakes.is_empty() => (Err(Obstacle::BrokenRules), mistakes),
        (_, None) => surveyed
            .map_or_else(|error| (Err(Obstacle::Unreadable), error.kept), |()| (Err(Obstacle::NoField), Vec::new())),
        (Some((Some(schema), _)), Some(field)) => {
            match route(job, &session.files, row_check(field, schema, &rules), field, listing) {
                Ok((routed, warnings)) => (Ok(routed), warnings),
                Err(error) => (Err(Obstacle::Unreadable), error.kept),
            }
        }
    };
    let entry = compiled.map(|compiled| compiled.entries[0].clone());
    let encoding = encoding(job, &session.files).map(|encoding| encoding.name().to_owned());
    let diagnostics = diagnostics.into_iter().map(|found| in_editor(job, &session.files, found)).collect();
    let broken_rows = listing
        .broken_rows()
        .take(UNDERLINED_ROWS)
        .map(|found| in_editor(job, &session.files, found.clone()))
        .collect();
    let is_csv = fields.format() == Some(RowFormat::Csv);
    Routing {
        fields: fields.names().map(Into::into).collect(),
        field,
        encoding,
        entry,
        rules: named,
        routed,
        diagnostics,
        broken_rows,
        is_csv,
    }
}

/// The schema for the XML in `field` of the first rows, unless there is no schema at all.
fn fit(job: &Route, session: &Session, field: &str) -> Option<(Fit, Vec<RuleSetInUse>)> {
    // Any schema serves to take the XML out of a row.
    let (any, mut documents) = (session.schema(&job.schema)?, Vec::new());
    let mut checker = Checker::new(&any.compilation.lenient, field);
    let _ = for_each_batch(&session.files, job, field, |batch| {
        let checked = checker.check(batch);
        documents.extend(checked.rows().take(ROWS_SAMPLED).filter_map(|(row, ..)| checker.xml(&checked, row)));
        Ok(false)
    });
    Some(session.schema_for_rows(&job.schema, &job.path, &documents))
}

/// The check of the XML in a row, which diagnostics call `name`.
fn row_check(name: &str, schema: &Schema, rules: &[Arc<Compilation>]) -> Box<dyn XmlCheck + Send> {
    Box::new(check_with_rules(name, Some(schema), rules, Arc::new(xmlproof::validate::Files::default())))
}

fn encoding(job: &Route, files: &SessionFiles) -> Option<&'static Encoding> {
    match &job.saved {
        Some(saved) => legacy_encoding(&saved.0),
        None => legacy_encoding(&files.head(&job.path).ok()?),
    }
}

fn in_editor(job: &Route, files: &SessionFiles, diagnostic: Diagnostic) -> Diagnostic {
    match files.text(&job.path).filter(|_| job.saved.is_some() && *diagnostic.location.file == job.path) {
        Some(text) => placed_in(&text, diagnostic),
        None => diagnostic,
    }
}

fn route(
    job: &Route,
    files: &SessionFiles,
    check: Box<dyn XmlCheck + Send>,
    field: &str,
    listing: &mut Listing,
) -> Result<(Routed, Vec<Diagnostic>), Diagnostics> {
    let (mut checker, mut joiner) = (Checker::with(check, field), Joiner::new(field));
    let (mut valid, mut errors) = (files.host().download(), files.host().download());
    for_each_batch(files, job, field, |batch| {
        let (checked, mut routed) = (checker.check(batch), Default::default());
        listing.add(&checked, &mut checker);
        joiner.push(checked, &mut routed)?;
        valid.write(&routed.valid);
        errors.write(&routed.errors);
        Ok(true)
    })?;
    let summary = joiner.finish()?;
    let causes = summary.causes.into_iter().take(CAUSES_SHOWN);
    let routed = Routed {
        valid: Output { count: summary.valid, listed: listing.len(false), download: valid.finish() },
        rejected: Output { count: summary.rejected, listed: listing.len(true), download: errors.finish() },
        causes: causes.map(|cause| Cause { count: cause.count, row: cause.row, message: cause.message }).collect(),
        array: summary.array,
    };
    Ok((routed, summary.warnings))
}

/// Hands `take` the batches of the file of `job`, for as long as it answers `true`.
fn for_each_batch(
    files: &SessionFiles,
    job: &Route,
    field: &str,
    mut take: impl FnMut(Batch) -> Result<bool, Diagnostics>,
) -> Result<(), Diagnostics> {
    let path = job.path.as_str();
    let unreadable = |error| Diagnostics::from(crate::files::unreadable(path, &error));
    let options = RouteOptions {
        rows: Some(job.array.trim().to_owned()).filter(|path| !path.is_empty()),
        no_header: job.no_header,
        encoding: encoding(job, files),
        ..RouteOptions::select(field)
    };
    let mut reader: Box<dyn BufRead> = match &job.saved {
        Some(saved) => Box::new(Cursor::new(saved.0.clone())),
        None => files.open(path).map_err(unreadable)?,
    };
    let mut splitter = Splitter::new(path, &options);
    loop {
        let available = reader.fill_buf().map_err(unreadable)?;
        let length = available.len().min(CHUNK_BYTES);
        let batch = splitter.split(&available[..length], length == 0)?;
        reader.consume(length);
        if !batch.map_or(Ok(true), &mut take)? || length == 0 {
            return Ok(());
        }
    }
}
