//! Exact stretches of the text being read, for narrow ranges and tidy fixes.

use xmlproof_diagnostics::Span;
use xmlproof_xml::Context;

const LONGEST_INDENTATION: u64 = 256;

/// `span` less the white space at its ends, unless that is all of it.
#[inline]
pub(crate) fn trimmed(span: Span, context: &Context) -> Span {
    let Some(source) = context.source(span).filter(|source| !source.trim_ascii().is_empty()) else { return span };
    let start = span.end - source.trim_ascii_start().len() as u64;
    Span::new(start, start + source.trim_ascii().len() as u64)
}

/// The white space just before `offset`, as far back as the end of the line before.
pub(crate) fn indentation<'a>(offset: u64, context: &Context<'a>) -> &'a str {
    let before = |length| context.source(Span::new(offset.checked_sub(length)?, offset));
    let blanks =
        (1..LONGEST_INDENTATION).map_while(before).take_while(|text| text.starts_with([' ', '\t', '\r', '\n']));
    last_line_of(blanks.last().unwrap_or_default())
}

/// White space from its last line end on.
pub(crate) fn last_line_of(blank: &str) -> &str {
    &blank[blank.rfind("\r\n").or_else(|| blank.rfind('\n')).unwrap_or(0)..]
}
