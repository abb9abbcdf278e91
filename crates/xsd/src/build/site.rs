//! A schema element together with the document that gives it its namespace and defaults.

use xmlproof_xml::split_qname;

use crate::components::{Derivations, NamespaceId};
use crate::load::Document;
use crate::syntax::SchemaNode;
use crate::vocabulary::Construct;

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub node: SchemaNode<'a>,
    pub document: &'a Document,
    /// The document's `xs:schema`. For an overriding definition it is that of the overridden document.
    pub schema: SchemaNode<'a>,
    /// The top-level definition that it is in.
    pub definition: Option<usize>,
}

impl<'a> std::ops::Deref for Site<'a> {
    type Target = SchemaNode<'a>;

    fn deref(&self) -> &SchemaNode<'a> {
        &self.node
    }
}

impl<'a> Site<'a> {
    pub fn at(self, node: SchemaNode<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn children(self) -> impl Iterator<Item = Site<'a>> {
        self.node.children().map(move |node| self.at(node))
    }

    pub fn children_of(self, constructs: &'static [Construct]) -> impl Iterator<Item = Site<'a>> {
        self.children().filter(|child| constructs.contains(&child.construct()))
    }

    pub fn child(self, constructs: &'static [Construct]) -> Option<Site<'a>> {
        self.children_of(constructs).next()
    }

    /// The namespace and local part of a qualified name whose prefix has been checked.
    pub fn expand(self, name: &'a str) -> (NamespaceId, &'a str) {
        let (prefix, local) = split_qname(name);
        match self.namespace_of(prefix).unwrap_or(NamespaceId::NONE) {
            NamespaceId::NONE if self.document.is_chameleon => (self.document.namespace, local),
            namespace => (namespace, local),
        }
    }

    /// Its `block` or `final`, or else the schema's default for that, as far as it is among `relevant`.
    pub fn derivations(self, attribute: &str, default: &str, relevant: Derivations) -> Derivations {
        let words = self.text(attribute).or_else(|| self.schema.text(default)).unwrap_or("").split_ascii_whitespace();
        let meaning = |word| match word {
            "extension" => Derivations::EXTENSION,
            "restriction" => Derivations::RESTRICTION,
            "substitution" => Derivations::SUBSTITUTION,
            "list" => Derivations::LIST,
            "union" => Derivations::UNION,
            _ => relevant,
        };
        words.map(meaning).fold(Derivations::NONE, Derivations::with).among(relevant)
    }
}
