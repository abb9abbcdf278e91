//! Writes findings in the Schematron Validation Report Language (ISO Schematron, annex D).

use xmlproof_xml::{DECLARATION, escape_attribute, escape_text};

use crate::RuleSet;
use crate::model::{Assertion, Labels, Rule, RulePattern};

pub(super) struct Svrl(String);

fn pairs(labels: &Labels) -> impl Iterator<Item = (&str, &str)> {
    labels.iter().map(|(name, value)| (*name, value.as_str()))
}

impl Svrl {
    /// One report holds the patterns of all the rule sets, under the first one's title.
    pub fn new(sets: &[&RuleSet]) -> Self {
        let mut svrl = Self(DECLARATION.into());
        let about = sets.first().into_iter().flat_map(|set| [("title", set.title()), ("phase", set.phase())]);
        let about = about.filter_map(|(name, value)| Some((name, value?)));
        svrl.tag(
            0,
            "schematron-output",
            &mut [("xmlns:svrl", "http://purl.oclc.org/dsdl/svrl")].into_iter().chain(about),
            ">",
        );
        for (prefix, uri) in sets.iter().flat_map(|set| &set.prefixes) {
            svrl.tag(1, "ns-prefix-in-attribute-values", &mut [("prefix", &**prefix), ("uri", uri)].into_iter(), "/>");
        }
        svrl
    }

    pub fn active_pattern(&mut self, pattern: &RulePattern, document: &str) {
        let attributes =
            [("id", pattern.id.as_deref()), ("name", pattern.title.as_deref()), ("documents", Some(document))];
        self.tag(
            1,
            "active-pattern",
            &mut attributes.into_iter().filter_map(|(name, value)| Some((name, value?))),
            "/>",
        );
    }

    pub fn fired_rule(&mut self, rule: &Rule) {
        self.tag(1, "fired-rule", &mut pairs(&rule.labels), "/>");
    }

    /// `references` are the diagnostics and properties: which of the two, the id, and the text.
    pub fn finding(&mut self, assertion: &Assertion, location: &str, text: &str, references: &[(&str, &str, String)]) {
        let name = if assertion.is_report { "successful-report" } else { "failed-assert" };
        self.tag(
            1,
            name,
            &mut pairs(&assertion.details.labels).chain([("location", location), ("test", assertion.test.text())]),
            ">",
        );
        for (kind, id, text) in references {
            let name = format!("{kind}-reference");
            self.tag(2, &name, &mut [(*kind, *id)].into_iter(), ">");
            self.text(3, text);
            self.0.extend(["\n    </svrl:", &name, ">"]);
        }
        self.text(2, text);
        self.0.extend(["\n  </svrl:", name, ">"]);
    }

    pub fn finish(self) -> String {
        self.0 + "\n</svrl:schematron-output>\n"
    }

    fn tag(&mut self, depth: usize, name: &str, attributes: &mut dyn Iterator<Item = (&str, &str)>, end: &str) {
        self.0.extend(["\n", &"  ".repeat(depth), "<svrl:", name]);
        for (name, value) in attributes {
            self.0.extend([" ", name, "=\""]);
            escape_attribute(&mut self.0, &writable(value));
            self.0.push('"');
        }
        self.0.push_str(end);
    }

    fn text(&mut self, depth: usize, text: &str) {
        self.tag(depth, "text", &mut std::iter::empty(), ">");
        escape_text(&mut self.0, &writable(text));
        self.0.push_str("</svrl:text>");
    }
}

/// A file's name, or an XML 1.1 document, may have characters that the report cannot hold.
fn writable(text: &str) -> String {
    text.replace(|character| !xmlproof_xml::is_char(character), "\u{FFFD}")
}
