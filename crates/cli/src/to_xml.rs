//! `xmlproof to-xml`.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof to-xml`.
#[derive(clap::Args)]
pub struct Args {}

/// Runs `xmlproof to-xml`.
pub fn run(_args: Args, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`to-xml` is not available in this build"))
}
