//! `xmlproof validate`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof validate`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof validate`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`validate` is not available in this build"))
}
