//! Answers the jobs of the editors.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
