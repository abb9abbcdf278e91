//! Comments, processing instructions and CDATA sections (2.5 to 2.7).

use std::ops::Range;

use xmlproof_diagnostics::wording::quote;

use super::cursor::Cursor;
use super::problem::Problem;
use crate::Markup;
use crate::codes::{MALFORMED_DECLARATION, MALFORMED_MARKUP, MALFORMED_NAME};

/// Moves past `closer` and returns what came before it. Without one, the construct at `opener` takes all the rest.
fn body(cursor: &mut Cursor, opener: Range<usize>, what: &str, closer: &str) -> Range<usize> {
    let start = cursor.at;
    let Some(end) = cursor.find(closer) else {
        cursor.error(|cursor| {
            let message = format!("this {what} is never closed");
            Problem::new(MALFORMED_MARKUP, cursor.span(opener), message).help(format!("end it with `{closer}`"))
        });
        (cursor.at, cursor.findings.is_cut_short) = (cursor.text.len(), true);
        return start..cursor.at;
    };
    cursor.at = end + closer.len();
    start..end
}

pub fn comment<'a>(cursor: &mut Cursor<'a>) -> Markup<'a> {
    let start = cursor.at;
    cursor.eat("<!--");
    let hyphens = cursor.find("--");
    let body = body(cursor, start..cursor.at, "comment", "-->");
    if let Some(index) = hyphens.filter(|&index| index < body.end && body.end < cursor.at) {
        cursor.error(|cursor| {
            let run = cursor.text[index..body.end].bytes().take_while(|&byte| byte == b'-').count();
            let span = cursor.span(index..index + run);
            Problem::new(MALFORMED_MARKUP, span, "a comment cannot hold `--`").fix(
                "set the hyphens apart",
                span,
                "- ".repeat(run),
            )
        });
    }
    Markup::Comment(&cursor.text[body])
}

/// Reads a CDATA section and returns where its characters are.
pub fn cdata(cursor: &mut Cursor) -> Range<usize> {
    let start = cursor.at;
    cursor.eat("<![CDATA[");
    body(cursor, start..cursor.at, "CDATA section", "]]>")
}

pub fn instruction<'a>(cursor: &mut Cursor<'a>) -> Markup<'a> {
    let start = cursor.at;
    cursor.eat("<?");
    let target = cursor.name();
    let opener = start..cursor.at;
    let span = cursor.span(opener.clone());
    if target.is_empty() {
        cursor.error(|_| Problem::new(MALFORMED_MARKUP, span, "expected a name right after `<?`"));
    } else if target == "xml" {
        let leading_space = cursor.leading_space;
        cursor.error(|_| {
            let problem = Problem::new(MALFORMED_DECLARATION, span, "the XML declaration must be at the very start")
                .help("nothing may come before it, not even a space or an empty line");
            if span.start == leading_space { problem.remove_start("remove the white space before it") } else { problem }
        });
    } else if target.eq_ignore_ascii_case("xml") {
        let message = || format!("the name {} is reserved; the XML declaration is in lower case", quote(target));
        cursor.error(|_| Problem::new(MALFORMED_DECLARATION, span, message()).replace_with("<?xml"));
    } else if target.contains(':') {
        cursor
            .error(|_| Problem::new(MALFORMED_NAME, span, "the name of a processing instruction cannot hold a colon"));
    } else if !cursor.skip_space() && !cursor.is_at("?>") {
        cursor.error(|cursor| {
            Problem::new(MALFORMED_MARKUP, cursor.next_span(), "expected a space or `?>` after the name")
        });
    }
    if cursor.findings.is_damaged && !cursor.ahead(cursor.at, 200).contains("?>") {
        skip_to_close(cursor);
        return Markup::Instruction { target, data: "" };
    }
    Markup::Instruction { target, data: &cursor.text[body(cursor, opener, "processing instruction", "?>")] }
}

/// Reads something that starts with `<!` and is nothing that XML knows.
pub fn unknown(cursor: &mut Cursor) {
    let start = cursor.at;
    cursor.eat("<!");
    let is_section = cursor.eat("[");
    cursor.take_while(|character| character.is_ascii_alphabetic() || character == '-');
    if is_section {
        cursor.eat("[");
    }
    let (found, span) = (&cursor.text[start..cursor.at], cursor.span_from(start));
    cursor.error(|_| {
        let problem = Problem::new(MALFORMED_MARKUP, span, format!("{} does not start any XML markup", quote(found)));
        match ["<!DOCTYPE", "<![CDATA["].into_iter().find(|known| known.eq_ignore_ascii_case(found)) {
            Some(known) => problem.help(format!("`{known}` is written in capitals")).replace_with(known),
            None => problem.help("expected `<!--`, `<![CDATA[` or `<!DOCTYPE`"),
        }
    });
    skip_to_close(cursor);
}

/// Moves past the next `>`, or up to a `<` that comes first.
pub fn skip_to_close(cursor: &mut Cursor) {
    cursor.take_while(|character| character != '>' && character != '<');
    cursor.eat(">");
}
