//! JSON as conversion needs it: members in the order written, numbers as spelled, and a byte range for every value.
//!
//! A [`Parser`] turns one value into a flat [`Tree`] that borrows the text. Nothing here recurses.

mod error;
mod format;
mod parser;
mod source;
pub(crate) mod stream;
mod string;
mod token;
mod tree;

pub use error::SyntaxError;
pub use format::format;
pub(crate) use format::new_line;
pub use parser::Parser;
pub(crate) use source::Source;
pub use string::{LoneSurrogate, push_quoted};
pub use token::{skip_space, skip_string};
pub use tree::{Items, Kind, Member, Members, Tree, Value};
