//! Contracts through the crate's public API. SQL needs DuckDB, so the command's tests run it.

mod checks;
mod export;
mod import;
mod lint;
mod patterns;
mod records;
mod reports;
mod rules;
mod shared_types;
mod streamed_records;
mod support;
mod table;
