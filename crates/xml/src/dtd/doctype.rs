//! The document type declaration, and the way through its internal subset and parameter entities (2.8).

use xmlproof_diagnostics::Span;
use xmlproof_diagnostics::wording::quote;

use super::declarations::{self, Step, expect, expected, external_id, name, space};
use super::expansion::Frame;
use super::{Dtd, Expansion, Replacement};
use crate::codes::{MALFORMED_DOCTYPE, UNDECLARED_ENTITY};
use crate::syntax::cursor::Cursor;
use crate::syntax::markup::{self, skip_to_close};
use crate::syntax::problem::Problem;

/// Reads `<!DOCTYPE …>` whole.
pub fn read_doctype(cursor: &mut Cursor, is_standalone: bool, expansion: &mut Expansion) -> Dtd {
    let mut subset = Subset { dtd: Dtd { is_standalone, ..Dtd::default() }, expansion };
    let start = cursor.at;
    cursor.eat("<!DOCTYPE");
    let opener = cursor.span_from(start);
    if subset.header(cursor).is_none() {
        cursor.take_while(|character| !matches!(character, '[' | '>' | '<'));
    }
    let is_closed = !cursor.eat("[") || subset.read(cursor);
    let was_damaged = cursor.findings.is_damaged;
    if is_closed {
        cursor.skip_space();
        if was_damaged || expect(cursor, ">").is_none() {
            skip_to_close(cursor);
        }
    } else if !was_damaged {
        cursor
            .error(|_| Problem::new(MALFORMED_DOCTYPE, opener, "the DOCTYPE is never closed").help("end it with `]>`"));
    }
    Dtd { is_damaged: cursor.findings.is_damaged, ..subset.dtd }
}

struct Subset<'a> {
    dtd: Dtd,
    expansion: &'a mut Expansion,
}

impl Subset<'_> {
    fn header(&mut self, cursor: &mut Cursor) -> Step {
        space(cursor)?;
        name(cursor)?;
        if cursor.skip_space() && (cursor.is_at("SYSTEM") || cursor.is_at("PUBLIC")) {
            self.dtd.has_external_subset = true;
            external_id(cursor, false)?;
            cursor.skip_space();
        }
        if cursor.is_at("[") || cursor.is_at(">") {
            Some(())
        } else {
            expected(cursor, "`SYSTEM`, `PUBLIC`, `[` or `>`")
        }
    }

    /// Reads up to and with the `]`, and tells whether there is one.
    fn read(&mut self, cursor: &mut Cursor) -> bool {
        while !self.expansion.is_past_limit {
            cursor.skip_space();
            let is_at_element = cursor.is_at("<") && !cursor.is_at("<!") && !cursor.is_at("<?");
            if cursor.peek().is_none() || is_at_element {
                break;
            } else if cursor.eat("]") {
                return true;
            }
            let start = cursor.at;
            if let Some(frame) = self.item(cursor) {
                self.expand(frame, cursor.span_from(start), cursor);
            }
        }
        false
    }

    fn expand(&mut self, outermost: Frame, reference: Span, cursor: &mut Cursor) {
        let mut frames = vec![outermost];
        while let Some(frame) = frames.last_mut().filter(|_| !self.expansion.is_past_limit) {
            let text = frame.text.clone();
            let mut inner = cursor.enter(&text, frame.at, reference);
            inner.skip_space();
            if inner.peek().is_some() {
                let nested = self.item(&mut inner);
                frame.at = inner.at;
                frames.extend(nested);
            } else {
                self.expansion.leave(frame);
                frames.pop();
            }
            cursor.absorb(inner.findings);
        }
    }

    /// Reads one declaration or reference. If that is to a parameter entity with text, it starts on that.
    fn item(&mut self, cursor: &mut Cursor) -> Option<Frame> {
        let start = cursor.at;
        let read = if cursor.is_at("<!--") {
            Some(markup::comment(cursor)).and(Some(None))
        } else if cursor.is_at("<?") {
            Some(markup::instruction(cursor)).and(Some(None))
        } else if cursor.is_at("%") {
            self.parameter_reference(cursor)
        } else {
            declarations::read(cursor, &mut self.dtd, self.expansion).and(Some(None))
        };
        if read.is_none() {
            self.dtd.is_damaged = true;
            cursor.at = cursor.at.max(cursor.text.ceil_char_boundary(start + 1));
            while !(cursor.peek().is_none() || cursor.is_at("<!") || cursor.is_at("]>") || cursor.eat(">")) {
                cursor.at = cursor.text.ceil_char_boundary(cursor.at + 1);
            }
        }
        read.flatten()
    }

    fn parameter_reference(&mut self, cursor: &mut Cursor) -> Step<Option<Frame>> {
        let start = cursor.at;
        cursor.eat("%");
        let name = name(cursor)?;
        expect(cursor, ";")?;
        let span = cursor.span_from(start);
        self.dtd.has_parameter_reference = true;
        match self.dtd.parameter.get(name) {
            Some(&index) if matches!(self.dtd.entities[index].replacement, Replacement::Internal(_)) => {
                return Some(self.expansion.enter(&self.dtd, index, name, span, cursor));
            }
            None if self.dtd.is_standalone => cursor.error(|_| {
                let message = format!("the parameter entity {} is not declared", quote(name));
                Problem::new(UNDECLARED_ENTITY, span, message).rule("wfc-entity-declared")
            }),
            _ => self.dtd.has_unread_entity = true,
        }
        Some(None)
    }
}
