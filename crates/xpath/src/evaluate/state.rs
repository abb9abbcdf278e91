//! What an evaluation knows and has left: its tree, its variables, its clock and its limits.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::LazyLock;

use smallvec::SmallVec;
use typed_arena::Arena;
use xmlproof_datatypes::{Atomic, DateKind, DateTime};
use xmlproof_diagnostics::limits;

use super::memory::Kept;
use crate::DynamicError;
use crate::error::XPathResult;
use crate::functions::Matchers;
use crate::program::{Compiled, Program};
use crate::stack;
use crate::syntax::{Expr, Slot};
use crate::tree::{Node, Tree};
use crate::value::{Item, Sequence};

pub(crate) const EPOCH: DateTime = DateTime {
    kind: DateKind::DateTime,
    year: 1970,
    month: 1,
    day: 1,
    hour: 0,
    minute: 0,
    second: 0,
    attosecond: 0,
    timezone: Some(0),
};

/// The context item, and its place in the sequence that it comes from.
#[derive(Clone)]
pub struct Focus<'a> {
    /// The context item.
    pub item: Item<'a>,
    /// Its position, from 1.
    pub position: usize,
    /// The length of the sequence.
    pub size: usize,
}

impl<'a> From<Node<'a>> for Focus<'a> {
    #[inline]
    fn from(node: Node<'a>) -> Self {
        Self { item: Item::Node(node), position: 1, size: 1 }
    }
}

/// The language around the expressions, such as Schematron.
pub trait Host<'a> {
    /// Runs a function that the static context announced.
    fn call(
        &self,
        evaluator: &mut Evaluator<'a>,
        id: u32,
        arguments: Vec<Sequence<'a>>,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>>;

    /// The value of a variable that the static context announced. It is asked for once.
    fn global(&self, evaluator: &mut Evaluator<'a>, id: u32) -> XPathResult<Sequence<'a>>;

    /// The document that `doc()` gives for `location`.
    fn document(&self, evaluator: &mut Evaluator<'a>, location: &str) -> XPathResult<Node<'a>>;
}

/// Holds the trees that an evaluation makes.
#[derive(Default)]
pub struct Store(OnceCell<Arena<Tree>>);

#[derive(Clone, Default)]
enum Binding<'a> {
    #[default]
    Unset,
    /// Its value is being worked out, so whatever reads it goes in a circle.
    Started,
    Deferred(&'a Expr, Option<Focus<'a>>),
    Known(XPathResult<Sequence<'a>>),
}

/// Evaluates the expressions of one [`Program`] for one document.
pub struct Evaluator<'a> {
    /// The tree whose names are bound.
    pub(super) tree: &'a Tree,
    /// The node of that tree above which nothing is seen.
    pub(super) root: u32,
    pub(super) names: SmallVec<[u32; 8]>,
    pub(crate) now: DateTime,
    pub(crate) value: &'a [Atomic],
    pub(crate) host: Option<Rc<dyn Host<'a> + 'a>>,
    pub(crate) matchers: Matchers,
    store: &'a Store,
    /// Each with a number that no other binding has had.
    variables: Vec<(Binding<'a>, u64)>,
    frame_start: usize,
    bindings_made: u64,
    globals: Vec<Binding<'a>>,
    pub(super) kept: Vec<Kept<'a>>,
    /// The nodes and bytes that can be seen. The limits grow with it.
    input_size: usize,
    steps_left: u64,
    stack_start: usize,
}

impl<'a> Evaluator<'a> {
    /// An evaluator for the document under `root`. The timezone of `now` is the implicit one.
    pub fn new(program: &Program, root: Option<Node<'a>>, store: &'a Store, now: DateTime) -> Self {
        static NO_TREE: LazyLock<Tree> = LazyLock::new(Tree::new);
        let (tree, root) = root.map_or((&*NO_TREE, 0), |root| (root.tree, root.index));
        let mut evaluator = Self {
            tree,
            root,
            names: program.bind_names(tree),
            now,
            value: &[],
            host: None,
            matchers: Matchers::default(),
            store,
            variables: Vec::new(),
            frame_start: 0,
            bindings_made: 0,
            globals: Vec::new(),
            kept: Vec::new(),
            input_size: 0,
            steps_left: limits::XPATH_STEPS,
            stack_start: stack::address(),
        };
        evaluator.admit(tree.size_under(root));
        evaluator
    }

    pub(crate) fn for_constants(store: &'a Store, steps: u64) -> Self {
        Self { steps_left: steps, ..Self::new(&Program::default(), None, store, EPOCH) }
    }

    /// Lets expressions use the host's variables, functions and documents.
    pub fn set_host(&mut self, host: Rc<dyn Host<'a> + 'a>) {
        self.host = Some(host);
    }

    /// Raises the limits for so many more nodes and bytes of input.
    pub fn admit(&mut self, size: usize) {
        self.input_size += size;
        self.steps_left += limits::XPATH_STEPS_PER_NODE * size as u64;
    }

    /// The value of an expression.
    pub fn value_of(&mut self, compiled: &'a Compiled, focus: Option<&Focus<'a>>) -> XPathResult<Sequence<'a>> {
        self.evaluate(&compiled.root, focus)
    }

    /// The effective boolean value of an expression.
    #[inline]
    pub fn holds(&mut self, compiled: &'a Compiled, focus: Option<&Focus<'a>>) -> XPathResult<bool> {
        self.spend(1)?;
        self.truth(&compiled.root, focus)
    }

    /// The implicit timezone, in minutes.
    pub(crate) fn timezone(&self) -> i16 {
        self.now.timezone.unwrap_or(0)
    }

    /// Takes `steps` from the budget.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> XPathResult<()> {
        match self.steps_left.checked_sub(steps as u64) {
            Some(left) => self.steps_left = left,
            None => return Err(self.exhaust()),
        }
        Ok(())
    }

    #[cold]
    fn exhaust(&mut self) -> Box<DynamicError> {
        self.steps_left = 0;
        let limit = limits::XPATH_STEPS + limits::XPATH_STEPS_PER_NODE * self.input_size as u64;
        DynamicError::limit(format!("the expression takes more than the limit of {limit} steps"))
    }

    /// Whether the budget is used up, so that nothing more can be evaluated.
    pub fn is_exhausted(&self) -> bool {
        self.steps_left == 0
    }

    /// Refuses a sequence that would have so many items.
    pub(crate) fn allow_items(&self, items: usize) -> XPathResult<()> {
        let limit = limits::XPATH_ITEMS + self.input_size;
        if items > limit {
            return Err(DynamicError::limit(format!("a sequence is longer than the limit of {limit} items")));
        }
        Ok(())
    }

    /// Adds `more` to `items`, within the limits.
    #[inline]
    pub fn append(&mut self, items: &mut Sequence<'a>, more: Sequence<'a>) -> XPathResult<()> {
        if !items.is_empty() {
            self.allow_items(items.len() + more.len())?;
            self.spend(
                more.len()
                    + if matches!(items, Sequence::Many(own) if Rc::strong_count(own) > 1) { items.len() } else { 0 },
            )?;
        }
        items.append(more);
        Ok(())
    }

    /// Keeps a new tree until the evaluation ends, and gives its first node.
    pub fn keep(&mut self, tree: Tree) -> XPathResult<Node<'a>> {
        self.spend(size_of::<Tree>() + size_of::<crate::tree::Entry>() * tree.node_count() + tree.size_under(0))?;
        let tree: &'a Tree = self.store.0.get_or_init(Arena::new).alloc(tree);
        let root = tree.root().filter(|_| tree.overflow().is_none());
        root.ok_or_else(|| DynamicError::limit(tree.overflow().unwrap_or_default()))
    }

    /// Refuses to go deeper when calls have filled their share of the stack.
    pub fn check_stack(&self) -> XPathResult<()> {
        if !stack::has_room(self.stack_start) {
            let limit = limits::XPATH_STACK_BYTES / 1_000;
            return Err(DynamicError::limit(format!(
                "functions or variables nest past the limit of {limit} KB of stack, or of this host's"
            )));
        }
        Ok(())
    }

    /// Runs `body` with `size` new slots for variables.
    #[inline]
    pub fn in_frame<T>(&mut self, size: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame_start, self.variables.len());
        if size > 0 {
            self.steps_left = self.steps_left.saturating_sub(size.into());
            self.variables.resize(self.frame_start + size as usize, Default::default());
        }
        let result = body(self);
        self.variables.truncate(self.frame_start);
        self.frame_start = outer;
        result
    }

    fn set(&mut self, slot: Slot, binding: Binding<'a>) {
        self.bindings_made += 1;
        self.variables[self.frame_start + slot as usize] = (binding, self.bindings_made);
    }

    /// Gives a variable its value, or the error that reading it will raise.
    pub fn bind(&mut self, slot: u32, value: XPathResult<Sequence<'a>>) {
        self.set(slot, Binding::Known(value));
    }

    /// Gives a variable a value that is worked out when it is first read.
    pub fn bind_later(&mut self, slot: u32, value: &'a Compiled, focus: Option<&Focus<'a>>) {
        self.defer(slot, &value.root, focus);
    }

    pub(crate) fn defer(&mut self, slot: Slot, value: &'a Expr, focus: Option<&Focus<'a>>) {
        self.set(slot, Binding::Deferred(value, focus.cloned()));
    }

    /// Tells one binding of a variable from any other.
    pub(super) fn binding_number(&self, slot: Slot) -> u64 {
        self.variables[self.frame_start + slot as usize].1
    }

    pub(super) fn variable(&mut self, slot: Slot) -> XPathResult<Sequence<'a>> {
        let index = self.frame_start + slot as usize;
        if let Binding::Known(value) = &self.variables[index].0 {
            return value.clone();
        }
        let Binding::Deferred(expr, focus) = std::mem::take(&mut self.variables[index].0) else {
            return Err(circular());
        };
        let value = self.check_stack().and_then(|()| self.evaluate(expr, focus.as_ref()));
        self.variables[index].0 = Binding::Known(value.clone());
        value
    }

    pub(super) fn global(&mut self, id: u32) -> XPathResult<Sequence<'a>> {
        let index = id as usize;
        match (self.globals.get(index), self.host.clone()) {
            (Some(Binding::Known(value)), _) => value.clone(),
            (Some(Binding::Started), _) | (_, None) => Err(circular()),
            (_, Some(host)) => {
                self.check_stack()?;
                self.globals.resize(self.globals.len().max(index + 1), Binding::Unset);
                self.globals[index] = Binding::Started;
                let value = host.global(self, id);
                self.globals[index] = Binding::Known(value.clone());
                value
            }
        }
    }
}

fn circular() -> Box<DynamicError> {
    DynamicError::new("XTDE0640", "a variable depends on its own value")
}
