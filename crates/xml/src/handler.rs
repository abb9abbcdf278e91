//! Who is told what the reader finds.

use xmlproof_diagnostics::{Diagnostic, Diagnostics, Span};

use crate::{Ahead, Context, EndTag, Markup, Rest, StartTag, Text, Unread};

/// Receives a document's events in order. Starts and ends always balance, whatever the document holds.
pub trait Handler {
    /// The number that names in the namespace `uri` will carry. No namespace is the empty `uri`.
    ///
    /// Asked once per declaration, and at the start of a document for no namespace and for that of `xml:`.
    fn namespace_id(&mut self, _uri: &str) -> u32 {
        0
    }

    /// An element starts. It is already the current one in `context`.
    fn start(&mut self, tag: &StartTag, context: &Context);

    /// Comes instead of [`Self::start`] for most tags that are faultless and declare no namespace.
    ///
    /// A handler that returns the element's [`Rest`] has dealt with all of it, and gets no event for its text or its end.
    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, _ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        self.start(tag, context);
        None
    }

    /// Whether to call [`Self::take_children`] now. Asked before most tags.
    #[inline(always)]
    fn wants_unread(&mut self) -> bool {
        false
    }

    /// Deals with whole children of the current element, and the text before each, and returns the place after them.
    ///
    /// They get no events, and the reader does not check them: the handler must know them to be well-formed.
    fn take_children<'a>(&mut self, unread: Unread<'a>, _context: &Context) -> Unread<'a> {
        unread
    }

    /// An element ends. It is still the current one in `context`, and its namespace declarations still hold.
    fn end(&mut self, tag: &EndTag, context: &Context);

    /// Character data inside the root element. It is never empty.
    fn text(&mut self, text: &Text, context: &Context);

    /// Anything else, such as a comment.
    fn markup(&mut self, _markup: Markup, _span: Span, _context: &Context) {}

    /// Whether an end tag with another name than the current element's ends it all the same, since its start tag is the one
    /// that is misspelt. Only a handler that knows which names are right can tell.
    fn is_meant_for_current(&self, _end_name: &str, _context: &Context) -> bool {
        false
    }

    /// A syntax error or a warning. It comes before the event of the tag or text that holds it.
    fn error(&mut self, diagnostic: Diagnostic);

    /// Whether further errors are kept. If not, they come without words or place, only to be counted.
    fn has_room(&self) -> bool {
        true
    }

    /// Whether several elements may stand at the top, as in a fragment.
    fn allows_several_roots(&self) -> bool {
        false
    }

    /// The reader is about to drop a window of text, or the document has ended.
    ///
    /// This is the last chance to turn the spans of past events into ranges.
    fn release(&mut self, _context: &Context) {}
}

impl<H: Handler + ?Sized> Handler for &mut H {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        H::namespace_id(self, uri)
    }
    fn start(&mut self, tag: &StartTag, context: &Context) {
        H::start(self, tag, context);
    }
    fn end(&mut self, tag: &EndTag, context: &Context) {
        H::end(self, tag, context);
    }
    fn text(&mut self, text: &Text, context: &Context) {
        H::text(self, text, context);
    }
    fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        H::markup(self, markup, span, context);
    }
    fn is_meant_for_current(&self, end_name: &str, context: &Context) -> bool {
        H::is_meant_for_current(self, end_name, context)
    }
    fn error(&mut self, diagnostic: Diagnostic) {
        H::error(self, diagnostic);
    }
    fn has_room(&self) -> bool {
        H::has_room(self)
    }
    fn allows_several_roots(&self) -> bool {
        H::allows_several_roots(self)
    }
    fn release(&mut self, context: &Context) {
        H::release(self, context);
    }
}

/// The handler that only collects syntax errors.
#[derive(Clone, Debug, Default)]
pub struct WellFormed(pub Diagnostics);

impl Handler for WellFormed {
    fn start(&mut self, _: &StartTag, _: &Context) {}
    fn end(&mut self, _: &EndTag, _: &Context) {}
    fn text(&mut self, _: &Text, _: &Context) {}
    fn error(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }
    fn has_room(&self) -> bool {
        self.0.has_room()
    }
}
