//! Reads an expression by recursive descent, and resolves its names on the way.
//!
//! The grammar is spread over `operators`, `paths`, `calls` and `types`. This file moves through the tokens and
//! resolves prefixes and variables.

mod calls;
mod lexer;
mod operators;
mod paths;
mod types;

use std::ops::Range;

use lexer::{Kind, Token};
use xmlproof_diagnostics::limits;
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_xml::XML_NAMESPACE;

use crate::error::LIMIT;
use crate::program::{Frame, Program};
use crate::sequence_type::SequenceType;
use crate::syntax::{Expr, Slot};
use crate::{CompileError, Dialect, StaticContext};

/// The words that can follow a whole operand. They are offered for a word such as `AND`.
const CONNECTIVES: [&str; 20] = [
    "and",
    "or",
    "div",
    "idiv",
    "mod",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "then",
    "else",
    "return",
    "satisfies",
    "union",
    "intersect",
    "except",
    "instance",
    "castable",
];

type Parsed<T> = Result<T, Box<CompileError>>;

/// A namespace and a local name.
type Name<'a> = (&'a str, &'a str);

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    context: &'a dyn StaticContext,
    dialect: Dialect,
    program: &'a mut Program,
    variables: Vec<(Name<'a>, Slot)>,
    slots: u32,
    /// The variable that stands for `current()`.
    current: Option<Slot>,
    /// The variables read so far, from which an inline function learns what to capture.
    read: Vec<Slot>,
    depth: usize,
    reads_prefixes: bool,
}

pub(crate) struct Syntax {
    pub root: Expr,
    /// The slots that its frame needs.
    pub slots: u32,
    /// The slot that must hold the context item, if it calls `current()`.
    pub current: Option<Slot>,
    /// Whether it looks at the prefixes that are in scope in the document.
    pub reads_prefixes: bool,
}

pub(crate) fn parse(text: &str, context: &dyn StaticContext, program: &mut Program, frame: &Frame) -> Parsed<Syntax> {
    let mut parser = Parser::new(text, context, program, frame)?;
    if context.has_current()
        && parser.tokens.windows(2).any(|pair| pair[0].text.ends_with("current") && pair[1].text == "(")
    {
        parser.current = Some(parser.new_slot());
    }
    let root = parser.expression()?;
    parser.expect_kind(Kind::End, "an operator or the end of the expression")?;
    Ok(Syntax { root, slots: parser.slots, current: parser.current, reads_prefixes: parser.reads_prefixes })
}

pub(crate) fn parse_type(text: &str, context: &dyn StaticContext, program: &mut Program) -> Parsed<SequenceType> {
    let frame = Frame::default();
    let mut parser = Parser::new(text, context, program, &frame)?;
    let parsed = parser.sequence_type()?;
    parser.expect_kind(Kind::End, "the end of the type")?;
    Ok(parsed)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, context: &'a dyn StaticContext, program: &'a mut Program, frame: &'a Frame) -> Parsed<Self> {
        let dialect = context.dialect();
        Ok(Self {
            tokens: lexer::tokenize(text, dialect != Dialect::Assertion)?,
            next: 0,
            context,
            dialect,
            program,
            variables: frame
                .variables
                .iter()
                .map(|(namespace, local, slot)| ((&**namespace, &**local), *slot))
                .collect(),
            slots: frame.size,
            current: None,
            read: Vec::new(),
            depth: 0,
            reads_prefixes: false,
        })
    }

    fn is_version_3(&self) -> bool {
        self.dialect != Dialect::Assertion
    }

    /// Goes one level deeper. The caller restores `depth`.
    fn descend(&mut self) -> Parsed<()> {
        if self.depth == limits::XPATH_NESTING {
            let message = format!("the expression nests deeper than the limit of {} levels", limits::XPATH_NESTING);
            return Err(CompileError::new(LIMIT, message, self.peek(0).range()));
        }
        self.depth += 1;
        Ok(())
    }

    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next - 1].range().end
    }

    fn is_at_call(&self, name: &str) -> bool {
        self.peek(0).text == name && self.peek(1).text == "("
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        self.next += usize::from(found);
        found
    }

    fn eat_one_of<T: Copy>(&mut self, meanings: &[(&str, T)]) -> Option<T> {
        meanings.iter().find(|(text, _)| self.eat(text)).map(|&(_, meaning)| meaning)
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&quote(text))) }
    }

    fn expect_kind(&mut self, kind: Kind, expected: &str) -> Parsed<Token<'a>> {
        let token = self.peek(0);
        if token.kind != kind {
            return Err(self.unexpected(expected));
        }
        self.next += 1;
        Ok(token)
    }

    fn unexpected(&self, expected: &str) -> Box<CompileError> {
        let token = self.peek(0);
        let found = if token.kind == Kind::End { "the end of the expression".into() } else { quote(token.text) };
        let meant = near_miss(token.text, CONNECTIVES, |word| word).filter(|&word| word != token.text);
        CompileError::syntax(format!("expected {expected}, but found {found}"), token.range())
            .suggesting(meant.map(String::from))
    }

    fn namespace_of(&self, prefix: &str) -> Option<&'a str> {
        if prefix == "xml" { Some(XML_NAMESPACE) } else { self.context.namespace(prefix) }
    }

    /// The name in `token`, which is in the namespace `default` if it has no prefix.
    fn expand(&self, token: Token<'a>, default: &'a str) -> Parsed<Name<'a>> {
        if let Some((namespace, local)) = token.text.strip_prefix("Q{").and_then(|rest| rest.split_once('}')) {
            return Ok((namespace.trim_ascii(), local));
        }
        let Some((prefix, local)) = token.text.split_once(':') else { return Ok((default, token.text)) };
        let namespace = self.namespace_of(prefix).ok_or_else(|| {
            let message = format!("the prefix {} is not declared", quote(prefix));
            let meant =
                ["xs", "xsd"].into_iter().find(|other| prefix.starts_with("xs") && self.namespace_of(other).is_some());
            CompileError::new("XPST0081", message, token.start..token.start + prefix.len())
                .suggesting(meant.map(String::from))
        })?;
        Ok((namespace, local))
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    /// `$name`, where a variable is declared.
    fn variable_name(&mut self) -> Parsed<Name<'a>> {
        self.expect("$")?;
        let token = self.expect_kind(Kind::Name, "the name of a variable")?;
        self.expand(token, "")
    }

    fn declare(&mut self, name: Name<'a>) -> Slot {
        let slot = self.new_slot();
        self.variables.push((name, slot));
        slot
    }

    fn read_slot(&mut self, slot: Slot) -> Expr {
        self.read.push(slot);
        Expr::Variable(slot)
    }

    fn variable(&mut self) -> Parsed<Expr> {
        let token = self.expect_kind(Kind::Name, "the name of a variable")?;
        let name = self.expand(token, "")?;
        if let Some(&(_, slot)) = self.variables.iter().rfind(|(bound, _)| *bound == name) {
            return Ok(self.read_slot(slot));
        }
        if let Some(id) = self.context.global(name.0, name.1) {
            return Ok(Expr::Global(id));
        }
        let value = self.context.has_value().then_some(("", "value"));
        if value == Some(name) {
            return Ok(Expr::Value);
        }
        let known = self.variables.iter().map(|(name, _)| *name).chain(value).map(|(_, local)| local);
        Err(unknown("XPST0008", "variable", token, &mut known.chain(self.context.global_names())))
    }
}

/// The error for a name that is not among the `known` local names.
fn unknown(
    code: &'static str,
    what: &str,
    name: Token<'_>,
    known: &mut dyn Iterator<Item = &str>,
) -> Box<CompileError> {
    let (prefix, local) = name.text.split_at(name.text.find(':').map_or(0, |colon| colon + 1));
    let meant = near_miss(local, known, |known| known).filter(|&meant| meant != local);
    CompileError::new(code, format!("there is no {what} {}", quote(name.text)), name.range())
        .suggesting(meant.map(|meant| format!("{prefix}{meant}")))
}
