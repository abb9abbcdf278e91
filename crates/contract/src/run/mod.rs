//! Tests documents against a contract, without doing any I/O.
//!
//! A [`Test`] tells its caller step by step what it needs: documents, or answers from DuckDB. Without SQL that is one
//! pass over the documents. With a row filter it is two, as only DuckDB can say which records the checks should see.

mod options;
mod prepare;
mod reading;

use xmlproof_diagnostics::wording::count;
use xmlproof_xml::{Reader, Source};

pub use options::TestOptions;
use prepare::Prepared;
use reading::Pass;
pub use reading::{Document, Preview};

use crate::checks::{Observer, Planned, Totals};
use crate::model::{self, Contract};
use crate::records::{Collector, Layout};
use crate::report::{Outcome, Report, Stamp};
use crate::sql::{self, SqlAnswers, SqlJob, Tables};
use crate::yaml::Node;

/// What a test needs next.
#[derive(Debug)]
pub enum Step {
    /// Each document of each input, through [`Test::document`].
    Read(Vec<Input>),
    /// The answers to this job, through [`Test::answer`].
    Query(SqlJob),
    /// Nothing more: call [`Test::finish`].
    Done,
}

/// The documents that hold the records of some schemas.
#[derive(Clone, Debug)]
pub struct Input {
    /// The server's path, which may be a glob. `None` if the caller brings the documents.
    pub path: Option<String>,
    schemas: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Read,
    Query,
    ReadFiltered,
    Done,
}

/// One run of the checks of a contract.
pub struct Test {
    stage: Stage,
    layout: Layout,
    inputs: Vec<Input>,
    pass: Pass,
    /// The observer, while it waits for the filters.
    waiting: Option<Observer>,
    /// The filtered schemas, each with the query that selects its records.
    filters: Vec<(usize, String)>,
    server: Node,
    report: Report,
    started: Stamp,
    offenders_kept: usize,
}

impl Test {
    /// Plans the checks. If the options do not fit the contract, the test is done at once and its report says why.
    pub fn new(contract: &Contract, options: &TestOptions, started: Stamp) -> Self {
        let mut report = Report::new(&contract.tree, started);
        report.is_dry_run = options.dry_run;
        report.log("INFO", "Testing data contract".into());
        contract.warnings().iter().for_each(|warning| report.add(warning.into()));
        let mut prepared = prepare::prepare(contract, options).unwrap_or_else(|refusal| {
            report.add(*refusal);
            Prepared::default()
        });
        report.server = prepared.server.text_of("server").map(str::to_owned);
        let name = |schema: usize| prepared.layout[prepared.layout.schemas[schema]].name.clone();
        report.filters =
            prepared.filters.iter().map(|(schema, predicate)| (name(*schema), predicate.clone())).collect();
        let filters: Vec<_> = prepared
            .filters
            .iter()
            .map(|(schema, predicate)| (*schema, sql::selection(&name(*schema), predicate)))
            .collect();

        let unsupported = prepared.unsupported_server().filter(|_| !options.brings_documents);
        match unsupported {
            _ if options.dry_run => {
                settle_open(&mut prepared.checks, |_| true, Outcome::Skipped, "Dry run: check not executed")
            }
            Some(reason) => settle_open(&mut prepared.checks, |_| true, Outcome::Error, &reason),
            None if options.metadata_only => {
                settle_open(
                    &mut prepared.checks,
                    Planned::reads_values,
                    Outcome::Skipped,
                    "Row-value check disabled by --metadata-only",
                );
            }
            None => {}
        }

        let Prepared { layout, checks, .. } = &prepared;
        let sampled = options.include_failed_samples.then(|| model::schemas(&prepared.tree).collect());
        let observer = Observer::new(layout, checks, options.offenders_kept, sampled);
        let tables = queries(checks, &filters).next().map(|_| Tables::new(layout, queries(checks, &filters)));
        let is_needed = |schema: &usize| {
            prepared.schemas.contains(schema)
                || observer.watches(*schema)
                || tables.as_ref().is_some_and(|tables| tables.needs(*schema))
        };
        let inputs = prepared.inputs((0..layout.schemas.len()).filter(is_needed), options.brings_documents);
        let stage = if checks.iter().all(Planned::is_settled) { Stage::Done } else { Stage::Read };
        let (observer, waiting) = if filters.is_empty() { (Some(observer), None) } else { (None, Some(observer)) };
        let Prepared { layout, checks, server, .. } = prepared;
        let pass = Pass::new(&layout, checks, observer, tables, options.records_kept);
        Self {
            stage,
            layout,
            inputs,
            pass,
            waiting,
            filters,
            server,
            report,
            started,
            offenders_kept: options.offenders_kept,
        }
    }

    /// The server under test, as `local (type=local, format=xml, path=orders/*.xml)`.
    pub fn server(&self) -> Option<String> {
        let settings = ["type", "format", "path"]
            .into_iter()
            .filter_map(|key| Some(format!("{key}={}", self.server.text_of(key)?)));
        Some(format!("{} ({})", self.server.text_of("server")?, settings.collect::<Vec<_>>().join(", ")))
    }

    /// What the test needs next.
    pub fn step(&mut self) -> Step {
        match self.stage {
            Stage::Read | Stage::ReadFiltered => {
                self.stage = if self.pass.tables.is_some() { Stage::Query } else { Stage::Done };
                Step::Read(self.inputs.clone())
            }
            Stage::Query => {
                self.stage = Stage::Done;
                let tables = self.pass.tables.take().map(|tables| tables.finish(&self.layout)).unwrap_or_default();
                Step::Query(SqlJob::new(tables, queries(&self.pass.checks, &self.filters), &self.started.date_time()))
            }
            Stage::Done => Step::Done,
        }
    }

    /// Starts a document of `input`, which offenders will call `name`.
    pub fn document(&mut self, input: &Input, name: &str) -> Document<'_> {
        self.pass.documents += u64::from(self.pass.observer.is_some());
        Document { reader: Reader::new(name), collector: Collector::new(&self.layout, &input.schemas, &mut self.pass) }
    }

    /// Notes that documents could not be found or read, which makes the test end as an error.
    pub fn unreadable(&mut self, reason: String) {
        self.pass.fail(reason, Vec::new());
    }

    /// Takes steps with `documents` as all the data there is, until the test is done or needs answers from DuckDB.
    pub fn run_over(&mut self, documents: &[(&str, Source<'_>)]) -> Option<SqlJob> {
        loop {
            let inputs = match self.step() {
                Step::Read(inputs) => inputs,
                Step::Query(job) => return Some(job),
                Step::Done => return None,
            };
            for input in &inputs {
                documents.iter().for_each(|(name, source)| self.document(input, name).read(source));
            }
        }
    }

    /// Takes DuckDB's answers to the job of [`Step::Query`].
    pub fn answer(&mut self, answers: SqlAnswers) {
        let checks = &mut self.pass.checks;
        let is_filtered = !self.filters.is_empty();
        let answers = answers.and_then(|answers| {
            let is_complete = answers.len() == queries(checks, &self.filters).count();
            is_complete.then_some(answers).ok_or_else(|| "DuckDB did not answer each query".into())
        });
        let mut answers = match answers {
            Ok(answers) => answers.into_iter(),
            Err(why) => {
                return settle_open(
                    checks,
                    |planned| is_filtered || planned.query().is_some(),
                    Outcome::Error,
                    &sql::explain(&why),
                );
            }
        };
        checks
            .iter_mut()
            .filter(|planned| planned.query().is_some())
            .zip(&mut answers)
            .for_each(|(planned, answer)| planned.answer(&answer));
        for (&(schema, _), answer) in self.filters.iter().zip(answers) {
            match answer {
                Ok(marks) => self.pass.selections[schema] = Some(marks.unwrap_or_default()),
                Err(why) => {
                    let reason = format!("The row filter cannot be applied. {}", sql::explain(&why));
                    settle_open(
                        checks,
                        |planned| planned.schema == schema && planned.reads_values(),
                        Outcome::Error,
                        &reason,
                    );
                }
            }
        }
        if let Some(observer) = self.waiting.take() {
            (self.pass.observer, self.stage) = (Some(observer), Stage::ReadFiltered);
        }
    }

    /// The first records of each schema, as many as [`TestOptions::records_kept`].
    pub fn previews(&self) -> &[Preview] {
        &self.pass.previews
    }

    /// The report. A check that the test had not yet got to counts as skipped.
    pub fn finish(self, ended: Stamp) -> Report {
        let Self { mut report, pass: Pass { mut checks, totals, failures, observer, documents, .. }, .. } = self;
        let is_read = observer.is_some() && documents > 0;
        settle_open(&mut checks, |_| !is_read, Outcome::Skipped, "No document was read.");
        settle_open(&mut checks, |planned| planned.query().is_some(), Outcome::Skipped, "The query has not been run.");
        if is_read {
            let records: u64 = totals.iter().map(|totals: &Totals| totals.found).sum();
            report.log("INFO", format!("Read {} from {}", count(records, "record"), count(documents, "document")));
        }
        let is_partial = !failures.is_empty();
        failures.into_iter().for_each(|failure| report.add(failure));
        for planned in checks {
            let totals = totals[planned.schema];
            let mut check = planned.conclude(totals, &self.started.date_time(), self.offenders_kept);
            if check.kind == "field_type" && check.result != Outcome::Failed {
                continue;
            }
            if is_partial && check.result == Outcome::Passed {
                check = check.ending(Outcome::Skipped, "Not every document could be read.");
            }
            report.add(check);
        }
        report.end(ended);
        report
    }
}

/// The queries of the SQL checks, then those of the filters.
fn queries<'a>(checks: &'a [Planned], filters: &'a [(usize, String)]) -> impl Iterator<Item = &'a str> {
    checks.iter().filter_map(Planned::query).chain(filters.iter().map(|(_, query)| query.as_str()))
}

/// Gives a result to those checks without one that `concerns` picks.
fn settle_open(checks: &mut [Planned], concerns: impl Fn(&Planned) -> bool, result: Outcome, reason: &str) {
    checks
        .iter_mut()
        .filter(|planned| !planned.is_settled() && concerns(planned))
        .for_each(|planned| planned.settle(result, reason));
}
