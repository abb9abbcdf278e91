//! `validate` and its reports.
