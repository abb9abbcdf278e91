//! Finds the rule for each node, and evaluates its assertions (ISO Schematron, 6.3 and 6.5).
//!
//! The document is not walked. Each rule asks the tree for the nodes that have its context's name.

use std::rc::Rc;

use typed_arena::Arena;
use xmlproof_diagnostics::{Locator, Severity};
use xmlproof_xpath::embed::{Evaluator, Focus, Store, XPathResult};
use xmlproof_xpath::{Node, NodeId};
use xmlproof_xsd::Resolver;

use super::findings::{Findings, Subject};
use crate::RuleSet;
use crate::documents::Document;
use crate::model::{Rule, RulePattern};
use crate::xslt::Run;

/// The most specific kind of rule that applied to a document.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fired {
    Nothing,
    ByWildcard,
    ByName,
}

/// One rule set at work on one document.
struct Firing<'f, 'a> {
    findings: &'f mut Findings,
    evaluator: Evaluator<'a>,
    run: Rc<Run<'a>>,
    fired: Fired,
    /// For each node, the last round in which a rule took it.
    taken: Vec<u32>,
    round: u32,
}

impl Findings {
    pub(super) fn run(&mut self, set: &RuleSet, subject: &Subject<'_>, files: &dyn Resolver) -> Fired {
        let (store, documents, root) = (Store::default(), Arena::new(), subject.tree.node(NodeId::FIRST));
        let run = Rc::new(Run::new(set, root, files, &documents));
        let mut evaluator = Evaluator::new(&set.program, Some(root), &store, xmlproof_xpath::now());
        evaluator.set_host(run.clone());
        evaluator.admit(set.documents.values().map(|document| document.text.len()).sum());
        self.start_document();
        let mut firing = Firing { findings: self, evaluator, run, fired: Fired::Nothing, taken: Vec::new(), round: 0 };
        for pattern in &set.patterns {
            match firing.other_documents(pattern, root) {
                Ok(None) => firing.apply(pattern, subject, root),
                Ok(Some(documents)) => {
                    for Document { text, tree, .. } in documents {
                        firing.findings.start_document();
                        firing.apply(
                            pattern,
                            &Subject { tree, locator: &Locator::new(text), outer_path: String::new() },
                            tree.node(NodeId::FIRST),
                        );
                    }
                    firing.findings.start_document();
                }
                Err(error) => {
                    firing.findings.not_checked(subject, root, Severity::Error, "a pattern", &pattern.location, &error)
                }
            }
            if firing.evaluator.is_exhausted() {
                let cause = firing.evaluator.spend(1).err();
                cause.iter().for_each(|cause| {
                    firing.findings.not_checked(
                        subject,
                        root,
                        Severity::Error,
                        "the rest of the rules",
                        &pattern.location,
                        cause,
                    )
                });
                break;
            }
        }
        firing.fired
    }
}

impl<'a> Firing<'_, 'a> {
    fn other_documents(&mut self, pattern: &'a RulePattern, root: Node<'a>) -> XPathResult<Option<Vec<&'a Document>>> {
        let Some((locations, frame_size)) = &pattern.documents else { return Ok(None) };
        let locations =
            self.evaluator.in_frame(*frame_size, |evaluator| evaluator.value_of(locations, Some(&root.into())))?;
        locations
            .iter()
            .map(|location| self.run.read(&mut self.evaluator, root.tree().base_uri(), &location.text()?))
            .collect::<XPathResult<_>>()
            .map(Some)
    }

    fn apply(&mut self, pattern: &'a RulePattern, subject: &Subject<'_>, root: Node<'a>) {
        self.round += 1;
        let (mut found, mut firings) = (Vec::new(), Vec::new());
        for rule in &pattern.rules {
            let (taken, round, mut first_failure) = (&mut self.taken, self.round, None);
            let failed = &mut |node, error| _ = first_failure.get_or_insert((node, error));
            let outcome = self.evaluator.find_matches(
                &rule.context,
                root,
                &|node| taken.get(node.number()) == Some(&round),
                &mut found,
                failed,
            );
            firings.extend(
                found
                    .drain(..)
                    .filter(|node| {
                        taken.resize(taken.len().max(node.number() + 1), 0);
                        std::mem::replace(&mut taken[node.number()], round) != round
                    })
                    .map(|node| (node, rule)),
            );
            if let Some((node, error)) = first_failure {
                self.findings.not_checked(subject, node, Severity::Warning, "a rule's context", &rule.location, &error);
            }
            match outcome {
                Err(_) if self.evaluator.is_exhausted() => return,
                Err(error) => self.findings.not_checked(
                    subject,
                    root,
                    Severity::Error,
                    "a rule's context",
                    &rule.location,
                    &error,
                ),
                Ok(()) => {}
            }
        }
        if let Some(svrl) = &mut self.findings.svrl {
            svrl.active_pattern(pattern, subject.tree.base_uri());
            tiny_sort::stable::sort_by_key(&mut firings, |(node, _)| *node);
        }
        for (node, rule) in firings {
            self.fired = self.fired.max(if rule.names_element { Fired::ByName } else { Fired::ByWildcard });
            if let Some(svrl) = &mut self.findings.svrl {
                svrl.fired_rule(rule);
            }
            if !self.fire(rule, node, subject) {
                return;
            }
        }
    }

    /// Evaluates the assertions of `rule`. False if the budget ran out.
    fn fire(&mut self, rule: &'a Rule, node: Node<'a>, subject: &Subject<'_>) -> bool {
        let (focus, findings, run) = (Focus::from(node), &mut *self.findings, &*self.run);
        self.evaluator.in_frame(rule.frame_size, |evaluator| {
            rule.variables.iter().for_each(|(slot, value)| run.bind(evaluator, *slot, value, Some(&focus)));
            for assertion in &rule.assertions {
                match evaluator.holds(&assertion.test, Some(&focus)) {
                    Ok(holds) if holds != assertion.is_report => {}
                    Ok(_) => findings.add(evaluator, run, assertion, node, subject),
                    Err(error) => {
                        findings.assertion_not_checked(subject, node, assertion, &error);
                        if evaluator.is_exhausted() {
                            return false;
                        }
                    }
                }
            }
            true
        })
    }
}
