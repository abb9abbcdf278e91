//! The grammar of node tests, sequence types and casts (XPath 3.1, productions 25 to 28 and 77 to 111).

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::quote;
use xmlproof_xml::is_ncname;

use super::lexer::{Kind, Token};
use super::{Parsed, Parser, unknown};
use crate::sequence_type::{Annotation, ItemType, NodeTest, SequenceType};
use crate::syntax::{Cast, Expr, Target};
use crate::tree::NodeKind;
use crate::value::{Atom, UNTYPED};
use crate::{CompileError, SCHEMA_NAMESPACE};

const KIND_TESTS: [&str; 10] = [
    "namespace-node",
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
            operand = Expr::Treat(Box::new(operand), Box::new(self.sequence_type()?));
        }
        if self.eat("instance") {
            self.expect("of")?;
            operand = Expr::InstanceOf(Box::new(operand), Box::new(self.sequence_type()?));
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

    /// In XPath 2.0, only a literal can be cast to an `xs:QName`, which needs the prefixes.
    fn fold(&self, cast: Cast, only_asks: bool) -> Expr {
        let folded = match (&cast.operand, &cast.target) {
            (Expr::Literal(atom), Target::Atomic(Builtin::QName)) => self.qualified_name(atom),
            _ => None,
        };
        match (folded, only_asks) {
            (Some(_), true) => Expr::Literal(Atom::Boolean(true)),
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

    fn cast_target(&self, name: Token<'a>) -> Parsed<Target> {
        if self.is_version_3()
            && let Ok(Annotation::Builtin(list)) = self.annotation(name, "")
            && list.item().is_some()
        {
            return Ok(Target::List(list));
        }
        Ok(match self.atomic_type(name)? {
            ItemType::Atomic(Builtin::Notation | Builtin::AnyAtomicType) => {
                let message = format!("nothing can be cast to {}", quote(name.text));
                return Err(CompileError::new("XPST0080", message, name.range()));
            }
            ItemType::Atomic(Builtin::Decimal) if self.is_version_3() => Target::ExactDecimal,
            ItemType::Atomic(Builtin::QName) if self.is_version_3() => {
                let given = [("", self.context.default_element_namespace()), ("xml", xmlproof_xml::XML_NAMESPACE)];
                Target::Name(
                    [given.map(|(prefix, uri)| (prefix.into(), uri.into())).into(), self.context.prefixes()].concat(),
                )
            }
            ItemType::Atomic(builtin) => Target::Atomic(builtin),
            ItemType::Numeric => Target::Numeric,
            _ => Target::Error,
        })
    }

    fn atomic_type(&self, name: Token<'a>) -> Parsed<ItemType> {
        match self.expand(name, self.context.default_element_namespace())? {
            (SCHEMA_NAMESPACE, "numeric") if self.is_version_3() => return Ok(ItemType::Numeric),
            (SCHEMA_NAMESPACE, "error") if self.is_version_3() => return Ok(ItemType::Error),
            _ => {}
        }
        match self.annotation(name, "XPST0051")? {
            Annotation::UntypedAtomic => Ok(ItemType::Atomic(UNTYPED)),
            Annotation::Builtin(builtin) if builtin.derives_from(Builtin::AnyAtomicType) => {
                Ok(ItemType::Atomic(builtin))
            }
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
            let mut builtins =
                Builtin::ALL.iter().map(|builtin| builtin.name()).filter(|_| namespace == SCHEMA_NAMESPACE);
            let mut error = unknown(code_if_unknown, "built-in type", name, &mut builtins);
            error.suggestion = self.as_builtin(local).or(error.suggestion);
            error
        })
    }

    /// `local` with the usual prefix of XML Schema, if it names a built-in type.
    pub(super) fn as_builtin(&self, local: &str) -> Option<String> {
        let prefix = ["xs", "xsd"].into_iter().find(|prefix| self.namespace_of(prefix) == Some(SCHEMA_NAMESPACE))?;
        Builtin::from_name(local).map(|_| format!("{prefix}:{local}"))
    }

    pub(super) fn sequence_type(&mut self) -> Parsed<SequenceType> {
        if self.eat_empty_call("empty-sequence")? {
            return Ok(SequenceType { item: ItemType::Any, count: 0..=0 });
        }
        let item = self.item_type()?;
        let occurrences = [("?", (0, 1)), ("*", (0, usize::MAX)), ("+", (1, usize::MAX))];
        let (fewest, most) = self.eat_one_of(&occurrences).unwrap_or((1, 1));
        Ok(SequenceType { item, count: fewest..=most })
    }

    fn item_type(&mut self) -> Parsed<ItemType> {
        self.descend()?;
        let keyword = self.peek(0).text;
        let item = if self.eat_empty_call("item")? {
            ItemType::Any
        } else if self.is_at_kind_test() {
            ItemType::Node(self.kind_test()?)
        } else if self.is_version_3() && self.eat("(") {
            let inner = self.item_type()?;
            self.expect(")")?;
            inner
        } else if self.is_version_3() && matches!(keyword, "function" | "map" | "array") && self.is_at_call(keyword) {
            self.next += 2;
            self.function_type(keyword)?
        } else {
            let name = self.expect_kind(Kind::Name, "the name of a type")?;
            self.atomic_type(name)?
        };
        self.depth -= 1;
        Ok(item)
    }

    /// What follows `function(`, `map(` or `array(`.
    fn function_type(&mut self, keyword: &str) -> Parsed<ItemType> {
        let item = match (keyword, self.eat("*")) {
            ("function", true) => ItemType::Function(None),
            ("function", false) => {
                let parameters = self.separated(")", Self::sequence_type)?;
                self.expect("as")?;
                return Ok(ItemType::Function(Some(Box::new((parameters, self.sequence_type()?)))));
            }
            ("map", true) => ItemType::Map(Box::new((ItemType::Atomic(Builtin::AnyAtomicType), SequenceType::ANY))),
            ("map", false) => {
                let name = self.expect_kind(Kind::Name, "the name of a type")?;
                let key = self.atomic_type(name)?;
                self.expect(",")?;
                ItemType::Map(Box::new((key, self.sequence_type()?)))
            }
            (_, true) => ItemType::Array(Box::new(SequenceType::ANY)),
            (_, false) => ItemType::Array(Box::new(self.sequence_type()?)),
        };
        self.expect(")")?;
        Ok(item)
    }

    fn eat_empty_call(&mut self, name: &str) -> Parsed<bool> {
        if !self.is_at_call(name) {
            return Ok(false);
        }
        self.next += 2;
        self.expect(")").map(|()| true)
    }

    pub(super) fn is_at_kind_test(&self) -> bool {
        self.peek(1).text == "(" && KIND_TESTS.contains(&self.peek(0).text)
    }

    pub(super) fn kind_test(&mut self) -> Parsed<NodeTest> {
        let keyword = self.peek(0).text;
        self.next += 2;
        let inner = self.peek(0);
        let test = match keyword {
            "node" => NodeTest::default(),
            "text" => NodeTest { kind: Some(NodeKind::Text), ..NodeTest::default() },
            "comment" => NodeTest { kind: Some(NodeKind::Comment), ..NodeTest::default() },
            "namespace-node" => NodeTest { kind: Some(NodeKind::Namespace), ..NodeTest::default() },
            "element" => self.name_and_type(NodeKind::Element)?,
            "attribute" => self.name_and_type(NodeKind::Attribute)?,
            "schema-element" | "schema-attribute" => {
                let message = format!("`{keyword}()` needs declarations, and an expression has none in its scope");
                return Err(CompileError::new("XPST0008", message, inner.range()));
            }
            "document-node" => {
                let has_element = self.is_at_call("element") || self.is_at_call("schema-element");
                let root_element = if has_element { Some(Box::new(self.kind_test()?)) } else { None };
                NodeTest { kind: Some(NodeKind::Document), root_element, ..NodeTest::default() }
            }
            _ => {
                let target = match inner.kind {
                    Kind::Name => Some(inner.text),
                    Kind::String => Some(inner.text[1..inner.text.len() - 1].trim_ascii()),
                    _ => None,
                };
                if target.is_some_and(|target| !is_ncname(target)) {
                    let message = format!("{} cannot name a processing instruction", quote(inner.text));
                    return Err(CompileError::new("XPTY0004", message, inner.range()));
                }
                self.next += usize::from(target.is_some());
                NodeTest { kind: Some(NodeKind::Instruction), local: target.map(String::from), ..NodeTest::default() }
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
