//! What a handler may ask about the place of an event. Nothing here is worked out until it is asked for.

use std::sync::Arc;

use xmlproof_diagnostics::{Location, Locator, Position, Range, Span};

use crate::Name;
use crate::dtd::Dtd;
use crate::namespaces::{Binding, Namespaces};
use crate::open::OpenElements;
use crate::syntax::problem::shorten;

/// How many steps a path shows at its start, and again at its end, when it has more.
const PATH_STEPS: usize = 100;

/// The stretch of decoded text that is being read.
#[derive(Debug)]
pub(crate) struct Window<'a> {
    pub text: &'a str,
    /// The offset of `text` in the document.
    pub base: u64,
    pub locator: Locator<'a>,
}

impl<'a> Window<'a> {
    pub fn new(text: &'a str, origin: Position) -> Self {
        Self { text, base: origin.offset, locator: Locator::window(text.as_bytes(), origin) }
    }

    #[inline]
    pub fn source(&self, span: Span) -> Option<&'a str> {
        let index = |offset: u64| usize::try_from(offset.checked_sub(self.base)?).ok();
        self.text.get(index(span.start)?..index(span.end)?)
    }
}

/// What is known of the document so far.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub file: Arc<str>,
    pub open: OpenElements,
    pub namespaces: Namespaces,
    pub dtd: Dtd,
    pub is_in_entity: bool,
    pub is_recovered: bool,
    pub released: Span,
}

impl Document {
    #[inline(always)]
    pub fn context<'a>(&'a self, window: &'a Window<'a>) -> Context<'a> {
        Context { document: self, window }
    }
}

/// The reader's knowledge at one event.
///
/// The *window* is the text that the reader holds. It has every event since the last
/// [`Handler::release`](crate::Handler::release).
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    document: &'a Document,
    window: &'a Window<'a>,
}

impl<'a> Context<'a> {
    /// The document's name.
    pub fn file(&self) -> &'a Arc<str> {
        &self.document.file
    }

    /// The line and column of an offset in the window.
    pub fn position(&self, offset: u64) -> Position {
        self.window.locator.position(offset)
    }

    /// The lines and columns of a span in the window.
    pub fn range(&self, span: Span) -> Range {
        self.window.locator.range(span)
    }

    /// The file, lines and columns of a span in the window.
    pub fn location(&self, span: Span) -> Location {
        Location::new(self.file().clone(), self.range(span))
    }

    /// The text as written, if all of `span` is in the window.
    #[inline]
    pub fn source(&self, span: Span) -> Option<&'a str> {
        self.window.source(span)
    }

    /// During [`Handler::release`](crate::Handler::release), the part of the window that is dropped.
    pub fn released(&self) -> Span {
        self.document.released
    }

    /// The rest of the window, from `offset`. It may reach past the last event.
    pub(crate) fn text_from(&self, offset: u64) -> &'a str {
        self.source(Span::new(offset, self.window.base + self.window.text.len() as u64)).unwrap_or_default()
    }

    /// How many elements are open. In the root's start and end events it is 1.
    #[inline]
    pub fn depth(&self) -> usize {
        self.document.open.depth()
    }

    /// The open element at `level`, where the root is at 0.
    #[inline]
    pub fn element(&self, level: usize) -> Option<OpenElement<'a>> {
        (level < self.depth()).then_some(OpenElement { context: *self, level })
    }

    /// The innermost open element.
    #[inline]
    pub fn current(&self) -> Option<OpenElement<'a>> {
        self.element(self.depth().checked_sub(1)?)
    }

    /// The element that holds the current one.
    pub fn parent(&self) -> Option<OpenElement<'a>> {
        self.element(self.depth().checked_sub(2)?)
    }

    /// The open elements, from the root inwards.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = OpenElement<'a>> + ExactSizeIterator + use<'a> {
        let context = *self;
        (0..self.depth()).map(move |level| OpenElement { context, level })
    }

    /// The qualified names of the open elements, as `/order/status`. The middle of a very long path is left out.
    pub fn path(&self) -> String {
        let step = |level| ["/".into(), shorten(self.document.open.name(level, self.window))];
        let head = self.depth().min(PATH_STEPS);
        let tail = self.depth().saturating_sub(PATH_STEPS).max(head);
        let gap = (tail > head).then(|| "/…".into());
        (0..head).flat_map(step).chain(gap).chain((tail..self.depth()).flat_map(step)).collect()
    }

    /// The namespace that `prefix` stands for, and the handler's number for it.
    ///
    /// The empty prefix gives the default namespace, which is empty when there is none.
    #[inline]
    pub fn resolve_prefix(&self, prefix: &str) -> Option<(&'a str, u32)> {
        let resolved = self.document.namespaces.resolve(prefix.as_bytes())?;
        Some((self.document.namespaces.uri(resolved.binding), resolved.namespace_id))
    }

    /// The namespace of a name in the current tag; empty when it has none.
    #[inline]
    pub fn namespace_of(&self, name: &Name) -> &'a str {
        self.document.namespaces.uri(name.binding)
    }

    /// A prefix that stands for `uri` here. The empty prefix, which serves only elements, is preferred.
    pub fn prefix_for(&self, uri: &str) -> Option<&'a str> {
        if self.resolve_prefix("")?.0 == uri {
            Some("")
        } else {
            self.attribute_prefix_for(uri).filter(|prefix| !prefix.is_empty())
        }
    }

    /// A prefix that gives an attribute the namespace `uri` here.
    pub fn attribute_prefix_for(&self, uri: &str) -> Option<&'a str> {
        let declared = || self.bindings().find(|binding| binding.uri == uri && !binding.prefix.is_empty());
        if uri.is_empty() { Some("") } else { declared().map(|binding| binding.prefix) }
    }

    /// The bindings in scope, innermost first. They always include `xml` and the empty prefix.
    pub fn bindings(&self) -> impl Iterator<Item = Binding<'a>> + use<'a> {
        self.document.namespaces.in_scope()
    }

    /// How many bindings there are, hidden ones included, and a number that changes whenever they do.
    #[inline]
    pub fn binding_count_and_revision(&self) -> (u32, u64) {
        (self.document.namespaces.count(), self.document.namespaces.changes)
    }

    /// The namespace declarations on the current element's start tag, in the order written.
    #[inline]
    pub fn declarations(&self) -> impl ExactSizeIterator<Item = Binding<'a>> + use<'a> {
        let namespaces = &self.document.namespaces;
        let first = self.document.open.current().map_or(namespaces.count(), |element| element.outer_bindings);
        (first..namespaces.count()).map(|index| namespaces.binding(index))
    }

    /// Whether the DTD declares `name` as an entity with a notation.
    pub fn is_unparsed_entity(&self, name: &str) -> bool {
        self.document.dtd.is_unparsed(name)
    }

    /// Whether the event comes out of an entity. Its spans are then those of the reference, and must not be edited.
    #[inline]
    pub fn is_in_entity(&self) -> bool {
        self.document.is_in_entity
    }

    /// Whether the event is a guess at what malformed text meant. The mistake has been reported.
    #[inline]
    pub fn is_recovered(&self) -> bool {
        self.document.is_recovered
    }
}

/// An element that has started and not yet ended. What it tells stays right after its window is gone.
#[derive(Clone, Copy, Debug)]
pub struct OpenElement<'a> {
    context: Context<'a>,
    level: usize,
}

impl<'a> OpenElement<'a> {
    /// Its qualified name.
    pub fn name(&self) -> &'a str {
        self.context.document.open.name(self.level, self.context.window)
    }

    /// The bytes of the name in its start tag.
    #[inline]
    pub fn name_span(&self) -> Span {
        self.context.document.open.name_span(self.level)
    }

    /// Where the name in its start tag is.
    pub fn name_range(&self) -> Range {
        self.context.document.open.name_range(self.level, self.context.window)
    }

    /// Where its start tag is.
    pub fn tag_range(&self) -> Range {
        self.context.document.open.tag_range(self.level, self.context.window)
    }
}
