//! Turns XML events into the records that a contract describes.
//!
//! A [`Layout`] is built once from the schemas. The collector fills one [`Record`] at a time, hands it on and reuses
//! it, so memory follows the largest record rather than the document. What a record must obey is for `checks` to say.

mod collector;
mod datum;
mod layout;
mod record;

pub(crate) use collector::{Collector, Sink};
pub(crate) use datum::{Datum, Scalar};
pub(crate) use layout::{Field, FieldId, Layout, implied_whitespace};
pub(crate) use record::{CellId, Record};
