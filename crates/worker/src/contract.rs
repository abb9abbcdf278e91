//! Answers the jobs of the Contract tab.
//!
//! A contract may come from a share link, so it is given no variables, and can name only files of the workspace.

use std::io;

use xmlproof::Diagnostic;
use xmlproof::contract::{self, Check, Contract, ImportOptions, Node, Preview, Report, Step, TestOptions, Value};
use xmlproof::diagnostics::wording::count;
use xmlproof_protocol::contract::{Import, Imported, Outcome, QuietCheck, Records, SqlJob, Test, Tested, View};

use crate::documents::Documents;
use crate::{Files, Run, Session};

const OFFENDERS_KEPT: usize = 50;
const OFFENDERS_LISTED: usize = 5;
const RECORDS_SHOWN: usize = 100;
const CHECKS_LISTED: usize = 300;
const LONGEST_TEXT: usize = 240;

impl Run for Import {
    fn run(self, session: &mut Session) -> Imported {
        let Some(compiled) = session.schema_in_view(&self.schema) else { return Imported::default() };
        let (entry, roots) = (Some(compiled.entries[0].clone()), contract::root_names(&compiled.compilation));
        let of_document = || Some(session.files.root(self.schema.document.as_deref()?)?.local);
        let root =
            self.root.filter(|root| roots.contains(root)).or_else(|| of_document().filter(|root| roots.contains(root)));
        match contract::import(&compiled.compilation, &ImportOptions { root, ..ImportOptions::default() }) {
            Ok(contract::Imported { yaml, losses, flaws }) => {
                let losses = losses.into_iter().flat_map(|loss| loss.warnings).collect();
                Imported { entry, yaml: Some(yaml.into()), roots, flaws, losses }
            }
            Err(flaws) => Imported { entry, flaws, ..Imported::default() },
        }
    }
}

impl Run for Test {
    fn run(self, session: &mut Session) -> Tested {
        let (path, files) = (&self.contract.path, &session.files);
        let text = self.contract.draft.or_else(|| files.text(path)).unwrap_or_default();
        let contract = match Contract::read(path, &text) {
            Ok(contract) => contract,
            Err(problems) => {
                let errors = problems.iter().filter(|problem| problem.is_error()).count() as u64;
                return Tested {
                    summary: format!("The contract has {}", count(errors, "error")),
                    marks: problems.clone(),
                    problems,
                    ..Tested::default()
                };
            }
        };
        let documents = Documents::choose(&contract, path, files);
        let records_kept = if self.view == View::Records { RECORDS_SHOWN } else { 0 };
        let options = TestOptions {
            brings_documents: !documents.follow_server(),
            offenders_kept: OFFENDERS_KEPT,
            records_kept,
            ..TestOptions::default()
        };
        let (mut test, mut answers, mut sql) =
            (contract::Test::new(&contract, &options, files.host().now()), self.answers, None);
        loop {
            match (test.step(), &mut answers) {
                (Step::Read(inputs), _) => {
                    inputs.iter().for_each(|input| read_input(&mut test, input, files, &documents))
                }
                (Step::Query(_), Some(answers)) => test.answer(answers.clone()),
                (Step::Query(_), None) if documents.read.is_empty() => break,
                (Step::Query(contract::SqlJob { optional, setup, queries }), None) => {
                    sql = Some(SqlJob { optional, setup, queries })
                }
                (Step::Done, _) => break,
            }
        }
        let total = test.previews().iter().map(|preview| preview.total).sum();
        let records = test.previews().iter().filter(|preview| !preview.rows.is_empty()).map(records).collect();
        let report = test.finish(files.host().now());
        let mut tested =
            Tested { records, sql, data: documents.arguments(), ..present(&contract, &report, total, &documents) };
        tested.text = match self.view {
            View::Json => Some(report.to_json().into()),
            View::Junit => Some(report.to_junit().into()),
            View::Xsd => contract.export(None).ok().map(|exported| {
                tested.marks.extend(exported.warnings);
                exported.xsd.into()
            }),
            View::Checks | View::Records | View::Losses => None,
        };
        tested
    }
}

fn read_input(test: &mut contract::Test, input: &contract::Input, files: &Files, documents: &Documents) {
    let paths = documents.of(input);
    if let Some(pattern) = input.path.as_ref().filter(|_| paths.is_empty()) {
        test.unreadable(format!("no file matches {pattern}"));
    }
    for path in paths {
        read(test, input, files, path)
            .unwrap_or_else(|error| test.unreadable(format!("{path} cannot be read: {error}")));
    }
}

fn read(test: &mut contract::Test, input: &contract::Input, files: &Files, path: &str) -> io::Result<()> {
    let mut document = test.document(input, path);
    if let Some(text) = files.text(path) {
        document.read(&(*text).into());
        return Ok(());
    }
    files.feed(path, |chunk| document.feed(chunk))?;
    document.finish();
    Ok(())
}

fn present(contract: &Contract, report: &Report, records: u64, documents: &Documents) -> Tested {
    use contract::Outcome::{Error, Failed, Passed, Skipped, Warning};
    let checks = || report.checks.iter().filter(|check| check.kind != "lint");
    let with = |result| checks().filter(move |check| check.result == result);
    let (all, data) = (
        count(checks().count() as u64, "check"),
        format!("{} in {}{}", count(records, "record"), count(documents.read.len() as u64, "file"), documents.remark()),
    );
    let failed = with(Failed).filter(|check| check.is_measured()).count();
    let (unrun, passed) = (checks().filter(|check| check.could_not_run()).count(), with(Passed).count());
    let (outcome, summary) = match (failed, unrun) {
        _ if documents.read.is_empty() => {
            (Outcome::NoDocument, format!("The contract is valid and has {all}. Add XML to run them"))
        }
        (0, 0) if passed == checks().count() && report.result() == Passed => {
            (Outcome::Passed, format!("{all} on {data}"))
        }
        (0, 0) => {
            let outcome = if report.result() == Passed { Outcome::Passed } else { Outcome::Warning };
            (outcome, format!("{passed} of {all} passed on {data}"))
        }
        (0, _) => (Outcome::Error, format!("{unrun} of {all} could not run. {passed} passed on {data}")),
        (_, 0) => (Outcome::Failed, format!("{failed} of {all} failed on {data}")),
        _ => (Outcome::Failed, format!("{failed} of {all} failed on {data}. {unrun} could not run")),
    };
    let findings: Vec<_> = [Failed, Error, Warning]
        .into_iter()
        .flat_map(with)
        .take(CHECKS_LISTED)
        .map(|check| report.diagnostics_of(check))
        .collect();
    let listed = findings.iter().filter_map(|finding| {
        let others = finding.iter().skip(1).take(OFFENDERS_LISTED);
        let also = |listed: Diagnostic, other: &Diagnostic| {
            let (file, line) =
                (other.location.file.rsplit('/').next().unwrap_or_default(), other.location.range.start.line);
            listed.with_related(format!("{file}:{line}"), other.location.clone())
        };
        let first = finding.first()?;
        Some(others.fold(Diagnostic { message: shortened(&first.message), ..first.clone() }, also))
    });
    let quiet = |check: &Check| QuietCheck {
        name: shortened(&check.name),
        skipped: check.reason.clone(),
        rule: check.rule.clone(),
    };
    Tested {
        outcome,
        summary,
        problems: contract.warnings().iter().cloned().chain(listed).collect(),
        marks: contract.warnings().iter().chain(findings.iter().flatten()).cloned().collect(),
        quiet: with(Skipped).chain(with(Passed)).take(CHECKS_LISTED).map(quiet).collect(),
        quiet_count: with(Skipped).chain(with(Passed)).count(),
        ..Tested::default()
    }
}

fn records(preview: &Preview) -> Records {
    let cell = |node: &Node| (!matches!(node.value, Value::Null)).then(|| shortened(&inline(node)));
    let rows =
        preview.rows.iter().map(|(location, values)| (location.clone(), values.iter().map(cell).collect())).collect();
    Records { schema: preview.schema.clone(), columns: preview.columns.clone(), rows, total: preview.total }
}

/// A value on one line, as in `[{sku: A-1, price: 2}]`.
fn inline(node: &Node) -> String {
    match &node.value {
        Value::List(items) => {
            format!("[{}]", items.iter().take(LONGEST_TEXT).map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            format!(
                "{{{}}}",
                entries
                    .iter()
                    .map(|entry| format!("{}: {}", entry.key, inline(&entry.node)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        _ => node.as_str().unwrap_or("null").to_owned(),
    }
}

fn shortened(text: &str) -> String {
    contract::shorten(text, LONGEST_TEXT).into_owned()
}
