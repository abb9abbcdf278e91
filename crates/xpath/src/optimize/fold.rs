//! Works out the parts of an expression that are constant, and gives common tests a form of their own.

use super::uses::{Role, is_condition, uses};
use crate::evaluate::{Evaluator, Store};
use crate::functions::Matcher;
use crate::program::Program;
use crate::syntax::{Axis, CodeList, Expr, SetOperator, Slot};
use crate::value::{Atom, Item};

/// Functions whose result follows from their arguments alone.
const PURE: [&str; 16] = [
    "true",
    "false",
    "concat",
    "contains",
    "ends-with",
    "head",
    "lower-case",
    "normalize-space",
    "number",
    "starts-with",
    "string",
    crate::functions::VERSION_1_STRING,
    "string-length",
    "substring",
    "tokenize",
    "upper-case",
];
/// A constant may be so many steps long. What is longer is left for later, when it may not be needed.
const STEPS: u64 = 1_000_000;

pub(crate) fn fold(expr: &mut Expr, program: &mut Program) {
    let mut is_constant = true;
    expr.for_each_child(&mut |child, role| {
        fold(child, program);
        is_constant &= role == Role::Same
            // A date's value can depend on the implicit timezone.
            && (matches!(child, Expr::Constants(_)) || matches!(child, Expr::Literal(atom) if atom.as_date_time().is_none()));
    });
    let can_fold = match expr {
        Expr::Global(id) => {
            if let Some(Expr::Literal(atom)) = program.constants.get(id) {
                *expr = Expr::Literal(atom.clone());
            }
            return;
        }
        Expr::Call(function, ..) => PURE.contains(&function.name),
        Expr::Sequence(_) | Expr::Cast(_) | Expr::Signed { .. } | Expr::Arithmetic(..) => true,
        _ => false,
    };
    match (can_fold && is_constant).then(|| value_of(expr)).flatten() {
        Some(mut atoms) if atoms.len() == 1 => *expr = Expr::Literal(atoms.remove(0)),
        Some(atoms) if atoms.len() > 1 => *expr = Expr::Constants(atoms.into()),
        _ => specialise(expr, program),
    }
}

fn value_of(expr: &Expr) -> Option<Vec<Atom<'static>>> {
    let store = Store::default();
    let items = Evaluator::for_constants(&store, STEPS).evaluate(expr, None).ok()?;
    Some(items.iter().filter_map(Item::atom).map(|atom| atom.clone().into_owned()).collect())
}

fn specialise(expr: &mut Expr, program: &mut Program) {
    match expr {
        Expr::Call(function, arguments, matcher) => match (function.name, &mut arguments[..]) {
            ("not", [operand]) => *expr = Expr::Not(Box::new(std::mem::take(operand))),
            ("exists", [operand]) => *expr = Expr::Exists(Box::new(std::mem::take(operand))),
            ("empty", [operand]) => *expr = Expr::Not(Box::new(Expr::Exists(Box::new(std::mem::take(operand))))),
            ("contains", [Expr::Literal(list), Expr::Call(inner, parts, _)]) if inner.name == "concat" => {
                if let Some(list) = code_list(list, parts) {
                    *expr = Expr::InList(Box::new(list));
                }
            }
            ("doc" | "doc-available", [location]) => program.note_document(Some(location)),
            _ if matcher.is_none() => *matcher = Matcher::for_constant(function, arguments).unwrap_or_default(),
            _ => {}
        },
        Expr::Step(step) => {
            let is_plain = |predicate: &mut Expr| is_condition(predicate) && !uses(predicate, Slot::MAX).position;
            step.plain = step.predicates.iter_mut().map(is_plain).take_while(|&is_plain| is_plain).count();
            if step.test.local.is_none() {
                step.predicates.iter_mut().for_each(|predicate| mark_name_tests(predicate, program));
            }
        }
        Expr::Path(parts) => shorten_descents(parts),
        _ => {}
    }
}

fn code_list(list: &Atom<'_>, parts: &mut [Expr]) -> Option<CodeList> {
    let [Expr::Literal(before), code, Expr::Literal(after)] = parts else { return None };
    let (list, separator) =
        (list.as_str()?, before.as_str().filter(|_| before.as_str() == after.as_str())?.parse::<char>().ok()?);
    let between = list.split_once(separator)?.1.rsplit_once(separator)?.0;
    let codes = between.split(separator).map(Box::from).collect();
    Some(CodeList { code: std::mem::take(code), list: list.into(), separator, codes })
}

/// Without a predicate that counts positions, `//a` is `descendant::a`, which needs no sorting and can use the list of a name.
fn shorten_descents(parts: &mut Vec<Expr>) {
    for mut part in std::mem::take(parts) {
        if let (Some(Expr::Step(before)), 2..) = (parts.last(), parts.len())
            && before.axis == Axis::DescendantOrSelf
            && before.test.kind.is_none()
            && before.test.tests_kind_alone()
            && before.predicates.is_empty()
            && can_descend(&part)
        {
            descend(&mut part);
            parts.pop();
        }
        parts.push(part);
    }
}

fn can_descend(part: &Expr) -> bool {
    match part {
        Expr::Step(step) => step.plain == step.predicates.len() && matches!(step.axis, Axis::Child | Axis::Attribute),
        Expr::Set(first, rest) => {
            can_descend(first)
                && rest.iter().all(|(operator, other)| *operator == SetOperator::Union && can_descend(other))
        }
        _ => false,
    }
}

fn descend(part: &mut Expr) {
    match part {
        Expr::Step(step) => step.axis = if step.axis == Axis::Child { Axis::Descendant } else { Axis::AttributeBelow },
        _ => part.for_each_child(&mut |branch, _| descend(branch)),
    }
}

/// A test such as `ends-with(name(), 'Amount')` needs evaluating only once for each name.
fn mark_name_tests(predicate: &mut Expr, program: &mut Program) {
    if is_condition(predicate) && reads_name_alone(predicate) {
        *predicate = Expr::ByName(program.place(None), Box::new(std::mem::take(predicate)));
    } else if let Expr::And(terms) = predicate {
        terms.iter_mut().for_each(|term| mark_name_tests(term, program));
    }
}

fn reads_name_alone(expr: &mut Expr) -> bool {
    let mut fits = match expr {
        Expr::Call(function, arguments, _) if matches!(function.name, "name" | "local-name" | "namespace-uri") => {
            return matches!(arguments[..], [Expr::ContextItem]);
        }
        Expr::Call(function, ..) => function.name == "matches" || PURE.contains(&function.name),
        Expr::Literal(_)
        | Expr::Constants(_)
        | Expr::Comparison(_)
        | Expr::And(_)
        | Expr::Or(_)
        | Expr::Not(_)
        | Expr::InList(_) => true,
        _ => false,
    };
    expr.for_each_child(&mut |child, _| fits = fits && reads_name_alone(child));
    fits
}
