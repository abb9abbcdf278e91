//! Answers the jobs of the Validate tab.

use super::Handler;

pub(super) const HANDLERS: &[Handler] = &[];
