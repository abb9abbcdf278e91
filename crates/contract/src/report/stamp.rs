//! The time and the randomness of a run. The engine has neither, so its caller brings them.

use std::fmt;

use xmlproof_datatypes::DateTime;

/// A moment, and the seed of the ids that are made at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Microseconds since the start of 1970, in UTC.
    pub microseconds: i64,
    /// Any random number.
    pub seed: u64,
}

impl Stamp {
    /// The present, by the clock of the system. A browser has none that Rust can read.
    #[cfg(not(target_family = "wasm"))]
    pub fn now() -> Self {
        use std::hash::{BuildHasher, RandomState};
        let since_1970 = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self { microseconds: since_1970.as_micros() as i64, seed: RandomState::new().hash_one(since_1970) }
    }

    pub(crate) fn date_time(self) -> DateTime {
        let whole = DateTime::from_unix_seconds(self.microseconds.div_euclid(1_000_000));
        let whole = whole.expect("64 bits of microseconds span fewer years than a date can hold");
        DateTime { attosecond: self.microseconds.rem_euclid(1_000_000) as u64 * 10_u64.pow(12), ..whole }
    }

    /// The version 4 UUID with this `number` among those of the stamp.
    pub(super) fn uuid(self, number: u64) -> String {
        let seed = fastrand::Rng::with_seed(self.seed ^ self.microseconds as u64).u64(..) ^ number;
        let bytes = fastrand::Rng::with_seed(seed).u128(..).to_le_bytes();
        uuid::Builder::from_random_bytes(bytes).into_uuid().to_string()
    }
}

/// Writes ISO 8601, in UTC.
impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date_time().fmt(formatter)
    }
}
