//! Runs XPath 3.1 over a document.

pub use xmlproof_xpath::{Answer, Query, codes, set_stack_probe};
