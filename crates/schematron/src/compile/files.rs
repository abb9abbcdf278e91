//! Reads rule files, and puts what an `include` names in its place.

use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED, Location, limits};
use xmlproof_xpath::{Node, Tree};
use xmlproof_xsd::resolve_location;

use super::Compiler;
use crate::codes::INVALID_RULES;
use crate::site::{File, Site};

/// The Schematron elements that each may hold, besides `include`.
const CONTENT: [(&str, &[&str]); 6] = [
    ("schema", &["title", "ns", "p", "let", "param", "phase", "pattern", "rules", "diagnostics", "properties"]),
    ("phase", &["p", "let", "active"]),
    ("pattern", &["title", "p", "let", "rule", "param"]),
    ("rule", &["title", "p", "let", "assert", "report", "extends"]),
    ("diagnostics", &["diagnostic"]),
    ("properties", &["property"]),
];

impl<'f> Compiler<'f> {
    /// The root element of a file. `reference` is the attribute that names it.
    pub(super) fn open(&mut self, path: &str, reference: Option<Site<'f>>) -> Option<Site<'f>> {
        if let Some((_, known)) = self.files.iter().find(|(known, _)| known == path) {
            return *known;
        }
        let place = reference.map_or_else(|| Location::new(path, Default::default()), Site::location);
        let root =
            self.read(path, place).map_err(|problems| problems.into_iter().for_each(|problem| self.report(problem)));
        self.files.push((path.into(), root.ok().flatten()));
        root.ok()?
    }

    fn read(&self, path: &str, place: Location) -> Result<Option<Site<'f>>, Vec<Diagnostic>> {
        let unreadable = |error| {
            vec![Diagnostic::error(INVALID_RULES, format!("cannot read {}: {error}", quote(path)), place.clone())]
        };
        let source = self.resolver.read(path).map_err(unreadable)?;
        let bytes: usize = self.files.iter().filter_map(|(_, root)| Some(root.as_ref()?.file.text.len())).sum();
        if self.files.len() >= limits::FILE_SET_COUNT || bytes + source.as_bytes().len() > limits::FILE_SET_BYTES {
            let (count, megabytes) = (limits::FILE_SET_COUNT, limits::FILE_SET_BYTES / 1_000_000);
            return Err(vec![Diagnostic::error(
                LIMIT_EXCEEDED,
                format!("the rule files are past the limit of {count} files or {megabytes} MB"),
                place,
            )]);
        }
        let text = source.decode(path).map_err(|problem| vec![problem])?.into_owned();
        let tree = Tree::read(path, &text).map_err(|problems| problems.kept)?;
        let file: &'f File = self.opened.alloc(File { path: path.into(), text, tree, last: Default::default() });
        let Some(root) = file.tree.root().and_then(|document| document.elements().next()) else { return Ok(None) };
        let mut open: Vec<Node<'f>> = Vec::new();
        for node in root.descendants() {
            while open.pop_if(|outer| !outer.contains(node)).is_some() {}
            open.push(node);
            if open.len() > limits::RULES_NESTING {
                let message = format!("the rule file nests deeper than the limit of {} levels", limits::RULES_NESTING);
                return Err(vec![Diagnostic::error(LIMIT_EXCEEDED, message, Site { node, file }.location())]);
            }
        }
        Ok(Some(Site { node: root, file }))
    }

    /// The element that the `href` of `site` names: a file's root, or with `#id` an element in it.
    pub(crate) fn follow(&mut self, site: Site<'f>) -> Option<Site<'f>> {
        let href = self.required(site, "href")?;
        let (location, id) =
            href.node.text().trim_ascii().split_once('#').unwrap_or((href.node.text().trim_ascii(), ""));
        let Some(path) = (if location.is_empty() {
            Some(site.file.path.to_string())
        } else {
            resolve_location(&site.file.path, location)
        }) else {
            self.mistake(href, format!("{} is a URL, and nothing is fetched: name a local file", quote(location)));
            return None;
        };
        let root = self.open(&path, Some(href))?;
        let has_id = |node: &Node<'f>| {
            ["id", "xml:id"].iter().any(|name| node.attribute(name).is_some_and(|own| own.text() == id))
        };
        let target = if id.is_empty() {
            Some(root.node)
        } else {
            [root.node].into_iter().chain(root.node.descendants()).find(has_id)
        };
        if target.is_none() {
            self.mistake(href, format!("{} has no element with the id {}", quote(&path), quote(id)));
        }
        target.map(|node| root.at(node))
    }

    /// Counts an element that is brought in, and says whether there is room for it. `depth` is how many references led to it.
    pub(crate) fn may_expand(&mut self, site: Site<'f>, depth: usize) -> bool {
        let was_within = self.expanded <= limits::RULES_ELEMENTS;
        self.expanded += 1;
        let message = if depth > limits::RULES_NESTING {
            // A circle would be followed again from each of its references.
            self.expanded += limits::RULES_ELEMENTS;
            format!("references go in a circle, or deeper than the limit of {} levels", limits::RULES_NESTING)
        } else if self.expanded > limits::RULES_ELEMENTS {
            format!("with all that they bring in, the rules are past the limit of {} elements", limits::RULES_ELEMENTS)
        } else {
            return true;
        };
        if was_within {
            self.report(Diagnostic::error(LIMIT_EXCEEDED, message, site.location()));
        }
        false
    }

    /// The elements in `parent`, with includes followed.
    pub(super) fn children(&mut self, parent: Site<'f>) -> Vec<Site<'f>> {
        let mut children = Vec::new();
        for child in parent.elements() {
            self.add_child(parent, child, 0, &mut children);
        }
        children
    }

    fn add_child(&mut self, parent: Site<'f>, child: Site<'f>, depth: usize, children: &mut Vec<Site<'f>>) {
        if !self.may_expand(child, depth) {
            return;
        }
        let (outer, name) = (parent.schematron_name(), child.schematron_name());
        let allowed = CONTENT.iter().find(|(known, _)| *known == outer).map(|(_, allowed)| *allowed);
        let is_reference = name == "include"
            || name == "extends" && child.attribute("href").is_some()
            || matches!(child.xslt_name(), "include" | "import");
        let is_check = |node| matches!(child.at(node).schematron_name(), "rule" | "assert" | "report");
        match allowed {
            _ if is_reference => {
                let Some(target) = self.follow(child) else { return };
                // What stands for a whole container gives its content.
                if name != "include"
                    || target.schematron_name() == outer
                    || matches!(target.xslt_name(), "stylesheet" | "transform")
                {
                    target.elements().for_each(|inner| self.add_child(parent, inner, depth + 1, children));
                } else {
                    self.add_child(parent, target, depth + 1, children);
                }
            }
            Some(allowed) if !name.is_empty() && !allowed.contains(&name) => {
                let message = format!("<{name}> is not allowed in <{outer}>");
                let help = near_miss(name, allowed, |known| known).map(|meant| format!("did you mean <{meant}>?"));
                self.report(Diagnostic { help, ..Diagnostic::error(INVALID_RULES, message, child.location()) });
            }
            Some(allowed) if child.node.namespace_uri().is_empty() && allowed.contains(&child.node.local_name()) => {
                self.mistake(
                    child,
                    format!("<{}> is not in the Schematron namespace, so it would be ignored", child.node.local_name()),
                );
            }
            _ if name.is_empty() && matches!(outer, "pattern" | "rule") && child.node.descendants().any(is_check) => {
                let message = format!("rules and assertions inside <{}> would be ignored", child.node.qualified_name());
                self.mistake(child, message);
            }
            _ => children.push(child),
        }
    }
}
