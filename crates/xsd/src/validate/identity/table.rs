//! The values that one key or one document's IDs have had, and the references that still wait for theirs.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use xmlproof_diagnostics::{Position, Range};
use xmlproof_xml::Context;

use crate::components::Symbol;
use crate::edits;
use crate::validate::report::Spot;
use crate::validate::run::Frame;

/// The first use of a value.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// Where its bytes end.
    end: usize,
    /// Its line is 0 until the reader drops that text.
    place: Position,
    /// The serial number of the element that it identifies.
    pub owner: u64,
}

impl Use {
    pub fn position(&self, context: &Context) -> Position {
        if self.place.line == 0 { context.position(self.place.offset) } else { self.place }
    }
}

/// A set of byte strings, none empty, stored end to end.
#[derive(Default)]
pub(super) struct Values {
    bytes: Vec<u8>,
    uses: Vec<Use>,
    index: HashTable<Stored>,
    hasher: DefaultHashBuilder,
    /// How many uses have their lines.
    placed: usize,
}

/// A short value itself, with its length in the last byte, or else a hash of the value.
///
/// The table of a large document is far larger than the processor's cache, so each place that a lookup need not visit counts.
#[derive(Clone, Copy, PartialEq)]
struct Digest([u32; 3]);

const SHORT_BYTES: usize = size_of::<Digest>() - 1;

#[derive(Clone, Copy)]
struct Stored {
    digest: Digest,
    /// Its position in `uses`.
    number: u32,
}

impl Stored {
    #[inline]
    fn is(&self, digest: Digest, value: &[u8], uses: &[Use], bytes: &[u8]) -> bool {
        let start = || self.number.checked_sub(1).map_or(0, |earlier| uses[earlier as usize].end);
        self.digest == digest
            && (value.len() <= SHORT_BYTES || bytes[start()..uses[self.number as usize].end] == *value)
    }
}

impl Digest {
    #[inline]
    fn of(value: &[u8], hasher: &DefaultHashBuilder) -> Self {
        if value.len() > SHORT_BYTES {
            let hash = hasher.hash_one(value);
            return Self([hash as u32, (hash >> 32) as u32, u32::MAX]);
        }
        let pack = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let (head, tail) = value.split_at(value.len().min(8));
        let head = pack(head);
        Self([head as u32, (head >> 32) as u32, pack(tail) as u32 | (value.len() as u32) << 24])
    }

    #[inline]
    fn hash(self, hasher: &DefaultHashBuilder) -> u64 {
        let [first, second, third] = self.0;
        hasher.hash_one((first, second, third))
    }
}

impl Values {
    pub fn clear(&mut self) {
        // Clearing costs the capacity, which one large scope must not charge to every small one after it.
        if self.index.capacity() > 8 * self.uses.len().max(64) {
            self.index = HashTable::new();
        }
        self.bytes.clear();
        self.uses.clear();
        self.index.clear();
        self.placed = 0;
    }

    pub fn contains(&self, value: &[u8]) -> bool {
        let digest = Digest::of(value, &self.hasher);
        self.index.find(digest.hash(&self.hasher), |stored| stored.is(digest, value, &self.uses, &self.bytes)).is_some()
    }

    /// Adds a value, or gives its first use if it has one.
    pub fn insert(&mut self, value: &[u8], spot: Spot, owner: u64, context: &Context) -> Option<Use> {
        let (digest, hasher) = (Digest::of(value, &self.hasher), &self.hasher);
        let is_it = |stored: &Stored| stored.is(digest, value, &self.uses, &self.bytes);
        match self.index.entry(digest.hash(hasher), is_it, |stored| stored.digest.hash(hasher)) {
            Entry::Occupied(first) => return Some(self.uses[first.get().number as usize]),
            Entry::Vacant(vacancy) => vacancy.insert(Stored { digest, number: self.uses.len() as u32 }),
        };
        let place = match spot {
            Spot::Near(span) => Position { offset: edits::trimmed(span, context).start, line: 0, column: 0 },
            _ => spot.range(context).start,
        };
        self.bytes.extend_from_slice(value);
        self.uses.push(Use { end: self.bytes.len(), place, owner });
        None
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.uses.len()
    }

    /// Removes all values but the first `count`. Those must have been added since the reader last dropped text.
    pub fn truncate(&mut self, count: usize) {
        while self.uses.len() > count {
            self.uses.pop();
            let start = self.uses.last().map_or(0, |earlier| earlier.end);
            let hash = Digest::of(&self.bytes[start..], &self.hasher).hash(&self.hasher);
            self.index
                .find_entry(hash, |stored| stored.number as usize == self.uses.len())
                .into_iter()
                .for_each(|entry| _ = entry.remove());
            self.bytes.truncate(start);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.uses.iter().scan(0, |start, one| Some(&self.bytes[std::mem::replace(start, one.end)..one.end]))
    }

    pub fn release(&mut self, context: &Context) {
        self.uses[self.placed..].iter_mut().for_each(|one| one.place = one.position(context));
        self.placed = self.uses.len();
    }
}

struct Waiting {
    key_end: usize,
    text_end: usize,
    range: Range,
    path: Arc<str>,
}

/// A reference that came before its target, if it has one.
pub(super) struct Reference<'a> {
    pub key: &'a [u8],
    pub text: &'a str,
    pub range: Range,
    pub path: &'a str,
}

#[derive(Default)]
pub(super) struct References {
    keys: Vec<u8>,
    texts: String,
    waiting: Vec<Waiting>,
    /// The ancestors of the last reference. The next one mostly has the same, and then shares its path.
    ancestors: Vec<Symbol>,
}

impl References {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.texts.clear();
        self.waiting.clear();
    }

    pub fn push(&mut self, key: &[u8], text: &str, spot: Spot, frames: &[Frame], context: &Context) {
        let ancestors = || frames.iter().map(|frame| frame.symbol);
        let shared = self.waiting.last().filter(|_| ancestors().eq(self.ancestors.iter().copied()));
        let path = shared.map(|last| last.path.clone()).unwrap_or_else(|| {
            self.ancestors.splice(.., ancestors());
            context.path().into()
        });
        self.keys.extend_from_slice(key);
        self.texts.push_str(text);
        self.waiting.push(Waiting {
            key_end: self.keys.len(),
            text_end: self.texts.len(),
            range: spot.range(context),
            path,
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = Reference<'_>> {
        self.waiting.iter().scan((0, 0), |starts, one| {
            let (key_start, text_start) = std::mem::replace(starts, (one.key_end, one.text_end));
            Some(Reference {
                key: &self.keys[key_start..one.key_end],
                text: &self.texts[text_start..one.text_end],
                range: one.range,
                path: &one.path,
            })
        })
    }
}
