//! The grammar of calls and of functions as values (XPath 3.1, 3.1.5 to 3.1.7 and 3.16).

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::wording::{count, quote};

use super::lexer::{Kind, Token};
use super::{Parsed, Parser, unknown};
use crate::functions::{self, Function, Implied, Matcher, Parameter, Wanted};
use crate::sequence_type::SequenceType;
use crate::syntax::{Expr, Inline, Slot};
use crate::value::Atom;
use crate::{CompileError, Dialect, FUNCTION_NAMESPACE, SCHEMA_NAMESPACE};

/// A reference such as `concat#1000000` would have to spell out each parameter.
const MOST_PARAMETERS: usize = 10_000;

/// An argument, or `None` for `?`.
type Argument = Option<Expr>;

/// A call of a function of the library that is known to exist.
pub(super) fn builtin_call(name: &str, arguments: Vec<Expr>) -> Expr {
    match Function::named(name) {
        Some(function) => Expr::Call(function, arguments, None),
        None => Expr::Sequence(arguments),
    }
}

fn first_item(operand: Expr) -> Expr {
    if matches!(operand, Expr::Literal(_) | Expr::ContextItem) { operand } else { builtin_call("head", vec![operand]) }
}

pub(super) fn version_1_number(operand: Expr) -> Expr {
    builtin_call("number", vec![first_item(operand)])
}

/// A call in XPath 1.0, where each argument is converted to what the function wants.
fn version_1_call(function: &'static Function, arguments: Vec<Expr>) -> Expr {
    let convert = |(index, argument)| match (function.name, function.parameter(index)) {
        ("string", _) | (_, Parameter::Many(_)) if function.name != "sum" => argument,
        ("sum", Parameter::Many(_)) => Expr::SimpleMap(vec![argument, version_1_number(Expr::ContextItem)]),
        (name, parameter) => match parameter.wanted() {
            Wanted::Number | Wanted::Atomic(Builtin::Double) => version_1_number(argument),
            wanted if name == "concat" || matches!(wanted, Wanted::Atomic(Builtin::String)) => {
                builtin_call(functions::VERSION_1_STRING, vec![argument])
            }
            _ => first_item(argument),
        },
    };
    let name = if function.name == "string" { functions::VERSION_1_STRING } else { function.name };
    builtin_call(name, arguments.into_iter().enumerate().map(convert).collect())
}

impl<'a> Parser<'a> {
    fn arguments(&mut self, mut before: Vec<Argument>) -> Parsed<Vec<Argument>> {
        self.expect("(")?;
        before.extend(self.separated(")", |parser| {
            let is_open = parser.is_version_3() && matches!(parser.peek(1).text, "," | ")") && parser.eat("?");
            if is_open { Ok(None) } else { parser.single().map(Some) }
        })?);
        Ok(before)
    }

    /// What follows `=>`.
    pub(super) fn arrow(&mut self, operand: Expr) -> Parsed<Expr> {
        let token = self.peek(0);
        if token.kind == Kind::Name {
            self.next += 1;
            return self.static_call(token, vec![Some(operand)]);
        }
        let function = if matches!(token.text, "$" | "(") { self.primary()? } else { None };
        let function = function.ok_or_else(|| self.unexpected("a function"))?;
        self.dynamic_call(function, vec![Some(operand)])
    }

    pub(super) fn static_call(&mut self, name: Token<'a>, before: Vec<Argument>) -> Parsed<Expr> {
        let arguments = self.arguments(before)?;
        if arguments.iter().all(Option::is_some) {
            return self.call(name, arguments.into_iter().flatten().collect());
        }
        let (mut inline, arguments) = self.partial(arguments);
        inline.body = self.call(name, arguments)?;
        Ok(Expr::Inline(inline))
    }

    pub(super) fn dynamic_call(&mut self, function: Expr, mut before: Vec<Argument>) -> Parsed<Expr> {
        before.insert(0, Some(function));
        let parts = self.arguments(before)?;
        if parts.iter().all(Option::is_some) {
            return Ok(Expr::Apply(parts.into_iter().flatten().collect()));
        }
        let (mut inline, parts) = self.partial(parts);
        inline.body = Expr::Apply(parts);
        Ok(Expr::Inline(inline))
    }

    /// A function with a parameter for each `?`, and the arguments for the call that will be its body.
    fn partial(&mut self, arguments: Vec<Argument>) -> (Box<Inline>, Vec<Expr>) {
        let (mut parameters, mut captures, first) = (Vec::new(), Vec::new(), self.slots);
        for argument in arguments {
            match (self.new_slot(), argument) {
                (slot, Some(given)) => captures.push((slot, given)),
                (slot, None) => parameters.push((slot, None)),
            }
        }
        let (frame_size, body) = (self.slots, Expr::ContextItem);
        let inline = Inline { name: None, parameters, result: None, captures, is_reference: true, frame_size, body };
        (Box::new(inline), (first..self.slots).map(Expr::Variable).collect())
    }

    /// What follows the `#` of `name#2`.
    pub(super) fn function_reference(&mut self, name: Token<'a>) -> Parsed<Expr> {
        let digits = self.expect_kind(Kind::Number, "a number of arguments")?;
        let arity = digits.text.parse().ok().filter(|&arity| arity <= MOST_PARAMETERS).ok_or_else(|| {
            CompileError::new("XPST0017", format!("no function takes {} arguments", digits.text), digits.range())
        })?;
        let (mut inline, arguments) = self.partial(std::iter::repeat_with(|| None).take(arity).collect());
        inline.body = self.call(name, arguments)?;
        let (namespace, local) = self.expand(name, FUNCTION_NAMESPACE)?;
        inline.name = Some(match name.text.contains('{') {
            false if name.text.contains(':') => Atom::qualified_name(namespace, name.text),
            _ if namespace == FUNCTION_NAMESPACE => Atom::qualified_name(namespace, &format!("fn:{local}")),
            _ => Atom::qualified_name(namespace, local),
        });
        if let Expr::Call(function, ..) = inline.body {
            for (index, (_, declared)) in inline.parameters.iter_mut().enumerate() {
                *declared = Some(function.parameter(index).sequence_type());
            }
        }
        Ok(Expr::Inline(inline))
    }

    fn declared_type(&mut self) -> Parsed<Option<SequenceType>> {
        if self.eat("as") { self.sequence_type().map(Some) } else { Ok(None) }
    }

    /// What follows `function`.
    pub(super) fn inline_function(&mut self) -> Parsed<Expr> {
        let (start, outer, first_slot, first_read) =
            (self.peek(0).start, self.variables.len(), self.slots, self.read.len());
        self.expect("(")?;
        let mut parameters = Vec::new();
        for (name, declared) in self.separated(")", |parser| Ok((parser.variable_name()?, parser.declared_type()?)))? {
            if self.variables[outer..].iter().any(|(other, _)| *other == name) {
                let message = format!("two parameters are called {}", quote(name.1));
                return Err(CompileError::new("XQST0039", message, self.since(start)));
            }
            parameters.push((self.declare(name), declared));
        }
        let result = self.declared_type()?;
        self.expect("{")?;
        let body = self.enclosed("}")?;
        self.variables.truncate(outer);
        let mut read: Vec<Slot> = self.read[first_read..].iter().copied().filter(|&slot| slot < first_slot).collect();
        tiny_sort::stable::sort(&mut read);
        read.dedup();
        let captures = read.into_iter().map(|slot| (slot, Expr::Variable(slot))).collect();
        let inline =
            Inline { name: None, parameters, result, captures, is_reference: false, frame_size: self.slots, body };
        Ok(Expr::Inline(Box::new(inline)))
    }

    fn call(&mut self, token: Token<'a>, mut arguments: Vec<Expr>) -> Parsed<Expr> {
        let (namespace, local) = self.expand(token, FUNCTION_NAMESPACE)?;
        if let Some(function) = self.context.function(namespace, local, arguments.len()) {
            if (namespace, local) == (FUNCTION_NAMESPACE, "document") {
                self.program.note_document(arguments.first());
            }
            return Ok(Expr::HostCall(function, arguments));
        }
        if let Some(slot) = self.current.filter(|_| (namespace, local) == (FUNCTION_NAMESPACE, "current")) {
            check_arity(token, 0, 0, arguments.len())?;
            return Ok(self.read_slot(slot));
        }
        if namespace == SCHEMA_NAMESPACE {
            check_arity(token, 1, 1, arguments.len())?;
            return self.constructor(token, arguments.remove(0));
        }
        let is_known = |function: &&Function| self.is_version_3() || function.arity_in_version_2().is_some();
        let Some(function) = Function::find(namespace, local).filter(is_known) else {
            if namespace == FUNCTION_NAMESPACE && functions::UNSUPPORTED.contains(&local) {
                let message = format!("the function `{local}` is not supported");
                return Err(CompileError::new("XPST0017", message, token.range()));
            }
            let mut known = functions::all().filter(is_known).filter_map(|function| function.local_name_in(namespace));
            let mut error = unknown("XPST0017", "function", token, &mut known);
            error.suggestion = self.as_builtin(local).or(error.suggestion);
            return Err(error);
        };
        self.reads_prefixes |= matches!(local, "in-scope-prefixes" | "namespace-uri-for-prefix" | "resolve-QName");
        let (fewest, most) = function.arity_in_version_2().filter(|_| !self.is_version_3()).unwrap_or(function.arity());
        check_arity(token, fewest, most, arguments.len())?;
        if arguments.len() == function.required {
            arguments.extend(self.implied_argument(function.implied));
        }
        if self.dialect == Dialect::Version1 {
            return Ok(version_1_call(function, arguments));
        }
        // XPath 3.1 allows a faulty pattern where it is never evaluated. XSD reports it with the schema.
        let matcher = if self.is_version_3() { Ok(None) } else { Matcher::for_constant(function, &arguments) };
        let matcher = matcher.map_err(|error| CompileError::new(error.code, error.message, self.since(token.start)))?;
        Ok(Expr::Call(function, arguments, matcher))
    }

    fn implied_argument(&self, implied: Implied) -> Option<Expr> {
        match implied {
            Implied::Nothing => None,
            Implied::ContextItem => Some(Expr::ContextItem),
            Implied::ContextString => Some(builtin_call("string", vec![Expr::ContextItem])),
            Implied::BaseUri => self.context.base_uri().map(|uri| Expr::Literal(Atom::textual(Builtin::AnyUri, uri))),
        }
    }
}

fn check_arity(name: Token<'_>, fewest: usize, most: usize, given: usize) -> Parsed<()> {
    let wanted = match (fewest, most) {
        _ if (fewest..=most).contains(&given) => return Ok(()),
        (_, usize::MAX) => format!("at least {}", count(fewest as u64, "argument")),
        _ if fewest == most => count(most as u64, "argument"),
        _ => format!("{fewest} to {most} arguments"),
    };
    Err(CompileError::new("XPST0017", format!("{} takes {wanted}, not {given}", quote(name.text)), name.range()))
}
