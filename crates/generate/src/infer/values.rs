//! Narrows down which built-in type fits every value seen.

use std::sync::{Arc, LazyLock};

use xmlproof_datatypes::{Builtin, Datatype, Version};

/// The types worth inferring, narrowest first. What none of them fits is a string.
const CANDIDATES: [Builtin; 8] = [
    Builtin::Boolean,
    Builtin::Integer,
    Builtin::Decimal,
    Builtin::Double,
    Builtin::Date,
    Builtin::DateTime,
    Builtin::Time,
    Builtin::Duration,
];

/// Longer values are taken to be strings, so that they need not be held.
pub(super) const LONGEST_TYPED_VALUE: usize = 256;

static DATATYPES: LazyLock<[Arc<Datatype>; CANDIDATES.len()]> =
    LazyLock::new(|| CANDIDATES.map(|builtin| Datatype::builtin(builtin, Version::V1_0)));

/// What is known of the values in one place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Values {
    /// A bit for each of the [`CANDIDATES`] that some value has ruled out.
    ruled_out: u8,
    has_any: bool,
}

impl Values {
    pub fn observe(&mut self, text: &str) {
        self.has_any = true;
        let mut open = !self.ruled_out;
        while open != 0 {
            let index = open.trailing_zeros() as usize;
            open &= open - 1;
            if text.len() > LONGEST_TYPED_VALUE || !fits(index, text.trim_ascii()) {
                self.ruled_out |= 1 << index;
            }
        }
    }

    /// Takes in the values of another place.
    pub fn join(&mut self, other: Self) {
        self.ruled_out |= other.ruled_out;
        self.has_any |= other.has_any;
    }

    /// Whether nothing but a string will do, whatever comes.
    pub fn is_settled(self) -> bool {
        self.ruled_out == u8::MAX
    }

    pub fn builtin(self) -> Builtin {
        let narrowest = CANDIDATES.get(self.ruled_out.trailing_ones() as usize).filter(|_| self.has_any);
        narrowest.copied().unwrap_or(Builtin::String)
    }
}

fn fits(candidate: usize, text: &str) -> bool {
    let is_meant = match CANDIDATES[candidate] {
        // `0` and `1` are more often counts.
        Builtin::Boolean => matches!(text, "true" | "false"),
        // `007` and `+4420` are codes and phone numbers, and would lose their meaning as numbers.
        Builtin::Integer | Builtin::Decimal | Builtin::Double => {
            !matches!(text.as_bytes(), [b'+', ..] | [b'0', b'0'..=b'9', ..])
        }
        _ => true,
    };
    is_meant && DATATYPES[candidate].check(text, &()).is_ok()
}
