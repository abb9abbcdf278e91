//! Decides which white space may change, and what it becomes.

use xmlproof_diagnostics::{Diagnostic, Diagnostics, LIMIT_EXCEEDED, Setting, Span};

use super::Layout;
use super::patch::{Patch, Replacement};
use crate::codes::EXTERNAL_ENTITY;
use crate::syntax::problem::shorten;
use crate::{Ahead, Context, EndTag, Handler, Markup, Rest, StartTag, Text, is_blank, is_space};

/// Deeper lines are indented no further, so that the output stays in proportion to the input.
const WIDEST_INDENT: usize = 256;

#[derive(Debug)]
struct Level {
    content_start: u64,
    has_child_element: bool,
}

#[derive(Debug)]
pub(super) struct Editor {
    layout: Layout,
    lookahead: u64,
    patch: Patch,
    /// The open elements, as far as the one whose content is kept as written.
    levels: Vec<Level>,
    is_verbatim: bool,
    /// The end of the last token but blank text, and the end of the last token.
    node_end: u64,
    read_end: u64,
    /// What is settled.
    pub output: String,
    diagnostics: Diagnostics,
}

impl Editor {
    pub fn new(layout: Layout, lookahead: u64) -> Self {
        Self {
            layout,
            lookahead,
            patch: Patch::default(),
            levels: Vec::new(),
            is_verbatim: false,
            node_end: 0,
            read_end: 0,
            output: String::new(),
            diagnostics: Diagnostics::default(),
        }
    }

    pub fn finish(mut self) -> Result<String, Diagnostics> {
        if !self.diagnostics.is_valid() {
            return Err(self.diagnostics);
        }
        self.patch.write_up_to(self.node_end, &mut self.output);
        self.output.push('\n');
        Ok(self.output)
    }

    #[inline(always)]
    fn begin_element(&mut self, tag: &StartTag, context: &Context) {
        self.place(tag.span, context);
        if self.is_verbatim {
            return;
        }
        if !is_tidy(tag, context) {
            self.tidy_tag(tag.span, context);
        }
        if let Some(parent) = self.levels.last_mut() {
            parent.has_child_element = true;
        }
    }

    #[inline(always)]
    fn enter_element(&mut self, tag: &StartTag) {
        if !self.is_verbatim {
            self.levels.push(Level { content_start: tag.span.end, has_child_element: false });
            self.is_verbatim = tag
                .attributes
                .iter()
                .any(|attribute| attribute.name.qualified == "xml:space" && attribute.value == "preserve");
        }
    }

    /// Puts the node at `span` on a new line, one level in for each open element, unless its parent is kept as written.
    #[inline(always)]
    fn place(&mut self, span: Span, context: &Context) {
        if !self.is_verbatim {
            let replacement = match self.layout {
                Layout::Indented(spaces) if self.node_end > 0 => {
                    Replacement::Line { indent: spaces.saturating_mul(self.levels.len()).min(WIDEST_INDENT) as u16 }
                }
                _ => Replacement::Nothing,
            };
            let gap = Span::new(self.node_end, span.start);
            let is_in_place = match replacement {
                Replacement::Line { indent } => {
                    gap.end - gap.start == 1 + u64::from(indent) && context.source(gap).is_some_and(is_line_break)
                }
                _ => gap.start == gap.end,
            };
            if !is_in_place {
                self.patch.replace(gap, replacement);
            }
        }
        self.pass(span);
    }

    #[inline]
    fn pass(&mut self, span: Span) {
        (self.node_end, self.read_end) = (span.end, span.end);
    }

    /// Keeps the content of the current element as written, because of what is at `cause`.
    #[inline]
    fn keep_content(&mut self, cause: Span, context: &Context) {
        let Some(level) = self.levels.last().filter(|_| !self.is_verbatim) else { return };
        self.is_verbatim = true;
        if self.node_end > level.content_start {
            self.undo_from(level.content_start, cause, context);
        }
    }

    fn undo_from(&mut self, start: u64, cause: Span, context: &Context) {
        self.patch.undo_from(start);
        if self.node_end - start > self.lookahead {
            self.diagnostics.error_with(|| {
                let message = format!(
                    "<{}> turns out to hold text after {} MB without any, which is the limit for formatting a stream",
                    shorten(context.current().map_or("", |element| element.name())),
                    self.lookahead / 1_000_000
                );
                Diagnostic::error(LIMIT_EXCEEDED, message, context.location(cause))
                    .with_help("format it whole")
                    .with_setting(Setting::InMemory)
            });
        }
    }

    /// Leaves one space before each attribute of the tag at `span`, and no other white space outside the values.
    #[cold]
    fn tidy_tag(&mut self, span: Span, context: &Context) {
        let (tag, mut at) = (context.source(span).unwrap_or_default(), 0);
        while let Some(length) = tag[at..].find(|character| is_space(character) || matches!(character, '"' | '\'')) {
            let (start, rest) = (at + length, &tag[at + length..]);
            let after = rest.trim_start_matches(is_space);
            at = tag.len() - after.len();
            if at == start {
                at += rest[1..].find(&rest[..1]).map_or(1, |value_length| value_length + 2);
            } else {
                let is_needed = !after.starts_with(['=', '"', '\'', '/', '>']);
                let spaces = Span::new(span.start + start as u64, span.start + at as u64);
                self.patch.replace(spaces, if is_needed { Replacement::Space } else { Replacement::Nothing });
            }
        }
    }
}

#[inline(always)]
fn is_line_break(gap: &str) -> bool {
    matches!(gap.as_bytes(), [b'\n', indent @ ..] if indent.iter().all(|&byte| byte == b' '))
}

/// Whether the tag is one space, name, `=` and quoted value after another.
#[inline]
fn is_tidy(tag: &StartTag, context: &Context) -> bool {
    let end = tag.attributes.iter().try_fold(tag.name.span.end, |end, attribute| {
        let is_tight = attribute.value_span.start == attribute.name.span.end + 2;
        let before = context.source(Span::new(end, attribute.name.span.start));
        (is_tight && before == Some(" ")).then_some(attribute.value_span.end + 1)
    });
    end == Some(tag.span.end - 1 - u64::from(tag.is_empty))
}

impl Handler for Editor {
    #[inline]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        if !context.is_in_entity() {
            self.begin_element(tag, context);
            self.enter_element(tag);
        }
    }

    /// An element without children stays as it is written, but for its start tag.
    #[inline(always)]
    fn start_or_take<'a>(&mut self, tag: &StartTag, ahead: Ahead<'a>, context: &Context) -> Option<Rest<'a>> {
        self.begin_element(tag, context);
        let rest = ahead.rest();
        match rest {
            Some(rest) => self.pass(rest.span),
            None => self.enter_element(tag),
        }
        rest
    }

    #[inline]
    fn end(&mut self, tag: &EndTag, context: &Context) {
        if context.is_in_entity() {
            return;
        } else if context.depth() > self.levels.len() {
            return self.pass(tag.span);
        }
        // Without child elements, white space may be the element's value.
        if self.levels.last().is_some_and(|level| !level.has_child_element) {
            self.keep_content(tag.span, context);
        }
        self.levels.pop();
        self.place(tag.span, context);
        self.is_verbatim = false;
        if tag.name_span.is_some_and(|name| name.end + 1 < tag.span.end) {
            self.tidy_tag(tag.span, context);
        }
    }

    #[inline]
    fn text(&mut self, text: &Text, context: &Context) {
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
        self.place(span, context);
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
        // A reference is copied as written, so what it stands for need not be known.
        if !diagnostic.is(EXTERNAL_ENTITY) {
            self.diagnostics.push(diagnostic);
        }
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
        // A short document is written all at once or, if it has an error, not at all.
        if self.node_end > self.lookahead {
            self.patch.write_up_to(settled, &mut self.output);
        }
    }
}
