//! The regular expressions of XML Schema (XSD 1.1 Datatypes, appendix G).
//!
//! A pattern's syntax is checked at once, but its automaton is built by the first match: schemas have hundreds of
//! patterns and a document meets few. Matching takes time linear in the text.

mod alphabet;
mod class;
mod guide;
mod matcher;
mod parser;
mod portable;
mod search;
mod template;
mod tree;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

pub use class::{Class, ClassItem, NamedSet};
pub use portable::Portable;
pub use regex_syntax::hir::{ClassUnicode, Hir};
pub(crate) use search::Search;
pub use tree::RegexPart;
use xmlproof_diagnostics::limits;

use crate::Version;
use guide::Guide;
use matcher::Matcher;
use parser::Dialect;

/// A mistake in a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError {
    /// What is wrong.
    pub message: String,
    /// How to write it instead.
    pub help: Option<String>,
    /// The bytes of the pattern at fault.
    pub range: Range<usize>,
    /// Whether the pattern is well formed, but past a limit or beyond what this engine can run.
    pub is_limit: bool,
}

impl fmt::Display for PatternError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for PatternError {}

/// A pattern, which a text must match as a whole.
pub struct Pattern {
    source: Box<str>,
    tree: RegexPart,
    slips: Vec<PatternError>,
    matcher: OnceLock<Matcher>,
    guide: OnceLock<Box<Guide>>,
}

impl Pattern {
    /// Reads a pattern. Mistakes whose meaning is plain do not stop it: see [`Self::slips`].
    pub fn parse(source: &str, version: Version) -> Result<Self, PatternError> {
        let (tree, slips) = parser::parse(source, Dialect::Schema(version))?;
        if template::runs(&tree).is_none() {
            check_size(source, &tree)?;
        }
        Ok(Self { source: source.into(), tree, slips, matcher: OnceLock::new(), guide: OnceLock::new() })
    }

    /// The pattern as written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Its syntax tree.
    pub fn tree(&self) -> &RegexPart {
        &self.tree
    }

    /// Where it strays from the specification in ways that common validators accept, such as `\/`.
    pub fn slips(&self) -> &[PatternError] {
        &self.slips
    }

    /// Whether the whole of `text` matches.
    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.matcher.get_or_init(|| Matcher::new(&self.tree)).is_match(text)
    }

    /// The pattern as `regex-automata` takes it, without anchors.
    pub fn to_hir(&self) -> Hir {
        self.tree.to_hir(&mut RegexPart::characters)
    }

    /// An anchored pattern for RE2 and ECMAScript that matches whatever any of `patterns` matches.
    pub fn to_portable<'a>(patterns: impl IntoIterator<Item = &'a Self>) -> Portable {
        Portable::new(patterns.into_iter().map(Self::tree))
    }

    fn guide(&self) -> &Guide {
        self.guide.get_or_init(|| Guide::new(&self.tree).into())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(out)
    }
}

/// In the result of [`xpath_hir`], this byte, which UTF-8 never has, and then the number of a group stand for a back-reference.
pub const BACK_REFERENCE: u8 = 0xFF;

/// Reads a regular expression of XPath's `matches`, `replace` and `tokenize` with its flags (`s`, `m`, `i`, `x`, `q`).
///
/// That dialect adds anchors, reluctant quantifiers and captures, and back-references: see [`BACK_REFERENCE`].
pub fn xpath_hir(source: &str, flags: &str) -> Result<Hir, PatternError> {
    if let Some(flag) = flags.chars().find(|flag| !"smixq".contains(*flag)) {
        let help = Some("the flags are `s`, `m`, `i`, `x` and `q`".into());
        return Err(PatternError { message: format!("`{flag}` is not a flag"), help, range: 0..0, is_limit: false });
    }
    let (tree, slips) = parser::parse(source, Dialect::XPath { flags })?;
    check_size(source, &tree)?;
    slips.into_iter().next().map_or_else(|| Ok(tree.to_hir(&mut RegexPart::characters)), Err)
}

fn check_size(source: &str, tree: &RegexPart) -> Result<(), PatternError> {
    // Each different character may be a symbol of its own, and a state costs more for every 64 symbols.
    let symbols = source.chars().filter(|character| !character.is_ascii()).collect::<hashbrown::HashSet<_>>().len();
    if tree.size().saturating_mul(1 + symbols as u64 / 64) <= limits::PATTERN_SIZE {
        return Ok(());
    }
    Err(PatternError {
        message: format!("with its repeats written out it is past the limit of {} characters", limits::PATTERN_SIZE),
        help: Some("use `*` or `+` in the pattern, and limit the length with `maxLength`".into()),
        range: 0..source.len(),
        is_limit: true,
    })
}
