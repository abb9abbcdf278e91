//! The JavaScript API for data contracts.
