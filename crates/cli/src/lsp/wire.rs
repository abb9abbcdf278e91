//! Places and diagnostics as the protocol writes them. Its lines count from 0, and its columns in UTF-16 units.

use serde_json::{Value, json};
use xmlproof::Diagnostic;
use xmlproof::diagnostics::{Location, Locator, Range, Setting, Span};
use xmlproof::validate::Resolver;
use xmlproof::validate::codes::NO_SCHEMA;

use super::Server;
use crate::report::help::option;

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

/// A text, and where each of its lines starts.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect() }
    }

    /// The byte offset of a position. One past the end of its line means that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let Some(&start) = self.starts.get(position["line"].as_u64()? as usize) else { return Some(self.text.len()) };
        let line = self.text[start..].split(['\n', '\r']).next()?;
        Some(start + Locator::new(line).offset_of_utf16(position["character"].as_u64()? as usize) as usize)
    }

    fn position(&self, offset: u64) -> Value {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.text[self.starts[line]..offset];
        json!({ "line": line, "character": Locator::new(before).utf16_offset(before.len() as u64) })
    }

    pub fn span(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    pub fn range(&self, range: Range) -> Value {
        self.span(Span::new(range.start.offset, range.end.offset))
    }
}

impl Server {
    /// Lends `work` the lines of any file; none if it cannot be read.
    fn with_lines<T>(&self, path: &str, work: impl FnOnce(&Lines) -> T) -> T {
        let source = self.files.read(path).unwrap_or_else(|_| "".into());
        work(&Lines::new(&source.decode(path).unwrap_or_default()))
    }

    pub(super) fn location(&self, Location { file, range }: &Location) -> Value {
        json!({ "uri": self.files.uri_of(file), "range": self.with_lines(file, |lines| lines.range(*range)) })
    }

    /// The diagnostics of the file at `path`.
    pub(super) fn diagnostics(&self, path: &str, diagnostics: &[Diagnostic]) -> Vec<Value> {
        // A thousand errors often break one rule, whose file is then read once.
        let mut places = std::collections::HashMap::new();
        self.with_lines(path, |lines| {
            let convert = |diagnostic: &Diagnostic| {
                let related = diagnostic.related.iter().map(|related| (related.message.as_str(), &related.location));
                let related = related.chain(diagnostic.schema_location.iter().map(|rule| ("the rule is here", rule)));
                let related = related.map(|(message, place)| {
                    let location = places.entry(place.clone()).or_insert_with(|| match *place.file == *path {
                        true => json!({ "uri": self.files.uri_of(path), "range": lines.range(place.range) }),
                        false => self.location(place),
                    });
                    json!({ "message": message, "location": location })
                });
                json!({
                    "range": lines.range(diagnostic.location.range),
                    "severity": severity(diagnostic),
                    "source": "xmlproof",
                    "code": diagnostic.code,
                    "message": message(diagnostic),
                    "relatedInformation": related.collect::<Vec<_>>(),
                })
            };
            diagnostics.iter().map(convert).collect()
        })
    }
}

/// Much XML has no schema and needs none, so in an editor that is no error.
fn severity(diagnostic: &Diagnostic) -> u8 {
    match diagnostic.is_error() {
        true if diagnostic.is(NO_SCHEMA) => INFORMATION,
        true => ERROR,
        false => WARNING,
    }
}

fn message(diagnostic: &Diagnostic) -> String {
    let Some(help) = &diagnostic.help else { return diagnostic.message.clone() };
    let way_out = diagnostic.setting.and_then(project_key).map(|key| format!(" (`{key}` in xmlproof.toml)"));
    format!("{}\n{help}{}", diagnostic.message, way_out.unwrap_or_default())
}

fn project_key(setting: Setting) -> Option<&'static str> {
    let has_key = matches!(setting, Setting::Catalog | Setting::Payload | Setting::Schema | Setting::XsdVersion);
    has_key.then(|| option(setting).trim_start_matches('-'))
}
