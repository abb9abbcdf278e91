//! Functions that match regular expressions (Functions and Operators, 5.6).
//!
//! Matching takes time linear in the text, unless the pattern has a back-reference.

use std::ops::Range;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use regex_automata::Input;
use regex_automata::nfa::thompson::Compiler;
use regex_automata::nfa::thompson::pikevm::{Cache, PikeVM};
use regex_automata::util::primitives::NonMaxUsize;
use xmlproof_datatypes::pattern::{BACK_REFERENCE, xpath_hir};
use xmlproof_diagnostics::limits::XPATH_REGEX_BYTES;
use xmlproof_diagnostics::wording::quote;

use super::{Call, Function, OPTIONAL_STRING, STRING, backtrack, function, string, truth};
use crate::error::{LIMIT, XPathResult};
use crate::evaluate::Evaluator;
use crate::syntax::Expr;
use crate::tree::{Content, Tree};
use crate::value::{Atom, Item, Sequence};
use crate::{DynamicError, FUNCTION_NAMESPACE};

/// In each, the pattern is the second argument, and the flags are the last.
pub(super) const ALL: &[Function] = &[
    function("matches", &[OPTIONAL_STRING, STRING, STRING], |call| with_matcher(call, 2, matches)).last_optional(),
    function("tokenize", &[OPTIONAL_STRING, STRING, STRING], |call| {
        if call.has(1) {
            return with_matcher(call, 2, tokenize);
        }
        Ok(call.text(0).split_ascii_whitespace().map(|word| Item::Atom(Atom::string(word))).collect())
    })
    .last_optional()
    .last_optional(),
    function("replace", &[OPTIONAL_STRING, STRING, STRING, STRING], |call| with_matcher(call, 3, replace))
        .last_optional(),
    function("analyze-string", &[OPTIONAL_STRING, STRING, STRING], |call| with_matcher(call, 2, analyze))
        .last_optional()
        .new_in_3(),
];

/// How many computed patterns an evaluation keeps compiled.
const KEPT_MATCHERS: usize = 32;

/// A compiled regular expression.
#[derive(Debug)]
pub(crate) struct Matcher {
    engine: PikeVM,
    has_back_reference: bool,
    ignores_case: bool,
    /// Working memory that no thread is using.
    spare: Mutex<Vec<Cache>>,
}

/// The computed patterns that were used last, each with its flags.
#[derive(Default)]
pub(crate) struct Matchers(Vec<(String, String, Rc<Matcher>)>);

/// A match, or the text between two.
pub struct Segment {
    /// Its bytes.
    pub range: Range<usize>,
    /// For a match, the bytes of each group that took part, the whole match first. Otherwise empty.
    pub groups: Vec<Option<Range<usize>>>,
}

impl Matcher {
    /// The matcher of a call whose pattern and flags are literals, so that it is compiled once.
    pub fn for_constant(function: &Function, arguments: &[Expr]) -> XPathResult<Option<Box<Self>>> {
        if arguments.len() < 2 || !ALL.iter().any(|other| other.name == function.name) {
            return Ok(None);
        }
        let literal = |index: usize| match arguments.get(index) {
            Some(Expr::Literal(atom)) => atom.as_str(),
            Some(_) => None,
            None => Some(""),
        };
        let constant = literal(1).zip(literal(function.parameters.len() - 1));
        constant.map(|(pattern, flags)| Self::new(pattern, flags).map(Box::new)).transpose()
    }

    fn new(pattern: &str, flags: &str) -> XPathResult<Self> {
        let fail = |code, reason: &dyn std::fmt::Display| {
            DynamicError::new(code, format!("the regular expression {} cannot be used: {reason}", quote(pattern)))
        };
        let too_large =
            || fail(LIMIT, &format!("its automaton is past the limit of {} MB", XPATH_REGEX_BYTES / 1_000_000));
        let mistake = if flags.chars().all(|flag| "smixq".contains(flag)) { "FORX0002" } else { "FORX0001" };
        let hir =
            xpath_hir(pattern, flags).map_err(|error| fail(if error.is_limit { LIMIT } else { mistake }, &error))?;
        let config = regex_automata::nfa::thompson::Config::new().nfa_size_limit(Some(XPATH_REGEX_BYTES));
        let nfa = Compiler::new().configure(config).build_from_hir(&hir).map_err(|_| too_large())?;
        if nfa.states().len().saturating_mul(nfa.group_info().slot_len()) > XPATH_REGEX_BYTES / size_of::<u64>() {
            return Err(too_large());
        }
        let has_back_reference = nfa.states().iter().any(|state| backtrack::next(state, BACK_REFERENCE).is_some());
        let engine = PikeVM::new_from_nfa(nfa).map_err(|_| too_large())?;
        Ok(Self { engine, has_back_reference, ignores_case: flags.contains('i'), spare: Mutex::default() })
    }

    fn states(&self) -> usize {
        self.engine.get_nfa().states().len()
    }

    /// Whether there is a match from `start` on. Its groups go into `slots`, unless that is empty.
    fn search(
        &self,
        evaluator: &mut Evaluator<'_>,
        text: &str,
        start: usize,
        slots: &mut [Option<NonMaxUsize>],
    ) -> XPathResult<bool> {
        if self.has_back_reference {
            return backtrack::search(evaluator, self.engine.get_nfa(), self.ignores_case, text, start, slots);
        }
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cache = spare().pop().unwrap_or_else(|| self.engine.create_cache());
        let found =
            self.engine.search_slots(&mut cache, &Input::new(text).range(start..).earliest(slots.is_empty()), slots);
        spare().push(cache);
        let end = slots.get(1).copied().flatten().map_or(text.len(), |end| end.get());
        // Few states are alive at once, except in patterns made to be slow.
        evaluator.spend((1 + end - start).saturating_mul(1 + self.states() / 32)).map(|()| found.is_some())
    }

    /// The text before each match, the match, and so on to the text after the last. The texts may be empty.
    fn split(&self, evaluator: &mut Evaluator<'_>, text: &str) -> XPathResult<Vec<Segment>> {
        if self.search(evaluator, "", 0, &mut [])? {
            return Err(DynamicError::new("FORX0003", "the regular expression matches the empty string"));
        }
        let (mut slots, mut done) = (vec![None; self.engine.get_nfa().group_info().slot_len()], 0);
        let mut segments = Vec::new();
        while self.search(evaluator, text, done, &mut slots)? {
            let groups: Vec<_> = slots.chunks(2).map(|ends| Some(ends[0]?.get()..ends[1]?.get())).collect();
            let Some(range) = groups[0].clone().filter(|range| range.end > done) else { break };
            evaluator.spend(4 * groups.len())?;
            evaluator.allow_items(segments.len() / 2)?;
            segments.push(Segment { range: std::mem::replace(&mut done, range.end)..range.start, groups: Vec::new() });
            segments.push(Segment { range, groups });
        }
        segments.push(Segment { range: done..text.len(), groups: Vec::new() });
        Ok(segments)
    }
}

impl Evaluator<'_> {
    fn matcher(&mut self, pattern: &str, flags: &str) -> XPathResult<Rc<Matcher>> {
        if let Some((.., known)) = self.matchers.0.iter().find(|known| (&*known.0, &*known.1) == (pattern, flags)) {
            return Ok(known.clone());
        }
        let matcher = Rc::new(Matcher::new(pattern, flags)?);
        self.spend(32 * matcher.states())?;
        self.matchers.0.truncate(KEPT_MATCHERS);
        self.matchers.0.insert(0, (pattern.into(), flags.into(), matcher.clone()));
        Ok(matcher)
    }

    /// Cuts `text` into the matches of a regular expression and what lies between them, as `xsl:analyze-string` does.
    pub fn analyze_string(&mut self, text: &str, pattern: &str, flags: &str) -> XPathResult<Vec<Segment>> {
        let mut segments = self.matcher(pattern, flags)?.split(self, text)?;
        segments.retain(|segment| !segment.range.is_empty());
        Ok(segments)
    }
}

type Body = for<'a> fn(&mut Call<'_, 'a>, &Matcher, &str) -> XPathResult<Sequence<'a>>;

fn with_matcher<'a>(call: &mut Call<'_, 'a>, flags: usize, body: Body) -> XPathResult<Sequence<'a>> {
    let [text, pattern, flags] = [0, 1, flags].map(|index| call.atom(index).cloned());
    let [text, pattern, flags] =
        [&text, &pattern, &flags].map(|atom| atom.as_ref().and_then(Atom::as_str).unwrap_or_default());
    match call.matcher {
        Some(matcher) => body(call, matcher, text),
        None => call.evaluator.matcher(pattern, flags).and_then(|matcher| body(call, &matcher, text)),
    }
}

fn matches<'a>(call: &mut Call<'_, 'a>, matcher: &Matcher, text: &str) -> XPathResult<Sequence<'a>> {
    truth(matcher.search(call.evaluator, text, 0, &mut [])?)
}

fn tokenize<'a>(call: &mut Call<'_, 'a>, matcher: &Matcher, text: &str) -> XPathResult<Sequence<'a>> {
    let mut tokens = Sequence::Empty;
    for segment in matcher.split(call.evaluator, text)?.into_iter().step_by(2).filter(|_| !text.is_empty()) {
        tokens.append(call.part(segment.range)?);
    }
    Ok(tokens)
}

fn replace<'a>(call: &mut Call<'_, 'a>, matcher: &Matcher, text: &str) -> XPathResult<Sequence<'a>> {
    let (replacement, groups) = (call.text(2).to_owned(), matcher.engine.get_nfa().group_info().all_group_len());
    let pieces =
        if call.text(3).contains('q') { vec![Piece::Text(&replacement)] } else { pieces(&replacement, groups)? };
    let mut replaced = String::new();
    for Segment { range, groups } in matcher.split(call.evaluator, text)? {
        if groups.is_empty() {
            replaced.push_str(&text[range]);
            continue;
        }
        for piece in &pieces {
            let piece = match *piece {
                Piece::Text(piece) => piece,
                Piece::Group(number) => groups.get(number).cloned().flatten().map_or("", |range| &text[range]),
            };
            call.evaluator.spend(1 + piece.len())?;
            replaced.push_str(piece);
        }
    }
    string(replaced)
}

fn analyze<'a>(call: &mut Call<'_, 'a>, matcher: &Matcher, text: &str) -> XPathResult<Sequence<'a>> {
    let mut tree = Tree::new();
    tree.start_element(FUNCTION_NAMESPACE, "analyze-string-result");
    tree.namespace("", FUNCTION_NAMESPACE);
    for Segment { range, groups } in
        matcher.split(call.evaluator, text)?.into_iter().filter(|one| !one.range.is_empty())
    {
        tree.start_element(FUNCTION_NAMESPACE, if groups.is_empty() { "non-match" } else { "match" });
        let (mut ends, mut at) = (vec![range.end], range.start);
        let inner = groups.into_iter().enumerate().skip(1).filter_map(|(number, group)| Some((number, group?)));
        // The last stands for the end of the segment, and closes all that are open.
        for (number, group) in inner.chain([(0, usize::MAX..usize::MAX)]) {
            while let Some(end) = ends.pop_if(|end| group.end > *end) {
                tree.text(&text[std::mem::replace(&mut at, end)..end]);
                tree.end_element(Content::Untyped, false);
            }
            if number > 0 && group.start >= at {
                tree.text(&text[std::mem::replace(&mut at, group.start)..group.start]);
                tree.start_element(FUNCTION_NAMESPACE, "group");
                tree.attribute("", "nr", &number.to_string(), None);
                ends.push(group.end);
            }
        }
    }
    tree.end_element(Content::Untyped, false);
    Ok(Item::Node(call.evaluator.keep(tree)?).alone())
}

enum Piece<'r> {
    Text(&'r str),
    Group(usize),
}

/// Reads a replacement. After `$` and a digit, further digits count only while there is such a group.
fn pieces(mut rest: &str, groups: usize) -> XPathResult<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let (piece, length) = match *rest.as_bytes() {
            [b'\\', b'\\' | b'$', ..] => (Piece::Text(&rest[1..2]), 2),
            [b'$', first @ b'0'..=b'9', ref digits @ ..] => {
                let (mut number, mut length) = (usize::from(first - b'0'), 2);
                for digit in digits.iter().take_while(|digit| digit.is_ascii_digit()) {
                    match number * 10 + usize::from(digit - b'0') {
                        longer if longer < groups.max(10) => (number, length) = (longer, length + 1),
                        _ => break,
                    }
                }
                (Piece::Group(number), length)
            }
            [b'\\' | b'$', ..] => {
                return Err(DynamicError::new("FORX0004", r"in a replacement, write `\$` for `$` and `\\` for `\`"));
            }
            _ => {
                let length = rest.find(['\\', '$']).unwrap_or(rest.len());
                (Piece::Text(&rest[..length]), length)
            }
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    Ok(pieces)
}
