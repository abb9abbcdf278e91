//! Matches a pattern that has back-references, by trying each way through its automaton within the budget of steps.

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::{NonMaxUsize, StateID};
use xmlproof_datatypes::pattern::BACK_REFERENCE;

use crate::error::XPathResult;
use crate::evaluate::Evaluator;

enum Task {
    Try(StateID, usize),
    RestoreGroup(usize, Option<NonMaxUsize>),
    RestoreVisit(StateID, [usize; 2]),
}

/// The state that `byte` leads to.
pub(super) fn next(state: &State, byte: u8) -> Option<StateID> {
    match state {
        State::ByteRange { trans } => trans.matches_byte(byte).then_some(trans.next),
        State::Sparse(transitions) => transitions.matches_byte(byte),
        State::Dense(transitions) => transitions.matches_byte(byte),
        _ => None,
    }
}

/// Notes a visit, and gives the visits as they were.
fn visit(visits: &mut [usize; 2], at: usize) -> [usize; 2] {
    std::mem::replace(visits, [at, visits[0]])
}

/// The length of the repetition of `group` that starts `rest`.
fn repetition(group: &str, rest: &str, ignores_case: bool) -> Option<usize> {
    let mut found = rest.chars();
    let is_same = |wanted: char| {
        found.next().is_some_and(|one| one == wanted || ignores_case && one.to_lowercase().eq(wanted.to_lowercase()))
    };
    group.chars().all(is_same).then(|| rest.len() - found.as_str().len())
}

pub(super) fn search(
    evaluator: &mut Evaluator<'_>,
    nfa: &NFA,
    ignores_case: bool,
    text: &str,
    start: usize,
    wanted: &mut [Option<NonMaxUsize>],
) -> XPathResult<bool> {
    let mut slots = vec![None; nfa.group_info().slot_len()];
    // Where the present way passed each choice the last two times. An inner loop may end and start again in one place,
    // but a third time there would be an endless loop.
    let mut visits = vec![[usize::MAX; 2]; nfa.states().len()];
    let (mut tasks, mut starts) = (Vec::new(), (start..=text.len()).filter(|&at| text.is_char_boundary(at)));
    evaluator.spend(visits.len())?;
    while let Some(task) = tasks.pop().or_else(|| starts.next().map(|at| Task::Try(nfa.start_anchored(), at))) {
        evaluator.spend(2)?;
        evaluator.allow_items(tasks.len())?;
        match task {
            Task::RestoreGroup(slot, earlier) => slots[slot] = earlier,
            Task::RestoreVisit(id, earlier) => visits[id] = earlier,
            Task::Try(id, at) => match nfa.state(id) {
                State::Union { .. } | State::BinaryUnion { .. } if visits[id] == [at; 2] => {}
                State::Union { alternates } => {
                    tasks.push(Task::RestoreVisit(id, visit(&mut visits[id], at)));
                    tasks.extend(alternates.iter().rev().map(|&next| Task::Try(next, at)));
                }
                &State::BinaryUnion { alt1, alt2 } => {
                    let earlier = visit(&mut visits[id], at);
                    tasks.extend([Task::RestoreVisit(id, earlier), Task::Try(alt2, at), Task::Try(alt1, at)]);
                }
                &State::Capture { next, slot, .. } => {
                    let earlier = std::mem::replace(&mut slots[slot.as_usize()], NonMaxUsize::new(at));
                    tasks.extend([Task::RestoreGroup(slot.as_usize(), earlier), Task::Try(next, at)]);
                }
                &State::Look { look, next } => {
                    tasks.extend(nfa.look_matcher().matches(look, text.as_bytes(), at).then_some(Task::Try(next, at)))
                }
                State::Match { .. } => {
                    wanted.copy_from_slice(&slots[..wanted.len()]);
                    return Ok(true);
                }
                state => {
                    tasks.extend(
                        text.as_bytes().get(at).and_then(|&byte| next(state, byte)).map(|next| Task::Try(next, at + 1)),
                    );
                    let Some(reference) = next(state, BACK_REFERENCE) else { continue };
                    for (number, ends) in (0..=u8::MAX).zip(slots.chunks(2)) {
                        let Some(after) = next(nfa.state(reference), number) else { continue };
                        let group = ends[0]
                            .zip(ends[1])
                            .and_then(|(start, end)| text.get(start.get()..end.get()))
                            .unwrap_or_default();
                        evaluator.spend(group.len())?;
                        tasks.extend(
                            text.get(at..)
                                .and_then(|rest| repetition(group, rest, ignores_case))
                                .map(|length| Task::Try(after, at + length)),
                        );
                    }
                }
            },
        }
    }
    Ok(false)
}
