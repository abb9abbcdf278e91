//! Schematron through its public API.

mod language;
mod mistakes;
mod reports;
mod xslt;

use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_schematron::{CheckOptions, Compilation, Outcome, RuleSet, check};
use xmlproof_xsd::Files;

const NAMESPACES: &str =
    r#"xmlns="http://purl.oclc.org/dsdl/schematron" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:u="urn:u""#;

fn schema(content: &str) -> String {
    format!(r#"<schema {NAMESPACES} queryBinding="xslt2">{content}</schema>"#)
}

/// A pattern with one rule.
fn rule(context: &str, content: &str) -> String {
    format!(r#"<pattern><rule context="{context}">{content}</rule></pattern>"#)
}

/// Rule files, the first of which is the entry.
struct Rules(Vec<(&'static str, String)>);

impl Rules {
    fn of(content: &str) -> Self {
        Self(vec![("rules/main.sch", schema(content))])
    }

    fn with(mut self, path: &'static str, content: &str) -> Self {
        self.0.push((path, content.replace("NAMESPACES", NAMESPACES)));
        self
    }

    fn files(&self) -> Files<'_> {
        self.0.iter().map(|(path, content)| (path, content.as_str())).collect()
    }

    fn compile(&self, phase: Option<&str>) -> Compilation {
        RuleSet::compile(self.0[0].0, &self.files(), phase)
    }

    #[track_caller]
    fn run(&self, document: &str, phase: Option<&str>, options: CheckOptions) -> Outcome {
        let Compilation { rules, diagnostics, .. } = self.compile(phase);
        let rules = rules.unwrap_or_else(|| panic!("{:?}", diagnostics.kept));
        check(&[&rules], "rules/d.xml", &document.into(), &self.files(), &options)
    }

    #[track_caller]
    fn check(&self, document: &str) -> Vec<Diagnostic> {
        self.run(document, None, CheckOptions::default()).diagnostics.kept
    }

    #[track_caller]
    fn messages(&self, document: &str) -> Vec<String> {
        self.check(document).into_iter().map(|diagnostic| diagnostic.message).collect()
    }

    /// The text that each diagnostic of the rules themselves marks, with its code.
    fn marked(&self, diagnostics: &Diagnostics) -> Vec<String> {
        let mark = |Diagnostic { code, location, .. }: &Diagnostic| {
            let text = &self.0.iter().find(|(path, _)| **path == *location.file).unwrap().1;
            format!("{code}: {}", &text[location.range.span().indices()])
        };
        diagnostics.kept.iter().map(mark).collect()
    }
}
