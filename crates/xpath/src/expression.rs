//! The test of an XSD assertion or type alternative: compiling it, asking whether it holds, and saying why it does not.

use xmlproof_datatypes::{DateTime, Value};
use xmlproof_diagnostics::require_full_engine;

use crate::error::XPathResult;
use crate::evaluate::{Evaluator, Focus, Store};
use crate::optimize::Repeat;
use crate::program::{Compiled, Frame, Program};
use crate::{CompileError, DynamicError, NodeId, Operand, PathStep, StaticContext, Tree};

/// A compiled expression that stands alone.
///
/// To evaluate it, give the element that is the context item and the root (the assertion facet has none), the value
/// of `$value` (`None` is the empty sequence), and the current `xs:dateTime`, whose timezone is the implicit one.
#[derive(Debug)]
pub struct Expression {
    program: Program,
    compiled: Compiled,
    slots: u32,
    pub(crate) paths: Vec<Vec<PathStep>>,
}

impl Expression {
    /// Compiles `text`, or finds its first mistake.
    pub fn compile(text: &str, context: &dyn StaticContext) -> Result<Self, CompileError> {
        require_full_engine();
        let (mut program, mut frame) = (Program::default(), Frame::default());
        let compiled = program.compile_for(Repeat::Never, text, context, &mut frame)?;
        Ok(Self { program, compiled, slots: frame.size(), paths: crate::named_paths::find(text, context) })
    }

    /// Whether it needs the document's namespace declarations in its [`Tree`]. Few expressions do.
    pub fn reads_prefixes(&self) -> bool {
        self.compiled.reads_prefixes
    }

    /// The text that it was compiled from.
    pub fn text(&self) -> &str {
        &self.compiled.text
    }

    pub(crate) fn run<T>(
        &self,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
        now: DateTime,
        body: impl for<'a> FnOnce(&mut Evaluator<'a>, &'a Compiled, Option<&Focus<'a>>) -> XPathResult<T>,
    ) -> Result<T, DynamicError> {
        require_full_engine();
        if let Some(message) = element.and_then(|(tree, _)| tree.overflow()) {
            return Err(*DynamicError::limit(message));
        }
        let (store, node) = (Store::default(), element.map(|(tree, id)| tree.node(id)));
        let mut evaluator = Evaluator::new(&self.program, node, &store, now);
        evaluator.value = value.map_or(&[], Value::items);
        evaluator.admit(evaluator.value.iter().map(|item| 1 + item.as_str().map_or(0, str::len)).sum());
        evaluator
            .in_frame(self.slots, |evaluator| body(evaluator, &self.compiled, node.map(Focus::from).as_ref()))
            .map_err(|error| *error)
    }

    /// Its effective boolean value.
    pub fn holds(
        &self,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
        now: DateTime,
    ) -> Result<bool, DynamicError> {
        self.run(element, value, now, |evaluator, compiled, focus| evaluator.holds(compiled, focus))
    }

    /// Its items, as text.
    pub fn evaluate(
        &self,
        element: Option<(&Tree, NodeId)>,
        value: Option<&Value>,
        now: DateTime,
    ) -> Result<Vec<String>, DynamicError> {
        self.run(element, value, now, |evaluator, compiled, focus| {
            evaluator.value_of(compiled, focus)?.iter().map(|item| Ok(item.text()?.into_owned())).collect()
        })
    }

    /// The sides of the comparison that makes it false, if one does. A side that is a literal explains nothing and is left out.
    pub fn explain(&self, element: Option<(&Tree, NodeId)>, value: Option<&Value>, now: DateTime) -> Vec<Operand> {
        let explain = self.run(element, value, now, |evaluator, compiled, focus| {
            Ok(evaluator.explain(compiled, false, focus).operands)
        });
        explain.unwrap_or_default()
    }
}
