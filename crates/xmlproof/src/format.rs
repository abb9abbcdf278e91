//! Indents or minifies XML without changing its meaning.

pub use xmlproof_xml::{FormatOptions, Formatter, Layout, format};
