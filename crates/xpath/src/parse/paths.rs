//! The grammar of paths, steps and primary expressions (XPath 3.1, productions 36 to 76).

use xmlproof_diagnostics::wording::{near_miss, quote};

use super::lexer::{Kind, Token};
use super::{Parsed, Parser};
use crate::CompileError;
use crate::sequence_type::NodeTest;
use crate::syntax::{Axis, Expr, Filter, Step};
use crate::tree::NodeKind;
use crate::value::Atom;

impl Parser<'_> {
    pub(super) fn path(&mut self) -> Parsed<Expr> {
        let first = match self.peek(0).text {
            "/" if !starts_step(self.peek(1)) => {
                self.next += 1;
                return Ok(Expr::Root);
            }
            "/" | "//" => Expr::Root,
            _ => self.step()?,
        };
        if !matches!(self.peek(0).text, "/" | "//") {
            return Ok(first);
        }
        let mut parts = vec![first];
        while let Some(descends) = self.eat_one_of(&[("/", false), ("//", true)]) {
            if descends {
                let (axis, test) = (Axis::DescendantOrSelf, NodeTest::default());
                parts.push(Expr::Step(Box::new(Step { axis, test, predicates: Vec::new(), plain: 0 })));
            }
            parts.push(self.step()?);
        }
        Ok(Expr::Path(parts))
    }

    fn step(&mut self) -> Parsed<Expr> {
        let mut step = match self.primary()? {
            Some(primary) => return self.postfixes(primary),
            None => self.axis_step()?,
        };
        step.predicates = self.predicates()?;
        Ok(Expr::Step(step))
    }

    /// The predicates, argument lists and lookups after a primary expression.
    fn postfixes(&mut self, mut source: Expr) -> Parsed<Expr> {
        let depth = self.depth;
        loop {
            source = match self.peek(0).text {
                "[" => Expr::Filter(Box::new(Filter { source, predicates: self.predicates()?, join: None })),
                "(" if self.is_version_3() => self.dynamic_call(source, Vec::new())?,
                "?" if self.is_version_3() && self.eat("?") => self.lookup(source)?,
                _ => break,
            };
            self.descend()?;
        }
        self.depth = depth;
        Ok(source)
    }

    /// What follows the `?` of a lookup.
    fn lookup(&mut self, source: Expr) -> Parsed<Expr> {
        let token = self.peek(0);
        let key = match token.kind {
            Kind::Name if !token.text.contains([':', '{']) => Some(Expr::Literal(Atom::string(token.text))),
            Kind::Number if token.text.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(Expr::Literal(Atom::numeric_literal(token.text)))
            }
            Kind::Symbol if token.text == "*" => None,
            Kind::Symbol if token.text == "(" => {
                return Ok(Expr::Lookup(Box::new(source), self.primary()?.map(Box::new)));
            }
            _ => return Err(self.unexpected("a name, an integer, `*` or `(`")),
        };
        self.next += 1;
        Ok(Expr::Lookup(Box::new(source), key.map(Box::new)))
    }

    /// Items separated by commas, up to and with `close`.
    pub(super) fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while if items.is_empty() { self.peek(0).text != close } else { self.eat(",") } {
            items.push(item(self)?);
        }
        self.expect(close)?;
        Ok(items)
    }

    /// An expression that may be left out, up to and with `close`.
    pub(super) fn enclosed(&mut self, close: &str) -> Parsed<Expr> {
        let inner = if self.peek(0).text == close { Expr::Sequence(Vec::new()) } else { self.expression()? };
        self.expect(close)?;
        Ok(inner)
    }

    fn predicates(&mut self) -> Parsed<Vec<Expr>> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.expression()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn axis_step(&mut self) -> Parsed<Box<Step>> {
        let (axis, test) = if self.eat("..") {
            (Axis::Parent, NodeTest::default())
        } else {
            let axis = self.axis()?;
            (axis, self.node_test(axis)?)
        };
        Ok(Box::new(Step { axis, test, predicates: Vec::new(), plain: 0 }))
    }

    fn axis(&mut self) -> Parsed<Axis> {
        if self.peek(1).text != "::" {
            let is_attribute = self.eat("@") || self.is_at_call("attribute") || self.is_at_call("schema-attribute");
            let other = if self.is_at_call("namespace-node") { Axis::Namespace } else { Axis::Child };
            return Ok(if is_attribute { Axis::Attribute } else { other });
        }
        let name = self.peek(0);
        let axis = self.eat_one_of(&Axis::NAMED).ok_or_else(|| {
            CompileError::syntax(format!("there is no axis {}", quote(name.text)), name.range())
                .suggesting(near_miss(name.text, Axis::NAMED, |axis| axis.0).map(|axis| axis.0.into()))
        })?;
        self.next += 1;
        Ok(axis)
    }

    fn node_test(&mut self, axis: Axis) -> Parsed<NodeTest> {
        self.reads_prefixes |= axis == Axis::Namespace;
        if self.is_at_kind_test() {
            return self.kind_test();
        }
        let kind = match axis {
            Axis::Attribute => NodeKind::Attribute,
            Axis::Namespace => NodeKind::Namespace,
            _ => NodeKind::Element,
        };
        let mut test = self.name_test(kind)?;
        if let (Some(namespace), Some(local), false) = (&test.namespace, &test.local, kind == NodeKind::Namespace) {
            test.name = Some(self.program.name_number(kind, namespace, local));
        }
        Ok(test)
    }

    /// A literal, variable, bracket, `.` or call, if one comes next.
    pub(super) fn primary(&mut self) -> Parsed<Option<Expr>> {
        let token = self.peek(0);
        let is_call = token.kind == Kind::Name && self.peek(1).text == "(" && !self.is_at_kind_test();
        let is_version_3 = self.is_version_3();
        self.next += 1;
        Ok(Some(match (token.kind, token.text) {
            (Kind::Number, digits) => Expr::Literal(Atom::numeric_literal(digits)),
            (_, "[") if is_version_3 => Expr::Array(self.separated("]", Self::single)?),
            (_, "?") if is_version_3 => self.lookup(Expr::ContextItem)?,
            (_, "array") if self.eat("{") => Expr::ArrayOfItems(Box::new(self.enclosed("}")?)),
            (_, "map") if self.eat("{") => Expr::Map(self.separated("}", |parser| {
                let key = parser.single()?;
                parser.expect(":")?;
                Ok([key, parser.single()?])
            })?),
            (_, "function") if is_call && is_version_3 => self.inline_function()?,
            (Kind::Name, _) if self.eat("#") => self.function_reference(token)?,
            (Kind::String, quoted) => Expr::Literal(Atom::string(&unquote(quoted))),
            (_, ".") => Expr::ContextItem,
            (_, "$") => self.variable()?,
            (_, "(") => self.enclosed(")")?,
            _ if is_call => self.static_call(token, Vec::new())?,
            _ if starts_step(token) && !matches!(token.text, "[" | "?") => {
                self.next -= 1;
                return Ok(None);
            }
            _ => {
                self.next -= 1;
                return Err(self.unexpected("a value or a path"));
            }
        }))
    }
}

fn starts_step(token: Token<'_>) -> bool {
    !matches!(token.kind, Kind::Symbol | Kind::End) || ["*", "@", ".", "..", "(", "$", "[", "?"].contains(&token.text)
}

fn unquote(quoted: &str) -> String {
    quoted[1..quoted.len() - 1].replace(&quoted[..1].repeat(2), &quoted[..1])
}
