//! Runs a pattern over a whole text.
//!
//! The states nearest the start are copied out of `regex-automata`'s lazy DFA into a plain table, which for nearly
//! every pattern is the whole automaton. Threads share the table without a lock; only a text that walks off it goes
//! back to the lazy DFA.

use std::sync::{Mutex, PoisonError};

use hashbrown::HashMap;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Hir;
use xmlproof_diagnostics::uses_fast_paths;

use super::RegexPart;
use super::alphabet::Alphabet;
use super::template::Template;

/// The most cells in a table, which bounds the time to build it.
const TABLE_CELLS: usize = 1 << 13;

pub(super) enum Matcher {
    Template(Box<Template>),
    Automaton(Box<Automaton>),
}

impl Matcher {
    #[cold]
    pub fn new(tree: &RegexPart) -> Self {
        // Where counts are large the template is no shortcut, but the only way.
        match Template::new(tree).filter(|_| uses_fast_paths() || tree.size() > TABLE_CELLS as u64) {
            Some(template) => Self::Template(template.into()),
            None => Self::Automaton(Automaton::new(tree, TABLE_CELLS).into()),
        }
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        match self {
            Self::Template(template) => template.is_match(text),
            Self::Automaton(automaton) => automaton.is_match(text),
        }
    }
}

pub(super) struct Automaton {
    alphabet: Alphabet,
    /// The symbol of each ASCII character. They come first, so each fits a byte.
    ascii: [u8; 128],
    /// A row for each state: the row to go to for each symbol, and last whether the text may end there.
    /// A row is named by its offset.
    table: Vec<u16>,
    lazy: Mutex<LazyDfa>,
}

/// In the table, a state that has no row.
const OFF_TABLE: u16 = u16::MAX;

impl Automaton {
    /// An automaton with the largest table, for walking rather than for matching.
    pub fn for_search(tree: &RegexPart) -> Self {
        Self::new(tree, OFF_TABLE.into())
    }

    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// For each row in turn: the rows that its symbols lead to, and whether a text may end there.
    pub fn rows(&self) -> impl Iterator<Item = (&[u16], bool)> {
        let symbols = self.alphabet.len;
        self.table.chunks(symbols + 1).map(move |cells| (&cells[..symbols], cells[symbols] != 0))
    }

    /// The row that `character` leads to from `row`. Once off the table, a walk stays off it.
    pub fn step(&self, row: u16, character: char) -> u16 {
        self.table.get(usize::from(row) + self.symbol(character)).copied().unwrap_or(OFF_TABLE)
    }

    fn new(tree: &RegexPart, cells: usize) -> Self {
        let (alphabet, hir) = Alphabet::new(tree);
        let mut lazy = LazyDfa::new(&hir);
        let table = lazy.tabulate(alphabet.len, cells).unwrap_or_default();
        let ascii = std::array::from_fn(|byte| alphabet.symbol(char::from(byte as u8)) as u8);
        Self { alphabet, ascii, table, lazy: Mutex::new(lazy) }
    }

    #[inline]
    fn is_match(&self, text: &str) -> bool {
        self.walk(text).filter(|_| uses_fast_paths()).unwrap_or_else(|| self.is_match_off_table(text))
    }

    #[inline]
    fn walk(&self, text: &str) -> Option<bool> {
        let mut row = 0;
        for character in text.chars() {
            row = usize::from(*self.table.get(row + self.symbol(character))?);
        }
        Some(*self.table.get(row + self.alphabet.len)? != 0)
    }

    #[inline(always)]
    fn symbol(&self, character: char) -> usize {
        self.ascii.get(character as usize).map_or_else(|| self.alphabet.symbol(character), |&symbol| symbol.into())
    }

    #[cold]
    fn is_match_off_table(&self, text: &str) -> bool {
        let mut lazy = self.lazy.lock().unwrap_or_else(PoisonError::into_inner);
        let start = lazy.start();
        let end = text.chars().fold(start, |state, character| lazy.step(state, self.symbol(character)));
        lazy.accepts(end)
    }
}

/// A lazy DFA over symbols. It is set to clear its cache as often as it must, so no step can fail.
struct LazyDfa {
    dfa: DFA,
    cache: Cache,
}

impl LazyDfa {
    const NEVER_GIVES_UP: &str = "a lazy DFA without a limit on cache clears never gives up";

    fn new(hir: &Hir) -> Self {
        let nfa = thompson::Compiler::new()
            .configure(thompson::Config::new().which_captures(WhichCaptures::None))
            .build_from_hir(hir)
            .expect("the parser has limited the pattern's size");
        let dfa = DFA::builder()
            .configure(DFA::config().match_kind(MatchKind::All).skip_cache_capacity_check(true))
            .build_from_nfa(nfa)
            .expect("patterns have no word boundaries, and the cache grows to fit");
        Self { cache: dfa.create_cache(), dfa }
    }

    fn start(&mut self) -> LazyStateID {
        let anchored = start::Config::new().anchored(Anchored::Yes);
        self.dfa.start_state(&mut self.cache, &anchored).expect(Self::NEVER_GIVES_UP)
    }

    fn step(&mut self, state: LazyStateID, symbol: usize) -> LazyStateID {
        (Alphabet::spelling(symbol).encode_utf8(&mut [0; 4]).bytes())
            .fold(state, |state, byte| self.dfa.next_state(&mut self.cache, state, byte).expect(Self::NEVER_GIVES_UP))
    }

    fn accepts(&mut self, state: LazyStateID) -> bool {
        self.dfa.next_eoi_state(&mut self.cache, state).expect(Self::NEVER_GIVES_UP).is_match()
    }

    /// The table of the states nearest the start. `None` if they overflow the cache, which renames them.
    fn tabulate(&mut self, symbols: usize, cells: usize) -> Option<Vec<u16>> {
        let width = symbols + 1;
        let mut states = vec![self.start()];
        let mut rows = HashMap::<_, _>::from([(states[0], 0)]);
        let mut table = Vec::new();
        while let Some(&state) = states.get(table.len() / width) {
            for symbol in 0..symbols {
                let next = self.step(state, symbol);
                self.has_kept_states()?;
                table.push(*rows.entry(next).or_insert_with(|| {
                    let row = states.len() * width;
                    if row + width > cells {
                        return OFF_TABLE;
                    }
                    states.push(next);
                    row as u16
                }));
            }
            table.push(self.accepts(state).into());
            self.has_kept_states()?;
        }
        Some(table)
    }

    fn has_kept_states(&self) -> Option<()> {
        (self.cache.clear_count() == 0).then_some(())
    }
}
