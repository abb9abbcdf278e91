//! The switch with which the tests show that a fast path is only an optimisation of a rule that is also written plainly.

/// Whether the fast paths are taken. Without the feature `fast-path-switch`, which only tests use, this is a constant.
#[cfg(not(feature = "fast-path-switch"))]
#[inline(always)]
pub const fn uses_fast_paths() -> bool {
    true
}

/// Whether the fast paths are taken: they are unless `XMLPROOF_NO_FAST_PATHS` is set. So one build is tested both ways.
#[cfg(feature = "fast-path-switch")]
pub fn uses_fast_paths() -> bool {
    static IS_ON: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| std::env::var_os("XMLPROOF_NO_FAST_PATHS").is_none());
    *IS_ON
}
