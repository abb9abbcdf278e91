//! Turns many documents into one table of CSV or JSON Lines, with a row for each record element.
//!
//! [`to_table`] takes whole documents. To hold none of them, read them twice in chunks: into a [`Survey`], and then
//! into the [`TableWriter`] that it gives.

pub use xmlproof_contract::{
    Survey, Table, TableCell, TableDocument, TableFormat, TableOptions, TableWriter, to_table,
};
