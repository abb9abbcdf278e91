//! `xmlproof lint`

use std::path::PathBuf;

use xmlproof::contract::{self, Report, Stamp};

use super::results::ResultArgs;
use super::{ContractArgs, json_schema};
use crate::exit::{Exit, Failure};
use crate::files::Files;

/// The arguments of `xmlproof lint`.
#[derive(clap::Args)]
pub struct LintArgs {
    #[command(flatten)]
    contract: ContractArgs,
    #[command(flatten)]
    results: ResultArgs,
    /// Check against this JSON Schema instead of the rules of ODCS
    #[arg(long, value_name = "FILE")]
    json_schema: Option<PathBuf>,
    /// Accepted for compatibility: all errors are always reported
    #[arg(long)]
    all_errors: bool,
}

/// Runs `xmlproof lint`.
pub fn lint(args: LintArgs, files: &Files) -> Result<Exit, Failure> {
    let (started, results) = (Stamp::now(), args.results.open(files)?);
    let source = match args.contract.read(files) {
        Ok(source) => source,
        Err(error) => return results.deliver(&Report::refusing(&[*error], started)),
    };
    let found = match &args.json_schema {
        Some(path) => {
            contract::lint_with(&source.name, &source.text, &path.to_string_lossy(), json_schema::load(path, files)?)
        }
        None => contract::lint(&source.name, &source.text),
    };
    source.show(&found.diagnostics);
    results.deliver(&found.report(started, Stamp::now()))
}
