//! The `schema` element: its query binding, prefixes, phase and global variables (ISO Schematron, 5.4.13 and 6.2).

use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_xpath::Dialect;

use super::Compiler;
use crate::codes::{INVALID_RULES, UNPREFIXED_NAME};
use crate::site::Site;
use crate::xslt::Value;

pub(super) fn title_of(children: &[Site<'_>]) -> Option<String> {
    let title = children.iter().find(|child| child.schematron_name() == "title")?;
    Some(title.node.text().split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

pub(super) fn is_variable(site: Site<'_>) -> bool {
    site.schematron_name() == "let" || matches!(site.xslt_name(), "variable" | "param")
}

impl<'f> Compiler<'f> {
    /// Compiles the whole rule set, and gives the ids of its phases.
    pub(super) fn schema(&mut self, schema: Site<'f>, wanted_phase: Option<&str>) -> Vec<String> {
        if schema.schematron_name() != "schema" {
            let help = match (schema.schematron_name(), schema.xslt_name()) {
                ("", "") => "its root must be <schema xmlns=\"http://purl.oclc.org/dsdl/schematron\">",
                ("", _) => "it is a stylesheet; name the .sch file that it was made from",
                _ => "it is a part of one; name the file that includes it",
            };
            self.report(
                Diagnostic::error(INVALID_RULES, "this is not a Schematron schema", schema.location()).with_help(help),
            );
            return Vec::new();
        }
        self.query_binding(schema);
        let children = self.children(schema);
        let named = |name: &'static str| children.iter().copied().filter(move |child| child.schematron_name() == name);
        self.set.title = title_of(&children);
        for site in named("ns") {
            if let (Some(prefix), Some(uri)) = (self.required(site, "prefix"), self.required(site, "uri")) {
                self.set.prefixes.push((prefix.node.text().trim_ascii().into(), uri.node.text().trim_ascii().into()));
            }
        }
        for holder in named("diagnostics").chain(named("properties")).chain(named("rules")) {
            self.children(holder).into_iter().for_each(|site| self.declare(site));
        }
        let phase =
            self.phase(schema, &named("phase").collect::<Vec<_>>(), wanted_phase).map(|phase| self.children(phase));
        let patterns = self.gather_patterns(&named("pattern").collect::<Vec<_>>(), phase.as_deref());

        let outer = children
            .iter()
            .chain(phase.iter().flatten())
            .filter(|site| is_variable(**site) || site.schematron_name() == "param");
        outer.for_each(|site| self.declare_global(*site, None));
        for (number, pattern) in patterns.iter().enumerate() {
            pattern
                .content
                .iter()
                .filter(|site| is_variable(**site))
                .for_each(|site| self.declare_global(*site, Some(number)));
        }
        self.declare_xslt(&children);
        for id in 0..self.globals.len() {
            let (_, owner, site) = self.globals[id];
            self.enter_pattern(owner.map(|number| (number, &patterns[number])));
            let (value, frame_size) = self.in_new_frame(|compiler| compiler.variable_value(site));
            if let Value::Select(select) = &value {
                self.set.program.define(id as u32, select);
            }
            self.set.globals.push((value, frame_size));
        }
        self.enter_pattern(None);
        self.compile_xslt(&children);
        for (number, pattern) in patterns.iter().enumerate().filter(|(_, pattern)| pattern.is_active) {
            self.enter_pattern(Some((number, pattern)));
            self.pattern(pattern);
        }
        self.warn_of_unprefixed_names();
        named("phase").filter_map(|phase| phase.word("id")).map(String::from).collect()
    }

    fn query_binding(&mut self, schema: Site<'f>) {
        self.set.dialect = match &*schema.word("queryBinding").unwrap_or("xslt").to_ascii_lowercase() {
            "xslt" | "xslt1" | "xslt1.1" | "exslt" | "xpath" | "xpath1" => Dialect::Version1,
            "xslt2" | "xslt3" | "xpath2" | "xpath3" | "xpath31" => Dialect::Version3,
            other => {
                let message =
                    format!("the query binding {} is not supported: those of XSLT and XPath are", quote(other));
                self.mistake(schema.attribute("queryBinding").unwrap_or(schema), message);
                Dialect::Version3
            }
        };
    }

    /// Makes an abstract rule, a diagnostic or a property known by its id.
    pub(super) fn declare(&mut self, site: Site<'f>) {
        if let Some(id) = self.required(site, "id") {
            self.declared.entry((site.schematron_name(), id.node.text().trim_ascii())).or_insert(site);
        }
    }

    fn phase(&mut self, schema: Site<'f>, phases: &[Site<'f>], wanted: Option<&str>) -> Option<Site<'f>> {
        let id = wanted.filter(|id| *id != "#DEFAULT").or(schema.word("defaultPhase")).filter(|id| *id != "#ALL")?;
        let phase = phases.iter().find(|phase| phase.word("id") == Some(id));
        if phase.is_none() {
            let known = phases.iter().filter_map(|phase| phase.word("id")).chain(["#ALL"]).map(quote);
            let error =
                Diagnostic::error(INVALID_RULES, format!("the rules have no phase {}", quote(id)), schema.location());
            self.report(error.with_help(format!("expected {}", one_of(known))));
        }
        self.set.phase = Some(id.into());
        phase.copied()
    }

    /// Reports a reference to something that is not among the `known`.
    pub(crate) fn unknown(&mut self, reference: Site<'f>, what: &str, known: Vec<&str>) {
        let name = reference.node.text().trim_ascii();
        let help = near_miss(name, known, |known| known).map(|meant| format!("did you mean `{meant}`?"));
        self.report(Diagnostic {
            help,
            ..Diagnostic::error(INVALID_RULES, format!("there is no {what} {}", quote(name)), reference.location())
        });
    }

    /// Patterns may each have a variable of one name. Any other two would leave it open which is meant.
    fn declare_global(&mut self, site: Site<'f>, pattern: Option<usize>) {
        let Some(name) = self.name_of(site) else { return };
        let clashes = |owner: Option<usize>| owner.is_none() || owner == pattern;
        if let Some((.., first)) = self.globals.iter().find(|(known, owner, _)| *known == name && clashes(*owner)) {
            self.duplicate_variable(site, *first);
        }
        if self.globals.len() < xmlproof_diagnostics::limits::RULES_VARIABLES {
            self.globals.push((name, pattern, site));
        } else {
            self.too_many_variables(site);
        }
    }

    pub(crate) fn too_many_variables(&mut self, site: Site<'f>) {
        let message = format!(
            "there are more variables in scope than the limit of {}",
            xmlproof_diagnostics::limits::RULES_VARIABLES
        );
        self.report(Diagnostic::error(xmlproof_diagnostics::LIMIT_EXCEEDED, message, site.location()));
    }

    pub(super) fn duplicate_variable(&mut self, site: Site<'f>, first: Site<'f>) {
        let message = format!("the variable {} is declared twice", quote(site.word("name").unwrap_or_default()));
        self.report(
            Diagnostic::error(INVALID_RULES, message, site.location())
                .with_related("it is first declared here", first.location()),
        );
    }

    /// A name that is written with a prefix in one place and without in another has probably lost it.
    fn warn_of_unprefixed_names(&mut self) {
        for (local, location) in self.set.unprefixed.clone() {
            let is_tested = |(_, uri): &&(String, String)| self.set.program.tests_element(uri, &local);
            if let Some((prefix, _)) = self.set.prefixes.iter().filter(|(_, uri)| !uri.is_empty()).find(is_tested) {
                let message = format!("{} has no prefix, so it matches only elements in no namespace", quote(&local));
                let help = format!("did you mean `{prefix}:{local}`?");
                self.report(Diagnostic::warning(UNPREFIXED_NAME, message, location).with_help(help));
            }
        }
    }
}
