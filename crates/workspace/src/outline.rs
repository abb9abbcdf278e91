//! What a document says of its own schema: the names of its elements, and its hints (XSD 1.1 Structures, 4.3.2).

use std::io;

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Fix, Location, Span, limits};
use xmlproof_xml::{Context, EndTag, Handler, Markup, Name, Reader, Source, StartTag, Text};
use xmlproof_xsd::codes::UNEXPECTED_ATTRIBUTE;
use xmlproof_xsd::components::{XSD_NAMESPACE, XSI_NAMESPACE};
use xmlproof_xsd::{HintOrder, hints_in};

use crate::Document;

const XSI: u32 = 1;
/// Names are taken from so many elements. A payload that first comes later is reported as unchecked.
const ELEMENTS_SEEN: usize = 2_000;
/// A document is read in pieces of this size, so that reading can stop soon after enough is known.
const STEP_BYTES: usize = 4096;

/// The expanded name of an element.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ElementName {
    /// Empty for none.
    pub namespace: String,
    /// The name without its prefix.
    pub local: String,
}

impl ElementName {
    pub(crate) fn is(&self, (namespace, local): (&str, &str)) -> bool {
        self.namespace == namespace && self.local == local
    }
}

/// A schema file that a document names.
#[derive(Debug)]
pub(crate) struct WrittenHint {
    /// `None` for `<?xml-model?>`, which does not say.
    pub namespace: Option<String>,
    pub location: String,
    pub place: Location,
}

/// The little that must be known of a document to choose its schema.
#[derive(Debug, Default)]
pub struct DocumentOutline {
    /// The different names of its first elements in the order written, so the root's first.
    pub(crate) names: Vec<ElementName>,
    /// The name in the root's start tag.
    pub(crate) root_place: Location,
    /// In the order written, each once.
    pub(crate) hints: Vec<WrittenHint>,
    /// The `<?xml-model?>` instructions that name a schema in another language.
    pub(crate) other_models: Vec<WrittenHint>,
    /// Attributes that the `xsi:` namespace does not have. One may be the hint that was meant.
    pub(crate) unknown_attributes: Diagnostics,
    pub(crate) hint_order: HintOrder,
}

/// How much of a document to read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Root,
    FirstElements,
    /// A hint may stand on any element.
    Whole,
}

impl DocumentOutline {
    pub(crate) fn read(document: &mut dyn Document, extent: Extent) -> io::Result<Self> {
        let mut reader = Reader::new(document.name());
        let mut scan = Scan { outline: Self::default(), elements: 0, seen: HashSet::new() };
        document.read(&mut |part| {
            let mut done = 0;
            while done < part.as_bytes().len() && !scan.has_enough(extent) {
                let mut end =
                    part.as_bytes().len().min(if extent == Extent::Whole { usize::MAX } else { done + STEP_BYTES });
                match &part {
                    Source::Bytes(bytes) => reader.feed::<dyn Handler>(&bytes[done..end], &mut scan),
                    Source::Text(text) => {
                        end = text.ceil_char_boundary(end);
                        reader.feed_text::<dyn Handler>(&text[done..end], &mut scan);
                    }
                }
                done = end;
            }
            !(scan.has_enough(extent) || reader.is_done())
        })?;
        if !scan.has_enough(extent) {
            reader.finish::<dyn Handler>(&mut scan);
        }
        Ok(scan.outline)
    }

    /// The root of the document that starts with `start`.
    pub fn root_of(start: &Source) -> Option<ElementName> {
        Self::read(&mut ("", start.borrowed()), Extent::Root).ok()?.names.into_iter().next()
    }

    pub(crate) fn root(&self) -> Option<&ElementName> {
        self.names.first()
    }
}

struct Scan {
    outline: DocumentOutline,
    elements: usize,
    /// The hints so far, as namespace and location.
    seen: HashSet<(String, String)>,
}

impl Scan {
    fn has_enough(&self, extent: Extent) -> bool {
        match extent {
            Extent::Root => self.elements > 0,
            Extent::FirstElements => self.elements >= ELEMENTS_SEEN,
            Extent::Whole => false,
        }
    }

    fn note_name(&mut self, tag: &StartTag, context: &Context) {
        let (names, namespace) = (&mut self.outline.names, context.namespace_of(&tag.name));
        if names.is_empty() {
            self.outline.root_place = context.location(tag.name.span);
        }
        if !names.iter().rev().any(|name| name.local == tag.name.local && name.namespace == namespace) {
            names.push(ElementName { namespace: namespace.into(), local: tag.name.local.into() });
        }
    }

    fn note_hint(&mut self, namespace: &str, location: &str, span: Span, context: &Context) {
        if self.seen.len() < limits::FILE_SET_COUNT && self.seen.insert((namespace.into(), location.into())) {
            let (namespace, place) = (Some(namespace.into()), context.location(span));
            self.outline.hints.push(WrittenHint { namespace, location: location.into(), place });
        }
    }
}

impl Handler for Scan {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        if uri == XSI_NAMESPACE { XSI } else { 0 }
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.outline.hint_order.note(tag, context);
        if self.elements < ELEMENTS_SEEN {
            self.elements += 1;
            self.note_name(tag, context);
        }
        for attribute in tag.attributes.iter().filter(|attribute| attribute.name.namespace_id == XSI) {
            for (namespace, location) in hints_in(attribute.name.local, attribute.value) {
                self.note_hint(namespace, location, attribute.value_span, context);
            }
            match attribute.name.local {
                "type" | "nil" | "schemaLocation" | "noNamespaceSchemaLocation" => {}
                _ => _ = self.outline.unknown_attributes.error_with(|| unknown_attribute(attribute.name, context)),
            }
        }
    }

    fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        let Markup::Instruction { target: "xml-model", data } = markup else { return };
        let DocumentOutline { hints, other_models, .. } = &mut self.outline;
        if self.elements == 0
            && hints.len() + other_models.len() < limits::FILE_SET_COUNT
            && let Some((location, is_xsd)) = read_model(data)
        {
            let hint = WrittenHint { namespace: None, location, place: context.location(span) };
            if is_xsd { hints.push(hint) } else { other_models.push(hint) }
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {}

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, _: Diagnostic) {}

    fn has_room(&self) -> bool {
        false
    }
}

/// The `href` of an `<?xml-model?>`, and whether that is an XML Schema. Its data is written like attributes.
fn read_model(data: &str) -> Option<(String, bool)> {
    let tag = format!("<model {data}/>");
    let document = roxmltree::Document::parse(&tag).ok()?;
    let (href, language) = ["href", "schematypens"].map(|name| document.root_element().attribute(name)).into();
    let href = href?.trim();
    Some((href.into(), language.map_or_else(|| crate::is_schema_path(href), |uri| uri.trim() == XSD_NAMESPACE)))
}

fn unknown_attribute(name: Name, context: &Context) -> Diagnostic {
    let message = format!("there is no attribute {}", quote(name.qualified));
    let error = Diagnostic::error(UNEXPECTED_ATTRIBUTE, message, context.location(name.span)).with_path(context.path());
    let known = ["type", "nil", "schemaLocation", "noNamespaceSchemaLocation"];
    let Some(meant) = near_miss(name.local, known, |local| local).map(|local| format!("{}:{local}", name.prefix()))
    else {
        return error;
    };
    error.with_help(format!("did you mean `{meant}`?")).with_fix(Fix::replace(
        format!("rename it to `{meant}`"),
        context.range(name.span),
        meant,
    ))
}
