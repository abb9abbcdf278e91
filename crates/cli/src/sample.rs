//! `xmlproof sample`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof sample`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof sample`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`sample` is not available in this build"))
}
