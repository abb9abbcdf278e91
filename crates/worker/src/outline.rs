//! What little must be known of schemas and documents to match them, read without compiling anything.

use hashbrown::HashSet;
use roxmltree::{Document, ParsingOptions};
use xmlproof::Diagnostic;
use xmlproof::validate::resolve_location;
use xmlproof::xml::{Context, EndTag, Handler, Reader, StartTag, Text};

use crate::{Content, Files};

/// A document is read in pieces of this size until its root has been seen.
const STEP_BYTES: usize = 1024;

/// The top level of one schema document.
#[derive(Debug, Default)]
pub struct SchemaOutline {
    /// Its target namespace.
    pub namespace: String,
    /// The names of its global elements.
    pub elements: HashSet<String>,
    /// The paths that it includes, redefines or overrides.
    pub parts: Vec<String>,
}

impl SchemaOutline {
    /// `None` while the text is not well-formed.
    pub fn read(path: &str, text: &str) -> Option<Self> {
        let document =
            Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()?;
        let root = document.root_element();
        let mut outline =
            Self { namespace: root.attribute("targetNamespace").unwrap_or("").trim().into(), ..Self::default() };
        for child in root.children() {
            match child.tag_name().name() {
                "element" => outline.elements.extend(child.attribute("name").map(|name| name.trim().to_owned())),
                "include" | "redefine" | "override" => {
                    outline.parts.extend(
                        child.attribute("schemaLocation").and_then(|location| resolve_location(path, location.trim())),
                    );
                }
                _ => {}
            }
        }
        Some(outline)
    }
}

/// The root element of a document.
#[derive(Debug)]
pub(crate) struct Root {
    pub namespace: String,
    pub local: String,
    /// The words of its `xsi:schemaLocation` and `xsi:noNamespaceSchemaLocation`.
    pub hints: Vec<String>,
}

impl Root {
    pub fn read(files: &Files, path: &str) -> Option<Self> {
        let (mut reader, mut found) = (Reader::new(path), FirstTag(None));
        match &files.get(path)?.content {
            Content::Text(text) => {
                let mut rest = &**text;
                while found.0.is_none() && !rest.is_empty() {
                    let (step, after) = rest.split_at(rest.ceil_char_boundary(STEP_BYTES));
                    reader.feed_text::<dyn Handler>(step, &mut found);
                    rest = after;
                }
            }
            Content::Stream(_) => reader.feed::<dyn Handler>(&files.head(path).ok()?, &mut found),
        }
        reader.finish::<dyn Handler>(&mut found);
        found.0
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        (&self.namespace, &self.local) == (&other.namespace, &other.local)
    }
}

struct FirstTag(Option<Root>);

impl Handler for FirstTag {
    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.0.get_or_insert_with(|| {
            let hints = tag
                .attributes
                .iter()
                .filter(|attribute| matches!(attribute.name.local, "schemaLocation" | "noNamespaceSchemaLocation"));
            Root {
                namespace: context.namespace_of(&tag.name).to_owned(),
                local: tag.name.local.to_owned(),
                hints: hints
                    .flat_map(|attribute| attribute.value.split_ascii_whitespace())
                    .map(str::to_owned)
                    .collect(),
            }
        });
    }

    fn end(&mut self, _: &EndTag, _: &Context) {}

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, _: Diagnostic) {}

    fn has_room(&self) -> bool {
        false
    }
}
