//! How every part of xmlproof says that something is wrong, and where.
//!
//! Engines return [`Diagnostic`]s as data. Terminals, reports and editors are views of that data,
//! so nothing parses a message.

mod diagnostic;
mod fix;
pub mod limits;
mod position;
pub mod wording;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Related, Severity};
pub use fix::{Edit, Fix};
pub use position::{Location, Locator, Position, Range, Span};

codes! {
    LIMIT_EXCEEDED = "limit-exceeded": "The input is past one of the stated limits.",
    UNREADABLE_FILE = "unreadable-file": "A file could not be opened or read.",
}
