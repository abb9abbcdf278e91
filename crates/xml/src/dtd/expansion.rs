//! Replaces entity references (4.4) within the limit on expansion, and normalises attribute values (3.3.3).

use std::ops::Range;
use std::sync::Arc;

use xmlproof_diagnostics::limits::{ENTITY_EXPANSION_BYTES, ENTITY_EXPANSION_FACTOR};
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{LIMIT_EXCEEDED, Span, uses_fast_paths};

use super::{Dtd, Replacement};
use crate::codes::{EXTERNAL_ENTITY, INVALID_ENTITY, UNDECLARED_ENTITY};
use crate::scan;
use crate::syntax::cursor::Cursor;
use crate::syntax::problem::{Problem, shorten};
use crate::syntax::reference::{self, Reference};
use crate::syntax::text::unescaped_less_than;

/// The entities of HTML that most often stray into XML.
const HTML_ENTITIES: [(&str, char); 20] = [
    ("nbsp", '\u{A0}'),
    ("copy", '©'),
    ("reg", '®'),
    ("trade", '™'),
    ("euro", '€'),
    ("pound", '£'),
    ("deg", '°'),
    ("ndash", '–'),
    ("mdash", '—'),
    ("hellip", '…'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("eacute", 'é'),
    ("egrave", 'è'),
    ("auml", 'ä'),
    ("ouml", 'ö'),
    ("uuml", 'ü'),
    ("szlig", 'ß'),
];
/// How many declared names are searched for one that a reference misspells.
const NEAR_MISS_CANDIDATES: usize = 1000;

/// A place in the replacement text of an entity.
#[derive(Debug)]
pub struct Frame {
    pub text: Arc<str>,
    pub at: usize,
    entity: usize,
}

/// Which entities are being expanded, and how much text the DTD has added to the document.
#[derive(Debug, Default)]
pub struct Expansion {
    is_open: Vec<bool>,
    added_bytes: u64,
    pub is_past_limit: bool,
}

impl Expansion {
    /// Counts text that the DTD adds at `span`, and tells whether that is still within the limit.
    pub fn add(&mut self, bytes: usize, span: Span, cursor: &mut Cursor) -> bool {
        self.added_bytes += bytes as u64;
        let allowed = (ENTITY_EXPANSION_BYTES as u64).max(span.end * ENTITY_EXPANSION_FACTOR as u64);
        if self.added_bytes > allowed && !std::mem::replace(&mut self.is_past_limit, true) {
            cursor.error(|_| {
                let message = format!(
                    "entity expansion is past the limit of {} MB, or {ENTITY_EXPANSION_FACTOR} times the bytes read",
                    ENTITY_EXPANSION_BYTES / 1_000_000
                );
                Problem::new(LIMIT_EXCEEDED, span, message)
            });
        }
        !self.is_past_limit
    }

    /// Starts on the general entity `name`, or reports why it cannot be.
    pub fn enter_general(
        &mut self,
        dtd: &Dtd,
        name: &str,
        span: Span,
        in_value: bool,
        cursor: &mut Cursor,
    ) -> Option<Frame> {
        let is_visible = |&index: &usize| !(dtd.is_standalone && dtd.entities[index].is_declared_in_entity);
        let Some(index) = dtd.general.get(name).copied().filter(is_visible) else {
            report_undeclared(dtd, name, span, cursor);
            return None;
        };
        let problem =
            |code, complaint: &str| Problem::new(code, span, format!("the entity {} {complaint}", quote(name)));
        match dtd.entities[index].replacement {
            Replacement::Internal(_) => return self.enter(dtd, index, name, span, cursor),
            Replacement::Unparsed => cursor.error(|_| problem(INVALID_ENTITY, "is not XML").rule("wfc-parsed-entity")),
            Replacement::External if in_value => cursor.error(|_| {
                problem(INVALID_ENTITY, "is external, so an attribute cannot use it")
                    .rule("wfc-no-external-entity-references")
            }),
            Replacement::External => cursor.error(|_| {
                problem(EXTERNAL_ENTITY, "is external, and external entities are never opened")
                    .help("put its text in the document")
            }),
        }
        None
    }

    /// Starts on the entity at `index` if it is internal.
    pub(super) fn enter(
        &mut self,
        dtd: &Dtd,
        index: usize,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
    ) -> Option<Frame> {
        let Replacement::Internal(text) = &dtd.entities[index].replacement else { return None };
        self.is_open.resize(dtd.entities.len(), false);
        if self.is_open[index] {
            let message = || format!("the entity {} refers to itself", quote(name));
            cursor.error(|_| Problem::new(INVALID_ENTITY, span, message()).rule("wfc-no-recursion"));
            return None;
        }
        self.is_open[index] = self.add(text.len(), span, cursor);
        self.is_open[index].then(|| Frame { text: text.clone(), at: 0, entity: index })
    }

    pub fn leave(&mut self, frame: &Frame) {
        self.is_open[frame.entity] = false;
    }

    /// Appends the value that is written at `range`, with references replaced and white space as spaces.
    pub fn normalize(&mut self, dtd: &Dtd, cursor: &mut Cursor, range: Range<usize>, output: &mut String) {
        let plain_end =
            scan::value_end(cursor.text.as_bytes(), range.start, scan::byte(cursor.text.as_bytes(), range.end));
        if plain_end == range.end && !cursor.is_xml_1_1 && uses_fast_paths() {
            return output.push_str(&cursor.text[range]);
        }
        let resume_at = std::mem::replace(&mut cursor.at, range.start);
        while let Some((name, span)) = value_part(cursor, range.end, output) {
            let mut frames = Vec::from_iter(self.enter_general(dtd, name, span, true, cursor));
            while let Some(frame) = frames.last_mut().filter(|_| !self.is_past_limit) {
                let text = frame.text.clone();
                let mut inner = cursor.enter(&text, frame.at, span);
                if let Some((name, _)) = value_part(&mut inner, text.len(), output) {
                    frame.at = inner.at;
                    frames.extend(self.enter_general(dtd, name, span, true, &mut inner));
                } else {
                    self.leave(frame);
                    frames.pop();
                }
                cursor.absorb(inner.findings);
            }
        }
        cursor.at = resume_at;
    }
}

/// Appends part of an attribute value: up to `end`, or up to a reference to an entity, which it takes and returns.
fn value_part<'a>(cursor: &mut Cursor<'a>, end: usize, output: &mut String) -> Option<(&'a str, Span)> {
    let mut has_less_than = false;
    while cursor.at < end {
        let start = cursor.at;
        let stop =
            memchr::memchr2(b'&', b'<', &cursor.text.as_bytes()[start..end]).map_or(end, |length| start + length);
        let written = output.len();
        cursor.push_literal(start..stop, output);
        if memchr::memchr3(b'\t', b'\n', b'\r', &output.as_bytes()[written..]).is_some() {
            let spaced = output[written..].replace(['\t', '\n', '\r'], " ");
            output.replace_range(written.., &spaced);
        }
        cursor.at = stop;
        if stop == end {
            break;
        } else if cursor.eat("<") {
            if !std::mem::replace(&mut has_less_than, true) {
                let help = "write `&lt;` in an attribute's value";
                cursor
                    .error(|cursor| unescaped_less_than(cursor, stop).help(help).rule("wfc-no-lt-in-attribute-values"));
            }
            output.push('<');
        } else {
            match reference::read(cursor) {
                Reference::Character(character) | Reference::Predefined(character) => output.push(character),
                Reference::Entity(name) => return Some((name, cursor.span_from(stop))),
            }
        }
    }
    None
}

/// Leaves single spaces between the tokens of the value that starts at `start`.
pub fn collapse_spaces(text: &mut String, start: usize) {
    let value = &text[start..];
    if value.starts_with(' ') || value.ends_with(' ') || value.contains("  ") {
        let collapsed = value.split(' ').filter(|token| !token.is_empty()).collect::<Vec<_>>().join(" ");
        text.replace_range(start.., &collapsed);
    }
}

fn report_undeclared(dtd: &Dtd, name: &str, span: Span, cursor: &mut Cursor) {
    let message = || format!("the entity `&{};` is not declared", shorten(name));
    let with_way_out = |problem: Problem| {
        let declared = dtd.general.keys().filter(|_| dtd.general.len() <= NEAR_MISS_CANDIDATES).map(|name| &**name);
        let mut names: Vec<&str> = declared.chain(["amp", "lt", "gt", "quot", "apos"]).collect();
        tiny_sort::stable::sort(&mut names);
        match (HTML_ENTITIES.iter().find(|(html, _)| *html == name), near_miss(name, names, |name| name)) {
            (Some(&(_, character)), _) => {
                problem.help("XML does not know the entities of HTML").replace_with(&format!("&#{};", character as u32))
            }
            (_, Some(near)) if near != name => problem.replace_with(&format!("&{near};")),
            _ => problem.help("write the character itself, or `&amp;` for a plain `&`"),
        }
    };
    if dtd.is_damaged {
        cursor.findings.is_damaged = true;
    } else if !dtd.is_standalone && (dtd.has_external_subset || dtd.has_unread_entity) {
        let message = || format!("{} here, and external DTDs are never opened", message());
        cursor.error(|_| with_way_out(Problem::new(EXTERNAL_ENTITY, span, message())));
    } else if !dtd.is_standalone && dtd.has_parameter_reference {
        // Once a DTD uses parameter entities, this breaks only a validity constraint (4.1).
        cursor.warn(|_| {
            with_way_out(Problem::warning(UNDECLARED_ENTITY, span, message() + ", so it stands for nothing"))
        });
    } else {
        cursor.error(|_| with_way_out(Problem::new(UNDECLARED_ENTITY, span, message()).rule("wfc-entity-declared")));
    }
}
