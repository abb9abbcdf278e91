//! What an expression depends on.

use crate::syntax::{Expr, LoopKind, Slot};

/// How a part is evaluated, compared with the expression that holds it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Same,
    /// Once for each item of a sequence, which is its context item.
    NewFocus,
    /// With the variables up to this slot in scope.
    Scope(Slot),
    /// Once for each value of the variable in this slot.
    LoopBody(Slot),
    /// When a function is called, whose parameters have slots below this one.
    FunctionBody(Slot),
}

impl Expr {
    pub fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Self, Role)) {
        let mut all = |parts: &mut [Self], role| parts.iter_mut().for_each(|part| visit(part, role));
        let one = std::slice::from_mut::<Self>;
        match self {
            Self::Literal(_) | Self::Constants(_) | Self::Value | Self::Variable(_) | Self::Global(_) => {}
            Self::ContextItem | Self::Root => {}
            Self::Sequence(parts) | Self::Or(parts) | Self::And(parts) | Self::Apply(parts) | Self::Array(parts) => {
                all(parts, Role::Same)
            }
            Self::Call(_, arguments, _) | Self::HostCall(_, arguments) => all(arguments, Role::Same),
            Self::Range(ends) => all(&mut **ends, Role::Same),
            Self::Comparison(comparison) => all(&mut comparison.sides, Role::Same),
            Self::Map(entries) => all(entries.as_flattened_mut(), Role::Same),
            Self::If(branches, otherwise) => {
                all(branches.as_flattened_mut(), Role::Same);
                visit(otherwise, Role::Same);
            }
            Self::Signed { operand, .. }
            | Self::InstanceOf(operand, _)
            | Self::Treat(operand, _)
            | Self::Convert(operand, _)
            | Self::ArrayOfItems(operand)
            | Self::Not(operand)
            | Self::Exists(operand)
            | Self::IfNamed(_, operand)
            | Self::ByName(_, operand) => visit(operand, Role::Same),
            Self::Cast(cast) | Self::Castable(cast) => visit(&mut cast.operand, Role::Same),
            Self::Memo(memo) => visit(&mut memo.expr, Role::Same),
            Self::InList(list) => visit(&mut list.code, Role::Same),
            Self::Arithmetic(first, rest) => {
                visit(first, Role::Same);
                rest.iter_mut().for_each(|(_, operand)| visit(operand, Role::Same));
            }
            Self::Set(first, rest) => {
                visit(first, Role::Same);
                rest.iter_mut().for_each(|(_, operand)| visit(operand, Role::Same));
            }
            Self::Lookup(source, key) => {
                visit(source, Role::Same);
                key.iter_mut().for_each(|key| visit(key, Role::Same));
            }
            Self::Path(parts) | Self::SimpleMap(parts) => {
                all(&mut parts[..1], Role::Same);
                all(&mut parts[1..], Role::NewFocus);
            }
            Self::Step(step) => all(&mut step.predicates, Role::NewFocus),
            Self::Filter(filter) => {
                all(one(&mut filter.source), Role::Same);
                all(&mut filter.predicates, Role::NewFocus);
            }
            Self::Loop(each) => {
                visit(&mut each.source, Role::Same);
                visit(&mut each.body, Role::LoopBody(each.slot));
            }
            Self::Let(bound, body) => {
                let mut role = Role::Same;
                for (slot, value) in bound {
                    visit(value, role);
                    role = Role::Scope(*slot);
                }
                visit(body, role);
            }
            Self::Inline(inline) => {
                inline.captures.iter_mut().for_each(|(_, value)| visit(value, Role::Same));
                let slots =
                    inline.parameters.iter().map(|(slot, _)| slot).chain(inline.captures.iter().map(|(slot, _)| slot));
                visit(&mut inline.body, Role::FunctionBody(slots.max().map_or(0, |slot| slot + 1)));
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    /// The context item, or its position.
    pub focus: bool,
    /// The context position or size.
    pub position: bool,
    /// The tree of the context node.
    pub root: bool,
    /// The innermost variable.
    pub variable: Option<Slot>,
    pub is_volatile: bool,
    /// Whether keeping its value would save more than it costs.
    pub is_costly: bool,
}

/// Only variables with a slot below `slots` count.
pub(crate) fn uses(expr: &mut Expr, slots: Slot) -> Uses {
    let mut used = Uses::default();
    match expr {
        Expr::Variable(slot) if *slot < slots => used.variable = Some(*slot),
        Expr::ContextItem => used.focus = true,
        Expr::Root => used.root = true,
        Expr::Step(_) => (used.focus, used.is_costly) = (true, true),
        Expr::Call(function, ..) if matches!(function.name, "position" | "last") => {
            (used.focus, used.position) = (true, true)
        }
        Expr::Inline(inline) if inline.is_reference => (used.focus, used.position) = (true, true),
        Expr::HostCall(function, _) => {
            (used.root, used.is_volatile, used.is_costly) = (function.reads_root, function.is_volatile, true)
        }
        Expr::Call(..)
        | Expr::Constants(_)
        | Expr::Range(_)
        | Expr::Loop(_)
        | Expr::Filter(_)
        | Expr::Map(_)
        | Expr::Array(_) => used.is_costly = true,
        _ => {}
    }
    let is_step = matches!(expr, Expr::Step(_));
    expr.for_each_child(&mut |child, role| {
        if matches!(role, Role::FunctionBody(_)) {
            return;
        }
        let inner = uses(child, slots);
        if role != Role::NewFocus {
            used.focus |= inner.focus;
            used.position |= inner.position;
        }
        // Under a new focus, the tree is that of the sequence, which is accounted for.
        used.root |= inner.root && (role != Role::NewFocus || is_step);
        used.variable = used.variable.max(inner.variable);
        used.is_volatile |= inner.is_volatile;
        used.is_costly |= inner.is_costly;
    });
    used
}

pub(super) fn is_boolean(expr: &Expr) -> bool {
    const TESTS: [&str; 10] = [
        "boolean",
        "contains",
        "contains-token",
        "deep-equal",
        "ends-with",
        "has-children",
        "lang",
        "matches",
        "starts-with",
        "doc-available",
    ];
    match expr {
        Expr::Comparison(_) | Expr::And(_) | Expr::Or(_) | Expr::Not(_) | Expr::Exists(_) | Expr::InList(_) => true,
        Expr::InstanceOf(..) | Expr::Castable(_) | Expr::ByName(..) => true,
        Expr::Loop(each) => each.kind != LoopKind::For,
        Expr::Call(function, ..) => TESTS.contains(&function.name),
        Expr::Memo(memo) => is_boolean(&memo.expr),
        _ => false,
    }
}

/// Whether it gives only nodes.
pub(super) fn gives_nodes(expr: &Expr) -> bool {
    match expr {
        Expr::Step(_) | Expr::Root | Expr::Set(..) => true,
        Expr::Path(parts) => parts.last().is_some_and(|last| matches!(last, Expr::ContextItem) || gives_nodes(last)),
        Expr::Filter(filter) => gives_nodes(&filter.source),
        Expr::IfNamed(_, inner) => gives_nodes(inner),
        Expr::Memo(memo) => gives_nodes(&memo.expr),
        _ => false,
    }
}

/// Whether it never gives a number, which as a predicate would be a position.
pub(crate) fn is_condition(expr: &Expr) -> bool {
    match expr {
        Expr::Path(parts) if parts.last().is_some_and(is_condition) => true,
        Expr::Call(function, ..) if matches!(function.name, "normalize-space" | "string") => true,
        _ => is_boolean(expr) || gives_nodes(expr),
    }
}
