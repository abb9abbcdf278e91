//! A fast path for what most of a rule set is made of: the text of one nearby node, and a few functions of it.
//!
//! It makes no sequence and raises no error. Whatever is not plain is left to the general evaluator.

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::uses_fast_paths;

use super::{Evaluator, Focus};
use crate::functions::{Shortcut, find_in, is_in_case, trimmed};
use crate::syntax::{Axis, Expr, Step};
use crate::tree::{NONE, Node, NodeKind};
use crate::value::{Atom, UNTYPED};

/// Longer texts take the general way, which pays for their length.
const LONGEST_TEXT: usize = 256;

/// So do longer paths.
const MOST_STEPS: usize = 16;

/// An atomized value.
#[derive(Clone, Copy)]
pub(super) enum Direct<'a> {
    Empty,
    Text(Builtin, &'a str),
    Integer(usize),
}

impl<'a> Direct<'a> {
    #[inline]
    pub fn atom(self) -> Option<Atom<'a>> {
        match self {
            Self::Empty => None,
            Self::Text(builtin, text) => Some(Atom::Borrowed(builtin, text)),
            Self::Integer(number) => Some(Atom::integer(number as i64)),
        }
    }

    #[inline]
    fn as_argument(self) -> Option<&'a str> {
        match self {
            Self::Empty => Some(""),
            Self::Text(_, text) => Some(text),
            Self::Integer(_) => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The context node, if the fast path can start from it.
    #[inline]
    pub(super) fn direct_origin(&self, focus: Option<&Focus<'a>>) -> Option<u32> {
        let node = focus?.item.node()?;
        (self.is_in_own_tree(node) && node.is_stored() && self.tree.is_untyped() && uses_fast_paths())
            .then_some(node.index)
    }

    #[inline]
    pub(super) fn direct(&self, expr: &'a Expr, focus: Option<&Focus<'a>>) -> Option<Direct<'a>> {
        self.direct_value(expr, self.direct_origin(focus)?)
    }

    /// How many nodes a step to children or attributes by name gives, and the last of them.
    #[inline(always)]
    fn direct_step(&self, step: &Step, origin: u32) -> Option<(usize, u32)> {
        let name = self.names[step.test.name? as usize];
        let origin = Node::at(self.tree, origin);
        if !matches!(step.axis, Axis::Child | Axis::Attribute) || !step.predicates.is_empty() {
            return None;
        }
        if !self.tree.names.may_hold(origin.entry().name, name) {
            return Some((0, NONE));
        }
        if origin.has_many_children() {
            return None;
        }
        let (entries, mut at, mut found) =
            (&self.tree.entries[..origin.entry().end as usize], origin.index + 1, (0, NONE));
        while let Some(entry) = entries.get(at as usize) {
            if entry.name == name {
                found = (found.0 + 1, at);
            }
            at = entry.end;
        }
        Some(found)
    }

    /// The same for a path on which each step but the last gives at most one node.
    pub(super) fn direct_nodes(&self, expr: &Expr, origin: u32) -> Option<(usize, u32)> {
        match expr {
            Expr::ContextItem => Some((1, origin)),
            Expr::Step(step) => self.direct_step(step, origin),
            Expr::IfNamed(names, _) if self.lacks_any_of(names) => Some((0, NONE)),
            Expr::IfNamed(_, path) => self.direct_nodes(path, origin),
            Expr::Path(parts) => self.direct_path(parts, origin),
            _ => None,
        }
    }

    fn direct_path(&self, parts: &[Expr], origin: u32) -> Option<(usize, u32)> {
        let mut found = (1, origin);
        if parts.len() > MOST_STEPS {
            return None;
        }
        for part in parts {
            found = match (found, part) {
                ((0, _), _) => break,
                ((1, node), Expr::Step(step)) => self.direct_step(step, node)?,
                _ => return None,
            };
        }
        Some(found)
    }

    fn direct_value(&self, expr: &'a Expr, origin: u32) -> Option<Direct<'a>> {
        let found = match expr {
            Expr::Step(step) => self.direct_step(step, origin)?,
            Expr::ContextItem => (1, origin),
            Expr::Call(function, arguments, _) => return self.direct_call(function.shortcut?, arguments, origin),
            Expr::IfNamed(names, _) if self.lacks_any_of(names) => (0, NONE),
            Expr::IfNamed(_, path) => return self.direct_value(path, origin),
            Expr::Path(parts) => {
                let (last, before) = parts.split_last()?;
                match self.direct_path(before, origin)? {
                    (1, node) => return self.direct_value(last, node),
                    (count, _) => (count, NONE),
                }
            }
            _ => return None,
        };
        match found {
            (0, _) => Some(Direct::Empty),
            (1, index) => {
                let node = Node::at(self.tree, index);
                let text = matches!(node.kind(), NodeKind::Element | NodeKind::Attribute).then(|| node.text());
                text.filter(|text| text.len() <= LONGEST_TEXT).map(|text| Direct::Text(UNTYPED, text))
            }
            _ => None,
        }
    }

    pub(super) fn direct_call(&self, shortcut: Shortcut, arguments: &'a [Expr], origin: u32) -> Option<Direct<'a>> {
        let text = || self.direct_value(arguments.first()?, origin)?.as_argument();
        let result = match (shortcut, arguments) {
            (Shortcut::Count, [path]) => return Some(Direct::Integer(self.direct_nodes(path, origin)?.0)),
            (Shortcut::StringLength, _) => return Some(Direct::Integer(text()?.chars().count())),
            (Shortcut::String, _) => text()?,
            (Shortcut::NormalizeSpace, _) => text().and_then(|text| Some(&text[trimmed(text)?]))?,
            (Shortcut::UpperCase, _) => text().filter(|text| is_in_case(text, u8::is_ascii_lowercase))?,
            (Shortcut::SubstringAfter, [_, Expr::Literal(sought)]) => {
                let (text, sought) = (text()?, sought.as_str()?);
                find_in(text, sought).map_or("", |at| &text[at + sought.len()..])
            }
            _ => return None,
        };
        Some(Direct::Text(Builtin::String, result))
    }
}
