//! Answers the jobs of the Contract tab.
//!
//! A contract may come from a share link, so it is given no variables, and can name only files of the workspace.

mod import;
mod records;

use std::io;

use xmlproof::Diagnostic;
use xmlproof::contract::{self, Check, Contract, Report, Step, TestOptions};
use xmlproof::diagnostics::wording::count;
use xmlproof_protocol::contract::{Outcome, QuietCheck, SqlJob, Test, Tested, View};

use self::records::records;
use crate::documents::Documents;
use crate::{Run, Session, SessionFiles};

const OFFENDERS_KEPT: usize = 50;
const OFFENDERS_LISTED: usize = 5;
const RECORDS_SHOWN: usize = 100;
const CHECKS_LISTED: usize = 300;
const LONGEST_TEXT: usize = 240;

impl Run for Test {
    fn run(self, session: &mut Session) -> Tested {
        let (path, files) = (&self.contract.path, &session.files);
        let text = self.contract.draft.or_else(|| files.text(path)).unwrap_or_default();
        let contract = match Contract::read(path, &text) {
            Ok(contract) => contract,
            Err(problems) => {
                let problems = problems.kept;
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
                    inputs.iter().for_each(|input| read_input(&mut test, input, files, &documents, &mut |_| ()))
                }
                (Step::Query(_), Some(answers)) => test.answer(answers.clone()),
                (Step::Query(_), None) if documents.read.is_empty() => break,
                (Step::Query(contract::SqlJob { optional, setup, queries, .. }), None) => {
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
            View::Xsd => {
                let exported = contract.export(None);
                tested.export_problems =
                    exported.as_ref().map_or_else(|errors| &errors.kept, |done| &done.warnings).clone();
                tested.marks.extend(tested.export_problems.iter().cloned());
                exported.ok().map(|exported| exported.xsd.into())
            }
            View::Checks | View::Records | View::Losses => None,
        };
        tested
    }
}

/// Reads the documents of `input`, and hands what the test writes to `write`.
fn read_input(
    test: &mut contract::Test,
    input: &contract::Input,
    files: &SessionFiles,
    documents: &Documents,
    write: &mut dyn FnMut(&str),
) {
    let paths = documents.of(input);
    if let Some(pattern) = input.path.as_ref().filter(|_| paths.is_empty()) {
        test.unreadable(format!("no file matches {pattern}"));
    }
    for path in paths {
        read(test, input, files, path, write)
            .unwrap_or_else(|error| test.unreadable(format!("{path} cannot be read: {error}")));
        write(&std::mem::take(test.output()));
    }
}

fn read(
    test: &mut contract::Test,
    input: &contract::Input,
    files: &SessionFiles,
    path: &str,
    write: &mut dyn FnMut(&str),
) -> io::Result<()> {
    let mut document = test.document(input, path);
    if let Some(text) = files.text(path) {
        document.read(&(*text).into());
        return Ok(());
    }
    files.feed(path, |chunk| {
        document.feed(chunk);
        write(&std::mem::take(document.output()));
    })?;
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
        notes: report.notes.iter().map(|note| (note.message.clone(), note.location.clone())).collect(),
        quiet_count: with(Skipped).chain(with(Passed)).count(),
        ..Tested::default()
    }
}

fn shortened(text: &str) -> String {
    contract::shorten(text, LONGEST_TEXT).into_owned()
}
