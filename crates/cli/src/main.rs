//! The `xmlproof` command. Each subcommand is a module that reads files, calls the `xmlproof` crate and prints.

mod choice;
mod contract;
mod convert;
mod exit;
mod files;
mod format;
mod infer;
mod lsp;
mod query;
mod report;
mod route;
mod sample;
mod schema;
mod table;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use xmlproof::diagnostics::wording::{all_of, count, quote};

use crate::exit::{Exit, Failure};
use crate::files::RunFiles;

const CONVENTIONS: &str = "\
A file argument may be a glob, a folder or a .gz file, or - for standard input.
Exit codes: 0 fine, 1 the data is at fault, 2 could not check.";

/// Validate XML against XML Schemas, convert it to and from JSON, and test it against data contracts.
#[derive(Parser)]
#[command(name = "xmlproof", version, after_help = CONVENTIONS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check XML documents against a schema, or a schema alone
    Validate(validate::Args),
    /// Evaluate an XPath 3.1 expression, and print an item per line
    Query(query::Args),
    /// Split rows into those whose XML field is valid and the rest
    Route(route::Args),
    /// Make a data contract from a schema
    Import(contract::ImportArgs),
    /// Make a schema from a data contract
    Export(contract::ExportArgs),
    /// Check a data contract itself
    Lint(contract::LintArgs),
    /// Test XML data against a data contract
    Test(contract::TestArgs),
    /// Convert JSON to XML
    ToXml(convert::ToXmlArgs),
    /// Convert XML to JSON
    ToJson(convert::ToJsonArgs),
    /// Make one table of many XML documents, as CSV or JSON Lines
    ToTable(table::Args),
    /// Indent or minify XML without changing its meaning
    Format(format::Args),
    /// Write a sample document for a schema
    Sample(sample::Args),
    /// Write a schema that fits some documents
    Infer(infer::Args),
    /// Serve an editor as a language server, on standard input and output
    Lsp {
        /// Some editors pass this. There is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let files = &RunFiles::default();
    let result = match Cli::parse().command {
        Command::Validate(args) => validate::run(args, files),
        Command::Query(args) => query::run(args, files),
        Command::Route(args) => route::run(args, files),
        Command::Import(args) => contract::import(args, files),
        Command::Export(args) => contract::export(args, files),
        Command::Lint(args) => contract::lint(args, files),
        Command::Test(args) => contract::test(args, files),
        Command::ToXml(args) => convert::to_xml(args, files),
        Command::ToJson(args) => convert::to_json(args, files),
        Command::ToTable(args) => table::run(args, files),
        Command::Format(args) => format::run(args, files),
        Command::Sample(args) => sample::run(args, files),
        Command::Infer(args) => infer::run(args, files),
        Command::Lsp { .. } => lsp::run(),
        Command::Completions { shell } => completions(shell, files),
    };
    if let skipped @ [_, ..] = &files.skipped()[..] {
        let names = all_of(skipped.iter().map(|name| quote(name)));
        exit::note(&format!("note: skipped {} without an XML document: {names}", count(skipped.len() as u64, "file")));
    }
    result.unwrap_or_else(Failure::report).into()
}

fn completions(shell: Shell, files: &RunFiles) -> Result<Exit, Failure> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "xmlproof", &mut script);
    files.write(None, script)?;
    Ok(Exit::Fine)
}
