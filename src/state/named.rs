//! A link that names its large schemas and rule sets by fingerprint, and carries what the sender found with them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::wording::{all_of, count, quote};
use xmlproof_diagnostics::{Diagnostic, Location, Locator, Severity, Span, UNREADABLE_FILE};
use xmlproof_protocol::Kind;
use xmlproof_protocol::survey::UsedSchema;
use xmlproof_protocol::validate::Checked;

use super::library::{SchemaSet, fingerprint, namespaces_of};
use super::summary::summary;
use super::{File, Files, Problems, Workspace, clean_path, file_name, link};

const FINDINGS_KEPT: usize = 50;

/// The schema files that a link left out. It is part of the format of links and of saved workspaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Missing {
    /// What to ask for: the names of the sender's sets, or else of the entry files.
    pub names: Vec<String>,
    /// Their namespaces, as in [`SchemaSet::namespaces`].
    pub namespaces: BTreeSet<String>,
    /// The fingerprint of each file, by its path.
    pub files: BTreeMap<String, String>,
    /// What the sender found with them.
    pub findings: Option<Findings>,
}

/// The sender's result for one document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The fingerprint of the document.
    document: String,
    /// The verdict, in words.
    pub verdict: String,
    list: Vec<Finding>,
}

/// Of a diagnostic, what makes sense without the schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Finding {
    severity: Severity,
    code: String,
    message: String,
    help: Option<String>,
    path: Option<String>,
    start: u64,
    end: u64,
}

impl Findings {
    /// What `checked` says of the document that `workspace` shows.
    pub fn new(workspace: &Workspace, checked: &Checked) -> Option<Self> {
        let (path, file) = workspace.shown(Kind::Document).zip(workspace.shown_file(Kind::Document))?;
        let (title, reason) = summary(checked, Some(path));
        let own = checked.diagnostics.iter().filter(|found| *found.location.file == *path);
        let finding = |found: Diagnostic| {
            let (Diagnostic { severity, message, help, path, .. }, span) = (found.clone(), found.location.range.span());
            Finding { severity, code: found.code.into(), message, help, path, start: span.start, end: span.end }
        };
        let list: Vec<_> = own.clone().take(FINDINGS_KEPT).cloned().map(finding).collect();
        let cut =
            if own.count() > list.len() { format!("; the link has the first {FINDINGS_KEPT}") } else { String::new() };
        Some(Self { document: fingerprint(file), verdict: format!("{title}: {reason}{cut}"), list })
    }

    /// The findings as problems of the file at `path`, if that is the sender's document as it was checked.
    pub fn in_file(&self, path: &str, files: &Files) -> Option<Problems> {
        let text = files.get(path).filter(|file| fingerprint(file) == self.document)?.text()?;
        let locator = Locator::new(text);
        let diagnostic = |Finding { severity, code, message, help, path: element, start, end }: Finding| {
            // A link can say anything.
            let [start, end] =
                [start, end.max(start)].map(|at| text.floor_char_boundary(at.min(text.len() as u64) as usize));
            let place = Location::new(path, locator.range(Span::from(start..end)));
            Diagnostic {
                severity,
                code: Cow::Owned(code),
                help,
                path: element,
                ..Diagnostic::error(UNREADABLE_FILE, message, place)
            }
        };
        Some(Problems::new(files, &self.list.iter().cloned().map(diagnostic).collect::<Vec<_>>()))
    }
}

impl Missing {
    /// Whether rules are among them.
    pub fn has_rules(&self) -> bool {
        namespaces_of(Kind::Rules, &self.namespaces).next().is_some()
    }

    /// Whether `files` has any of them.
    pub fn is_partly_in(&self, files: &Files) -> bool {
        files.iter().map(|(_, file)| fingerprint(file)).any(|own| self.files.values().any(|wanted| *wanted == own))
    }

    /// What the reader is told to add.
    pub fn wanted(&self) -> String {
        let files = count(self.files.len() as u64, "file");
        format!("{} ({files})", all_of(self.names.iter().map(|name| quote(name))))
    }
}

/// A link for a workspace that does not fit into one whole.
#[derive(Debug)]
pub struct Shortened {
    /// Its text after the `#`.
    pub fragment: String,
    /// What it names in place of holding it.
    pub missing: Option<Missing>,
    /// The paths of the files that it neither holds nor names.
    pub left_out: Vec<String>,
}

/// The fullest link that travels, given the schemas in use, the sender's `library` and the sender's `findings`.
pub fn shorten(
    workspace: &Workspace,
    used: &[UsedSchema],
    library: &[(&str, &SchemaSet)],
    findings: Option<Findings>,
) -> Option<Shortened> {
    let is_used = |path: &str| used.iter().any(|schema| schema.files.iter().any(|file| file == path));
    let schemas = workspace.files.filtered(|path, file| file.kind.judges_documents() && is_used(path));
    // A file that the sender has edited is in nobody's library, so it had better travel.
    let in_library = schemas.filtered(|_, file| {
        let own = fingerprint(file);
        library.iter().any(|(_, set)| set.fingerprints.contains(&own))
    });
    // A schema that travelled whole could take the place of a rival that did not.
    let has_a_part_of_each = used.iter().all(|schema| schema.files.iter().any(|path| in_library.get(path).is_some()));
    let in_library = in_library.filtered(|_, _| has_a_part_of_each);
    let is_shown = |path: &str, file: &File| {
        workspace.in_view(file.kind) == Some(path) || xmlproof_protocol::validate::is_settings_file(path)
    };
    let attempt = |named: &Files, keeps_all: bool, longest| {
        let keeps = |path: &str, file: &File| {
            if file.kind.judges_documents() { is_used(path) } else { keeps_all || is_shown(path, file) }
        };
        let mut shared = workspace.clone();
        shared.files = workspace.files.filtered(|path, file| keeps(path, file) && named.get(path).is_none());
        if !named.is_empty() {
            shared.view.missing = Some(Missing { findings: findings.clone(), ..name(named, used, library) });
            // The findings are those of one document.
            shared.view.shows_all = false;
        }
        let left_out = workspace.files.iter().filter(|(path, file)| !keeps(path, file)).map(|(path, _)| path.into());
        let fragment = link::encode(&shared, longest)?;
        Some(Shortened { fragment, missing: shared.view.missing, left_out: left_out.collect() })
    };
    let ways = [(true, link::USUAL), (true, link::LONGEST), (false, link::USUAL), (false, link::LONGEST)];
    ways.into_iter().find_map(|(keeps_all, longest)| {
        [&Files::default(), &in_library, &schemas].into_iter().find_map(|named| attempt(named, keeps_all, longest))
    })
}

fn name(named: &Files, used: &[UsedSchema], library: &[(&str, &SchemaSet)]) -> Missing {
    let files: BTreeMap<_, _> = named.iter().map(|(path, file)| (path.to_owned(), fingerprint(file))).collect();
    let name_of = |schema: &UsedSchema| {
        let own = schema.files.iter().find_map(|path| files.get(path))?;
        let set = library.iter().find(|(_, set)| set.fingerprints.contains(own));
        Some(set.map_or(file_name(&schema.entry), |(name, _)| name).to_owned())
    };
    let names = used.iter().filter_map(name_of).collect::<BTreeSet<_>>().into_iter().collect();
    Missing { names, namespaces: SchemaSet::of(named).namespaces, files, findings: None }
}

impl Workspace {
    /// Gives a link the files that it named, if all are among its own and `offered`, and tells whether they were.
    ///
    /// With only some of them, a document could be judged by a rival of the sender's schema.
    pub fn supply(&mut self, offered: &[&Files]) -> bool {
        let Some(missing) = &self.view.missing else { return false };
        let schemas = offered.iter().copied().chain([&self.files]).flat_map(Files::iter).map(|(_, file)| file);
        let mut known = BTreeMap::new();
        schemas.filter(|file| file.kind.judges_documents()).for_each(|file| _ = known.insert(fingerprint(file), file));
        let mut found = Files::default();
        for (path, fingerprint) in &missing.files {
            let Some((path, &file)) = clean_path(path).zip(known.get(fingerprint)) else { return false };
            found.insert(&path, file.clone());
        }
        // Rules that the reader added earlier move to the sender's paths, which the sender's options are about.
        let is_found = |file: &File| found.iter().any(|(_, named)| named == file);
        self.files = self.files.filtered(|_, file| !(file.kind == Kind::Rules && is_found(file)));
        self.files.fill_from(&found);
        self.view.missing = None;
        true
    }
}
