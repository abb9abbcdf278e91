//! `xmlproof import xsd`

use std::path::PathBuf;

use xmlproof::contract::{ImportOptions, Imported, Importer};
use xmlproof::diagnostics::{Diagnostics, limits};
use xmlproof::validate::Compilation;

use super::{IgnoredArgs, write_result};
use crate::exit::{Exit, Failure, note};
use crate::files::RunFiles;
use crate::report;
use crate::schema::ReadingArgs;

/// How many places in the XSD each kind of warning names.
const PLACES_SHOWN: usize = 3;

/// The arguments of `xmlproof import`.
#[derive(clap::Args)]
pub struct ImportArgs {
    /// The format to import from
    #[arg(value_parser = ["xsd"])]
    format: String,
    /// The XML Schema or WSDL. Files that it includes or imports are read too. Repeat it to combine several
    #[arg(long, value_name = "XSD", required = true)]
    source: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Write the contract to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Make a schema only of this element, global or local
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// Keep only the properties that these documents use, and the required ones
    #[arg(long, value_name = "GLOB", num_args = 1.., action = clap::ArgAction::Append)]
    data: Vec<PathBuf>,
    /// The id of the contract
    #[arg(long)]
    id: Option<String>,
    /// The name of the team that owns it
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
    /// Up to this many properties, write a shared type out at each use. Beyond, describe it once
    #[arg(long, value_name = "N", default_value_t = limits::IMPORT_PROPERTIES)]
    max_properties: usize,
    #[command(flatten)]
    ignored: IgnoredArgs,
}

/// Runs `xmlproof import`.
pub fn import(args: ImportArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let ImportArgs { source, reading, output, root, data, id, owner, max_properties, .. } = args;
    let options = ImportOptions { root, id, owner, max_properties };
    let entries = reading.open(&source, files)?;
    let schema = entries.compile().ok_or_else(|| Failure::new("--source names no file"))?;
    let imported = match read_examples(&schema.compilation, &options, &data, files)? {
        Ok(imported) => imported,
        Err(errors) => {
            report::print_with(&errors.kept, &entries.held());
            return Ok(Exit::DataAtFault);
        }
    };
    for loss in &imported.losses {
        note(&loss.to_string());
        for warning in loss.warnings.iter().take(PLACES_SHOWN) {
            let (file, start) = (&warning.location.file, warning.location.range.start);
            note(&format!("   at {file}:{}:{}", start.line, start.column));
        }
    }
    write_result(files, output.as_deref(), "result", &imported.yaml)?;
    Ok(Exit::Fine)
}

/// The contract for the documents `data`, or for all if there are none.
fn read_examples(
    schema: &Compilation,
    options: &ImportOptions,
    data: &[PathBuf],
    files: &RunFiles,
) -> Result<Result<Imported, Diagnostics>, Failure> {
    let mut importer = match Importer::new(schema, options) {
        Ok(importer) => importer,
        Err(errors) => return Ok(Err(errors)),
    };
    for file in if data.is_empty() { Vec::new() } else { files.inputs(data)? } {
        let (mut chunks, mut example) = (file.chunks()?, importer.example(file.name()));
        while let Some(chunk) = chunks.next_chunk()? {
            example.feed(chunk);
        }
        example.finish();
    }
    Ok(importer.finish())
}
