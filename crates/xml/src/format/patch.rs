//! The input that is held back, and the replacements that wait to be made in it.

use std::collections::VecDeque;

use xmlproof_diagnostics::Span;

use crate::{Context, push_line_break, push_short};

/// What a stretch of the input becomes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Replacement {
    Nothing,
    Space,
    Line { indent: u16, is_after_blank_line: bool },
    Utf8Label,
}

#[derive(Debug, Default)]
pub(super) struct Patch {
    /// The input from `start` on.
    held: String,
    start: u64,
    /// In the order of the text.
    edits: VecDeque<(Span, Replacement)>,
}

impl Patch {
    /// Keeps what is new in the reader's window.
    pub fn hold(&mut self, context: &Context) {
        self.held.push_str(context.text_from(self.start + self.held.len() as u64));
    }

    #[inline(always)]
    pub fn replace(&mut self, span: Span, replacement: Replacement) {
        self.edits.push_back((span, replacement));
    }

    /// Changes the latest replacement, if that is of `span`.
    pub fn amend(&mut self, span: Span, replacement: Replacement) {
        if let Some(latest) = self.edits.back_mut().filter(|(replaced, _)| *replaced == span) {
            latest.1 = replacement;
        }
    }

    /// How many line ends a stretch of white space has. It may start before the reader's window.
    #[inline]
    pub fn line_breaks(&mut self, gap: Span, context: &Context) -> usize {
        if gap.start == gap.end {
            return 0;
        }
        let text = context.source(gap).unwrap_or_else(|| {
            self.hold(context);
            self.held.get((gap.start - self.start) as usize..(gap.end - self.start) as usize).unwrap_or_default()
        });
        let count = |end: u8| text.bytes().filter(|&byte| byte == end).count();
        Some(count(b'\n')).filter(|&feeds| feeds > 0).unwrap_or_else(|| count(b'\r'))
    }

    /// Whether what is held has a line end after `offset`.
    pub fn has_line_break_after(&self, offset: u64) -> bool {
        self.held.get((offset - self.start) as usize..).is_some_and(|rest| rest.contains(['\n', '\r']))
    }

    pub fn has_written(&self) -> bool {
        self.start > 0
    }

    pub fn undo_from(&mut self, offset: u64) {
        while self.edits.pop_back_if(|(span, _)| span.start >= offset).is_some() {}
    }

    /// Moves what is held before `end` to `output`, with its replacements and with LF for each line end.
    pub fn write_up_to(&mut self, end: u64, output: &mut String) {
        if end <= self.start {
            return;
        }
        let (index, written) = (|offset: u64| (offset - self.start) as usize, output.len());
        let mut at = 0;
        while let Some((span, replacement)) = self.edits.pop_front_if(|(span, _)| span.start < end) {
            push_short(output, &self.held[at..index(span.start)]);
            match replacement {
                Replacement::Nothing => {}
                Replacement::Space => output.push(' '),
                Replacement::Line { indent, is_after_blank_line } => {
                    if is_after_blank_line {
                        output.push('\n');
                    }
                    push_line_break(output, indent.into());
                }
                Replacement::Utf8Label => output.push_str("UTF-8"),
            }
            at = index(span.end);
        }
        output.push_str(&self.held[at..index(end)]);
        self.held.drain(..index(end));
        self.start = end;
        if memchr::memchr(b'\r', &output.as_bytes()[written..]).is_some() {
            // CR and NEL together are one line end in XML 1.1, and LF and NEL would be two.
            let with_line_feeds = |part: &str| part.replace("\r\n", "\n").replace('\r', "\n");
            let parts: Vec<String> = output[written..].split("\r\u{85}").map(with_line_feeds).collect();
            output.replace_range(written.., &parts.join("\r\u{85}"));
        }
    }
}
