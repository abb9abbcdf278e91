//! Tells which expressions are the same, however they are written, so that they can share a result.

use crate::syntax::{Expr, Target};

/// Bytes that are equal only for equal expressions. `None` for the kinds that are seldom repeated.
pub(crate) fn form_of(exprs: &[&Expr]) -> Option<Vec<u8>> {
    let mut form = Vec::new();
    exprs.iter().try_for_each(|expr| write(expr, &mut form))?;
    Some(form)
}

fn write_head(form: &mut Vec<u8>, tag: u8, number: usize, text: &str) {
    form.push(tag);
    form.extend([number as u32, text.len() as u32].map(u32::to_le_bytes).as_flattened());
    form.extend(text.as_bytes());
}

fn write(expr: &Expr, form: &mut Vec<u8>) -> Option<()> {
    let one = std::slice::from_ref::<Expr>;
    let (tag, number, parts): (u8, usize, &[Expr]) = match expr {
        Expr::Memo(memo) => return write(&memo.expr, form),
        Expr::IfNamed(_, inner) | Expr::ByName(_, inner) => return write(inner, form),
        Expr::Literal(atom) if atom.as_qualified_name().is_none() => {
            write_head(form, b'l', atom.builtin() as usize, &atom.text());
            return Some(());
        }
        Expr::Variable(slot) => (b'$', *slot as usize, &[]),
        Expr::Global(id) => (b'g', *id as usize, &[]),
        Expr::ContextItem => (b'.', 0, &[]),
        Expr::Root => (b'/', 0, &[]),
        Expr::Path(parts) => (b'p', 0, parts),
        Expr::And(terms) => (b'&', 0, terms),
        Expr::Or(terms) => (b'|', 0, terms),
        Expr::Not(operand) => (b'!', 0, one(operand)),
        Expr::Exists(operand) => (b'e', 0, one(operand)),
        Expr::Call(_, arguments, _) => (b'c', 0, arguments),
        Expr::HostCall(function, arguments) => (b'h', function.id as usize, arguments),
        Expr::Comparison(comparison) => {
            (b'=', comparison.kind as usize * 8 + comparison.relation as usize, &comparison.sides)
        }
        Expr::Cast(cast) if cast.allows_empty => match cast.target {
            Target::Atomic(builtin) => (b'a', builtin as usize, one(&cast.operand)),
            Target::ExactDecimal => (b'd', 0, one(&cast.operand)),
            _ => return None,
        },
        Expr::Step(step) => {
            match (step.test.name, step.test.kind) {
                (Some(name), _) => write_head(form, b'n', name as usize, ""),
                (_, kind) if step.test.tests_kind_alone() => {
                    write_head(form, b'k', kind.map_or(0, |kind| kind as usize + 1), "")
                }
                _ => return None,
            }
            (b's', step.axis as usize, &step.predicates)
        }
        Expr::Filter(filter) => {
            form.push(b'[');
            write(&filter.source, form)?;
            (b'f', 0, &filter.predicates)
        }
        _ => return None,
    };
    write_head(form, tag, number, if let Expr::Call(function, ..) = expr { function.name } else { "" });
    parts.iter().try_for_each(|part| write(part, form))?;
    form.push(b')');
    Some(())
}
