//! Keeps the text of the open elements after the reader has dropped it, for the fixes that move or quote it.
//!
//! Only elements of up to [`LONGEST_ELEMENT`] bytes are kept, so of a long feed that is one record at a time. Whether an
//! element's text is at hand depends on its length alone, and not on where the chunks were cut.

use std::borrow::Cow;

use xmlproof_diagnostics::Span;
use xmlproof_xml::Context;

const LONGEST_ELEMENT: u64 = 2_000_000;

#[derive(Default)]
pub(super) struct RecentText {
    text: String,
    /// The offset of `text` in the document. It ends where the reader's window starts.
    start: u64,
    /// The open elements before this level are known to be too long.
    level: usize,
}

impl RecentText {
    pub fn clear(&mut self) {
        self.text.clear();
        (self.start, self.level) = (0, 0);
    }

    /// Takes what is still needed of the text that the reader drops.
    pub fn release(&mut self, context: &Context) {
        let released = context.released();
        let start_of = |level| context.element(level).map(|open| open.name_span().start.saturating_sub(1));
        let is_too_long = |level| start_of(level).is_some_and(|start| start + LONGEST_ELEMENT < released.end);
        while self.level > 0 && !is_too_long(self.level - 1) {
            self.level -= 1;
        }
        while is_too_long(self.level) {
            self.level += 1;
        }
        let needed = start_of(self.level).unwrap_or(released.end);
        if needed >= released.start {
            self.text.clear();
            self.start = needed;
        } else if let Some(dead) = needed.checked_sub(self.start).filter(|&dead| dead > LONGEST_ELEMENT) {
            self.text.drain(..self.text.floor_char_boundary(dead as usize));
            self.start = released.start - self.text.len() as u64;
        }
        self.text.push_str(context.source(Span::new(needed.max(released.start), released.end)).unwrap_or_default());
    }

    /// The text from the start of an open element up to the current event.
    pub fn get<'a>(&self, span: Span, context: &Context<'a>) -> Option<Cow<'a, str>> {
        if span.end.checked_sub(span.start)? > LONGEST_ELEMENT {
            return None;
        }
        context.source(span).map(Cow::Borrowed).or_else(|| {
            let earlier = self.text.get(usize::try_from(span.start.checked_sub(self.start)?).ok()?..)?;
            Some([earlier, context.source(Span::new(span.start + earlier.len() as u64, span.end))?].concat().into())
        })
    }
}
