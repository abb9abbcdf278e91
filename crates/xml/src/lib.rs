//! Reads XML as a stream of events with exact ranges.

mod event;

pub use event::{Attribute, EndTag, Name, StartTag, Text};
