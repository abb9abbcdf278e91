//! Answers the jobs of the Contract tab.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
