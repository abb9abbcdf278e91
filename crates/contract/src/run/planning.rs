//! Keeps the checks of a test in step with its layout, and applies the options to each new check.

use super::{TestOptions, settle_open};
use crate::checks::{Context, Plan, Planned};
use crate::records::Layout;
use crate::report::Outcome;
use crate::yaml::{Node, Source};

pub(super) struct Planning {
    pub plan: Plan,
    pub options: TestOptions,
    pub contract: Source,
}

impl Planning {
    /// The checks of `schemas` in the contract `tree` that the options ask for.
    pub fn new(
        contract: Source,
        tree: &Node,
        layout: &Layout,
        server: &Node,
        schemas: &[usize],
        options: &TestOptions,
    ) -> Self {
        let context = Context {
            layout,
            places: &contract.places(),
            server,
            variables: Some(&options.variables),
            offenders_kept: options.offenders_kept,
        };
        let mut plan = Plan::new(tree, context);
        plan.checks.retain(|planned| planned.schema.is_none_or(|schema| schemas.binary_search(&schema).is_ok()));
        let mut planning = Self { plan, options: options.clone(), contract };
        planning.apply_options(0);
        planning
    }

    /// Adds the checks of the shared types that the data has entered. Their rules hold no SQL, so they need no server.
    pub fn catch_up(&mut self, layout: &Layout) {
        let known = self.plan.checks.len();
        let (places, server) = (self.contract.places(), Node::default());
        self.plan.catch_up(Context { layout, places: &places, server: &server, variables: None, offenders_kept: 0 });
        self.apply_options(known);
    }

    fn apply_options(&mut self, first: usize) {
        let mut added = self.plan.checks.split_off(first);
        added.retain(|planned| planned.is_type_check() || self.options.asks_for(&planned.check));
        if self.options.dry_run {
            settle_open(&mut added, |_| true, Outcome::Skipped, "Dry run: check not executed");
        } else if self.options.metadata_only {
            let reason = "Row-value check disabled, as only metadata is checked";
            settle_open(&mut added, Planned::reads_values, Outcome::Skipped, reason);
        }
        self.plan.checks.append(&mut added);
    }
}
