//! `xmlproof route`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof route`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof route`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`route` is not available in this build"))
}
