//! Turns XML events into the records that a contract describes.
//!
//! A [`Layout`] is built from the schemas, and grows where the data enters a shared type. The collector fills one
//! [`Record`] at a time, hands it on and reuses it, so memory follows the largest record rather than the document.
//! A record that is a whole document can hand on the items of its arrays as they end, and drop them.
//! What a record must obey is for `checks` to say.

mod by_name;
mod collector;
mod date_format;
mod datum;
mod field;
mod layout;
mod record;
mod references;

pub(crate) use collector::{Collector, Sink};
pub(crate) use date_format::DateFormat;
pub(crate) use datum::{Datum, Scalar};
pub(crate) use field::{Field, FieldId, Scope, implied_whitespace};
pub(crate) use layout::Layout;
pub(crate) use record::{CellId, Record};
