//! `xmlproof export xsd`

use std::path::PathBuf;

use xmlproof::contract::Contract;

use super::{ContractArgs, write_result};
use crate::exit::{Exit, Failure};
use crate::files::RunFiles;
use crate::report;

/// The arguments of `xmlproof export`.
#[derive(clap::Args)]
pub struct ExportArgs {
    /// The format to export to
    #[arg(value_parser = ["xsd"])]
    format: String,
    #[command(flatten)]
    contract: ContractArgs,
    /// Write the XSD to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Export only this schema of the contract
    #[arg(long, value_name = "NAME")]
    schema_name: Option<String>,
    /// Accepted for compatibility: the XSD is the same for every server
    #[arg(long, value_name = "NAME")]
    server: Option<String>,
}

/// Runs `xmlproof export`.
pub fn export(args: ExportArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let source = match args.contract.read(files) {
        Ok(source) => source,
        Err(error) => {
            report::print(&[*error]);
            return Ok(Exit::DataAtFault);
        }
    };
    let exported = Contract::read(&source.name, &source.text).and_then(|contract| {
        source.show(contract.warnings());
        contract.export(args.schema_name.as_deref())
    });
    source.show(exported.as_ref().map_or_else(|errors| &errors.kept, |exported| &exported.warnings));
    let Ok(exported) = exported else { return Ok(Exit::DataAtFault) };
    write_result(files, args.output.as_deref(), "result", &exported.xsd)?;
    Ok(Exit::Fine)
}
