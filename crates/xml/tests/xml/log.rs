//! A handler that writes down everything it is told, and checks the promises that the reader makes.

use xmlproof_diagnostics::{Diagnostic, Span};
use xmlproof_xml::{Context, EndTag, Handler, Markup, Name, Reader, Source, StartTag, Text};

#[derive(Debug, Default, PartialEq)]
pub struct Log {
    /// What the document means: `<{uri}name a=value>text</>`.
    pub content: String,
    /// Every event with its flags and ranges.
    pub events: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    namespaces: Vec<String>,
    depth: usize,
    must_end_next: bool,
}

impl Log {
    pub fn of<'a>(source: impl Into<Source<'a>>) -> Self {
        let mut log = Self::default();
        xmlproof_xml::read("doc.xml", source, &mut log);
        assert_eq!(log.depth, 0, "starts and ends must balance");
        log
    }

    pub fn of_chunks<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let (mut reader, mut log) = (Reader::new("doc.xml"), Self::default());
        chunks.into_iter().for_each(|chunk| reader.feed(chunk, &mut log));
        reader.finish(&mut log);
        log
    }

    /// The content of a document that must have no diagnostic.
    #[track_caller]
    pub fn content_of<'a>(source: impl Into<Source<'a>>) -> String {
        let log = Self::of(source);
        assert_eq!(log.diagnostics, []);
        log.content
    }

    #[track_caller]
    pub fn only_diagnostic(&self) -> &Diagnostic {
        assert_eq!(self.diagnostics.len(), 1, "{:#?}", self.diagnostics);
        &self.diagnostics[0]
    }

    fn expanded(&self, name: &Name, context: &Context) -> String {
        let uri = context.namespace_of(name);
        assert_eq!(self.namespaces[name.namespace_id as usize], uri);
        if uri.is_empty() { name.local.into() } else { format!("{{{uri}}}{}", name.local) }
    }

    fn record(&mut self, event: String, span: Span, context: &Context) {
        assert!(!self.must_end_next, "{event} came after the last text");
        assert!(context.source(span).is_some(), "{event} is outside the window");
        let element = context.current().map(|element| (element.name_range(), element.tag_range()));
        let flags = (context.is_recovered(), context.is_in_entity());
        self.events.push(format!("{event} {:?} {} {element:?} {flags:?}", context.range(span), context.path()));
    }
}

impl Handler for Log {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.namespaces.push(uri.into());
        self.namespaces.len() as u32 - 1
    }

    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.depth += 1;
        assert_eq!((context.depth(), context.current().unwrap().name()), (self.depth, tag.name.qualified));
        let attributes = tag.attributes.iter().map(|it| format!(" {}={}", self.expanded(&it.name, context), it.value));
        let written = format!("<{}{}>", self.expanded(&tag.name, context), attributes.collect::<String>());
        self.content += &written;
        self.record(format!("{tag:?}"), tag.span, context);
    }

    fn end(&mut self, tag: &EndTag, context: &Context) {
        assert_eq!(context.depth(), self.depth);
        (self.depth, self.must_end_next) = (self.depth - 1, false);
        self.content += "</>";
        self.record(format!("{tag:?}"), tag.span, context);
    }

    fn text(&mut self, text: &Text, context: &Context) {
        assert!(self.depth > 0 && !text.value.is_empty());
        assert_eq!(text.is_blank, xmlproof_xml::is_blank(text.value));
        self.content += text.value;
        self.record(format!("{text:?}"), text.span, context);
        self.must_end_next = text.is_last;
    }

    fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        self.record(format!("{markup:?}"), span, context);
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        self.events.push(diagnostic.to_string());
        self.diagnostics.push(diagnostic);
    }
}
