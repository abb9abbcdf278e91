//! The command, run as users run it.
#![allow(dead_code)]

mod contract;
mod format;
mod generate;
mod sandbox;
mod usage;
mod validate;
