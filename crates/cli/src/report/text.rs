//! Diagnostics as a compiler prints them.

use std::collections::BTreeMap;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use xmlproof::Diagnostic;
use xmlproof::diagnostics::{Location, Range};

use super::excerpts::Excerpts;
use super::help::help;
use super::inert;

/// Longer help would push the line off the screen, so it goes below.
const LONGEST_LABEL: usize = 70;
/// How often the breach of one rule is shown with its lines. More of the same would only bury the other mistakes.
const SHOWN_IN_FULL: usize = 5;

/// Each diagnostic with the lines that it is about; or, once its rule has been shown often enough, in one line.
///
/// `held` has the names and first bytes of files that cannot be read from disk.
pub fn render(diagnostics: &[Diagnostic], held: &[(&str, &[u8])], in_colour: bool) -> String {
    let mut counts = BTreeMap::new();
    let is_shown: Vec<bool> = diagnostics
        .iter()
        .map(|diagnostic| {
            let count = counts.entry((&diagnostic.code, &diagnostic.schema_location)).or_insert(0);
            *count += 1;
            *count <= SHOWN_IN_FULL
        })
        .collect();
    let shown = diagnostics.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown);
    let locations = shown.flat_map(|(diagnostic, _)| {
        let related = diagnostic.related.iter().map(|related| &related.location);
        [&diagnostic.location].into_iter().chain(&diagnostic.schema_location).chain(related)
    });
    let excerpts = Excerpts::find(locations.filter(|location| !is_whole_file(location)), held);
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
    let mut text = String::new();
    for (diagnostic, is_shown) in diagnostics.iter().zip(is_shown) {
        if is_shown {
            let gap = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
            text.extend([gap, &renderer.render(&groups(diagnostic, &excerpts)), "\n\n"]);
        } else {
            text.extend([&one_line(diagnostic), "\n"]);
        }
    }
    text
}

/// `error[code]: file:line:column: message (help)`.
pub fn one_line(diagnostic: &Diagnostic) -> String {
    let (level, code) = (super::level(diagnostic), super::label(diagnostic));
    let line = match help(diagnostic) {
        Some(help) => format!("{level}[{code}]: {diagnostic} ({help})"),
        None => format!("{level}[{code}]: {diagnostic}"),
    };
    if line.bytes().all(|byte| (b' '..=b'~').contains(&byte)) { line } else { inert(&line).replace('\n', " ") }
}

fn groups<'a>(diagnostic: &'a Diagnostic, excerpts: &'a Excerpts<'a>) -> Vec<Group<'a>> {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let fits = |help: &&str| help.len() <= LONGEST_LABEL && excerpts.at(&diagnostic.location).is_some();
    let help = help(diagnostic);
    let label = help.as_deref().filter(fits);
    let related = diagnostic.related.iter().map(|related| (&related.location, related.message.as_str()));
    let others = related.chain(diagnostic.schema_location.iter().map(|location| (location, "the rule is here")));
    let others = others.map(|(location, label)| (location, AnnotationKind::Context, Some(label)));

    let mut groups = Vec::new();
    let mut group =
        Group::with_title(level.clone().primary_title(inert(&diagnostic.message)).id(super::label(diagnostic)));
    for (location, kind, label) in [(&diagnostic.location, AnnotationKind::Primary, label)].into_iter().chain(others) {
        let Some(excerpt) = excerpts.at(location) else {
            group = group.element(origin(location));
            continue;
        };
        let before = inert(&excerpt.before);
        let (before, marked) =
            (if excerpt.starts_line { before } else { format!("…{before}") }, inert(&excerpt.marked));
        let annotation = kind.span(before.len()..before.len() + marked.len()).label(label.map(inert));
        let snippet = Snippet::source(before + &marked + &inert(&excerpt.after))
            .line_start(location.range.start.line as usize)
            .annotation(annotation);
        if excerpt.starts_line {
            group = group.element(snippet.path(file_name(location)));
        } else {
            // A snippet with a path counts its own column, which is wrong without the start of the line.
            groups.push(group.element(origin(location)));
            group = Group::with_level(level.clone()).element(snippet);
        }
    }

    let fixes = diagnostic.fixes.iter().map(|fix| fix.title.as_str());
    let helps = help.as_deref().filter(|_| label.is_none()).into_iter().chain(fixes);
    let path = diagnostic.path.iter().map(|path| format!("at {path}"));
    let note = path.chain(diagnostic.rule.iter().map(|rule| format!("rule {rule}"))).collect::<Vec<_>>().join("; ");
    let helps = helps.map(|help| Level::HELP.message(inert(help)));
    groups.push(group.elements(helps).elements((!note.is_empty()).then(|| Level::NOTE.message(inert(&note)))));
    groups
}

fn file_name(location: &Location) -> String {
    inert(&location.file).replace('\n', " ")
}

fn origin(location: &Location) -> Origin<'static> {
    let (origin, start) = (Origin::path(file_name(location)), location.range.start);
    if is_whole_file(location) { origin } else { origin.line(start.line as usize).char_column(start.column as usize) }
}

/// Whether a diagnostic is about a file as such, like one that cannot be read.
fn is_whole_file(location: &Location) -> bool {
    location.range == Range::default()
}
