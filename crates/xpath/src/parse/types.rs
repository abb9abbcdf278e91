//! The grammar of node tests, sequence types and casts (XPath 2.0, productions 16 to 19 and 49 to 70).

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::is_ncname;

use super::lexer::{Kind, Token};
use super::{Parsed, Parser, SCHEMA_NAMESPACE, unknown};
use crate::CompileError;
use crate::atom::{Atom, UNTYPED};
use crate::cast;
use crate::sequence_type::{Annotation, ItemType, NodeTest, SequenceType};
use crate::syntax::{Cast, Expr};
use crate::tree::NodeKind;

const KIND_TESTS: [&str; 9] = [
    "node",
    "text",
    "element",
    "attribute",
    "comment",
    "processing-instruction",
    "document-node",
    "schema-element",
    "schema-attribute",
];

impl<'a> Parser<'a> {
    /// Applies what follows of `cast as`, `castable as`, `treat as` and `instance of`, which come in that order.
    pub(super) fn type_operators(&mut self, mut operand: Expr) -> Parsed<Expr> {
        for (keyword, only_asks) in [("cast", false), ("castable", true)] {
            if self.eat(keyword) {
                self.expect("as")?;
                let name = self.expect_kind(Kind::Name, "the name of a type")?;
                let cast = Cast { operand, target: self.cast_target(name)?, allows_empty: self.eat("?") };
                operand = self.fold(cast, only_asks);
            }
        }
        if self.eat("treat") {
            self.expect("as")?;
            operand = Expr::Treat(Box::new(operand), self.sequence_type()?);
        }
        if self.eat("instance") {
            self.expect("of")?;
            operand = Expr::InstanceOf(Box::new(operand), self.sequence_type()?);
        }
        Ok(operand)
    }

    /// A call such as `xs:date(..)`.
    pub(super) fn constructor(&self, name: Token<'a>, operand: Expr) -> Parsed<Expr> {
        let target = self.cast_target(name).map_err(|mut error| {
            error.code = "XPST0017";
            error
        })?;
        Ok(self.fold(Cast { operand, target, allows_empty: true }, false))
    }

    /// Casts a literal at once. That is also the only way from text to an `xs:QName`, which needs the prefixes.
    fn fold(&self, cast: Cast, only_asks: bool) -> Expr {
        let folded = match (&cast.operand, &cast.target) {
            (Expr::Literal(atom), Builtin::QName) => self.qualified_name(atom),
            (Expr::Literal(atom), target) => cast::cast(atom.clone(), *target).ok(),
            _ => None,
        };
        match (folded, only_asks) {
            (Some(_), true) => Expr::Literal(Atom::boolean(true)),
            (Some(atom), false) => Expr::Literal(atom),
            (None, true) => Expr::Castable(Box::new(cast)),
            (None, false) => Expr::Cast(Box::new(cast)),
        }
    }

    fn qualified_name(&self, literal: &Atom<'_>) -> Option<Atom<'static>> {
        let spelling = literal.as_str()?.trim_ascii();
        let (namespace, local) = match spelling.split_once(':') {
            Some(("", _)) => return None,
            Some((prefix, local)) => (self.namespace_of(prefix)?, local),
            None => (self.context.default_element_namespace(), spelling),
        };
        is_ncname(local).then(|| Atom::qualified_name(namespace, spelling))
    }

    fn cast_target(&self, name: Token<'a>) -> Parsed<Builtin> {
        match self.atomic_type(name)? {
            Builtin::Notation | Builtin::AnyAtomicType => {
                Err(CompileError::new("XPST0080", format!("nothing can be cast to {}", quote(name.text)), name.range()))
            }
            target => Ok(target),
        }
    }

    fn atomic_type(&self, name: Token<'a>) -> Parsed<Builtin> {
        match self.annotation(name, "XPST0051")? {
            Annotation::UntypedAtomic => Ok(UNTYPED),
            Annotation::Builtin(builtin) if builtin.derives_from(Builtin::AnyAtomicType) => Ok(builtin),
            _ => {
                Err(CompileError::new("XPST0051", format!("{} is not an atomic type", quote(name.text)), name.range()))
            }
        }
    }

    fn annotation(&self, name: Token<'a>, code_if_unknown: &'static str) -> Parsed<Annotation> {
        let (namespace, local) = self.expand(name, self.context.default_element_namespace())?;
        let found = match (namespace, local) {
            (SCHEMA_NAMESPACE, "anyType") => Some(Annotation::AnyType),
            (SCHEMA_NAMESPACE, "untyped") => Some(Annotation::Untyped),
            (SCHEMA_NAMESPACE, "untypedAtomic") => Some(Annotation::UntypedAtomic),
            (SCHEMA_NAMESPACE, _) => Builtin::from_name(local).map(Annotation::Builtin),
            _ => None,
        };
        found.ok_or_else(|| {
            let builtins = Builtin::ALL.iter().map(|builtin| builtin.name()).filter(|_| namespace == SCHEMA_NAMESPACE);
            let mut error = unknown(code_if_unknown, "built-in type", name, builtins);
            error.suggestion = self.as_builtin(local).or(error.suggestion);
            error
        })
    }

    /// `local` with the usual prefix of XML Schema, if it names a built-in type.
    pub(super) fn as_builtin(&self, local: &str) -> Option<String> {
        let prefix = ["xs", "xsd"].into_iter().find(|prefix| self.namespace_of(prefix) == Some(SCHEMA_NAMESPACE))?;
        Builtin::from_name(local).map(|_| format!("{prefix}:{local}"))
    }

    fn sequence_type(&mut self) -> Parsed<Box<SequenceType>> {
        if self.eat_empty_call("empty-sequence")? {
            return Ok(Box::new(SequenceType { item: ItemType::Any, count: 0..=0 }));
        }
        let item = if self.eat_empty_call("item")? {
            ItemType::Any
        } else if self.is_at_kind_test() {
            ItemType::Node(self.kind_test()?)
        } else {
            let name = self.expect_kind(Kind::Name, "the name of a type")?;
            ItemType::Atomic(self.atomic_type(name)?)
        };
        let occurrences = [("?", (0, 1)), ("*", (0, usize::MAX)), ("+", (1, usize::MAX))];
        let (fewest, most) = self.eat_one_of(&occurrences).unwrap_or((1, 1));
        Ok(Box::new(SequenceType { item, count: fewest..=most }))
    }

    fn eat_empty_call(&mut self, name: &str) -> Parsed<bool> {
        if !self.is_at_call(name) {
            return Ok(false);
        }
        self.next += 2;
        self.expect(")").map(|()| true)
    }

    pub(super) fn is_at_kind_test(&self) -> bool {
        KIND_TESTS.iter().any(|name| self.is_at_call(name))
    }

    pub(super) fn kind_test(&mut self) -> Parsed<NodeTest> {
        let keyword = self.peek(0).text;
        self.next += 2;
        let inner = self.peek(0);
        let test = match keyword {
            "node" => NodeTest::default(),
            "text" => NodeTest { kind: Some(NodeKind::Text), ..NodeTest::default() },
            "element" => self.name_and_type(NodeKind::Element)?,
            "attribute" => self.name_and_type(NodeKind::Attribute)?,
            "schema-element" | "schema-attribute" => {
                let message = format!("`{keyword}()` needs declarations, and XSD puts none in an expression's scope");
                return Err(CompileError::new("XPST0008", message, inner.range()));
            }
            _ => {
                if keyword == "document-node" && (self.is_at_call("element") || self.is_at_call("schema-element")) {
                    self.kind_test()?;
                } else if keyword == "processing-instruction" && matches!(inner.kind, Kind::Name | Kind::String) {
                    self.next += 1;
                }
                NodeTest { kind: Some(NodeKind::Absent), ..NodeTest::default() }
            }
        };
        self.expect(")")?;
        Ok(test)
    }

    /// What is between the brackets of `element(..)` or `attribute(..)`.
    fn name_and_type(&mut self, kind: NodeKind) -> Parsed<NodeTest> {
        if self.peek(0).kind != Kind::Name && self.peek(0).text != "*" {
            return Ok(NodeTest { kind: Some(kind), ..NodeTest::default() });
        }
        let mut test = self.name_test(kind)?;
        if self.eat(",") {
            let name = self.expect_kind(Kind::Name, "the name of a type")?;
            test.annotation = Some(self.annotation(name, "XPST0008")?);
            test.refuses_nilled = kind == NodeKind::Element && !self.eat("?");
        }
        Ok(test)
    }

    pub(super) fn name_test(&mut self, kind: NodeKind) -> Parsed<NodeTest> {
        let token = self.peek(0);
        let (namespace, local) = match token.kind {
            Kind::Symbol if token.text == "*" => (None, "*"),
            Kind::Wildcard if token.text.starts_with('*') => (None, &token.text["*:".len()..]),
            Kind::Name | Kind::Wildcard => {
                let default = if kind == NodeKind::Element { self.context.default_element_namespace() } else { "" };
                let (namespace, local) = self.expand(token, default)?;
                (Some(namespace.into()), local)
            }
            _ => return Err(self.unexpected("a name")),
        };
        self.next += 1;
        Ok(NodeTest { kind: Some(kind), namespace, local: (local != "*").then(|| local.into()), ..NodeTest::default() })
    }
}
