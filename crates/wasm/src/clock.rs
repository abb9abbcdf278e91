//! JavaScript's clock.

use xmlproof::contract::Stamp;

/// The present.
pub(crate) fn now() -> Stamp {
    Stamp { microseconds: js_sys::Date::now() as i64 * 1000, seed: js_sys::Math::random().to_bits() }
}
