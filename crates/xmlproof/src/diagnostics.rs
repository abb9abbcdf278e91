//! The parts of a [`Diagnostic`], the limits on input, and the phrases that messages share.

pub use xmlproof_diagnostics::{
    Code, Diagnostic, Diagnostics, Edit, Fix, LIMIT_EXCEEDED, Location, Locator, Position, Range, Related, Setting,
    Severity, Span, UNREADABLE_FILE, limits, wording,
};
