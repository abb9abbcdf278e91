//! `xmlproof to-table`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xmlproof::Diagnostics;
use xmlproof::diagnostics::wording::{all_of, count, one_of, quote};
use xmlproof::table::{Survey, Table, TableFormat, TableOptions};
use xmlproof::validate::Verdict;

use crate::choice::choice;
use crate::exit::{Exit, Failure, note};
use crate::files::{Input, RunFiles};
use crate::report;
use crate::schema::SchemaArgs;

/// The arguments of `xmlproof to-table`.
#[derive(clap::Args)]
pub struct Args {
    /// The documents
    #[arg(value_name = "XML", required = true)]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaArgs,
    /// The element that is a row [default: the repeating element with the most values]
    #[arg(long, value_name = "NAME")]
    record: Option<String>,
    /// The format of the table [default: jsonl for an output in .jsonl or .ndjson, else csv]
    #[arg(long, value_name = "FORMAT", value_parser = choice::<TableFormat>(&["csv", "jsonl"]))]
    output_format: Option<TableFormat>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Runs `xmlproof to-table`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    let inputs = files.inputs(&args.documents)?;
    let is_lines =
        args.output.as_deref().and_then(Path::extension).is_some_and(|end| end == "jsonl" || end == "ndjson");
    let output_format = args.output_format.unwrap_or(if is_lines { TableFormat::Jsonl } else { TableFormat::Csv });
    let options =
        TableOptions { schema: args.schema.load(files)?, record: args.record, output_format, preview_rows: 0 };
    let mut output = files.output(args.output.as_deref())?;
    // Each document is read twice, so one that comes through a pipe is held.
    let hold = |input: &Input| (!input.path().is_some_and(Path::is_file)).then(|| input.read()).transpose();
    let held = inputs.iter().map(hold).collect::<io::Result<Vec<_>>>()?;
    let refuse = |errors: Diagnostics| {
        let held: Vec<_> =
            inputs.iter().zip(&held).filter_map(|(input, bytes)| Some((input.name(), bytes.as_deref()?))).collect();
        report::print_with(&errors.kept, &held);
        Ok(Verdict::of(&errors).into())
    };

    let mut survey = Survey::new(&options);
    for (input, held) in inputs.iter().zip(&held) {
        survey.start_document(input.name());
        read(input, held.as_deref(), |chunk| {
            survey.feed(chunk);
            Ok(())
        })?;
    }
    let mut writer = match survey.finish() {
        Ok(writer) => writer,
        Err(errors) => return refuse(errors),
    };
    for (input, held) in inputs.iter().zip(&held) {
        let mut document = writer.document(input.name());
        read(input, held.as_deref(), |chunk| {
            document.feed(chunk);
            output.write_all(document.output().as_bytes()).map(|()| document.output().clear())
        })?;
        document.finish();
    }
    let table = match writer.finish() {
        Ok(table) => table,
        Err(errors) => return refuse(errors),
    };
    output.write_all(table.output.as_bytes())?;
    output.commit()?;
    tell(&table, inputs.len(), options.record.is_none());
    Ok(Exit::Fine)
}

fn read(input: &Input, held: Option<&[u8]>, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    if let Some(bytes) = held {
        return bytes.chunks(128 * 1024).try_for_each(take);
    }
    let mut chunks = input.chunks()?;
    while let Some(chunk) = chunks.next_chunk()? {
        take(chunk)?;
    }
    Ok(())
}

fn tell(table: &Table, files: usize, is_guessed: bool) {
    report::print(&table.warnings);
    let (rows, columns) = (count(table.rows, "row"), count(table.columns.len() as u64, "column"));
    note(&format!("{rows} of <{}> from {}, in {columns}", table.record, count(files as u64, "file")));
    if is_guessed && !table.other_records.is_empty() {
        note(&format!("note: --record can choose {}", one_of(table.other_records.iter().map(|name| quote(name)))));
    }
    if !table.left_out.is_empty() {
        note(&format!(
            "note: what repeats beside the rows is left out: {}",
            all_of(table.left_out.iter().map(|name| quote(name)))
        ));
    }
}
