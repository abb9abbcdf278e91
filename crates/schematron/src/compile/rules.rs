//! Rules, their assertions, and the messages of those.

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Severity, limits};
use xmlproof_xpath::NodeKind;

use super::Compiler;
use super::schema::is_variable;
use crate::codes::INVALID_RULES;
use crate::model::{Assertion, Details, Labels, Message, Part, Rule};
use crate::site::Site;

/// The first of the attributes that names a severity decides it.
fn severity(sites: [Site<'_>; 2]) -> Severity {
    let mut words =
        sites.into_iter().flat_map(|site| ["severity", "flag", "role"].map(|name| site.word(name))).flatten();
    let known = words.find_map(|word| match &*word.to_ascii_lowercase() {
        "warning" | "warn" | "info" | "information" => Some(Severity::Warning),
        "fatal" | "error" => Some(Severity::Error),
        _ => None,
    });
    known.unwrap_or(Severity::Error)
}

fn labels(site: Site<'_>) -> Labels {
    ["id", "role", "flag", "see"].into_iter().filter_map(|name| Some((name, site.word(name)?.into()))).collect()
}

impl<'f> Compiler<'f> {
    pub(super) fn rule(&mut self, site: Site<'f>) -> Option<Rule> {
        let written = self.required(site, "context");
        let context = written.and_then(|context| self.match_pattern(context));
        let mut content = Vec::new();
        self.add_content(site, 0, &mut content);
        let ((variables, assertions), frame_size) = self.in_new_frame(|compiler| {
            let (mut variables, mut sites) = (Vec::new(), Vec::<Site<'f>>::new());
            for &variable in content.iter().filter(|child| is_variable(**child)) {
                if sites.len() == limits::RULES_VARIABLES {
                    compiler.too_many_variables(variable);
                    break;
                }
                let is_same = |other: &&Site<'f>| {
                    other.word("name") == variable.word("name") && other.node.parent() == variable.node.parent()
                };
                if let Some(first) = sites.iter().filter(|other| other.node != variable.node).find(is_same) {
                    compiler.duplicate_variable(variable, *first);
                }
                sites.push(variable);
                variables.extend(compiler.local_variable(variable));
            }
            let assertions = content.iter().filter(|child| matches!(child.schematron_name(), "assert" | "report"));
            (variables, assertions.filter_map(|assertion| compiler.assertion(*assertion, site)).collect())
        });
        let (context, text) = context?;
        let names = context.element_names();
        let names_element = !names.is_empty();
        let known = &mut self.set.known_names;
        known.names_any_element |= names_element;
        for (namespace, local) in names {
            known.plain_elements.extend(namespace.is_empty().then(|| local.into()));
            known.namespaces.insert(namespace.into());
        }
        let labels = [vec![("context", text)], labels(site)].concat();
        Some(Rule { context, names_element, labels, location: written?.location(), frame_size, variables, assertions })
    }

    /// The children of a rule, with those of the abstract rules that it extends in their places.
    fn add_content(&mut self, rule: Site<'f>, depth: usize, content: &mut Vec<Site<'f>>) {
        for child in self.children(rule) {
            if child.schematron_name() != "extends" {
                content.push(child);
                continue;
            }
            let Some(reference) = self.required(child, "rule") else { continue };
            let id = reference.node.text().trim_ascii();
            // Two patterns may each have an abstract rule with one id.
            let is_meant = |other: &Site<'f>| {
                other.schematron_name() == "rule" && other.word("id") == Some(id) && other.node != rule.node
            };
            let beside = rule.node.parent().and_then(|pattern| rule.at(pattern).elements().take(1_000).find(is_meant));
            match beside.or(self.declared.get(&("rule", id)).copied()) {
                Some(extended) if self.may_expand(child, depth + 1) => self.add_content(extended, depth + 1, content),
                Some(_) => {}
                None => self.unknown(
                    reference,
                    "abstract rule",
                    self.declared.keys().filter(|key| key.0 == "rule").map(|key| key.1).collect(),
                ),
            }
        }
    }

    fn assertion(&mut self, site: Site<'f>, rule: Site<'f>) -> Option<Assertion> {
        let location = site.location();
        let test = self.required(site, "test").and_then(|test| self.expression(test));
        let subject =
            site.attribute("subject").or(rule.attribute("subject")).and_then(|subject| self.expression(subject));
        let (message, mut references) = (self.message(site), Vec::new());
        for (attribute, kind) in [("diagnostics", "diagnostic"), ("properties", "property")] {
            for id in site.word(attribute).unwrap_or_default().split_ascii_whitespace() {
                match self.declared.get(&(kind, id)).copied() {
                    Some(declared) if self.may_expand(site, 0) => {
                        references.push((kind, id.into(), self.message(declared)))
                    }
                    Some(_) => {}
                    None => self.report(Diagnostic::warning(
                        INVALID_RULES,
                        format!("there is no {kind} {}", quote(id)),
                        location.clone(),
                    )),
                }
            }
        }
        let id = site.word("id").map(String::from);
        let details = Details {
            id,
            labels: labels(site),
            severity: severity([site, rule]),
            location,
            subject,
            message,
            references,
        };
        Some(Assertion { test: test?, is_report: site.schematron_name() == "report", details: Box::new(details) })
    }

    fn message(&mut self, site: Site<'f>) -> Message {
        let mut message = Vec::new();
        for child in site.node.children().map(|node| site.at(node)) {
            match (child.node.kind(), child.schematron_name(), child.xslt_name()) {
                (NodeKind::Text, ..) => message.push(Part::Text(child.node.text().into())),
                (_, "value-of", _) => message.extend(
                    self.required(child, "select").and_then(|select| self.expression(select)).map(Part::ValueOf),
                ),
                (_, "name", _) => {
                    message.push(Part::Name(child.attribute("path").and_then(|path| self.expression(path))))
                }
                (NodeKind::Element, _, "") => message.extend(self.message(child)),
                (NodeKind::Element, ..) => message.extend(self.instruction(child).map(Part::Xslt)),
                _ => {}
            }
        }
        message
    }
}
