//! An element of a rule file, and the places of what it says.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use xmlproof_diagnostics::{Location, Locator, Position, Span};
use xmlproof_protocol::rules::SCHEMATRON_NAMESPACES;
use xmlproof_xpath::{Node, Tree};

pub(crate) const XSLT_NAMESPACE: &str = "http://www.w3.org/1999/XSL/Transform";

pub(crate) struct File {
    pub path: Arc<str>,
    pub text: String,
    pub tree: Tree,
    /// The last place that was asked for. The next is counted from there.
    pub last: Cell<Position>,
}

/// An element or an attribute of a rule file.
#[derive(Clone, Copy)]
pub(crate) struct Site<'f> {
    pub node: Node<'f>,
    pub file: &'f File,
}

impl<'f> Site<'f> {
    /// Its local name, if it is Schematron's; otherwise empty.
    pub fn schematron_name(self) -> &'f str {
        if SCHEMATRON_NAMESPACES.contains(&self.node.namespace_uri()) { self.node.local_name() } else { "" }
    }

    /// Its local name, if it is XSLT's; otherwise empty.
    pub fn xslt_name(self) -> &'f str {
        if self.node.namespace_uri() == XSLT_NAMESPACE { self.node.local_name() } else { "" }
    }

    pub fn at(self, node: Node<'f>) -> Self {
        Self { node, ..self }
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.node.elements().map(move |node| self.at(node))
    }

    pub fn attribute(self, name: &str) -> Option<Self> {
        self.node.attribute(name).map(|node| self.at(node))
    }

    /// An attribute's value without the blanks around it.
    pub fn word(self, name: &str) -> Option<&'f str> {
        self.node.attribute(name).map(|attribute| attribute.text().trim_ascii())
    }

    pub fn location(self) -> Location {
        self.locate(self.node.span())
    }

    fn locate(self, span: Span) -> Location {
        let range = Locator::resuming(&self.file.text, self.file.last.get()).range(span);
        self.file.last.set(range.start);
        Location::new(self.file.path.clone(), range)
    }

    /// Where some bytes of an attribute's value are written.
    pub fn part(self, bytes: Range<usize>) -> Location {
        let span = self.node.value_span();
        let (written, value) = (self.file.text.get(span.indices()).unwrap_or_default(), self.node.text());
        let offset = |wanted: usize| {
            let mut rest = written;
            for _ in value.char_indices().take_while(|&(at, _)| at < wanted) {
                let length = match rest.chars().next() {
                    Some('&') => rest.find(';').map_or(1, |end| end + 1),
                    Some('\r') if rest.starts_with("\r\n") => 2,
                    other => other.map_or(0, char::len_utf8),
                };
                rest = &rest[length..];
            }
            span.start + (written.len() - rest.len()) as u64
        };
        self.locate(Span::new(offset(bytes.start), offset(bytes.end)))
    }
}
