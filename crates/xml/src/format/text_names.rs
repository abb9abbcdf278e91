//! Which names are those of elements that hold text. One `<p>` with text shows that space matters in every `<p>`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

/// A name, by its hash. Should two names share one, more elements are kept as written, which is always safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NameHash(u64);

impl NameHash {
    #[inline(always)]
    pub fn of(name: &str) -> Self {
        Self(FixedState::default().hash_one(name))
    }
}

/// The names that have held text, and those of elements that have been laid out.
#[derive(Clone, Debug, Default)]
pub(super) struct TextNames {
    /// Each name, and whether it holds text.
    names: HashTable<(NameHash, bool)>,
}

impl TextNames {
    #[inline(always)]
    pub fn holds_text(&self, name: NameHash) -> bool {
        self.names.find(name.0, |(known, _)| *known == name).is_some_and(|(_, holds_text)| *holds_text)
    }

    /// Notes an element with text. Returns whether that is news, and one of its name has been laid out.
    #[inline(always)]
    pub fn note_text(&mut self, name: NameHash) -> bool {
        !std::mem::replace(self.entry(name, true), true)
    }

    /// Notes an element that is about to be laid out. Returns whether it must not be.
    #[inline(always)]
    pub fn note_layout(&mut self, name: NameHash) -> bool {
        *self.entry(name, false)
    }

    #[inline(always)]
    fn entry(&mut self, name: NameHash, holds_text: bool) -> &mut bool {
        let entry = self.names.entry(name.0, |(known, _)| *known == name, |(known, _)| known.0);
        &mut entry.or_insert((name, holds_text)).into_mut().1
    }
}
