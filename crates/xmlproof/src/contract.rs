//! Data contracts: import from and export to XSD, lint and test.

pub use xmlproof_contract::*;
