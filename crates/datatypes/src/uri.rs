//! Which texts XSD 1.0 takes as `xs:anyURI`. XSD 1.1 takes them all.
//!
//! The text must be a URI reference of RFC 2396 and RFC 2732 once spaces, non-ASCII characters and the like have been
//! escaped. That leaves little to get wrong: the scheme, `%`, `#` and square brackets.

/// Why `text` is no URI reference, if it is none.
#[inline]
pub(crate) fn fault(text: &str) -> Option<&'static str> {
    let text = text.as_bytes();
    let has_marks = text.iter().fold(false, |found, byte| found | matches!(byte, b'%' | b'#' | b'[' | b']'));
    let (has_scheme, rest) = match text.iter().position(|byte| matches!(byte, b':' | b'/' | b'?' | b'#')) {
        Some(colon) if text[colon] == b':' && !is_scheme(&text[..colon]) => {
            return Some("what comes before the first `:` must be a scheme, such as `https`");
        }
        Some(colon) if text[colon] == b':' => (true, &text[colon + 1..]),
        _ => (false, text),
    };
    match rest {
        [] | [b'#', ..] if has_scheme => Some("something must follow the scheme"),
        b"//" => Some("a host or a path must follow `//`"),
        _ if has_marks => fault_in_marks(rest, has_scheme),
        _ => None,
    }
}

fn is_scheme(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic)
        && text.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'))
}

fn fault_in_marks(text: &[u8], has_scheme: bool) -> Option<&'static str> {
    let starts_with_hex = |rest: &[u8]| rest.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    let before_query = text.split(|byte| matches!(byte, b'?' | b'#')).next().unwrap_or_default();
    let path = match before_query {
        [b'/', b'/', authority @ ..] => authority.splitn(2, |&byte| byte == b'/').nth(1).unwrap_or_default(),
        [first, ..] if has_scheme && *first != b'/' => &[],
        _ => before_query,
    };
    if !text.split(|&byte| byte == b'%').skip(1).all(starts_with_hex) {
        Some("two hexadecimal digits must follow `%`; write `%25` for the character itself")
    } else if text.iter().filter(|&&byte| byte == b'#').count() > 1 {
        Some("it may have only one `#`; write `%23` for the others")
    } else if path.iter().any(|byte| matches!(byte, b'[' | b']')) {
        Some("a path cannot hold square brackets; write `%5B` and `%5D`")
    } else {
        None
    }
}
