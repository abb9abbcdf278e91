//! The JavaScript API for formatting.
