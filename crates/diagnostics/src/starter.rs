//! The switch for the page's starter engine: a small build that gives the first verdict while the full one loads.

/// Marks the way into a large part that few first verdicts need. Without the feature `starter`, it does nothing.
///
/// With the feature it stops the engine, so the compiler leaves out all that follows. The page's worker then puts the
/// same question to the full engine.
#[inline(always)]
pub fn require_full_engine() {
    #[cfg(feature = "starter")]
    std::process::abort();
}
