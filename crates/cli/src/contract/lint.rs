//! `xmlproof lint`

use std::path::PathBuf;

use xmlproof::contract::{self, Report, Stamp};

use super::results::ResultArgs;
use super::{ContractArgs, json_schema};
use crate::exit::{Exit, Failure};
use crate::files::RunFiles;

/// The arguments of `xmlproof lint`.
#[derive(clap::Args)]
pub struct LintArgs {
    #[command(flatten)]
    contract: ContractArgs,
    /// Further contracts, which are checked one after another
    #[arg(value_name = "MORE", conflicts_with_all = ["output", "output_format"])]
    more: Vec<PathBuf>,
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
pub fn lint(mut args: LintArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let mut worst = lint_one(&args, files)?;
    for contract in args.more.clone() {
        args.contract.contract = contract;
        worst = worst.max(lint_one(&args, &RunFiles::default())?);
    }
    Ok(worst)
}

fn lint_one(args: &LintArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let (started, mut results) = (Stamp::now(), args.results.open(files)?);
    results.say((!args.more.is_empty()).then(|| format!("Linting {}", args.contract.contract.display())))?;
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
