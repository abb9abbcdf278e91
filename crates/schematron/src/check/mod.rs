//! Checks a document against rule sets, and says which of them applied.

mod findings;
mod fire;
mod svrl;

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Locator, limits};
use xmlproof_xml::Source;
use xmlproof_xpath::embed::Ranks;
use xmlproof_xpath::{Node, NodeKind, Tree};
use xmlproof_xsd::Resolver;

use self::findings::{Findings, Subject, tag_of};
use self::fire::Fired;
use self::svrl::Svrl;
use crate::RuleSet;
use crate::codes::{NO_RULE_APPLIED, UNPREFIXED_NAME};

/// How to check.
#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    /// How many errors are kept. The rest are only counted.
    pub max_errors: usize,
    /// Whether any root that the rules do not know is a wrapper whose payloads are checked, as a SOAP envelope always is.
    pub payload: bool,
    /// Whether to write the findings as SVRL too.
    pub svrl: bool,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { max_errors: limits::DIAGNOSTICS_KEPT, payload: false, svrl: false }
    }
}

/// What the rules found in one document.
#[derive(Debug)]
pub struct Outcome {
    /// The findings, and what could not be checked. For a malformed document, its syntax errors.
    pub diagnostics: Diagnostics,
    /// Whether the document could be read into a tree, so that the rules ran.
    pub is_read: bool,
    /// The paths of the rule sets that applied.
    pub applied: Vec<String>,
    /// The report in the Schematron Validation Report Language, if it was asked for and the rules ran.
    pub svrl: Option<String>,
}

/// Checks the document `source`, which diagnostics call `file`. `files` gives the documents that rules name with a computed location.
pub fn check(sets: &[&RuleSet], file: &str, source: &Source, files: &dyn Resolver, options: &CheckOptions) -> Outcome {
    xmlproof_diagnostics::require_full_engine();
    let refused = |diagnostics| Outcome { diagnostics, is_read: false, applied: Vec::new(), svrl: None };
    let text = match source.decode(file) {
        Ok(text) => text,
        Err(problem) => return refused(problem.into()),
    };
    let tree = match Tree::read(file, &text) {
        Ok(tree) => tree,
        Err(problems) => return refused(problems),
    };
    let Some(root) = tree.root().and_then(|document| document.elements().next()) else {
        return refused(Diagnostics::default());
    };
    let (locator, mut applied) = (Locator::new(&text), Vec::new());
    let mut findings = Findings::new(options.max_errors, options.svrl.then(|| Svrl::new(sets)));
    let whole = Subject { tree: &tree, locator: &locator, outer_path: String::new() };
    let is_wrapper = options.payload || xmlproof_xsd::is_known_envelope(root.namespace_uri(), root.local_name());
    for set in sets {
        let is_known = set.knows_root(root.namespace_uri());
        let payloads = if is_wrapper && !is_known { payloads(set, root) } else { Vec::new() };
        let mut fired = if payloads.is_empty() { findings.run(set, &whole, files) } else { Fired::Nothing };
        let mut ranks = Ranks::default();
        for payload in &payloads {
            let outer_path = payload.parent().map(|parent| parent.short_path(&mut ranks)).unwrap_or_default();
            fired = fired.max(findings.run(
                set,
                &Subject { tree: &payload.to_document(), locator: &locator, outer_path },
                files,
            ));
        }
        if fired == Fired::ByName || fired == Fired::ByWildcard && (is_known || !payloads.is_empty()) {
            applied.push(set.path.clone());
            if !is_known && payloads.is_empty() {
                let message = format!(
                    "{} does not know the root <{}>, so only some of its rules could apply",
                    quote(&set.path),
                    root.qualified_name()
                );
                findings.diagnostics.push(Diagnostic::warning(NO_RULE_APPLIED, message, whole.location(tag_of(root))));
            }
        }
        warn_of_unprefixed_names(set, &whole, &mut findings.diagnostics);
    }
    if applied.is_empty() && findings.diagnostics.is_valid() {
        let namespace = if root.namespace_uri().is_empty() {
            "no namespace".into()
        } else {
            format!("the namespace `{}`", root.namespace_uri())
        };
        let error =
            Diagnostic::error(NO_RULE_APPLIED, "no rule applied to this document", whole.location(tag_of(root)));
        findings.diagnostics.push(error.with_help(format!(
            "its root is <{}> in {namespace}; are the rules for this kind of document?",
            root.local_name()
        )));
    }
    let (mut diagnostics, svrl) = findings.finish();
    diagnostics.sort();
    Outcome { diagnostics, is_read: true, applied, svrl }
}

/// The outermost elements in a wrapper that the rules are written for.
fn payloads<'a>(set: &RuleSet, wrapper: Node<'a>) -> Vec<Node<'a>> {
    let mut payloads: Vec<Node<'a>> = Vec::new();
    for node in wrapper.descendants().filter(|node| node.kind() == NodeKind::Element) {
        if payloads.last().is_none_or(|last| !last.contains(node)) && set.knows_root(node.namespace_uri()) {
            payloads.push(node);
        }
    }
    payloads
}

/// A name without a prefix that the document has only in a namespace makes its rule pass or fail for no good reason.
fn warn_of_unprefixed_names(set: &RuleSet, subject: &Subject<'_>, diagnostics: &mut Diagnostics) {
    for (local, location) in &set.unprefixed {
        let Some(element) = subject.tree.first_element_only_in_a_namespace(local) else { continue };
        let message = format!(
            "the rules write {} without a prefix, so they do not see this element, which is in a namespace",
            quote(local)
        );
        let help = match set.prefixes.iter().find(|(_, uri)| uri == element.namespace_uri()) {
            Some((prefix, _)) => format!("write `{prefix}:{local}` in the rules"),
            None => format!(
                "add <ns prefix=\"p\" uri=\"{}\"/> to the rules, and write `p:{local}`",
                element.namespace_uri()
            ),
        };
        diagnostics.push(
            Diagnostic::warning(UNPREFIXED_NAME, message, subject.location(tag_of(element)))
                .with_help(help)
                .with_schema_location(location.clone()),
        );
    }
}
