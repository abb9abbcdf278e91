//! What a schema file defines and brings in, read from its text alone.
//!
//! It is the one such scan. It serves while a file is too broken to compile: to find an import, to choose a schema for
//! a document, and to complete names.

use xmlproof_diagnostics::{Diagnostic, Location};
use xmlproof_xml::{Context, EndTag, Handler, Reader, Source, StartTag, Text};

use super::resolve_location;
use crate::components::{Space, XSD_NAMESPACE};
use crate::syntax::{is_embedded_schema, is_wsdl_root};
use crate::vocabulary::Construct;

/// The outline of an XSD, or of all the schemas in a WSDL.
#[derive(Clone, Debug, Default)]
pub struct SchemaHeader {
    /// Whether the file is a WSDL.
    pub is_wsdl: bool,
    /// Whether it has a syntax error, so that the rest may be incomplete.
    pub is_malformed: bool,
    /// The target namespace of each `xs:schema`; empty for none.
    pub namespaces: Vec<String>,
    /// The paths that it includes, redefines or overrides.
    pub parts: Vec<String>,
    /// The paths that it imports.
    pub imported_paths: Vec<String>,
    /// The namespaces that it imports.
    pub imported_namespaces: Vec<String>,
    /// What it gives a global name to.
    pub definitions: Vec<HeaderDefinition>,
}

/// A definition in a [`SchemaHeader`].
#[derive(Clone, Debug)]
pub struct HeaderDefinition {
    /// The index of its namespace in [`SchemaHeader::namespaces`].
    pub schema: usize,
    /// The kind of name that it has.
    pub space: Space,
    /// The schema element that it is.
    pub construct: Construct,
    /// Its local name.
    pub name: String,
    /// The name of its start tag.
    pub location: Location,
}

impl SchemaHeader {
    /// Reads the file at `path`. `None` if its root is that of neither a schema nor a WSDL.
    pub fn read(path: &str, source: &Source) -> Option<Self> {
        let mut scan = Scan::default();
        xmlproof_xml::read::<dyn Handler>(path, source, &mut scan);
        scan.is_schema?.then_some(scan.header)
    }

    /// As [`Self::read`], but an XSD is read only as far as is needed for its namespace.
    pub fn read_start(path: &str, source: &Source) -> Option<Self> {
        let (mut reader, mut scan, mut done) = (Reader::new(path), Scan::default(), 0);
        while (scan.is_schema.is_none() || scan.header.is_wsdl) && done < source.as_bytes().len() {
            let mut end = source.as_bytes().len().min(2 * done + 512);
            match source {
                Source::Bytes(bytes) => reader.feed::<dyn Handler>(&bytes[done..end], &mut scan),
                Source::Text(text) => {
                    end = text.floor_char_boundary(end);
                    reader.feed_text::<dyn Handler>(&text[done..end], &mut scan);
                }
            }
            done = end;
        }
        if done == source.as_bytes().len() {
            reader.finish::<dyn Handler>(&mut scan);
        }
        scan.is_schema?.then_some(scan.header)
    }

    /// The target namespace of its first schema; empty for none.
    pub fn namespace(&self) -> &str {
        self.namespaces.first().map_or("", String::as_str)
    }

    /// Whether it has a schema for the namespace `uri`.
    pub fn is_for(&self, uri: &str) -> bool {
        self.namespaces.iter().any(|namespace| namespace == uri)
    }
}

#[derive(Default)]
struct Scan {
    header: SchemaHeader,
    /// Known once the root has started.
    is_schema: Option<bool>,
    open: Vec<Option<Construct>>,
}

impl Scan {
    fn construct(&self, tag: &StartTag, context: &Context) -> Option<Construct> {
        match self.open.last() {
            _ if context.namespace_of(&tag.name) != XSD_NAMESPACE => None,
            None => (tag.name.local == Construct::Schema.tag()).then_some(Construct::Schema),
            Some(None) => (self.header.is_wsdl && is_embedded_schema(tag, context)).then_some(Construct::Schema),
            Some(Some(parent)) => parent.child(tag.name.local),
        }
    }
}

impl Handler for Scan {
    fn start(&mut self, tag: &StartTag, context: &Context) {
        let construct = self.construct(tag, context);
        self.open.push(construct);
        let header = &mut self.header;
        self.is_schema.get_or_insert_with(|| {
            header.is_wsdl = is_wsdl_root(tag, context);
            header.is_wsdl || construct.is_some()
        });
        let value = |name| {
            tag.attributes.iter().find(|given| given.name.qualified == name).map(|given| given.value.trim_ascii())
        };
        let path = |name| resolve_location(context.file(), value(name)?);
        match construct {
            Some(Construct::Schema) => header.namespaces.push(value("targetNamespace").unwrap_or_default().into()),
            Some(Construct::Include | Construct::Redefine | Construct::Override) => {
                header.parts.extend(path("schemaLocation"));
            }
            Some(Construct::Import) => {
                header.imported_paths.extend(path("schemaLocation"));
                header.imported_namespaces.push(value("namespace").unwrap_or_default().into());
            }
            Some(construct) => {
                let is_constraint = matches!(construct, Construct::Key | Construct::KeyRef | Construct::Unique);
                let space = if is_constraint { Some(Space::Constraint) } else { construct.defines() };
                if let Some((space, name)) = space.zip(value("name").filter(|name| !name.is_empty())) {
                    let (schema, location) = (header.namespaces.len() - 1, context.location(tag.name.span));
                    header.definitions.push(HeaderDefinition { schema, space, construct, name: name.into(), location });
                }
            }
            None => {}
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {
        self.open.pop();
    }

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, diagnostic: Diagnostic) {
        self.header.is_malformed |= diagnostic.is_error();
    }

    fn has_room(&self) -> bool {
        false
    }
}
