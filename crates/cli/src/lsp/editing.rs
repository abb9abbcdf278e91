//! Answers the editor's requests: completion, hover, go to declaration, fixes and formatting.

use serde_json::{Value, json};
use xmlproof::Diagnostics;
use xmlproof::assist::schema_file::{self, Index};
use xmlproof::assist::{Completion, Description, Hover, Kind, document};
use xmlproof::diagnostics::Span;
use xmlproof::format::{FormatOptions, Layout, format};
use xmlproof::validate::Resolver;

use super::Server;
use super::files::Role;
use super::wire::Lines;

const PLAIN_TEXT: u8 = 1;
const SNIPPET: u8 = 2;

impl Server {
    pub(super) fn complete(&self, path: &str, position: &Value) -> Option<Value> {
        let text = self.files.text(path)?;
        let lines = Lines::new(text);
        let offset = lines.offset(position)?;
        let completions = match self.files.role(path) {
            Role::Schema => self.with_indexes(path, |project| schema_file::complete(project, path, text, offset)),
            Role::Document => {
                document::complete(&self.choose(path, text).ok()?.1.schema?.compilation.lenient, text, offset)
            }
            _ => return None,
        };
        let item = |(index, item): (usize, &Completion)| {
            let declaration = |text| json!({ "range": lines.span(Span::at(completions.declare_at)), "newText": text });
            json!({
                "label": item.label,
                "kind": item_kind(item.kind),
                "detail": item.detail,
                "documentation": item.description.as_ref().map(plain_text),
                "sortText": format!("{index:06}"),
                "insertTextFormat": if self.has_snippets { SNIPPET } else { PLAIN_TEXT },
                "textEdit": { "range": lines.span(completions.span), "newText": self.insertion(&item.parts) },
                "additionalTextEdits": item.declaration.iter().map(declaration).collect::<Vec<_>>(),
            })
        };
        Some(completions.items.iter().enumerate().map(item).collect())
    }

    /// Joins `parts`, with a tab stop between each two if the editor has those.
    fn insertion(&self, parts: &[String]) -> String {
        if !self.has_snippets {
            return parts.concat();
        }
        let stop = |index| if index == 0 { String::new() } else { format!("${{{index}}}") };
        let escaped = |part: &String| part.replace('\\', r"\\").replace('$', r"\$");
        parts.iter().enumerate().map(|(index, part)| stop(index) + &escaped(part)).collect()
    }

    pub(super) fn hover(&self, path: &str, position: &Value) -> Option<Value> {
        let (hover, lines) = (self.describe(path, position)?, Lines::new(self.files.text(path)?));
        Some(json!({ "contents": plain_text(&hover.description), "range": lines.span(hover.span) }))
    }

    pub(super) fn declaration(&self, path: &str, position: &Value) -> Option<Value> {
        let declaration = self.describe(path, position)?.declaration?;
        // The schema of the `xml:` attributes is built in, and so is no file to go to.
        self.files.read(&declaration.file).is_ok().then(|| self.location(&declaration))
    }

    fn describe(&self, path: &str, position: &Value) -> Option<Hover> {
        let text = self.files.text(path)?;
        let offset = Lines::new(text).offset(position)?;
        match self.files.role(path) {
            Role::Schema => {
                let compiled = self.schema_with(path).ok().flatten();
                let schema = compiled.as_ref().map(|compiled| &compiled.compilation.lenient);
                self.with_indexes(path, |project| schema_file::hover(project, schema, path, text, offset))
            }
            Role::Document => {
                document::hover(&self.choose(path, text).ok()?.1.schema?.compilation.lenient, text, offset)
            }
            _ => None,
        }
    }

    /// Lends `work` the index of the schema file at `path`, of those beside it, and of the rest of its schema.
    fn with_indexes<T>(&self, path: &str, work: impl FnOnce(&[&Index]) -> T) -> T {
        let mut paths = std::collections::BTreeSet::from_iter(self.files.siblings(path));
        paths.extend(self.schema_with(path).ok().flatten().iter().flat_map(|schema| schema.files()).map(Into::into));
        let read = |path: &String| Some(Index::read(path, &self.files.read(path).ok()?.decode(path).ok()?));
        let indexes: Vec<_> = paths.iter().filter_map(read).collect();
        work(&indexes.iter().collect::<Vec<_>>())
    }

    /// The fixes of the problems on the lines of `range`, best first.
    pub(super) fn fixes(&self, path: &str, range: &Value) -> Option<Value> {
        // An edit must fit the newest text, which may not have been checked yet.
        let found = self.found.get(path).cloned().unwrap_or_else(|| self.check(path));
        let lines = Lines::new(self.files.text(path)?);
        let (first, last) = (range["start"]["line"].as_u64()? + 1, range["end"]["line"].as_u64()? + 1);
        let mut actions = Vec::new();
        for problem in found.iter().filter(|found| *found.location.file == *path) {
            let is_in_range = problem.location.range.start.line <= last && first <= problem.location.range.end.line;
            for (index, fix) in problem.fixes.iter().enumerate().filter(|_| is_in_range) {
                let edits =
                    fix.edits.iter().map(|edit| json!({ "range": lines.range(edit.range), "newText": edit.text }));
                actions.push(json!({
                    "title": fix.title,
                    "kind": "quickfix",
                    "isPreferred": index == 0,
                    "diagnostics": self.diagnostics(path, std::slice::from_ref(problem)),
                    "edit": { "changes": { self.files.uri_of(path): edits.collect::<Vec<_>>() } },
                }));
            }
        }
        Some(actions.into())
    }

    pub(super) fn format(&self, path: &str, options: &Value) -> Result<Option<Value>, Diagnostics> {
        let is_xml = matches!(self.files.role(path), Role::Document | Role::Schema | Role::Rules | Role::Catalog);
        let Some(text) = self.files.text(path).filter(|_| is_xml) else { return Ok(None) };
        let indent = options["tabSize"].as_u64().unwrap_or(2).min(16) as usize;
        let choice = self.choose(path, text).ok().filter(|_| self.files.role(path) == Role::Document);
        let schema = choice.and_then(|(_, choice)| choice.schema?.compilation.schema.clone());
        let formatted = format(path, text, FormatOptions::from(Layout::Indented(indent)).with_schema(schema))?;
        let whole = Lines::new(text).span(Span::new(0, text.len() as u64));
        Ok(Some(if formatted == text { json!([]) } else { json!([{ "range": whole, "newText": formatted }]) }))
    }
}

/// The protocol's number for a kind of completion.
fn item_kind(kind: Kind) -> u8 {
    match kind {
        Kind::Element => 5,
        Kind::Type => 7,
        Kind::Attribute => 10,
        _ => 12,
    }
}

/// It is not Markdown, so that a schema's documentation stays text.
fn plain_text(Description { title, documentation, facts }: &Description) -> Value {
    let facts = facts.iter().map(|(name, value)| format!("\n{name}: {value}"));
    let documentation = documentation.iter().map(|text| format!("\n\n{text}"));
    json!({ "kind": "plaintext", "value": title.clone() + &facts.chain(documentation).collect::<String>() })
}
