//! The patterns of contracts: RE2's dialect, matching anywhere in a text.

mod xsd;

use std::cell::{OnceCell, RefCell};

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_syntax::hir::{Class, Hir, HirKind};
use xmlproof_diagnostics::limits;

pub(crate) use xsd::to_xsd;

/// The ranges of characters that a pattern may have once its counted repeats are written out.
const MOST_RANGES: u64 = 20 * limits::PATTERN_SIZE;

/// A pattern whose automaton is built by its first match, as an imported contract has hundreds that meet no value.
pub(crate) struct Matcher {
    pub hir: Hir,
    automaton: OnceCell<Option<(DFA, RefCell<Cache>)>>,
}

impl Matcher {
    /// Reads `pattern`, or says why it cannot be run.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let hir = parse(&respell(pattern))?;
        if ranges(&hir) > MOST_RANGES {
            return Err(format!(
                "with its repeats written out it is past the limit of {MOST_RANGES} ranges of characters"
            ));
        }
        Ok(Self { hir, automaton: OnceCell::new() })
    }

    pub fn is_match(&self, text: &str) -> bool {
        let automaton = self.automaton.get_or_init(|| {
            let mut compiler = thompson::Compiler::new();
            let nfa = compiler
                .configure(thompson::Config::new().which_captures(WhichCaptures::None))
                .build_from_hir(&self.hir)
                .ok()?;
            let dfa =
                DFA::builder().configure(DFA::config().skip_cache_capacity_check(true)).build_from_nfa(nfa).ok()?;
            let cache = dfa.create_cache();
            Some((dfa, cache.into()))
        });
        automaton.as_ref().is_some_and(|(dfa, cache)| {
            matches!(dfa.try_search_fwd(&mut cache.borrow_mut(), &Input::new(text).earliest(true)), Ok(Some(_)))
        })
    }
}

fn parse(respelt: &str) -> Result<Hir, String> {
    regex_syntax::parse(respelt).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => "it is not a regular expression".into(),
    })
}

fn ranges(hir: &Hir) -> u64 {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => class.ranges().len() as u64,
        HirKind::Literal(literal) => literal.0.len() as u64,
        HirKind::Repetition(repeat) => {
            ranges(&repeat.sub).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1).into())
        }
        kind => kind.subs().iter().map(ranges).fold(1, u64::saturating_add),
    }
}

/// An RE2 pattern in the dialect of `regex-syntax`.
///
/// In RE2 `\d`, `\w`, `\s` and `\b` know only ASCII, classes neither nest nor have operators, and a brace that starts
/// no count is itself.
fn respell(pattern: &str) -> String {
    let (mut respelt, mut rest) = (String::new(), pattern);
    // Where the items of the open class start in `respelt`.
    let mut class = None;
    while let Some(character) = rest.chars().next() {
        let length = match (character, class) {
            ('\\', _) => respell_escape(rest, class.is_some(), &mut respelt),
            ('[', None) => {
                let opening = if rest.starts_with("[^") { "[^" } else { "[" };
                respelt.push_str(opening);
                class = Some(respelt.len());
                opening.len()
            }
            ('[', Some(_)) if let Some(name) = posix_class(rest) => push(&mut respelt, name),
            (']', Some(start)) if respelt.len() > start => {
                class = None;
                push(&mut respelt, "]")
            }
            ('[' | ']' | '&' | '~', Some(_)) => push_escaped(&mut respelt, character),
            ('-', Some(start)) if respelt.len() == start || respelt.ends_with('-') && !respelt.ends_with("\\-") => {
                push_escaped(&mut respelt, character)
            }
            ('{', None) if !starts_with_count(rest) => push_escaped(&mut respelt, character),
            _ => push(&mut respelt, &rest[..character.len_utf8()]),
        };
        rest = &rest[length..];
    }
    respelt
}

/// Respells the escape that starts `rest`, and gives its length.
fn respell_escape(rest: &str, is_in_class: bool, respelt: &mut String) -> usize {
    let Some(letter) = rest[1..].chars().next() else { return push(respelt, rest) };
    let members = match letter.to_ascii_lowercase() {
        'd' => "0-9",
        'w' => "0-9A-Za-z_",
        's' => r"\t\n\f\r ",
        _ => "",
    };
    match letter {
        'd' | 'w' | 's' if is_in_class && !rest[2..].starts_with('-') => respelt.push_str(members),
        'd' | 'w' | 's' if is_in_class => {
            respelt.extend([members, "\\-"]);
            return 3;
        }
        'd' | 'w' | 's' => respelt.extend(["[", members, "]"]),
        'D' | 'W' | 'S' => respelt.extend(["[^", members, "]"]),
        'b' | 'B' if !is_in_class => respelt.extend(["(?-u:", &rest[..2], ")"]),
        '<' | '>' => respelt.push(letter),
        'Q' => {
            let quoted = rest[2..].split("\\E").next().unwrap_or_default();
            regex_syntax::escape_into(quoted, respelt);
            return rest.len().min(quoted.len() + 4);
        }
        'p' | 'P' | 'x' if rest[2..].starts_with('{') => {
            return push(respelt, rest.split_inclusive('}').next().unwrap_or(rest));
        }
        _ => return push(respelt, &rest[..1 + letter.len_utf8()]),
    }
    2
}

fn posix_class(text: &str) -> Option<&str> {
    let after = text
        .strip_prefix("[:")?
        .trim_start_matches(|next: char| next.is_ascii_lowercase() || next == '^')
        .strip_prefix(":]")?;
    Some(&text[..text.len() - after.len()])
}

fn starts_with_count(text: &str) -> bool {
    text[1..].starts_with(|first: char| first.is_ascii_digit())
        && text[1..].trim_start_matches(|next: char| next.is_ascii_digit() || next == ',').starts_with('}')
}

fn push(respelt: &mut String, text: &str) -> usize {
    respelt.push_str(text);
    text.len()
}

fn push_escaped(respelt: &mut String, character: char) -> usize {
    respelt.extend(['\\', character]);
    1
}
