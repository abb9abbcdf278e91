//! The grammar from a whole expression down to signs (XPath 3.1, productions 6 to 35).

use super::calls::{builtin_call, version_1_number};
use super::{Parsed, Parser};
use crate::Dialect;
use crate::syntax::{Arithmetic, Comparison, ComparisonKind, Expr, Loop, LoopKind, Relation, SetOperator};

const LOOPS: [(&str, LoopKind); 3] = [("for", LoopKind::For), ("some", LoopKind::Some), ("every", LoopKind::Every)];
const ADDITIVE: [(&str, Arithmetic); 2] = [("+", Arithmetic::Add), ("-", Arithmetic::Subtract)];
const MULTIPLICATIVE: [(&str, Arithmetic); 4] = [
    ("*", Arithmetic::Multiply),
    ("div", Arithmetic::Divide),
    ("idiv", Arithmetic::IntegerDivide),
    ("mod", Arithmetic::Modulo),
];
const UNIONS: [(&str, SetOperator); 2] = [("|", SetOperator::Union), ("union", SetOperator::Union)];
const INTERSECTIONS: [(&str, SetOperator); 2] =
    [("intersect", SetOperator::Intersect), ("except", SetOperator::Except)];
const COMPARISONS: [(&str, (ComparisonKind, Relation)); 15] = {
    use ComparisonKind::{General, Node, Value};
    [
        ("=", (General, Relation::Equal)),
        ("!=", (General, Relation::NotEqual)),
        ("<", (General, Relation::Less)),
        ("<=", (General, Relation::LessOrEqual)),
        (">", (General, Relation::Greater)),
        (">=", (General, Relation::GreaterOrEqual)),
        ("eq", (Value, Relation::Equal)),
        ("ne", (Value, Relation::NotEqual)),
        ("lt", (Value, Relation::Less)),
        ("le", (Value, Relation::LessOrEqual)),
        ("gt", (Value, Relation::Greater)),
        ("ge", (Value, Relation::GreaterOrEqual)),
        ("is", (Node, Relation::Equal)),
        ("<<", (Node, Relation::Less)),
        (">>", (Node, Relation::Greater)),
    ]
};

type Rule<'a> = fn(&mut Parser<'a>) -> Parsed<Expr>;

impl<'a> Parser<'a> {
    /// Expressions separated by commas.
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.list(",", Self::single, Expr::Sequence)
    }

    /// One expression. All nesting passes through here.
    pub(super) fn single(&mut self) -> Parsed<Expr> {
        self.nested(|parser| {
            if parser.peek(1).text == "$"
                && let Some(kind) = parser.eat_one_of(&LOOPS)
            {
                parser.bindings(kind)
            } else if parser.is_version_3() && parser.peek(1).text == "$" && parser.eat("let") {
                parser.lets()
            } else if parser.is_at_call("if") {
                parser.conditional()
            } else {
                parser.list("or", |parser| parser.list("and", Self::comparison, Expr::And), Expr::Or)
            }
        })
    }

    fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        self.descend()?;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    fn list(&mut self, separator: &str, item: Rule<'a>, join: fn(Vec<Expr>) -> Expr) -> Parsed<Expr> {
        let first = item(self)?;
        if self.peek(0).text != separator {
            return Ok(first);
        }
        let mut items = vec![first];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(join(items))
    }

    /// `$a in A, $b in B return C`, as one loop inside another.
    fn bindings(&mut self, kind: LoopKind) -> Parsed<Expr> {
        let name = self.variable_name()?;
        self.expect("in")?;
        let source = self.single()?;
        let slot = self.declare(name);
        let body = if self.eat(",") {
            self.nested(|parser| parser.bindings(kind))?
        } else {
            self.expect(if kind == LoopKind::For { "return" } else { "satisfies" })?;
            self.single()?
        };
        self.variables.pop();
        Ok(Expr::Loop(Box::new(Loop { kind, slot, source, body, join: None })))
    }

    /// `$a := A, $b := B return C`. A `let` that follows at once joins the list.
    fn lets(&mut self) -> Parsed<Expr> {
        let (outer, mut bound) = (self.variables.len(), Vec::new());
        loop {
            let name = self.variable_name()?;
            self.expect(":=")?;
            let value = self.single()?;
            bound.push((self.declare(name), value));
            if !self.eat(",") {
                self.expect("return")?;
                if !(self.peek(1).text == "$" && self.eat("let")) {
                    break;
                }
            }
        }
        let body = self.single()?;
        self.variables.truncate(outer);
        Ok(Expr::Let(bound, Box::new(body)))
    }

    fn conditional(&mut self) -> Parsed<Expr> {
        let mut branches = Vec::new();
        while self.is_at_call("if") {
            self.next += 2;
            let condition = self.expression()?;
            self.expect(")")?;
            self.expect("then")?;
            branches.push([condition, self.single()?]);
            self.expect("else")?;
        }
        Ok(Expr::If(branches, Box::new(self.single()?)))
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let start = self.peek(0).start;
        let left = self.concatenation()?;
        let left_range = self.since(start);
        let Some((kind, relation)) = self.eat_one_of(&COMPARISONS) else { return Ok(left) };
        let start = self.peek(0).start;
        let sides = [left, self.concatenation()?];
        let is_version_1 = self.dialect == Dialect::Version1 && kind == ComparisonKind::General;
        let kind = if is_version_1 { ComparisonKind::Version1 } else { kind };
        Ok(Expr::Comparison(Box::new(Comparison {
            kind,
            relation,
            sides,
            ranges: [left_range, self.since(start)],
            index: None,
        })))
    }

    fn concatenation(&mut self) -> Parsed<Expr> {
        self.list("||", Self::range, |parts| builtin_call("concat", parts))
    }

    fn range(&mut self) -> Parsed<Expr> {
        let from = self.sum()?;
        Ok(if self.eat("to") { Expr::Range(Box::new([from, self.sum()?])) } else { from })
    }

    fn sum(&mut self) -> Parsed<Expr> {
        self.arithmetic(&ADDITIVE, |parser| parser.arithmetic(&MULTIPLICATIVE, Self::union))
    }

    fn arithmetic(&mut self, operators: &[(&str, Arithmetic)], operand: Rule<'a>) -> Parsed<Expr> {
        let is_version_1 = self.dialect == Dialect::Version1;
        let number = |operand| if is_version_1 { version_1_number(operand) } else { operand };
        self.chain(operators, operand, |first, rest| {
            let rest = rest.into_iter().map(|(operator, operand)| (operator, number(operand)));
            Expr::Arithmetic(Box::new(number(*first)), rest.collect())
        })
    }

    fn union(&mut self) -> Parsed<Expr> {
        self.chain(&UNIONS, |parser| parser.chain(&INTERSECTIONS, Self::typed, Expr::Set), Expr::Set)
    }

    /// Operands joined by operators that bind equally, from the left.
    fn chain<T: Copy>(
        &mut self,
        operators: &[(&str, T)],
        operand: Rule<'a>,
        join: impl FnOnce(Box<Expr>, Vec<(T, Expr)>) -> Expr,
    ) -> Parsed<Expr> {
        let first = operand(self)?;
        let mut rest = Vec::new();
        while let Some(operator) = self.eat_one_of(operators) {
            rest.push((operator, operand(self)?));
        }
        Ok(if rest.is_empty() { first } else { join(Box::new(first), rest) })
    }

    fn typed(&mut self) -> Parsed<Expr> {
        let (mut operand, depth) = (self.signed()?, self.depth);
        while self.eat("=>") {
            self.descend()?;
            operand = self.arrow(operand)?;
        }
        self.depth = depth;
        self.type_operators(operand)
    }

    fn signed(&mut self) -> Parsed<Expr> {
        let mut negate = None;
        while let Some(sign) = self.eat_one_of(&ADDITIVE) {
            negate = Some(negate.unwrap_or(false) ^ (sign == Arithmetic::Subtract));
        }
        let operand = self.list("!", Self::path, Expr::SimpleMap)?;
        Ok(match negate {
            Some(negate) if self.dialect == Dialect::Version1 => {
                Expr::Signed { negate, operand: Box::new(version_1_number(operand)) }
            }
            Some(negate) => Expr::Signed { negate, operand: Box::new(operand) },
            None => operand,
        })
    }
}
