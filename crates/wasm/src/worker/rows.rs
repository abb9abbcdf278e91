//! Answers the jobs of the Rows tab.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
