//! The command, run as users run it.

mod contract;
mod convert;
mod files;
mod format;
mod generate;
mod readme;
mod route;
mod sandbox;
mod usage;
mod validate;
