//! What a caller can choose about formatting.

use std::sync::Arc;

use crate::{Context, StartTag};

/// How a document is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Each child on its own line, this many spaces further in than its parent.
    Indented(usize),
    /// No line breaks or indentation between children.
    Minified,
}

impl Default for Layout {
    fn default() -> Self {
        Self::Indented(2)
    }
}

/// How to format. A [`Layout`] alone converts into this.
#[derive(Clone, Debug, Default)]
pub struct FormatOptions {
    /// How the document is laid out.
    pub layout: Layout,
    /// Whether to format a signed document, which breaks its signature, or one whose declared encoding is doubtful.
    pub force: bool,
    /// What tells which elements hold text. Without it the document itself has to show that.
    pub schema: Option<Arc<dyn Vocabulary>>,
}

impl FormatOptions {
    /// The same options, with a `Schema`.
    pub fn with_schema(self, schema: Option<impl Vocabulary + 'static>) -> Self {
        Self { schema: schema.map(|schema| Arc::new(schema) as _), ..self }
    }
}

impl From<Layout> for FormatOptions {
    fn from(layout: Layout) -> Self {
        Self { layout, ..Self::default() }
    }
}

/// A schema, as the formatter sees it.
pub trait Vocabulary: std::fmt::Debug + Send + Sync {
    /// A guide at the start of a document.
    fn guide(&self) -> Box<dyn ContentGuide>;
}

/// Follows the elements of one document through a [`Vocabulary`].
pub trait ContentGuide {
    /// See [`Handler::namespace_id`](crate::Handler::namespace_id).
    fn namespace_id(&self, uri: &str) -> u32;

    /// Opens an element, and tells whether it may hold text, if that is known.
    fn allows_text(&mut self, tag: &StartTag, context: &Context) -> Option<bool>;

    /// Closes the open element.
    fn end(&mut self);
}
