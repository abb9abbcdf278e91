//! `xmlproof infer`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof infer`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof infer`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`infer` is not available in this build"))
}
