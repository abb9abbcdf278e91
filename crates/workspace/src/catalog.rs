//! OASIS XML Catalogs 1.1, which map the location or the namespace of a schema to a local file.
//!
//! Tools differ on whether a schema's location is a system identifier or a URI, and its namespace a URI or a public
//! identifier, so catalogs in use have all of these. Every kind of entry is therefore tried for both.

use std::sync::Arc;

use hashbrown::HashSet;
use roxmltree::{Document, Node, ParsingOptions};
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Location, Locator, Severity, Span, limits};
use xmlproof_xsd::{Resolver, normalised, resolve_location};

use crate::codes::INVALID_CATALOG;
use crate::{Workspace, is_catalog};

pub(crate) const CATALOG_ROOT: (&str, &str) = ("urn:oasis:names:tc:entity:xmlns:xml:catalog", "catalog");

/// How an entry matches. Of the matches in one file, the last of these wins, and then the longest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Suffix,
    Rewrite,
    Exact,
}

#[derive(Debug)]
struct Entry {
    kind: Match,
    identifier: String,
    path: String,
}

/// Another catalog file to read, and what the identifiers that it is asked for start with.
struct Link {
    path: String,
    prefix: String,
    /// `None` for one that the user named.
    named_at: Option<Location>,
}

/// Some catalog files and all that they lead to.
#[derive(Debug, Default)]
pub(crate) struct Catalog {
    /// The entries of each file in the order of asking, with the [`Link::prefix`] that led to it.
    files: Vec<(String, Vec<Entry>)>,
    pub paths: Vec<String>,
    pub diagnostics: Diagnostics,
}

impl Workspace<'_> {
    /// The mistakes in the catalog at `path`, and in those that it leads to.
    pub fn check_catalog(&self, path: &str) -> Diagnostics {
        self.catalog(&[path.into()]).diagnostics.clone()
    }

    pub(crate) fn catalog(&self, paths: &[String]) -> Arc<Catalog> {
        let read = || Arc::new(Catalog::read(paths, self.files));
        self.cache.lock().catalogs.entry_ref(paths).or_insert_with(read).clone()
    }
}

impl Catalog {
    fn read(paths: &[String], files: &dyn Resolver) -> Self {
        let named = paths.iter().map(|path| Link { path: path.clone(), prefix: String::new(), named_at: None });
        let (mut catalog, mut pending, mut seen) = (Self::default(), Vec::from_iter(named.rev()), HashSet::new());
        while let Some(link) = pending.pop() {
            if !seen.insert((link.path.clone(), link.prefix.clone())) {
                continue;
            }
            if seen.len() > limits::FILE_SET_COUNT {
                let message = format!("the catalogs are more than the limit of {} files", limits::FILE_SET_COUNT);
                catalog.diagnostics.push(Diagnostic::error(LIMIT_EXCEEDED, message, link.named_at.unwrap_or_default()));
                break;
            }
            catalog.paths.push(link.path.clone());
            match catalog.read_file(&link, files) {
                Ok(links) => pending.extend(links.into_iter().rev()),
                Err(problems) => catalog.diagnostics.extend(problems.kept),
            }
        }
        catalog
    }

    /// Adds the entries of one file, and returns its links.
    fn read_file(&mut self, link: &Link, files: &dyn Resolver) -> Result<Vec<Link>, Diagnostics> {
        let path = link.path.as_str();
        let unusable = |message: String| {
            let place = link.named_at.clone().unwrap_or_else(|| Location::new(path, Default::default()));
            Diagnostic::error(INVALID_CATALOG, message, place)
        };
        let source = files.read(path).map_err(|cause| Diagnostic {
            // The standard says to go on without a further catalog that cannot be had.
            severity: if link.named_at.is_some() { Severity::Warning } else { Severity::Error },
            ..unusable(format!("cannot read the catalog {}: {cause}", quote(path)))
        })?;
        // Checked first, so that no line of any other file reaches a report.
        if !is_catalog(&source) {
            let help = format!("a catalog starts with `<catalog xmlns=\"{}\">`", CATALOG_ROOT.0);
            return Err(unusable(format!("{} is not an OASIS XML catalog", quote(path))).with_help(help).into());
        }
        let (text, syntax) = (source.decode(path)?, xmlproof_xml::check(path, &source));
        if !syntax.is_valid() {
            return Err(syntax);
        }
        let document = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() })
            .map_err(|cause| unusable(format!("cannot read the catalog {}: {cause}", quote(path))))?;

        let (mut entries, mut delegates, mut next, locator) = (Vec::new(), Vec::new(), Vec::new(), Locator::new(&text));
        for node in document.descendants().filter(|node| node.tag_name().namespace() == Some(CATALOG_ROOT.0)) {
            let Some((kind, from, to)) = vocabulary(node.tag_name().name()) else { continue };
            let place = || Location::new(path, locator.range(Span::from(node.range())));
            let (identifier, target) = (from.map_or(Some(""), |from| node.attribute(from)), node.attribute(to));
            let Some((identifier, target)) = identifier.zip(target) else {
                let lacking = from.filter(|_| identifier.is_none()).unwrap_or(to);
                let message = format!("<{}> lacks the attribute `{lacking}`", node.tag_name().name());
                self.diagnostics.push(Diagnostic::error(INVALID_CATALOG, message, place()));
                continue;
            };
            // An entry that leads to the network maps nothing.
            let Some(path) = local_path(path, node, target) else { continue };
            match (kind, from) {
                (Some(kind), _) => entries.push(Entry { kind, identifier: identifier.trim().into(), path }),
                (None, Some(_)) => delegates.push(Link { path, prefix: identifier.into(), named_at: Some(place()) }),
                (None, None) => next.push(Link { path, prefix: link.prefix.clone(), named_at: Some(place()) }),
            }
        }
        self.files.push((link.prefix.clone(), entries));
        tiny_sort::stable::sort_by_key(&mut delegates, |link: &Link| std::cmp::Reverse(link.prefix.len()));
        Ok(delegates.into_iter().chain(next).collect())
    }

    /// Whether the file at `path` is one of the catalogs, or one that an entry names.
    pub fn leads_to(&self, path: &str) -> bool {
        let path = normalised(path);
        let names = |entry: &Entry| {
            entry.path == path
                || (entry.kind == Match::Rewrite && !entry.path.is_empty() && path.starts_with(&entry.path))
        };
        self.paths.iter().any(|own| normalised(own) == path)
            || self.files.iter().flat_map(|(_, entries)| entries).any(names)
    }

    pub fn path_for(&self, identifier: &str) -> Option<String> {
        let matches = |entry: &&Entry| match entry.kind {
            Match::Exact => identifier == entry.identifier,
            Match::Rewrite => identifier.starts_with(&entry.identifier),
            Match::Suffix => identifier.ends_with(&entry.identifier),
        };
        let asked = self.files.iter().filter(|(prefix, _)| !identifier.is_empty() && identifier.starts_with(prefix));
        let best = |entries: &'_ [Entry]| {
            // Reversed, since of equal entries the first counts.
            let entry =
                entries.iter().rev().filter(matches).max_by_key(|entry| (entry.kind, entry.identifier.len()))?;
            match entry.kind {
                Match::Rewrite => {
                    resolve_location("", &format!("{}{}", entry.path, &identifier[entry.identifier.len()..]))
                }
                Match::Exact | Match::Suffix => Some(entry.path.clone()),
            }
        };
        asked.into_iter().find_map(|(_, entries)| best(entries))
    }
}

/// How the element `name` matches, unless it leads to another catalog; its attribute that is matched; and its target.
fn vocabulary(name: &str) -> Option<(Option<Match>, Option<&'static str>, &'static str)> {
    Some(match name {
        "system" => (Some(Match::Exact), Some("systemId"), "uri"),
        "public" => (Some(Match::Exact), Some("publicId"), "uri"),
        "uri" => (Some(Match::Exact), Some("name"), "uri"),
        "rewriteSystem" => (Some(Match::Rewrite), Some("systemIdStartString"), "rewritePrefix"),
        "rewriteURI" => (Some(Match::Rewrite), Some("uriStartString"), "rewritePrefix"),
        "systemSuffix" => (Some(Match::Suffix), Some("systemIdSuffix"), "uri"),
        "uriSuffix" => (Some(Match::Suffix), Some("uriSuffix"), "uri"),
        "delegateSystem" => (None, Some("systemIdStartString"), "catalog"),
        "delegatePublic" => (None, Some("publicIdStartString"), "catalog"),
        "delegateURI" => (None, Some("uriStartString"), "catalog"),
        "nextCatalog" => (None, None, "catalog"),
        _ => return None,
    })
}

/// The path that `target` names at `node` of the catalog `file`. That of a folder ends with `/`.
fn local_path(file: &str, node: Node, target: &str) -> Option<String> {
    let bases: Vec<_> =
        node.ancestors().filter_map(|one| one.attribute((xmlproof_xml::XML_NAMESPACE, "base"))).collect();
    bases.into_iter().rev().chain([target]).try_fold(file.to_owned(), |base, reference| {
        let reference = reference.trim();
        let reference = reference.strip_prefix("file://").or(reference.strip_prefix("file:")).unwrap_or(reference);
        let path = resolve_location(&base, reference)?;
        let is_folder = matches!(reference.rsplit('/').next(), Some("" | "." | "..")) && !reference.is_empty();
        Some(if is_folder && !path.is_empty() { path + "/" } else { path })
    })
}
