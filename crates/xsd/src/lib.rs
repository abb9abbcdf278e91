//! An XML Schema 1.0 and 1.1 compiler and streaming validator.

pub mod components;
pub mod content;
