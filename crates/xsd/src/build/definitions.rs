//! Gathers the top-level definitions of all documents, and applies overrides and redefinitions to them.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::Severity;
use xmlproof_diagnostics::wording::quote;

use super::{Builder, Site};
use crate::codes;
use crate::components::{NameId, Space};
use crate::syntax::SchemaNode;
use crate::vocabulary::Construct;

pub(super) struct Definition<'a> {
    pub site: Site<'a>,
    pub space: Space,
    pub name: NameId,
    /// The definition that it redefines.
    pub previous: Option<usize>,
    /// The number of its component. Elements and types get one before they are built, so they can refer to each other.
    pub number: Option<u32>,
    pub is_building: bool,
    pub is_built: bool,
}

impl Space {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Element => "element",
            Self::Attribute => "attribute",
            Self::Type => "type",
            Self::Group => "group",
            Self::AttributeGroup => "attribute group",
            Self::Constraint => "identity constraint",
            Self::Notation => "notation",
        }
    }
}

fn key(node: SchemaNode<'_>) -> Option<(Space, &str)> {
    node.construct().defines().zip(node.text("name"))
}

impl<'a> Builder<'a> {
    pub(super) fn schema_site(&self, document: usize) -> Site<'a> {
        let document = &self.documents[document];
        let schema = self.tree.node(document.root);
        Site { node: schema, document, schema, definition: None }
    }

    pub(super) fn gather_definitions(&mut self) {
        let mut redefinitions = Vec::new();
        for index in 0..self.documents.len() {
            let schema = self.schema_site(index);
            let overriding = schema.document.overrides.iter().map(|&node| self.tree.node(node));
            let overrides: HashMap<_, _> = overriding.filter_map(|node| Some((key(node)?, node))).collect();
            let in_force =
                |site: Site<'a>| key(site.node).and_then(|key| overrides.get(&key)).map(|node| site.at(*node));
            for child in schema.children() {
                match child.construct() {
                    Construct::Override => self.check_distinct(child),
                    Construct::Redefine => {
                        let part = schema.document.parts.iter().find(|(node, _)| *node == child.id);
                        let sites = child.children().map(|site| in_force(site).unwrap_or(site));
                        redefinitions.extend(sites.filter_map(|site| Some((site, part?.1))));
                    }
                    _ => self.define(in_force(child).unwrap_or(child)),
                }
            }
        }
        // A redefinition of a redefinition reaches more documents, and so comes after it.
        let mut reaches = HashMap::new();
        for (_, part) in &redefinitions {
            reaches.entry(*part).or_insert_with(|| self.reach(*part));
        }
        tiny_sort::stable::sort_by_key(&mut redefinitions, |(_, part)| reaches[part].len());
        for (site, part) in redefinitions {
            self.redefine(site, &reaches[&part]);
        }
    }

    fn check_distinct(&mut self, parent: Site<'a>) {
        let mut seen = HashSet::new();
        for child in parent.children().filter(|child| key(child.node).is_some_and(|key| !seen.insert(key))) {
            self.reject(
                child,
                codes::DUPLICATE_DEFINITION,
                "sch-props-correct.2",
                "this name is overridden twice".into(),
            );
        }
    }

    /// The roots of `document` and of all that it includes, redefines or overrides.
    fn reach(&self, document: usize) -> HashSet<u32> {
        let (mut pending, mut seen) = (vec![document], HashSet::<_>::from_iter([document]));
        while let Some(document) = pending.pop() {
            pending
                .extend(self.documents[document].parts.iter().map(|(_, part)| *part).filter(|part| seen.insert(*part)));
        }
        seen.into_iter().map(|document| self.documents[document].root).collect()
    }

    fn key_of(&mut self, site: Site<'a>) -> Option<(Space, NameId)> {
        let (space, local) = key(site.node)?;
        Some((space, self.components.names.intern(site.document.namespace, local)))
    }

    fn add_definition(&mut self, site: Site<'a>, (space, name): (Space, NameId), previous: Option<usize>) {
        let site = Site { definition: Some(self.definitions.len()), ..site };
        self.by_name.insert((space, name), self.definitions.len());
        self.definitions.push(Definition {
            site,
            space,
            name,
            previous,
            number: None,
            is_building: false,
            is_built: false,
        });
    }

    fn define(&mut self, site: Site<'a>) {
        let Some(key) = self.key_of(site) else { return };
        match self.by_name.get(&key) {
            Some(&first) => self.report_duplicate(site, first),
            // The schema for schemas defines the built-in types again; ours stay.
            None if self.components.globals.contains_key(&key) && key.0 == Space::Type => {}
            None => self.add_definition(site, key, None),
        }
    }

    fn report_duplicate(&mut self, site: Site<'a>, first: usize) {
        let Definition { site: first, space, name, .. } = self.definitions[first];
        let file = |site: Site| &self.components.sources.files[site.origin().file as usize].text;
        let is_from_copy = site.origin().file != first.origin().file && file(site) == file(first);
        let is_from_other_unit = !self.is_strict && site.document.unit != first.document.unit;
        let has_same_default = |name| site.schema.text(name) == first.schema.text(name);
        let is_same = site.says_the_same_as(first.node)
            && (site.descendants().next().is_none() || has_same_default("elementFormDefault"));
        if site.id == first.id || is_from_copy || (is_from_other_unit && is_same) {
            return;
        }
        // Other validators read only the first import of a namespace, so real schemas ship overlapping ones. There the
        // author chose the order; between two entries nobody did.
        let is_forgiven =
            is_from_other_unit && self.entries.has_one_that_reaches(self.documents, site.document, first.document);
        let message = format!("the {} {} is defined twice", space.noun(), self.components.quoted(name));
        let origin = site.value("name").map_or(site.origin(), |name| name.origin);
        let mut error = self.components.error(origin, codes::DUPLICATE_DEFINITION, "sch-props-correct.2", message);
        if is_forgiven {
            error.severity = Severity::Warning;
            error.help = Some("the first definition is used".into());
        } else if is_from_other_unit {
            let path = |site: Site| quote(&self.components.sources.files[site.origin().file as usize].path);
            error.help =
                Some(format!("{} and {} define it differently: use only one of them", path(first), path(site)));
        }
        self.findings
            .push(error.with_related("the first definition", self.components.sources.location(first.origin())));
    }

    fn redefine(&mut self, site: Site<'a>, reach: &HashSet<u32>) {
        let Some(key) = self.key_of(site) else { return };
        match self.by_name.get(&key).map(|&index| (index, self.definitions[index].site)) {
            Some((_, current)) if current.id == site.id => {}
            Some((index, _)) if self.definitions[index].previous.is_some() && reach.contains(&site.document.root) => {
                self.reject(
                    site,
                    codes::CIRCULAR_DEFINITION,
                    "src-redefine.2",
                    "two files redefine this name in terms of each other".into(),
                );
            }
            Some((index, current)) if reach.contains(&current.document.root) => {
                self.add_definition(site, key, Some(index))
            }
            Some((index, _)) => self.report_duplicate(site, index),
            None => {
                let message = format!("the redefined file has no {} {}", key.0.noun(), self.components.quoted(key.1));
                self.reject(site, codes::INVALID_REDEFINITION, "src-redefine", message);
            }
        }
    }
}
