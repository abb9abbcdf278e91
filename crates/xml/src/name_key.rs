//! Compares and hashes the short names of tags without a loop or a call.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// Both ends of a name. It is the whole name up to 16 bytes, so most comparisons read no text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NameKey {
    head: u64,
    tail: u64,
    length: usize,
}

impl NameKey {
    /// The key of `name`.
    #[inline(always)]
    pub fn new(name: &str) -> Self {
        let name = name.as_bytes();
        let (head, tail) = if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
            (u64::from_le_bytes(*head), u64::from_le_bytes(*tail))
        } else if let (Some(head), Some(tail)) = (name.first_chunk(), name.last_chunk()) {
            (u32::from_le_bytes(*head).into(), u32::from_le_bytes(*tail).into())
        } else if let (Some(&head), Some(&tail)) = (name.first(), name.last()) {
            (u64::from(head) << 8 | u64::from(name[name.len() / 2]), tail.into())
        } else {
            (0, 0)
        };
        Self { head, tail, length: name.len() }
    }

    /// A hash of `name`, whose key this is. It has no secret, so it suits only tables that a document cannot add to.
    #[inline(always)]
    pub fn hash(self, name: &str, seed: u32) -> u64 {
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(MULTIPLIER).rotate_left(29);
        let mut hash = mix(u64::from(seed) << 40, self.head);
        if name.len() > 16 {
            hash =
                name.as_bytes()[8..].as_chunks().0.iter().fold(hash, |hash, word| mix(hash, u64::from_le_bytes(*word)));
        }
        // The product's best bits are its highest. Some tables index by the lowest.
        let product = (hash ^ self.tail).wrapping_mul(MULTIPLIER);
        product ^ product >> 40
    }

    /// Whether `name`, whose key this is, equals the name that has the key `other` and the text `other_name`.
    #[inline(always)]
    pub fn matches<'a>(self, name: &str, other: Self, other_name: impl FnOnce() -> &'a str) -> bool {
        self == other
            && (name.len() <= 16 || {
                let (one, other) = (name.as_bytes(), other_name().as_bytes());
                match one.len() {
                    ..=32 => {
                        one.first_chunk::<16>() == other.first_chunk() && one.last_chunk::<16>() == other.last_chunk()
                    }
                    _ => one == other,
                }
            })
    }
}
