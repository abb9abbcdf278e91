//! The reader, the writer and the formatter, through their public API.

mod documents;
mod encodings;
mod events;
mod formatting;
mod limits;
mod log;
mod properties;
mod recovery;
mod writing;
