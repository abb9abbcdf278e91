//! Just enough of SQL's syntax to find the clauses of a query. DuckDB alone judges whether it is right.

use std::ops::Range;

/// A word, a quoted name or string, a sign, or all that lies between two brackets.
#[derive(Clone)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where it is in the query.
    pub range: Range<usize>,
}

impl<'a> Token<'a> {
    /// Whether it is one of the space-separated `words`.
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.text.eq_ignore_ascii_case(word))
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first == '"' || is_word_character(first))
    }

    /// What lies between its round brackets, if it has any.
    pub fn inside(&self) -> Option<Range<usize>> {
        self.text.starts_with('(').then(|| self.range.start + 1..self.range.end - 1)
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The tokens of one `part` of `query`, up to a semicolon. `None` if a quote, a comment or a bracket is not closed.
pub(super) fn tokens(query: &str, part: Range<usize>) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut depth, mut start, mut at) = (Vec::new(), 0_usize, part.start, part.start);
    while let Some(first) = query[at..part.end].chars().next().filter(|&first| first != ';') {
        let rest = &query[at..part.end];
        let is_comment = rest.starts_with("--") || rest.starts_with("/*");
        let length = match first {
            '-' if is_comment => rest.find('\n').unwrap_or(rest.len()),
            '/' if is_comment => rest[2..].find("*/")? + 4,
            '\'' | '"' => quoted_length(rest, first)?,
            _ if is_word_character(first) => rest.find(|next| !is_word_character(next)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        start = if depth == 0 { at } else { start };
        depth = (depth + usize::from("([{".contains(first))).checked_sub(")]}".contains(first).into())?;
        at += length;
        if depth == 0 && !is_comment && !first.is_whitespace() {
            tokens.push(Token { text: &query[start..at], range: start..at });
        }
    }
    (depth == 0).then_some(tokens)
}

/// A doubled quote stands for itself.
fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with(quote) {
        length += text[length + 1..].find(quote)? + 2;
    }
    Some(length)
}

/// How often `word` stands in `text` with no letter or digit beside it.
pub(super) fn mentions(text: &str, word: &str) -> usize {
    let stands_alone = |&(at, _): &(usize, &str)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(word).filter(stands_alone).count()
}
