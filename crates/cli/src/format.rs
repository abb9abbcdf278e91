//! `xmlproof format`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof format`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof format`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`format` is not available in this build"))
}
