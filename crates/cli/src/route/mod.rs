//! `xmlproof route`.

mod pipeline;

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use xmlproof::diagnostics::wording::{count, quote};
use xmlproof::rows::{Checker, Encoding, Joiner, RouteOptions, Routed, RowFormat, Splitter, Summary, check_with_rules};

use self::pipeline::Sink;
use crate::choice::choice;
use crate::exit::{Exit, Failure, note};
use crate::files::RunFiles;
use crate::report;
use crate::schema::{LateFiles, RulesArgs, SchemaArgs};

/// How many of the commonest errors the summary names.
const CAUSES_SHOWN: usize = 3;

/// The arguments of `xmlproof route`.
#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines or indented JSON values, a JSON array, or CSV
    #[arg(value_name = "ROWS")]
    input: PathBuf,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    rules: RulesArgs,
    /// The field that holds the XML: a name, or a dotted path such as body.xml
    #[arg(long, value_name = "FIELD")]
    select: String,
    /// The array that holds the rows inside one JSON object, such as data.items [default: the one that holds XML]
    #[arg(long, value_name = "PATH", conflicts_with_all = ["no_header", "input_format"])]
    rows: Option<String>,
    /// The CSV has no header: --select is the number of a column, from 1
    #[arg(long)]
    no_header: bool,
    /// Where each rejected row goes, as a line of JSON with the reason
    #[arg(long, value_name = "FILE")]
    errors: PathBuf,
    /// Where the valid rows go, instead of standard output
    #[arg(long, visible_alias = "output", short = 'o', value_name = "FILE")]
    valid: Option<PathBuf>,
    /// Exit with 1 if any row is rejected
    #[arg(long)]
    fail_on_invalid: bool,
    /// The format of the rows [default: told from the first bytes and the extension]
    #[arg(long, value_name = "FORMAT", value_parser = choice::<RowFormat>(&["jsonl", "json", "csv"]))]
    input_format: Option<RowFormat>,
    /// The encoding of rows without a byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// How many threads check rows [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("no encoding has this name")
}

/// Runs `xmlproof route`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    let input = files.input(&args.input)?;
    let (schema, rules) = (args.schema.load(files)?, args.rules.load(files)?);
    if schema.is_none() && rules.is_empty() {
        return Err(Failure::new("rows are routed by a schema or by rules: name them with --schema or --rules"));
    }
    let options = RouteOptions {
        select: args.select,
        rows: args.rows,
        no_header: args.no_header,
        format: args.input_format,
        encoding: args.encoding,
    };
    let (chunks, splitter) = (input.chunks()?, Splitter::new(input.name(), &options));
    let (valid, errors) = (files.output(args.valid.as_deref())?, files.output(Some(&args.errors))?);
    let sink = Sink { joiner: Joiner::new(&options.select), routed: Routed::default(), valid, errors };
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let threads = args.threads.map_or_else(cores, |threads| threads.get().into());
    let check = || Box::new(check_with_rules(&options.select, schema.as_ref(), &rules, Arc::new(LateFiles)));
    let summary = pipeline::run(chunks, splitter, &|| Checker::with(check(), &options.select), sink, threads)?;
    tell(&summary);
    Ok(Exit::from_verdict(!args.fail_on_invalid || summary.rejected == 0))
}

fn tell(Summary { valid, rejected, blank, array, causes, warnings }: &Summary) {
    report::print(warnings);
    let skipped = if *blank > 0 { format!("; {} skipped", count(*blank, "blank line")) } else { String::new() };
    let place = array.as_deref().map_or(String::new(), |path| format!(" in {}", quote(path)));
    note(&format!("{}{place}: {valid} valid, {rejected} rejected{skipped}", count(valid + rejected, "row")));
    for cause in causes.iter().take(CAUSES_SHOWN) {
        note(&format!("  {} like row {}: {}", cause.count, cause.row, cause.message));
    }
}
