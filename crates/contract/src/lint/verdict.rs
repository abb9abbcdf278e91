//! The whole of `lint`: the standard's rules, then the rules that are valid but cannot be tested.

use xmlproof_diagnostics::{Diagnostic, Location, UNREADABLE_FILE};

use super::{Breach, place_breaches};
use crate::checks::{Context, Plan};
use crate::codes::CONTRACT_UNUSABLE_RULE;
use crate::model::{Contract, Types, variables};
use crate::report::{Check, Offender, Outcome, Report, Stamp};
use crate::yaml::Node;

/// What linting found.
#[derive(Clone, Debug)]
pub struct Lint {
    /// The rules that were applied, as in `ODCS v3.2.0`.
    pub rules: String,
    /// Errors and warnings, each at its place in the contract.
    pub diagnostics: Vec<Diagnostic>,
    tree: Node,
    /// The checks that a test would list, but could not run.
    untestable: Vec<Check>,
}

/// Checks the YAML or JSON `text` of `file` against the version of ODCS that it declares.
pub fn lint(file: &str, text: &str) -> Lint {
    judge(file, text, |contract| {
        (format!("ODCS {}", contract.version().name()), contract.problems(contract.version()).kept)
    })
}

/// [`lint`] with other `rules` than the standard's, which reports call `name`.
pub fn lint_with(file: &str, text: &str, name: &str, rules: impl FnOnce(&Node) -> Vec<Breach>) -> Lint {
    judge(file, text, |contract| (name.into(), place_breaches(contract, rules(&contract.tree))))
}

fn judge(file: &str, text: &str, rules: impl FnOnce(&Contract) -> (String, Vec<Diagnostic>)) -> Lint {
    let contract = match Contract::parse(file, text) {
        Ok(contract) => contract,
        Err(error) => {
            return Lint {
                rules: "YAML".into(),
                diagnostics: vec![*error],
                tree: Node::default(),
                untestable: Vec::new(),
            };
        }
    };
    let (rules, mut diagnostics) = rules(&contract);
    let untestable = if diagnostics.iter().any(Diagnostic::is_error) { Vec::new() } else { untestable(&contract) };
    diagnostics.extend(untestable.iter().map(|check| {
        let reason = check.reason.clone().unwrap_or_default();
        Diagnostic::warning(
            CONTRACT_UNUSABLE_RULE,
            "this rule cannot be tested",
            check.rule.clone().unwrap_or_default(),
        )
        .with_help(reason)
    }));
    Lint { rules, diagnostics, tree: contract.tree, untestable }
}

fn untestable(contract: &Contract) -> Vec<Check> {
    let mut layout = Plan::layout(&contract.tree, Types::listed_in(&contract.tree).to_vec());
    layout.expand_each_type();
    let context = Context {
        layout: &layout,
        places: &contract.places(),
        server: &Node::default(),
        variables: None,
        offenders_kept: 0,
    };
    // A rule that is skipped is prose, which nobody expects to be tested.
    let settled = Plan::new(&contract.tree, context).checks.into_iter().filter(|planned| planned.check.could_not_run());
    // What a variable will hold is not known yet.
    settled.map(|planned| planned.check).filter(|check| !variables::has_reference(&check.name)).collect()
}

impl Lint {
    /// Whether the contract is valid ODCS.
    pub fn is_valid(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The findings as the checks of a report.
    pub fn report(&self, started: Stamp, ended: Stamp) -> Report {
        let mut report = Report::new(&self.tree, Location::default(), started);
        report.log("INFO", "Linting data contract".into());
        if self.is_valid() {
            let name = format!("Data contract is valid against {}", self.rules);
            report.add(Check { result: Outcome::Passed, ..Check::new("lint", name) });
        }
        self.diagnostics.iter().filter(|one| !one.is(CONTRACT_UNUSABLE_RULE)).for_each(|one| report.add_mistake(one));
        for check in &self.untestable {
            let offenders = check.rule.iter().map(|rule| Offender { location: rule.clone(), value: None }).collect();
            report.add(Check { kind: "lint", result: Outcome::Warning, offenders, ..check.clone() });
        }
        report.end(ended);
        report
    }
}

/// A mistake in a contract as a check of a report.
impl From<&Diagnostic> for Check {
    fn from(diagnostic: &Diagnostic) -> Self {
        if diagnostic.is(UNREADABLE_FILE) {
            return Self::new("lint", "Check that data contract file exists")
                .ending(Outcome::Error, &diagnostic.message);
        }
        let (name, result) = if diagnostic.is_error() {
            ("Check that data contract is valid", Outcome::Failed)
        } else {
            ("Check that data contract has no unknown fields", Outcome::Warning)
        };
        let help = diagnostic.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        let offenders = vec![Offender { location: diagnostic.location.clone(), value: None }];
        Self { offenders, ..Self::new("lint", name).ending(result, diagnostic.message.clone() + &help) }
    }
}
