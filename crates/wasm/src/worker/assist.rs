//! Answers the jobs of schema-aware editing.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
