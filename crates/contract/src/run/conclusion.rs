//! Turns what a test has counted into its report.

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::{all_of, count, one_of};

use super::reading::Pass;
use super::{Test, settle_open};
use crate::checks::{Planned, Totals};
use crate::records::{Layout, Scope};
use crate::report::{Check, Offender, Outcome, Report, Stamp};
use crate::yaml::Node;

impl Test {
    /// The report. A check that the test had not yet got to counts as skipped.
    pub fn finish(self, ended: Stamp) -> Report {
        let Self { mut report, layout, schemas, filters, pass, started, .. } = self;
        let Pass { planning, totals, failures, observer, coverage, documents, .. } = pass;
        let (mut checks, options) = (planning.plan.checks, &planning.options);
        let observer = observer.filter(|_| documents > 0);
        let is_read = observer.is_some();
        // The checks of types serve the others, which pass over what cannot be read.
        let busy: HashSet<_> = checks.iter().filter(|one| options.asks_for(&one.check)).map(|one| one.schema).collect();
        checks.retain(|planned| busy.contains(&planned.schema));
        settle_open(&mut checks, |_| !is_read, Outcome::Skipped, "No document was read.");
        settle_open(&mut checks, |planned| planned.query().is_some(), Outcome::Skipped, "The query has not been run.");
        skip_unused_alternatives(&mut checks, &layout, &totals);

        let is_partial = !failures.is_empty();
        let mut strangers = coverage.documents_without_records();
        failures.into_iter().for_each(|failure| report.add(failure));
        let (mut is_named, mut has_checked_types) = (false, false);
        for planned in checks {
            let totals = planned.schema.map(|schema| totals[schema]).unwrap_or_default();
            let mut check = planned.conclude(totals, &started.date_time(), options.offenders_kept);
            if check.kind == "field_type" && check.result != Outcome::Failed {
                has_checked_types |= check.is_measured() && options.asks_for(&check);
                continue;
            }
            if is_partial && check.result == Outcome::Passed {
                check = check.ending(Outcome::Skipped, "Not every document could be read.");
            }
            if check.kind == "records_found" && check.result == Outcome::Failed && strangers.len() as u64 == documents {
                check.offenders = strangers.iter().take(options.offenders_kept).cloned().collect();
                is_named = true;
            }
            report.add(check);
        }
        if !is_named && !strangers.is_empty() {
            let found = strangers.len() as u64;
            strangers.truncate(options.offenders_kept);
            report.add(without_records(&layout, found, strangers));
        }
        for (schema, _) in
            filters.iter().filter(|(schema, _)| totals[*schema].found > 0 && totals[*schema].selected == 0)
        {
            let reason =
                format!("No {} record meets the filter, so none was checked.", layout[layout.schemas[*schema]].label);
            report.add(
                Check::new("general", "Check that the row filter leaves a record").ending(Outcome::Failed, reason),
            );
        }
        let has_run = |check: &Check| check.result.is_fatal() || check.is_measured();
        let is_waiting = (report.is_dry_run || !is_read) && report.checks.iter().any(|check| check.key.is_some());
        if options.chooses_checks()
            && !schemas.is_empty()
            && !is_waiting
            && !has_checked_types
            && !report.checks.iter().any(has_run)
        {
            let reason = "None of the contract's checks that can be run was chosen, so nothing was checked.";
            report.add(Check::new("general", "Check that some check is chosen").ending(Outcome::Failed, reason));
        }
        if let Some(observer) = observer {
            let records: u64 = totals.iter().map(|totals| totals.found).sum();
            report.log("INFO", format!("Read {} from {}", count(records, "record"), count(documents, "document")));
            let places = planning.contract.places();
            for (message, span) in coverage.notes(&layout, &observer.occurs).into_iter().filter(|_| !is_partial) {
                report.note(message, places.at(span));
            }
        }
        report.end(ended);
        report
    }
}

/// Once a document has used one of the alternative schemas, the others need no records.
fn skip_unused_alternatives(checks: &mut [Planned], layout: &Layout, totals: &[Totals]) {
    let is_alternative = |schema: usize| layout[layout.schemas[schema]].scope >= Scope::Alternative;
    if (0..totals.len()).any(|schema| is_alternative(schema) && totals[schema].found > 0) {
        let is_unused = |schema: usize| is_alternative(schema) && totals[schema].found == 0;
        let concerns = |planned: &Planned| planned.needs_records() && planned.schema.is_some_and(is_unused);
        settle_open(checks, concerns, Outcome::Skipped, "No document uses this schema.");
    }
}

/// The failed check for documents without records, of which there are `found` in all.
fn without_records(layout: &Layout, found: u64, first: Vec<Offender>) -> Check {
    let elements = one_of(layout.declared_schemas().iter().map(|&id| layout[id].label.clone()));
    let rest = Some(found - first.len() as u64).filter(|rest| *rest > 0).map(|rest| format!("{rest} more"));
    let files = all_of(first.iter().map(|root| root.location.file.to_string()).chain(rest));
    Check {
        key: Some("documents_with_records".into()),
        diagnostics: Node::map([("metric", "documents_without_records".into()), ("value", found.into())]),
        offenders: first,
        ..Check::new("documents_with_records", "Check that each document has records")
            .ending(Outcome::Failed, format!("There is no {elements} element in {files}."))
    }
}
