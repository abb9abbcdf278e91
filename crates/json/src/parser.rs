//! Checks one JSON value and lists its parts. It can stop where the text runs out, and go on when there is more.

use xmlproof_diagnostics::limits;

use crate::error::{Expected, SyntaxError};
use crate::token::{self, skip_space};
use crate::tree::{Kind, Tree, ValueEntry};

/// Parses JSON values. Reusing one parser reuses its memory.
#[derive(Debug, Default)]
pub struct Parser {
    nodes: Vec<ValueEntry>,
    open: Vec<Container>,
    /// The end of the last whole step.
    at: usize,
}

/// An array or object that is not closed yet.
#[derive(Clone, Copy, Debug)]
struct Container {
    node: usize,
    closer: u8,
}

impl Parser {
    /// Parses `text`, which must hold one value and nothing else.
    pub fn parse<'a>(&'a mut self, text: &'a str) -> Result<Tree<'a>, SyntaxError> {
        self.restart();
        match skip_space(text.as_bytes(), self.resume(text, true)?) {
            end if end < text.len() => Err(SyntaxError::new(end, Expected::End)),
            _ => Ok(self.tree(text, 0, None)),
        }
    }

    /// Forgets the value in hand.
    pub(crate) fn restart(&mut self) {
        self.nodes.clear();
        self.open.clear();
        self.at = 0;
    }

    /// How much of the text is parsed for good.
    pub(crate) fn progress(&self) -> usize {
        self.at
    }

    /// The value that [`Self::resume`] finished in `text`. See [`Tree`] for `start` and `item`.
    pub(crate) fn tree<'a>(&'a self, text: &'a str, start: usize, item: Option<(&'a str, u64)>) -> Tree<'a> {
        Tree { text, nodes: &self.nodes, start, item }
    }

    /// Goes on with the value at the start of `text`, and returns its end.
    ///
    /// After an error at the very end of `text`, it may be called again with a longer one.
    pub(crate) fn resume(&mut self, text: &str, is_whole: bool) -> Result<usize, SyntaxError> {
        let is_too_long = text.len() > limits::VALUE_BYTES;
        let bytes = &text.as_bytes()[..text.len().min(limits::VALUE_BYTES)];
        let (mut at, mut container) = (self.at, self.container());
        while container.is_some() || self.nodes.is_empty() {
            let parsed = self.nodes.len();
            match self.step(bytes, at, &mut container, is_whole && !is_too_long) {
                Ok(end) => at = end,
                Err(error) => {
                    self.at = at;
                    self.nodes.truncate(parsed);
                    let ran_into_limit = is_too_long && error.is_at_end_of(bytes);
                    return Err(if ran_into_limit { SyntaxError::new(0, Expected::FewerBytes) } else { error });
                }
            }
        }
        self.at = at;
        Ok(at)
    }

    #[inline(always)]
    fn container(&self) -> Option<Container> {
        self.open.last().copied()
    }

    /// Takes one closing bracket, or one value or opening bracket with the comma and key before it.
    #[inline(always)]
    fn step(
        &mut self,
        bytes: &[u8],
        at: usize,
        container: &mut Option<Container>,
        is_whole: bool,
    ) -> Result<usize, SyntaxError> {
        let mut at = skip_space(bytes, at);
        if let Some(Container { node, closer }) = *container {
            let count = self.nodes.len();
            if bytes.get(at) == Some(&closer) {
                (self.nodes[node].end, self.nodes[node].next) = (at as u32 + 1, count as u32);
                self.open.pop();
                *container = self.container();
                return Ok(at + 1);
            }
            if count > node + 1 {
                let comma = at;
                let expected = if closer == b'}' { Expected::CommaOrBrace } else { Expected::CommaOrBracket };
                at = punctuation(bytes, at, b',', expected)?;
                if bytes.get(at) == Some(&closer) {
                    return Err(SyntaxError::new(comma, Expected::NoTrailingComma));
                }
            }
            if closer == b'}' {
                at = self.key(bytes, at)?;
            }
        }
        match bytes.get(at) {
            Some(b'[') => *container = Some(self.open(Kind::Array, b']', at)?),
            Some(b'{') => *container = Some(self.open(Kind::Object, b'}', at)?),
            _ => return self.scalar(bytes, at, is_whole),
        }
        Ok(at + 1)
    }

    #[inline(always)]
    fn open(&mut self, kind: Kind, closer: u8, at: usize) -> Result<Container, SyntaxError> {
        if self.open.len() == limits::NESTING {
            return Err(SyntaxError::new(at, Expected::LessNesting));
        }
        let container = Container { node: self.nodes.len(), closer };
        self.open.push(container);
        self.push(kind, at, at + 1, false);
        Ok(container)
    }

    #[inline(always)]
    fn key(&mut self, bytes: &[u8], at: usize) -> Result<usize, SyntaxError> {
        if bytes.get(at) != Some(&b'"') {
            return Err(SyntaxError::new(at, Expected::Key));
        }
        let (end, is_escaped) = token::string(bytes, at)?;
        self.push(Kind::String, at, end, is_escaped);
        punctuation(bytes, skip_space(bytes, end), b':', Expected::Colon)
    }

    #[inline(always)]
    fn scalar(&mut self, bytes: &[u8], at: usize, is_whole: bool) -> Result<usize, SyntaxError> {
        let (kind, (end, is_escaped)) = match bytes.get(at) {
            Some(b'"') => (Kind::String, token::string(bytes, at)?),
            Some(b'-' | b'0'..=b'9') => match token::number(bytes, at)? {
                end if end == bytes.len() && !is_whole => return Err(SyntaxError::new(end, Expected::Digit)),
                end => (Kind::Number, (end, false)),
            },
            Some(b't') => (Kind::Boolean, (token::literal(bytes, at, "true")?, false)),
            Some(b'f') => (Kind::Boolean, (token::literal(bytes, at, "false")?, false)),
            Some(b'n') => (Kind::Null, (token::literal(bytes, at, "null")?, false)),
            _ => return Err(SyntaxError::new(at, Expected::Value)),
        };
        self.push(kind, at, end, is_escaped);
        Ok(end)
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, start: usize, end: usize, is_escaped: bool) {
        let next = self.nodes.len() as u32 + 1;
        self.nodes.push(ValueEntry { kind, is_escaped, start: start as u32, end: end as u32, next });
    }
}

/// The index of the token after `mark`, which must be at `at`.
#[inline(always)]
fn punctuation(bytes: &[u8], at: usize, mark: u8, expected: Expected) -> Result<usize, SyntaxError> {
    if bytes.get(at) == Some(&mark) { Ok(skip_space(bytes, at + 1)) } else { Err(SyntaxError::new(at, expected)) }
}
