//! Runs XSLT's instructions, and is the host of a rule set's expressions while one document is checked.

use std::cell::RefCell;
use std::rc::Rc;

use hashbrown::HashMap;
use typed_arena::Arena;
use xmlproof_xpath::embed::{Evaluator, Focus, Host, Sequence, XPathResult};
use xmlproof_xpath::{DynamicError, Node};
use xmlproof_xsd::Resolver;

use super::construct::Output;
use super::functions::{Callee, KeyIndex};
use super::{Instruction, Template, Value};
use crate::RuleSet;
use crate::documents::{Document, locate};

pub(crate) struct Run<'a> {
    pub set: &'a RuleSet,
    /// The context node of the global variables.
    root: Node<'a>,
    files: &'a dyn Resolver,
    store: &'a Arena<Document>,
    /// The documents that were read for this one, by path.
    documents: RefCell<HashMap<String, XPathResult<&'a Document>>>,
    /// By the key's name and the document.
    pub(super) keys: RefCell<Vec<(String, Node<'a>, Rc<KeyIndex<'a>>)>>,
    /// What `regex-group` gives.
    pub(super) captured: RefCell<Vec<String>>,
    /// What `current-group` and `current-grouping-key` give.
    pub(super) group: RefCell<[Sequence<'a>; 2]>,
    /// The mode that `#current` stands for.
    pub(super) mode: std::cell::Cell<&'a str>,
}

impl<'a> Host<'a> for Run<'a> {
    fn call(
        &self,
        evaluator: &mut Evaluator<'a>,
        id: u32,
        arguments: Vec<Sequence<'a>>,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        match Callee::with_id(id) {
            Callee::Declared(number) => {
                let mut arguments = arguments.into_iter();
                self.invoke(evaluator, &self.set.xslt.functions[number as usize], &mut |_| arguments.next(), None)
            }
            callee => self.call_xslt(evaluator, callee, &arguments, focus),
        }
    }

    fn global(&self, evaluator: &mut Evaluator<'a>, id: u32) -> XPathResult<Sequence<'a>> {
        let (value, frame_size) = &self.set.globals[id as usize];
        evaluator.in_frame(*frame_size, |evaluator| self.value(evaluator, value, Some(&self.root.into())))
    }

    fn document(&self, evaluator: &mut Evaluator<'a>, location: &str) -> XPathResult<Node<'a>> {
        let document = match self.set.documents.get(location) {
            Some(known) => known,
            None => self.read(evaluator, &self.set.path, location)?,
        };
        Ok(document.root())
    }
}

impl<'a> Run<'a> {
    pub fn new(set: &'a RuleSet, root: Node<'a>, files: &'a dyn Resolver, store: &'a Arena<Document>) -> Self {
        let (documents, keys, captured, group) = Default::default();
        Self { set, root, files, store, documents, keys, captured, group, mode: "#default".into() }
    }

    /// The document at `location`, as written in the file `base`.
    pub fn read(&self, evaluator: &mut Evaluator<'a>, base: &str, location: &str) -> XPathResult<&'a Document> {
        let path = locate(&self.set.path, base, location)?;
        if let Some(known) = self.set.documents.values().find(|known| known.path == path) {
            return Ok(known);
        }
        let read = |path: &String| {
            // Looking for a file costs as much as many steps, whether or not it is there.
            evaluator.spend(10_000)?;
            let document: &'a Document = self.store.alloc(Document::read(path, self.files)?);
            evaluator.admit(document.text.len());
            Ok(document)
        };
        self.documents.borrow_mut().entry(path).or_insert_with_key(read).clone()
    }

    /// Runs a function or a template. `argument` is asked for each parameter in turn, by name.
    pub(super) fn invoke(
        &self,
        evaluator: &mut Evaluator<'a>,
        template: &'a Template,
        argument: &mut dyn FnMut(&str) -> Option<Sequence<'a>>,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        evaluator.in_frame(template.frame_size, |evaluator| {
            for parameter in &template.parameters {
                let value = match (argument(&parameter.name), &parameter.declared) {
                    (Some(value), Some(declared)) => evaluator.convert(value, declared).map_err(|error| {
                        DynamicError::new(
                            error.code,
                            format!(
                                "in `${}` of `{}`, {error}",
                                parameter.name,
                                template.name.as_deref().unwrap_or("a template")
                            ),
                        )
                    })?,
                    (Some(value), None) => value,
                    (None, _) => self.value(evaluator, &parameter.default, focus)?,
                };
                evaluator.bind(parameter.slot, Ok(value));
            }
            self.output_of(evaluator, &template.body, focus)?.into_sequence(evaluator, template.result.as_ref())
        })
    }

    pub fn bind(&self, evaluator: &mut Evaluator<'a>, slot: u32, value: &'a Value, focus: Option<&Focus<'a>>) {
        if let Value::Select(select) = value {
            evaluator.bind_later(slot, select, focus);
        } else {
            let value = self.value(evaluator, value, focus);
            evaluator.bind(slot, value);
        }
    }

    pub(super) fn value(
        &self,
        evaluator: &mut Evaluator<'a>,
        value: &'a Value,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        match value {
            Value::Select(select) => evaluator.value_of(select, focus),
            Value::Content(body, None) if body.is_empty() => Ok(xmlproof_xpath::embed::Atom::string("").alone()),
            Value::Content(body, None) => self.output_of(evaluator, body, focus)?.into_document(evaluator),
            Value::Content(body, declared) => {
                self.output_of(evaluator, body, focus)?.into_sequence(evaluator, declared.as_ref())
            }
        }
    }

    pub(super) fn output_of(
        &self,
        evaluator: &mut Evaluator<'a>,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Output<'a>> {
        let mut output = Output::default();
        self.run(evaluator, body, focus, &mut output).map(|()| output)
    }

    /// The text that `body` makes, without separators.
    pub fn text_of(
        &self,
        evaluator: &mut Evaluator<'a>,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<String> {
        self.output_of(evaluator, body, focus)?.into_text(evaluator, "")
    }

    /// The text that `xsl:value-of` makes of a value.
    pub fn value_as_text(&self, evaluator: &mut Evaluator<'a>, items: Sequence<'a>) -> XPathResult<String> {
        Output::from(items).into_default_text(evaluator, self.set.dialect)
    }

    pub(super) fn run(
        &self,
        evaluator: &mut Evaluator<'a>,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        evaluator.check_stack()?;
        for instruction in body {
            evaluator.spend(1)?;
            match instruction {
                Instruction::Variable(slot, value) => self.bind(evaluator, *slot, value, focus),
                Instruction::Sequence(select) => {
                    let items = evaluator.value_of(select, focus)?;
                    output.add(evaluator, items)?;
                }
                Instruction::Choose(branches) => {
                    for (test, body) in branches {
                        if test.as_ref().map_or(Ok(true), |test| evaluator.holds(test, focus))? {
                            self.run(evaluator, body, focus, output)?;
                            break;
                        }
                    }
                }
                _ => self.run_other(evaluator, instruction, focus, output)?,
            }
        }
        Ok(())
    }

    /// Apart from [`Self::run`], to keep the stack small for functions that call themselves.
    #[inline(never)]
    fn run_other(
        &self,
        evaluator: &mut Evaluator<'a>,
        instruction: &'a Instruction,
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        match instruction {
            Instruction::Text(text) => output.add_text(evaluator, text.clone()),
            Instruction::ValueOf(content, separator) => {
                let content = self.output_of(evaluator, content, focus)?;
                let text = match separator {
                    Some(separator) => self
                        .text_of(evaluator, separator, focus)
                        .and_then(|separator| content.into_text(evaluator, &separator)),
                    None => content.into_default_text(evaluator, self.set.dialect),
                };
                output.add_text(evaluator, text?)
            }
            Instruction::ForEach(selection, body) => self.for_each(evaluator, selection, body, focus, output),
            Instruction::ForEachGroup(selection, key, body) => {
                self.for_each_group(evaluator, selection, key, body, focus, output)
            }
            Instruction::ApplyTemplates(selection, mode, arguments) => {
                let (items, arguments) =
                    (self.select(evaluator, selection, focus)?, self.arguments(evaluator, arguments, focus)?);
                let outer = self.mode.replace(if mode == "#current" { self.mode.get() } else { mode });
                let outcome = self.apply_templates(evaluator, &items, &arguments, output);
                self.mode.set(outer);
                outcome
            }
            Instruction::CallTemplate(name, arguments) => {
                let template = self.set.xslt.templates.iter().rfind(|template| template.name.as_ref() == Some(name));
                let template =
                    template.ok_or_else(|| DynamicError::new("XTSE0650", format!("there is no template `{name}`")))?;
                let arguments = self.arguments(evaluator, arguments, focus)?;
                self.call_template(evaluator, template, &arguments, focus, output)
            }
            Instruction::AnalyzeString(analysis) => self.analyze(evaluator, analysis, focus, output),
            Instruction::Node(constructor) => {
                self.construct(evaluator, constructor, focus).and_then(|node| output.add(evaluator, node))
            }
            Instruction::Copy(body) => self.copy(evaluator, body, focus).and_then(|node| output.add(evaluator, node)),
            Instruction::Terminate(body) => Err(DynamicError::new("XTMM9000", self.text_of(evaluator, body, focus)?)),
            Instruction::Unsupported(name) => Err(DynamicError::limit(format!("<{name}> is not supported"))),
            Instruction::Variable(..) | Instruction::Sequence(_) | Instruction::Choose(_) => {
                self.run(evaluator, std::slice::from_ref(instruction), focus, output)
            }
        }
    }
}
