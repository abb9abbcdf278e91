//! Finds the schemas in a file: its root, or those in the `types` of a WSDL 1.1 or 2.0.

use xmlproof_diagnostics::{Diagnostic, Setting};
use xmlproof_xml::{Context, EndTag, Handler, StartTag, Text};

use super::parse::{Parser, mistake};
use super::tree::NodeId;
use crate::codes::NOT_A_SCHEMA;
use crate::components::{Origin, XSD_NAMESPACE};

const WSDL_ROOTS: [(&str, &str); 2] =
    [("http://schemas.xmlsoap.org/wsdl/", "definitions"), ("http://www.w3.org/ns/wsdl", "description")];

pub(crate) fn is_wsdl_root(tag: &StartTag, context: &Context) -> bool {
    WSDL_ROOTS.contains(&(context.namespace_of(&tag.name), tag.name.local))
}

/// Whether an element of a WSDL is a schema.
pub(crate) fn is_embedded_schema(tag: &StartTag, context: &Context) -> bool {
    tag.name.local == "schema" && is_in_types(context)
}

fn is_in_types(context: &Context) -> bool {
    context.depth() == 3 && context.parent().is_some_and(|parent| parent.name().rsplit(':').next() == Some("types"))
}

/// The schemas of one file.
#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    pub schemas: Vec<NodeId>,
    /// The name of the root, if the file is a WSDL.
    pub wsdl_root: Option<Origin>,
    /// The locations that a WSDL imports outside its schemas.
    pub wsdl_imports: Vec<(String, Origin)>,
}

impl Parser<'_> {
    /// `None` if the file is neither a schema nor a WSDL.
    pub fn parse(self, path: &str, text: &str) -> Option<ParsedFile> {
        let mut file = FileParser { parser: self, parsed: ParsedFile::default(), schema_depth: None };
        xmlproof_xml::read::<dyn Handler>(path, text, &mut file);
        Some(file.parsed).filter(|parsed| parsed.wsdl_root.is_some() || !parsed.schemas.is_empty())
    }
}

struct FileParser<'a> {
    parser: Parser<'a>,
    parsed: ParsedFile,
    /// The depth of the open `xs:schema`.
    schema_depth: Option<usize>,
}

impl FileParser<'_> {
    fn start_outside_schema(&mut self, tag: &StartTag, context: &Context) {
        let is_root = context.depth() == 1;
        let is_schema = if is_root { tag.name.local == "schema" } else { is_embedded_schema(tag, context) };
        let is_import =
            matches!(tag.name.local, "import" | "include") && (context.depth() == 2 || is_in_types(context));
        if is_root && is_wsdl_root(tag, context) {
            self.parsed.wsdl_root = Some(Origin::new(self.parser.file, tag.name.span));
        } else if !is_root && self.parsed.wsdl_root.is_none() {
            // This is inside a root that has been refused.
        } else if is_schema && context.namespace_of(&tag.name) == XSD_NAMESPACE {
            self.schema_depth = Some(context.depth());
            self.parser.start(tag, context);
        } else if is_root || is_schema {
            self.parser.findings.push(not_a_schema(tag, context));
        } else if is_import
            && let Some(location) =
                tag.attributes.iter().find(|given| matches!(given.name.qualified, "location" | "schemaLocation"))
        {
            let origin = Origin::new(self.parser.file, location.value_span);
            self.parsed.wsdl_imports.push((location.value.trim_ascii().into(), origin));
        }
    }
}

impl Handler for FileParser<'_> {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.parser.namespace_id(uri)
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        match self.schema_depth {
            Some(_) => self.parser.start(tag, context),
            None => self.start_outside_schema(tag, context),
        }
    }

    fn end(&mut self, _: &EndTag, context: &Context) {
        if self.schema_depth.is_some() {
            self.parser.end(context);
        }
        if self.schema_depth.take_if(|depth| *depth == context.depth()).is_some() {
            self.parsed.schemas.extend(self.parser.root.take());
        }
    }

    fn text(&mut self, text: &Text, context: &Context) {
        self.parser.text(text, context);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.parser.findings.push_malformed(diagnostic);
    }
}

/// Names what stands in the place of `xs:schema`.
fn not_a_schema(tag: &StartTag, context: &Context) -> Diagnostic {
    let wanted = format!("a schema starts with `<xs:schema xmlns:xs=\"{XSD_NAMESPACE}\">`");
    let (message, help) = match (context.namespace_of(&tag.name), tag.name.local) {
        ("http://purl.oclc.org/dsdl/schematron" | "http://www.ascc.net/xml/schematron", _) => {
            let error =
                mistake(NOT_A_SCHEMA, "this is a Schematron file, not an XML Schema".into(), tag.name.span, context);
            return error.with_help("it holds business rules, so give it as rules").with_setting(Setting::Rules);
        }
        (
            draft @ ("http://www.w3.org/1999/XMLSchema"
            | "http://www.w3.org/2000/08/XMLSchema"
            | "http://www.w3.org/2000/10/XMLSchema"),
            "schema",
        ) => (
            format!("this schema is in the namespace of an early draft of XML Schema, `{draft}`"),
            format!("change it to `{XSD_NAMESPACE}`; any names that only the draft had are then reported"),
        ),
        ("http://relaxng.org/ns/structure/1.0", _) => {
            ("this is a RELAX NG grammar, not an XML Schema".into(), "convert it to XSD first".into())
        }
        ("http://www.w3.org/1999/XSL/Transform", _) => ("this is an XSLT stylesheet, not an XML Schema".into(), wanted),
        (_, "html") => (
            "this is a web page, not an XML Schema".into(),
            "download the raw file rather than the page that shows it".into(),
        ),
        (other, "schema") => (
            format!("this is not an XML Schema: <{}> is in {}", tag.name.qualified, crate::phrases::namespace(other)),
            wanted,
        ),
        _ => (format!("this is not an XML Schema: its root is <{}>", tag.name.qualified), wanted),
    };
    mistake(NOT_A_SCHEMA, message, tag.name.span, context).with_help(help)
}
