//! Answers the jobs of the Convert tab.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
