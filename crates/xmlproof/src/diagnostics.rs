//! The parts of a [`Diagnostic`], the limits on input, and the phrases that messages share.

#[doc(hidden)]
pub use xmlproof_diagnostics::require_full_engine;
pub use xmlproof_diagnostics::{
    Code, Diagnostic, Diagnostics, Edit, Fix, LIMIT_EXCEEDED, Location, Locator, Position, Range, Related, Setting,
    Severity, Span, UNREADABLE_FILE, limits, wording,
};

/// Every code, under the headings of `docs/diagnostics.md`.
pub const CODES_BY_AREA: &[(&str, &[&[Code]])] = &[
    ("Any input", &[xmlproof_diagnostics::CODES, xmlproof_workspace::codes::CODES]),
    ("XML syntax", &[crate::xml::codes::CODES]),
    ("Schemas and documents", &[xmlproof_xsd::codes::CODES]),
    ("Values and facets", &[xmlproof_datatypes::codes::CODES]),
    ("Rules and queries", &[crate::rules::codes::CODES, crate::query::codes::CODES]),
    ("Contracts", &[xmlproof_contract::codes::CODES]),
    ("Conversion", &[xmlproof_json::codes::CODES, xmlproof_convert::codes::CODES]),
    ("Rows", &[crate::rows::codes::CODES]),
    ("Samples and inference", &[crate::generate::codes::CODES]),
];
