//! Indents or minifies XML without changing its meaning.

pub use xmlproof_xml::{Formatter, Layout, format};
