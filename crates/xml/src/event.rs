//! What the reader tells its handler. Everything is borrowed from the reader and lasts for one call.
//!
//! What comes out of an entity has the span of the reference in the document.

use xmlproof_diagnostics::Span;

/// The name of an element or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    /// As written, with its prefix.
    pub qualified: &'a str,
    /// The part after the prefix.
    pub local: &'a str,
    /// The number that the handler gave this name's namespace, so that comparing namespaces reads no text.
    pub namespace_id: u32,
    /// Where the name is written.
    pub span: Span,
    /// The binding that gives it its namespace.
    pub(crate) binding: u32,
}

impl<'a> Name<'a> {
    /// The part before the colon; empty when there is none.
    pub fn prefix(&self) -> &'a str {
        &self.qualified[..(self.qualified.len() - self.local.len()).saturating_sub(1)]
    }
}

/// An attribute. Namespace declarations are not attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'a> {
    /// Its name.
    pub name: Name<'a>,
    /// Its value, normalised and with references expanded.
    pub value: &'a str,
    /// The text between the quotes. A default from the DTD has the span of the element's name.
    pub value_span: Span,
}

/// A start tag, or an empty-element tag.
#[derive(Clone, Copy, Debug)]
pub struct StartTag<'a> {
    /// The element's name.
    pub name: Name<'a>,
    /// Its attributes, in the order written.
    pub attributes: &'a [Attribute<'a>],
    /// From `<` to `>`.
    pub span: Span,
    /// Whether it is written `<a/>`. An [`EndTag`] follows all the same.
    pub is_empty: bool,
}

/// The end of an element. Every start has one, also when the document lacks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EndTag {
    /// From `</` to `>`; the `/>` of an empty-element tag; empty where the tag is missing.
    pub span: Span,
    /// The name in the end tag, if there is one.
    pub name_span: Option<Span>,
}

/// Character data, with references expanded and line ends normalised.
///
/// An element's text comes in several pieces when comments, CDATA sections or entities divide it, or when it is long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text<'a> {
    /// The characters.
    pub value: &'a str,
    /// Where they are written.
    pub span: Span,
    /// Whether all are spaces, tabs and line ends.
    pub is_blank: bool,
    /// If set, the next event is an [`EndTag`], so a handler can use a whole value without copying it.
    pub is_last: bool,
}

/// What a document holds besides elements and text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup<'a> {
    /// The XML declaration.
    Declaration {
        /// The version, such as `1.0`.
        version: &'a str,
        /// The encoding's name as written.
        encoding: Option<&'a str>,
        /// What `standalone` says.
        standalone: Option<bool>,
    },
    /// The document type declaration, with its internal subset.
    Doctype,
    /// A comment's text, with line ends as saved.
    Comment(&'a str),
    /// A processing instruction.
    Instruction {
        /// Its name.
        target: &'a str,
        /// The rest, with line ends as saved.
        data: &'a str,
    },
    /// A CDATA section. Its characters follow as a [`Text`], unless there are none.
    CData,
    /// A reference, in content, to the entity of this name. The events of its replacement text follow.
    Reference(&'a str),
}
