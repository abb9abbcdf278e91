//! JSON with its members in the order written, its numbers as spelled, and a byte range for every value.
//!
//! A [`Parser`] turns one value into a flat [`Tree`] that borrows the text, and a [`Stream`] cuts a long input into
//! such values. Nothing here recurses.

pub mod codes;
mod error;
mod format;
mod outline;
mod parser;
mod source;
mod stream;
mod string;
mod token;
mod tree;

pub use error::SyntaxError;
pub use format::{MAX_INDENT, MAX_INDENTED_DEPTH, format, new_line};
pub use outline::{Outline, Outliner};
pub use parser::Parser;
pub use source::Source;
pub use stream::{Consumer, Stream};
pub use string::{LoneSurrogate, push_quoted};
pub use token::{skip_space, skip_string};
pub use tree::{Items, Kind, Member, Members, Tree, Value};
