//! Decides which white space may change, and what it becomes.

use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Setting, Severity, Span};

use super::patch::{Patch, Replacement};
use super::text_names::{NameHash, TextNames};
use super::{ContentGuide, FormatOptions, Layout, tags};
use crate::codes::{DOUBTFUL_ENCODING, EXTERNAL_ENTITY, SIGNED_DOCUMENT, UNDECLARED_PREFIX};
use crate::syntax::problem::shorten;
use crate::{Ahead, Context, EndTag, Handler, Markup, Rest, StartTag, Text, is_blank};

/// Deeper lines are indented no further, so that the output stays in proportion to the input.
const WIDEST_INDENT: usize = 256;
const SIGNATURE_NAMESPACE: &str = "http://www.w3.org/2000/09/xmldsig#";

struct Level {
    content_start: u64,
    has_child_element: bool,
    /// Its name, unless the schema says whether it may hold text.
    name: Option<NameHash>,
}

/// What stands after a stretch of white space.
#[derive(Clone, Copy, PartialEq)]
enum NextMarkup {
    StartTag,
    EndTag,
    Comment,
    Other,
}

pub(super) struct Editor {
    options: FormatOptions,
    guide: Option<Box<dyn ContentGuide>>,
    lookahead: u64,
    patch: Patch,
    /// The open elements, as far as the one whose content is kept as written.
    levels: Vec<Level>,
    is_verbatim: bool,
    has_root: bool,
    text_names: TextNames,
    has_misjudged: bool,
    /// The space before the last node, if that is a comment on the line of the node before it.
    before_comment: Option<Span>,
    /// The end of the last token but blank text, and the end of the last token.
    node_end: u64,
    read_end: u64,
    /// What is settled.
    pub output: String,
    diagnostics: Diagnostics,
}

impl Editor {
    pub fn new(options: FormatOptions, lookahead: u64) -> Self {
        Self {
            guide: options.schema.as_ref().map(|schema| schema.guide()),
            options,
            lookahead,
            patch: Patch::default(),
            levels: Vec::new(),
            is_verbatim: false,
            has_root: false,
            text_names: TextNames::default(),
            has_misjudged: false,
            before_comment: None,
            node_end: 0,
            read_end: 0,
            output: String::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    pub fn can_start_again(&self) -> bool {
        !self.patch.has_written() && self.diagnostics.is_valid()
    }

    /// Whether an element was laid out before another of its name showed that they hold text.
    pub fn must_start_again(&self) -> bool {
        self.has_misjudged && self.can_start_again()
    }

    /// An editor for the same document that knows which names hold text.
    pub fn start_again(&self) -> Self {
        Self { text_names: self.text_names.clone(), ..Self::new(self.options.clone(), self.lookahead) }
    }

    pub fn is_past_lookahead(&self) -> bool {
        self.node_end > self.lookahead
    }

    pub fn finish(mut self) -> Result<String, Diagnostics> {
        if !self.diagnostics.is_valid() {
            return Err(self.diagnostics);
        }
        self.settle_comment(self.patch.has_line_break_after(self.node_end));
        self.patch.write_up_to(self.node_end, &mut self.output);
        self.output.push('\n');
        Ok(self.output)
    }

    #[inline(always)]
    fn begin_element(&mut self, tag: &StartTag, context: &Context) {
        self.place(NextMarkup::StartTag, tag.span, context);
        if self.is_verbatim {
            return;
        }
        if !tags::is_tidy(tag, context) {
            tags::tidy(&mut self.patch, tag.span, context);
        }
        match self.levels.last_mut() {
            Some(parent) => parent.has_child_element = true,
            None => self.has_root = true,
        }
    }

    #[inline(always)]
    fn enter_element(&mut self, tag: &StartTag, allows_text: Option<bool>) {
        if !self.is_verbatim {
            let name = allows_text.is_none().then(|| NameHash::of(tag.name.qualified));
            self.levels.push(Level { content_start: tag.span.end, has_child_element: false, name });
            self.is_verbatim = allows_text == Some(true)
                || name.is_some_and(|name| self.text_names.holds_text(name))
                || tag
                    .attributes
                    .iter()
                    .any(|attribute| attribute.name.qualified == "xml:space" && attribute.value == "preserve");
        }
    }

    /// Puts the node at `span` on a new line, one level in for each open element, unless its parent is kept as written.
    #[inline(always)]
    fn place(&mut self, node: NextMarkup, span: Span, context: &Context) {
        if !self.is_verbatim {
            let gap = Span::new(self.node_end, span.start);
            let layout = self.options.layout;
            match layout {
                Layout::Indented(spaces) if self.node_end > 0 => self.indent(node, gap, spaces, context),
                _ if gap.start == gap.end || self.may_part_words(node, gap, context) => {}
                _ => self.patch.replace(gap, Replacement::Nothing),
            }
        }
        self.pass(span);
    }

    #[inline(always)]
    fn indent(&mut self, node: NextMarkup, gap: Span, spaces: usize, context: &Context) {
        let indent = spaces
            .saturating_mul(self.levels.len().saturating_sub(usize::from(node == NextMarkup::EndTag)))
            .min(WIDEST_INDENT) as u16;
        if gap.end - gap.start == 1 + u64::from(indent) && context.source(gap).is_some_and(is_line_break) {
            return self.settle_comment(true);
        }
        let breaks = self.patch.line_breaks(gap, context);
        self.settle_comment(breaks > 0);
        self.before_comment = (node == NextMarkup::Comment && breaks == 0).then_some(gap);
        let is_first = || self.levels.last().is_some_and(|level| level.content_start == gap.start);
        let is_after_blank_line = breaks > 1 && node != NextMarkup::EndTag && !is_first();
        self.patch.replace(gap, Replacement::Line { indent, is_after_blank_line });
    }

    /// A comment that shares a line with the node before it stays there, if it ends that line.
    #[inline(always)]
    fn settle_comment(&mut self, ends_line: bool) {
        if let Some(gap) = self.before_comment.take().filter(|_| ends_line) {
            self.patch.amend(gap, Replacement::Space);
        }
    }

    /// Whether a gap is a space within a line, and the schema does not say that there is no text here.
    fn may_part_words(&mut self, node: NextMarkup, gap: Span, context: &Context) -> bool {
        self.levels.last().map_or(self.has_root && node == NextMarkup::StartTag, |level| level.name.is_some())
            && self.patch.line_breaks(gap, context) == 0
    }

    #[inline]
    fn pass(&mut self, span: Span) {
        (self.node_end, self.read_end) = (span.end, span.end);
    }

    /// Keeps the content of the current element as written, because of what is at `cause`.
    #[inline]
    fn keep_content(&mut self, cause: Span, context: &Context) {
        let Some(level) = self.levels.last().filter(|_| !self.is_verbatim) else { return };
        (self.is_verbatim, self.before_comment) = (true, None);
        if self.node_end > level.content_start {
            self.undo_from(level.content_start, cause, context);
        }
    }

    fn undo_from(&mut self, start: u64, cause: Span, context: &Context) {
        self.patch.undo_from(start);
        if self.node_end - start > self.lookahead {
            self.refuse_late_text(context.current().map_or("", |element| element.name()), cause, context);
        }
    }

    /// Notes that the current element, which is called `name`, holds text.
    #[inline(always)]
    fn note_text(&mut self, name: &str, cause: Span, context: &Context) {
        if self.text_names.note_text(NameHash::of(name)) {
            self.misjudged(name, cause, context);
        }
    }

    /// An earlier element called `name` has been laid out, and should not have been.
    #[cold]
    fn misjudged(&mut self, name: &str, cause: Span, context: &Context) {
        self.has_misjudged = true;
        if self.patch.has_written() {
            self.refuse_late_text(name, cause, context);
        }
    }

    fn refuse_late_text(&mut self, name: &str, cause: Span, context: &Context) {
        self.diagnostics.error_with(|| {
            let (name, megabytes) = (shorten(name), self.lookahead / 1_000_000);
            let message = format!(
                "<{name}> turns out to hold text after {megabytes} MB without any, which is the limit for formatting a stream"
            );
            let error = Diagnostic::error(LIMIT_EXCEEDED, message, context.location(cause));
            error.with_help("format it whole").with_setting(Setting::InMemory)
        });
    }

    /// A fragment may lack the declaration of the signature's prefix.
    #[cold]
    fn refuse_signature(&mut self, tag: &StartTag, context: &Context) {
        let is_undeclared = context.resolve_prefix(tag.name.prefix()).is_none();
        let is_signature = is_undeclared || context.namespace_of(&tag.name) == SIGNATURE_NAMESPACE;
        if is_signature && !self.options.force && self.diagnostics.is_valid() {
            let message = "the document is signed, and formatting it would break the signature";
            let error = Diagnostic::error(SIGNED_DOCUMENT, message, context.location(tag.name.span));
            self.diagnostics.push(error.with_help("to read it, format a copy by force").with_setting(Setting::Force));
        }
    }
}

#[inline(always)]
fn is_line_break(gap: &str) -> bool {
    matches!(gap.as_bytes(), [b'\n', indent @ ..] if indent.iter().all(|&byte| byte == b' '))
}

impl Handler for Editor {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        self.guide.as_ref().map_or(0, |guide| guide.namespace_id(uri))
    }

    #[inline]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        let allows_text = self.guide.as_mut().and_then(|guide| guide.allows_text(tag, context));
        if tag.name.local == "SignedInfo" {
            self.refuse_signature(tag, context);
        }
        if !context.is_in_entity() {
            self.begin_element(tag, context);
            self.enter_element(tag, allows_text);
        }
    }

    /// An element without children stays as it is written, but for its start tag.
    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        let Some(rest) = ahead.rest().filter(|_| self.guide.is_none() && tag.name.local != "SignedInfo") else {
            self.start(tag, context);
            return None;
        };
        self.begin_element(tag, context);
        self.pass(rest.span);
        if !is_blank(rest.text) {
            self.note_text(tag.name.qualified, tag.name.span, context);
        }
        Some(rest)
    }

    #[inline]
    fn end(&mut self, tag: &EndTag, context: &Context) {
        self.guide.iter_mut().for_each(|guide| guide.end());
        if context.is_in_entity() {
            return;
        } else if context.depth() > self.levels.len() {
            return self.pass(tag.span);
        }
        // Without child elements, white space may be the element's value.
        if let Some(level) = self.levels.last().filter(|_| !self.is_verbatim)
            && (!level.has_child_element || level.name.is_some_and(|name| self.text_names.note_layout(name)))
        {
            self.keep_content(tag.span, context);
        }
        self.place(NextMarkup::EndTag, tag.span, context);
        self.levels.pop();
        self.is_verbatim = false;
        if tag.name_span.is_some_and(|name| name.end + 1 < tag.span.end) {
            tags::tidy(&mut self.patch, tag.span, context);
        }
    }

    #[inline]
    fn text(&mut self, text: &Text, context: &Context) {
        if let Some(element) = context.current().filter(|_| !text.is_blank) {
            self.note_text(element.name(), text.span, context);
        }
        // The text of a CDATA section or an entity lies in what has been passed.
        if text.span.start < self.read_end {
            return;
        }
        // White space that is written as references is meant to stay.
        let is_literal = || {
            text.value.len() as u64 == text.span.end - text.span.start
                || context.source(text.span).is_some_and(is_blank)
        };
        if !self.is_verbatim && text.is_blank && is_literal() {
            self.read_end = text.span.end;
        } else {
            self.keep_content(text.span, context);
            self.pass(text.span);
        }
    }

    fn markup(&mut self, markup: Markup, span: Span, context: &Context) {
        if context.is_in_entity() {
            return;
        }
        if matches!(markup, Markup::CData | Markup::Reference(_)) {
            self.keep_content(span, context);
        }
        self.place(
            if matches!(markup, Markup::Comment(_)) { NextMarkup::Comment } else { NextMarkup::Other },
            span,
            context,
        );
        if let Markup::Declaration { encoding: Some(label), .. } = markup
            && !label.eq_ignore_ascii_case("UTF-8")
            && let Some(written) = context.source(span)
            && let Some((_, value)) = written.split_once("encoding").and_then(|(_, rest)| rest.split_once(['"', '\'']))
        {
            let start = span.end - value.len() as u64;
            self.patch.replace(Span::new(start, start + label.len() as u64), Replacement::Utf8Label);
        }
    }

    fn error(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is(DOUBTFUL_ENCODING) && !self.options.force {
            // The output is UTF-8, so it would keep each misread character for good.
            let error = Diagnostic { severity: Severity::Error, prevents_check: true, ..diagnostic };
            let help = "correct the declaration; or if it is right, format by force";
            return self.diagnostics.push(error.with_help(help).with_setting(Setting::Force));
        }
        // A reference is copied as written, so what it stands for need not be known. Nor need a prefix.
        if !diagnostic.is(EXTERNAL_ENTITY) && !diagnostic.is(UNDECLARED_PREFIX) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn allows_several_roots(&self) -> bool {
        true
    }

    fn has_room(&self) -> bool {
        self.diagnostics.has_room()
    }

    fn release(&mut self, context: &Context) {
        if !self.diagnostics.is_valid() {
            return self.patch.undo_from(0);
        }
        self.patch.hold(context);
        let undecided = &self.levels[..self.levels.len() - usize::from(self.is_verbatim)];
        let first_young = undecided.partition_point(|level| self.node_end - level.content_start > self.lookahead);
        let settled = undecided.get(first_young).map_or(self.node_end, |level| level.content_start);
        let settled = self.before_comment.map_or(settled, |gap| gap.start.min(settled));
        // A short document is written all at once or, if it has an error, not at all.
        if self.is_past_lookahead() && !self.has_misjudged {
            self.patch.write_up_to(settled, &mut self.output);
        }
    }
}
