//! Words what the rules found: the rule's text, the narrowest place, and the values that were compared.

use xmlproof_diagnostics::wording::{all_of, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Locator, Severity, Span};
use xmlproof_xpath::embed::{Evaluator, Explanation, Focus, Item, Ranks, XPathResult};
use xmlproof_xpath::{DynamicError, Node, NodeKind, Tree};

use super::svrl::Svrl;
use crate::codes::{RULE_FAILED, RULE_NOT_CHECKED, RULE_REPORTED};
use crate::model::{Assertion, Part};
use crate::xslt::Run;

/// A document that rules run on.
pub(super) struct Subject<'s> {
    pub tree: &'s Tree,
    pub locator: &'s Locator<'s>,
    /// For a payload, the path of the element that holds it.
    pub outer_path: String,
}

impl Subject<'_> {
    pub fn location(&self, span: Span) -> Location {
        Location::new(self.tree.base_uri(), self.locator.range(span))
    }

    fn holds(&self, node: Node<'_>) -> bool {
        std::ptr::eq(node.tree(), self.tree)
    }
}

pub(super) struct Findings {
    pub diagnostics: Diagnostics,
    pub svrl: Option<Svrl>,
    max_errors: usize,
    ranks: Ranks,
}

fn has_simple_value(node: Node<'_>) -> bool {
    node.elements().next().is_none() && !node.text().trim_ascii().is_empty()
}

/// A node's value where it has a simple one, and otherwise its start tag.
fn span_of(node: Node<'_>) -> Span {
    match node.kind() {
        NodeKind::Document => node.elements().next().map(tag_of).unwrap_or_default(),
        _ if has_simple_value(node) => node.value_span(),
        NodeKind::Element => tag_of(node),
        _ => node.span(),
    }
}

/// An element's start tag, up to its attributes. Those of a root can fill a screen.
pub(super) fn tag_of(element: Node<'_>) -> Span {
    let (tag, name) = (element.span(), element.qualified_name().len() as u64);
    if tag.end - tag.start > name + "</>".len() as u64 { Span::new(tag.start, tag.start + 1 + name) } else { tag }
}

/// "`a` is `1` and `b` is absent".
fn facts(explanation: &Explanation<'_>) -> String {
    let fact = |source: &str, values: &[String]| {
        let source = source.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        format!(
            "{} is {}",
            quote(&source),
            if values.is_empty() { "absent".into() } else { all_of(values.iter().map(|value| quote(value))) }
        )
    };
    if !explanation.operands.is_empty() {
        return all_of(explanation.operands.iter().map(|operand| fact(&operand.source, &operand.values)));
    }
    let mut nodes = explanation.nodes.clone();
    nodes.dedup();
    all_of(nodes.into_iter().filter(|node| has_simple_value(*node)).map(|node| {
        fact(
            &[if node.kind() == NodeKind::Attribute { "@" } else { "" }, node.qualified_name()].concat(),
            &[node.text().into()],
        )
    }))
}

fn message<'a>(evaluator: &mut Evaluator<'a>, run: &Run<'a>, parts: &'a [Part], focus: &Focus<'a>) -> String {
    let mut word = |part: &'a Part| -> XPathResult<String> {
        match part {
            Part::Text(text) => Ok(text.clone()),
            Part::ValueOf(select) => {
                evaluator.value_of(select, Some(focus)).and_then(|items| run.value_as_text(evaluator, items))
            }
            Part::Xslt(instruction) => run.text_of(evaluator, std::slice::from_ref(instruction), Some(focus)),
            Part::Name(path) => {
                let items = path
                    .as_ref()
                    .map_or(Ok(focus.item.clone().alone()), |path| evaluator.value_of(path, Some(focus)))?;
                match items.first().and_then(Item::node) {
                    Some(node) => Ok(node.qualified_name().into()),
                    None => run.value_as_text(evaluator, items),
                }
            }
        }
    };
    let text: String = parts.iter().map(|part| word(part).unwrap_or_else(|error| format!("[{error}]"))).collect();
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

impl Findings {
    pub fn new(max_errors: usize, svrl: Option<Svrl>) -> Self {
        Self { diagnostics: Diagnostics::keeping(max_errors), svrl, max_errors, ranks: Ranks::default() }
    }

    pub fn finish(self) -> (Diagnostics, Option<String>) {
        (self.diagnostics, self.svrl.map(Svrl::finish))
    }

    /// What was counted for the paths in another tree no longer holds.
    pub fn start_document(&mut self) {
        self.ranks = Ranks::default();
    }

    fn short_path(&mut self, subject: &Subject<'_>, node: Node<'_>) -> String {
        subject.outer_path.clone() + &node.short_path(&mut self.ranks)
    }

    /// Whether a further diagnostic would be kept. If not, an error is counted.
    fn keeps(&mut self, severity: Severity) -> bool {
        if severity == Severity::Warning {
            return self.diagnostics.kept.len() < self.max_errors;
        }
        let has_room = self.diagnostics.has_room();
        self.diagnostics.error_count += u64::from(!has_room);
        has_room
    }

    /// Adds a failed `assert` or a successful `report`.
    pub fn add<'a>(
        &mut self,
        evaluator: &mut Evaluator<'a>,
        run: &Run<'a>,
        assertion: &'a Assertion,
        context: Node<'a>,
        subject: &Subject<'_>,
    ) {
        let (details, focus) = (&*assertion.details, Focus::from(context));
        let is_kept = self.keeps(details.severity);
        if !is_kept && self.svrl.is_none() {
            return;
        }
        let named =
            details.subject.as_ref().and_then(|path| evaluator.value_of(path, Some(&focus)).ok()?.first()?.node());
        let named = named.filter(|node| subject.holds(*node));
        let text = message(evaluator, run, &details.message, &focus);
        let references: Vec<_> = details
            .references
            .iter()
            .map(|(kind, id, parts)| (*kind, id.as_str(), message(evaluator, run, parts, &focus)))
            .collect();
        if let Some(svrl) = &mut self.svrl {
            svrl.finding(assertion, &named.unwrap_or(context).report_path(&mut self.ranks), &text, &references);
        }
        if !is_kept {
            return;
        }
        let explanation = evaluator.explain(&assertion.test, assertion.is_report, Some(&focus));
        let place = named.or(explanation.nodes.iter().copied().find(|node| context.contains(*node))).unwrap_or(context);
        let advice = references.into_iter().filter(|(kind, ..)| *kind == "diagnostic").map(|(.., text)| text);
        let help: Vec<_> = advice.chain([facts(&explanation)]).filter(|part| !part.is_empty()).collect();
        let (code, verb) = if assertion.is_report { (RULE_REPORTED, "holds") } else { (RULE_FAILED, "does not hold") };
        let text = if text.is_empty() { format!("{} {verb}", quote(assertion.test.text())) } else { text };
        let diagnostic = Diagnostic {
            severity: details.severity,
            rule: details.id.clone().map(Into::into),
            help: (!help.is_empty()).then(|| help.join("; ")),
            ..Diagnostic::error(code, text, subject.location(span_of(place)))
        };
        let path = self.short_path(subject, place);
        self.diagnostics.push(diagnostic.with_path(path).with_schema_location(details.location.clone()));
    }

    pub fn assertion_not_checked(
        &mut self,
        subject: &Subject<'_>,
        node: Node<'_>,
        assertion: &Assertion,
        error: &DynamicError,
    ) {
        let (details, before) = (&assertion.details, self.diagnostics.kept.len());
        let name = details.id.as_ref().map_or("an assertion".into(), |id| format!("the assertion {}", quote(id)));
        self.not_checked(subject, node, Severity::Error, &name, &details.location, error);
        if let Some(added) = self.diagnostics.kept.get_mut(before) {
            added.rule = details.id.clone().map(Into::into);
        }
    }

    /// Says that `what`, which is written at `place`, could not be evaluated for `node`.
    pub fn not_checked(
        &mut self,
        subject: &Subject<'_>,
        node: Node<'_>,
        severity: Severity,
        what: &str,
        place: &Location,
        error: &DynamicError,
    ) {
        if self.keeps(severity) {
            let message = format!("{what} could not be evaluated here: {error} ({})", error.code);
            let diagnostic = Diagnostic {
                severity,
                ..Diagnostic::error(RULE_NOT_CHECKED, message, subject.location(span_of(node)))
            };
            let path = self.short_path(subject, node);
            self.diagnostics.push(diagnostic.with_path(path).with_schema_location(place.clone()));
        }
    }
}
