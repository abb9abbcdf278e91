//! `xmlproof import xsd`

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof import`.
#[derive(clap::Args)]
pub struct ImportArgs {}

/// Runs `xmlproof import`.
pub fn import(_args: ImportArgs, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`import` is not available in this build"))
}
