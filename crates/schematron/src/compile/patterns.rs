//! Patterns: which are active, what an instance of an abstract one holds, and which of their rules never apply.

use hashbrown::HashMap;
use xmlproof_diagnostics::Diagnostic;

use super::Compiler;
use super::schema::title_of;
use crate::codes::SHADOWED_RULE;
use crate::model::{Rule, RulePattern};
use crate::site::Site;

/// How many of the rules before it a rule is compared with, which keeps that work linear.
const COMPARED_RULES: usize = 200;

pub(super) struct WrittenPattern<'f> {
    site: Site<'f>,
    /// Its children, or for an instance those of the abstract pattern.
    pub content: Vec<Site<'f>>,
    parameters: HashMap<&'f str, Site<'f>>,
    /// The element that may have a `documents` attribute.
    definition: Site<'f>,
    pub is_active: bool,
}

pub(super) fn is_abstract(site: Site<'_>) -> bool {
    site.word("abstract") == Some("true")
}

impl<'f> Compiler<'f> {
    /// The patterns that are not abstract. `phase` has the children of the chosen phase.
    pub(super) fn gather_patterns(
        &mut self,
        sites: &[Site<'f>],
        phase: Option<&[Site<'f>]>,
    ) -> Vec<WrittenPattern<'f>> {
        let contents: Vec<_> = sites.iter().map(|site| self.children(*site)).collect();
        let is_abstract_rule = |site: &&Site<'f>| site.schematron_name() == "rule" && is_abstract(**site);
        contents.iter().flatten().filter(is_abstract_rule).for_each(|rule| self.declare(*rule));
        let by_id: HashMap<_, _> =
            sites.iter().enumerate().filter_map(|(index, site)| Some((site.word("id")?, index))).collect();
        let mut active = hashbrown::HashSet::new();
        for site in phase.into_iter().flatten().filter(|site| site.schematron_name() == "active") {
            match self.required(*site, "pattern").map(|reference| (reference, reference.node.text().trim_ascii())) {
                Some((reference, id)) if !by_id.contains_key(id) => {
                    self.unknown(reference, "pattern", by_id.keys().copied().collect())
                }
                known => active.extend(known.map(|(_, id)| id)),
            }
        }
        let mut patterns = Vec::new();
        for (&site, own) in sites.iter().zip(&contents).filter(|(site, _)| !is_abstract(**site)) {
            let is_active = phase.is_none() || site.word("id").is_some_and(|id| active.contains(id));
            let mut pattern =
                WrittenPattern { site, content: own.clone(), parameters: HashMap::new(), definition: site, is_active };
            if let Some(reference) = site.attribute("is-a") {
                let Some(&index) =
                    by_id.get(reference.node.text().trim_ascii()).filter(|&&index| is_abstract(sites[index]))
                else {
                    let known = sites.iter().filter(|site| is_abstract(**site)).filter_map(|site| site.word("id"));
                    self.unknown(reference, "abstract pattern", known.collect());
                    continue;
                };
                for parameter in own.iter().filter(|child| child.schematron_name() == "param") {
                    if let (Some(name), Some(value)) =
                        (self.required(*parameter, "name"), self.required(*parameter, "value"))
                    {
                        pattern.parameters.entry(name.node.text().trim_ascii()).or_insert(value);
                    }
                }
                pattern.content.extend(contents[index].iter().filter(|child| self.may_expand(**child, 0)));
                pattern.definition = if site.attribute("documents").is_some() { site } else { sites[index] };
            }
            patterns.push(pattern);
        }
        patterns
    }

    /// Puts a pattern's variables and parameters first, or with `None` leaves the last.
    pub(super) fn enter_pattern(&mut self, pattern: Option<(usize, &WrittenPattern<'f>)>) {
        if self.pattern != pattern.map(|(number, _)| number) {
            self.pattern = pattern.map(|(number, _)| number);
            self.parameters = pattern.map(|(_, pattern)| pattern.parameters.clone()).unwrap_or_default();
        }
    }

    pub(super) fn pattern(&mut self, pattern: &WrittenPattern<'f>) {
        let (documents, frame_size) =
            self.in_new_frame(|compiler| compiler.expression(pattern.definition.attribute("documents")?));
        let mut rules: Vec<Rule> = Vec::new();
        for &site in pattern.content.iter().filter(|site| site.schematron_name() == "rule" && !is_abstract(**site)) {
            let Some(rule) = self.rule(site) else { continue };
            let mut earlier = rules.iter().rev().take(COMPARED_RULES);
            if let Some(first) =
                earlier.find(|first| !rule.assertions.is_empty() && first.context.covers(&rule.context))
            {
                let warning = Diagnostic::warning(
                    SHADOWED_RULE,
                    "this rule never applies, because an earlier one in its pattern takes all of its nodes",
                    rule.location.clone(),
                );
                self.report(
                    warning
                        .with_related("this rule comes first", first.location.clone())
                        .with_help("move it up, or to a pattern of its own"),
                );
            }
            rules.push(rule);
        }
        self.set.patterns.push(RulePattern {
            id: pattern.site.word("id").map(String::from),
            title: title_of(&pattern.content).or(pattern.site.word("name").map(String::from)),
            documents: documents.map(|documents| (documents, frame_size)),
            rules,
            location: pattern.site.location(),
        });
    }
}
