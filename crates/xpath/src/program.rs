//! Expressions that are compiled together and evaluated over the same document, so that they share names and results.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::optimize::{self, Repeat};
use crate::sequence_type::SequenceType;
use crate::syntax::{Expr, Slot};
use crate::tree::{NONE, NodeKind, Tree};
use crate::{CompileError, StaticContext, parse};

/// What a set of expressions has in common. An evaluator runs only those of the program that it was made for.
#[derive(Debug, Default)]
pub struct Program {
    /// The names that steps test, by their local part.
    names: HashMap<String, Vec<(NodeKind, Box<str>, u32)>>,
    name_count: u32,
    /// The places of kept results, by the form of their expression.
    shared: HashMap<Vec<u8>, u32>,
    places: u32,
    /// The host's variables whose values are known.
    pub(crate) constants: HashMap<u32, Expr>,
    documents: Vec<String>,
    unprefixed: Vec<String>,
}

/// The local variables in scope while a rule or a function is compiled.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    pub(crate) variables: Vec<(String, String, Slot)>,
    pub(crate) size: u32,
}

impl Frame {
    /// Brings a variable into scope, and gives the slot to bind its value to.
    pub fn declare(&mut self, namespace: &str, local: &str) -> u32 {
        self.variables.push((namespace.into(), local.into(), self.size));
        self.size += 1;
        self.size - 1
    }

    /// How many variables are in scope.
    pub fn in_scope(&self) -> usize {
        self.variables.len()
    }

    /// Ends the scope of all but the first `count` variables.
    pub fn keep(&mut self, count: usize) {
        self.variables.truncate(count);
    }

    /// The slots that [`Evaluator::in_frame`](crate::embed::Evaluator::in_frame) must provide.
    pub fn size(&self) -> u32 {
        self.size
    }
}

/// One expression of a [`Program`].
#[derive(Debug)]
pub struct Compiled {
    pub(crate) text: Box<str>,
    pub(crate) root: Expr,
    pub(crate) reads_prefixes: bool,
}

impl Compiled {
    /// The text that it was compiled from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The same expression, with its value converted to `wanted` as a function's argument is.
    pub fn converted(self, wanted: SequenceType) -> Self {
        Self { root: Expr::Convert(Box::new(self.root), Box::new(wanted)), ..self }
    }
}

impl Program {
    /// Compiles an expression that may be evaluated many times for one document, or finds its first mistake.
    pub fn compile(
        &mut self,
        text: &str,
        context: &dyn StaticContext,
        frame: &mut Frame,
    ) -> Result<Compiled, CompileError> {
        self.compile_for(Repeat::EVERYTHING, text, context, frame)
    }

    pub(crate) fn compile_for(
        &mut self,
        repeat: Repeat,
        text: &str,
        context: &dyn StaticContext,
        frame: &mut Frame,
    ) -> Result<Compiled, CompileError> {
        let parse::Syntax { mut root, slots, current, reads_prefixes } =
            parse::parse(text, context, self, frame).map_err(|error| *error)?;
        if let Some(slot) = current {
            root = Expr::Let(vec![(slot, Expr::ContextItem)], Box::new(root));
        }
        optimize::fold(&mut root, self);
        optimize::plan(&mut root, self, context.dialect(), repeat, frame.size);
        frame.size = slots;
        Ok(Compiled { text: text.into(), root, reads_prefixes })
    }

    /// Compiles a type such as `xs:string?`.
    pub fn compile_type(&mut self, text: &str, context: &dyn StaticContext) -> Result<SequenceType, CompileError> {
        parse::parse_type(text, context, self).map_err(|error| *error)
    }

    /// Says that the host's variable `id` has the value of `value`. If that is a constant, later expressions build on it.
    pub fn define(&mut self, id: u32, value: &Compiled) {
        if let Expr::Literal(atom) = &value.root {
            self.constants.insert(id, Expr::Literal(atom.clone()));
        }
    }

    /// The constant locations that its expressions give to `doc()` and the like.
    pub fn documents(&self) -> &[String] {
        &self.documents
    }

    /// The names of the elements in no namespace that its steps test, in the order in which they came.
    pub fn unprefixed_names(&self) -> &[String] {
        &self.unprefixed
    }

    /// Whether a step tests for this element name.
    pub fn tests_element(&self, namespace: &str, local: &str) -> bool {
        self.names.get(local).into_iter().flatten().any(|known| (known.0, &*known.1) == (NodeKind::Element, namespace))
    }

    pub(crate) fn note_document(&mut self, argument: Option<&Expr>) {
        let argument = if let Some(Expr::Global(id)) = argument { self.constants.get(id) } else { argument };
        if let Some(Expr::Literal(location)) = argument
            && !self.documents.iter().any(|known| *known == location.text())
        {
            self.documents.push(location.text().into_owned());
        }
    }

    pub(crate) fn name_number(&mut self, kind: NodeKind, namespace: &str, local: &str) -> u32 {
        let alike = self.names.entry_ref(local).or_default();
        let known = alike.iter().find(|known| (known.0, &*known.1) == (kind, namespace)).map(|known| known.2);
        known.unwrap_or_else(|| {
            alike.push((kind, namespace.into(), self.name_count));
            self.unprefixed.extend((kind == NodeKind::Element && namespace.is_empty()).then(|| local.into()));
            self.name_count += 1;
            self.name_count - 1
        })
    }

    /// The tree's number for each of the program's names.
    pub(crate) fn bind_names(&self, tree: &Tree) -> SmallVec<[u32; 8]> {
        let mut bound = SmallVec::from_elem(NONE, self.name_count as usize);
        if bound.len() <= tree.names.all().len() {
            for (local, alike) in &self.names {
                for (kind, namespace, number) in alike {
                    bound[*number as usize] = tree.names.find(*kind, namespace, local);
                }
            }
        } else {
            for (name, kind, namespace, local) in tree.names.all() {
                let mut alike = self.names.get(local).into_iter().flatten();
                if let Some((.., number)) = alike.find(|known| (known.0, &*known.1) == (kind, namespace)) {
                    bound[*number as usize] = name;
                }
            }
        }
        bound
    }

    /// Where a result is kept. Expressions with the same `form` share the place.
    pub(crate) fn place(&mut self, form: Option<Vec<u8>>) -> u32 {
        let place = form.map_or(self.places, |form| *self.shared.entry(form).or_insert(self.places));
        self.places = self.places.max(place + 1);
        place
    }
}
