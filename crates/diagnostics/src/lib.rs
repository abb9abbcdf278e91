//! How every part of xmlproof says that something is wrong, and where.
//!
//! Engines return [`Diagnostic`]s as data. Terminals, reports and editors are views of that data,
//! so nothing parses a message.

mod diagnostic;
mod fast_paths;
mod fix;
mod flat;
pub mod limits;
mod list;
mod position;
mod setting;
mod starter;
mod verdict;
pub mod wording;

pub use diagnostic::{Code, Diagnostic, Related, Severity};
pub use fast_paths::uses_fast_paths;
pub use fix::{Edit, Fix};
pub use flat::{FlatDiagnostic, serialize_flat};
pub use list::Diagnostics;
pub use position::{Location, Locator, Position, Range, Span};
pub use setting::Setting;
pub use starter::require_full_engine;
pub use verdict::Verdict;

codes! {
    LIMIT_EXCEEDED = "limit-exceeded" (prevents_check): "The input is past one of the stated limits.",
    UNREADABLE_FILE = "unreadable-file" (prevents_check): "A file could not be opened or read.",
}
