//! The commands for data contracts.

use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof import`.
#[derive(clap::Args)]
pub struct ImportArgs {}

/// Runs `xmlproof import`.
pub fn import(_args: ImportArgs, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`import` is not available in this build"))
}

/// The arguments of `xmlproof export`.
#[derive(clap::Args)]
pub struct ExportArgs {}

/// Runs `xmlproof export`.
pub fn export(_args: ExportArgs, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`export` is not available in this build"))
}

/// The arguments of `xmlproof lint`.
#[derive(clap::Args)]
pub struct LintArgs {}

/// Runs `xmlproof lint`.
pub fn lint(_args: LintArgs, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`lint` is not available in this build"))
}

/// The arguments of `xmlproof test`.
#[derive(clap::Args)]
pub struct TestArgs {}

/// Runs `xmlproof test`.
pub fn test(_args: TestArgs, _files: &Files) -> Result<Exit, Failure> {
    Err(Failure::new("`test` is not available in this build"))
}
