//! The white space inside tags.

use xmlproof_diagnostics::Span;

use super::patch::{Patch, Replacement};
use crate::{Context, StartTag, is_space};

/// Whether the tag is one space, name, `=` and quoted value after another.
#[inline]
pub(super) fn is_tidy(tag: &StartTag, context: &Context) -> bool {
    let end = tag.attributes.iter().try_fold(tag.name.span.end, |end, attribute| {
        let is_tight = attribute.value_span.start == attribute.name.span.end + 2;
        let before = context.source(Span::new(end, attribute.name.span.start));
        (is_tight && before == Some(" ")).then_some(attribute.value_span.end + 1)
    });
    end == Some(tag.span.end - 1 - u64::from(tag.is_empty))
}

/// Leaves one space before each attribute of the tag at `span`, and no other white space outside the values.
#[cold]
pub(super) fn tidy(patch: &mut Patch, span: Span, context: &Context) {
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
            patch.replace(spaces, if is_needed { Replacement::Space } else { Replacement::Nothing });
        }
    }
}
