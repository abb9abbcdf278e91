//! Tests documents against a contract, without doing any I/O.
//!
//! A [`Test`] tells its caller step by step what it needs: documents, or answers from DuckDB. Without SQL that is one
//! pass over the documents. With a row filter it is two, as only DuckDB can say which records the checks should see.

mod conclusion;
mod coverage;
mod options;
mod planning;
mod prepare;
mod reading;

use xmlproof_xml::{Reader, Source};

pub use options::TestOptions;
use planning::Planning;
use prepare::Prepared;
use reading::Pass;
pub use reading::{Document, Preview};

use crate::checks::{Observer, Planned};
use crate::model::{Contract, variables};
use crate::records::{Collector, Layout};
use crate::report::{Outcome, Report, Stamp};
use crate::sql::{PendingJob, Query, SqlAnswers, SqlJob, Tables};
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
    /// The positions of the schemas under test.
    schemas: Vec<usize>,
    inputs: Vec<Input>,
    pass: Pass,
    /// The observer, while it waits for the filters.
    waiting: Option<Observer>,
    /// The filtered schemas, each with the query that selects its records.
    filters: Vec<(usize, Query)>,
    asked: PendingJob,
    server: Node,
    /// The variables in the server's path, which the names of documents must not give away.
    path_variables: variables::Used,
    report: Report,
    started: Stamp,
}

impl Test {
    /// Plans the checks. If the options do not fit the contract, the test is done at once and its report says why.
    pub fn new(contract: &Contract, options: &TestOptions, started: Stamp) -> Self {
        let mut report = Report::new(&contract.tree, contract.places().at(contract.tree.span), started);
        report.is_dry_run = options.dry_run;
        report.log("INFO", "Testing data contract".into());
        contract.warnings().iter().for_each(|warning| report.add_mistake(warning));
        let prepared = prepare::prepare(contract, options).unwrap_or_else(|refusal| {
            report.add(*refusal);
            Prepared::default()
        });
        let Prepared { tree, layout, server, schemas, .. } = &prepared;
        report.server = server.shown_of("server").map(str::to_owned);
        let mut filters = Vec::new();
        for (schema, predicate) in &prepared.filters {
            let field = &layout[layout.schemas[*schema]];
            report.filters.push((field.shown_name().into(), predicate.clone()));
            filters.push((*schema, Query::selection(&field.name, predicate)));
        }

        let mut planning = Planning::new(contract.source.clone(), tree, layout, server, schemas, options);
        let checks = &mut planning.plan.checks;
        let unsupported = prepared.unsupported_server().filter(|_| !options.brings_documents);
        unsupported.iter().for_each(|reason| settle_open(checks, |_| true, Outcome::Error, reason));
        let has_work =
            !layout.types.is_empty() || checks.iter().any(|one| !one.is_settled() && options.asks_for(&one.check));
        let stage = if has_work && unsupported.is_none() && !options.dry_run { Stage::Read } else { Stage::Done };

        let mut observer = Observer::new(options.offenders_kept, options.include_failed_samples);
        observer.catch_up(layout, checks);
        let tables = queries(checks, &filters).next().map(|_| Tables::new(layout, queries(checks, &filters)));
        let is_needed = |schema: &usize| {
            schemas.binary_search(schema).is_ok()
                || observer.watches(*schema)
                || tables.as_ref().is_some_and(|tables| tables.needs(*schema))
        };
        let inputs = prepared.inputs((0..layout.schemas.len()).filter(is_needed), options.brings_documents);
        let (observer, waiting) = if filters.is_empty() { (Some(observer), None) } else { (None, Some(observer)) };
        let path = server.shown_of("path").filter(|_| !options.brings_documents).unwrap_or_default();
        let path_variables = variables::Used::by(path, &options.variables);
        let Prepared { layout, server, schemas, .. } = prepared;
        let (pass, asked) = (Pass::new(&layout, planning, observer, tables), PendingJob::default());
        Self { stage, layout, schemas, inputs, pass, waiting, filters, asked, server, path_variables, report, started }
    }

    /// The server under test, as `local (type=local, format=xml, path=orders/*.xml)`.
    pub fn server(&self) -> Option<String> {
        let settings = ["type", "format", "path"]
            .into_iter()
            .filter_map(|key| Some(format!("{key}={}", self.server.shown_of(key)?)));
        Some(format!("{} ({})", self.server.shown_of("server")?, settings.collect::<Vec<_>>().join(", ")))
    }

    /// What the test needs next.
    pub fn step(&mut self) -> Step {
        match (self.stage, self.pass.tables.take_if(|_| self.stage == Stage::Query)) {
            (Stage::Read | Stage::ReadFiltered, _) => {
                self.stage = if self.pass.tables.is_some() { Stage::Query } else { Stage::Done };
                Step::Read(self.inputs.clone())
            }
            (_, Some(tables)) => {
                let queries = queries(&self.pass.planning.plan.checks, &self.filters);
                let (job, asked) = SqlJob::new(tables, &mut self.layout, queries, &self.started.date_time());
                (self.stage, self.asked) = (Stage::Done, asked);
                Step::Query(job)
            }
            (_, None) => Step::Done,
        }
    }

    /// Starts a document of `input`, which offenders will call `name`.
    pub fn document(&mut self, input: &Input, name: &str) -> Document<'_> {
        self.pass.documents += u64::from(self.pass.observer.is_some());
        self.pass.coverage.end_document(None);
        let reader = Reader::new(self.path_variables.conceal(name).as_str());
        Document { reader, collector: Collector::new(&mut self.layout, &input.schemas, &mut self.pass) }
    }

    /// Notes that documents could not be found or read, which makes the test end as an error.
    pub fn unreadable(&mut self, reason: String) {
        self.pass.fail(self.path_variables.conceal(&reason), Vec::new());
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
        let (checks, asked) = (&mut self.pass.planning.plan.checks, &self.asked);
        let incomplete = || "DuckDB did not answer each query".into();
        let mut answers = match answers.and_then(|all| (all.len() == asked.count).then_some(all).ok_or_else(incomplete))
        {
            Ok(answers) => answers.into_iter(),
            Err(why) => {
                let concerns = |planned: &Planned| !self.filters.is_empty() || planned.query().is_some();
                return settle_open(checks, concerns, Outcome::Error, &asked.explain(&why, None));
            }
        };
        for planned in checks.iter_mut() {
            if let Some(answer) = planned.query().map(|query| asked.read(query, &mut answers)) {
                planned.answer(answer);
            }
        }
        for (schema, query) in &self.filters {
            match asked.read(query, &mut answers) {
                Ok(marks) => self.pass.selections[*schema] = Some(marks.value.unwrap_or_default()),
                Err(why) => {
                    let concerns = |planned: &Planned| planned.schema == Some(*schema) && planned.reads_values();
                    settle_open(checks, concerns, Outcome::Error, &format!("The row filter cannot be applied. {why}"));
                }
            }
        }
        if let Some(observer) = self.waiting.take() {
            (self.pass.observer, self.stage) = (Some(observer), Stage::ReadFiltered);
        }
    }

    /// The records that [`TestOptions::writes_records`] asks for, which the caller drains.
    pub fn output(&mut self) -> &mut String {
        &mut self.pass.output
    }

    /// The first records of each schema, as many as [`TestOptions::records_kept`].
    pub fn previews(&self) -> &[Preview] {
        &self.pass.previews
    }
}

/// The queries of the SQL checks, then those of the filters.
fn queries<'a>(checks: &'a [Planned], filters: &'a [(usize, Query)]) -> impl Iterator<Item = &'a Query> + Clone {
    checks.iter().filter_map(Planned::query).chain(filters.iter().map(|(_, query)| query))
}

/// Gives a result to those checks without one that `concerns` picks.
fn settle_open(checks: &mut [Planned], concerns: impl Fn(&Planned) -> bool, result: Outcome, reason: &str) {
    checks
        .iter_mut()
        .filter(|planned| !planned.is_settled() && concerns(planned))
        .for_each(|planned| planned.settle(result, reason));
}
