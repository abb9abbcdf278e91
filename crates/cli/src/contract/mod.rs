//! The commands for data contracts. Their options, output and exit codes are those of datacontract-cli.

mod duckdb;
mod export;
mod import;
mod json_schema;
mod lint;
mod results;
mod test;

use std::path::PathBuf;

use xmlproof::Diagnostic;

pub use export::{ExportArgs, export};
pub use import::{ImportArgs, import};
pub use lint::{LintArgs, lint};
pub use test::{TestArgs, test};

use crate::files::RunFiles;
use crate::report;

/// What every command that reads a contract takes.
#[derive(clap::Args)]
struct ContractArgs {
    /// The data contract, in YAML or JSON
    #[arg(default_value = "datacontract.yaml")]
    contract: PathBuf,
    #[command(flatten)]
    ignored: IgnoredArgs,
}

/// Switches of datacontract-cli that change nothing here. They are accepted so that existing scripts keep working.
#[derive(clap::Args)]
struct IgnoredArgs {
    #[arg(long, hide = true, action = clap::ArgAction::Count, aliases = [
        "no-debug", "no-logs", "no-dry-run", "no-metadata-only", "no-include-failed-samples", "no-inline-references",
        "no-publish-test-results", "ssl-verification", "no-ssl-verification",
    ])]
    debug: u8,
}

/// The text of a contract, and its name in messages.
struct ContractText {
    name: String,
    text: String,
}

impl ContractArgs {
    fn read(&self, files: &RunFiles) -> Result<ContractText, Box<Diagnostic>> {
        let unreadable = |error| report::unreadable(&self.contract.to_string_lossy(), &error);
        let input = files.input(&self.contract).map_err(unreadable)?;
        let text = xmlproof::xml::decode(input.name(), &input.read().map_err(unreadable)?)?.into_owned();
        Ok(ContractText { name: input.name().into(), text })
    }
}

impl ContractText {
    /// Shows `diagnostics` on standard error, with their lines of the contract.
    fn show(&self, diagnostics: &[Diagnostic]) {
        report::print_with(diagnostics, &[(&self.name, self.text.as_bytes())]);
    }
}

/// Writes a result. With a file, it makes the folder that is missing and says where the result went.
fn write_result(files: &RunFiles, output: Option<&std::path::Path>, what: &str, contents: &str) -> std::io::Result<()> {
    let file = output.filter(|path| path.as_os_str() != "-");
    // If this fails, so does the write, whose message names the file.
    _ = file.and_then(|path| path.parent()).map(std::fs::create_dir_all);
    files.write(output, contents)?;
    file.inspect(|path| crate::exit::note(&format!("Written {what} to {}", path.display())));
    Ok(())
}
