//! `xmlproof to-json`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof to-json`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof to-json`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`to-json` is not available in this build"))
}
