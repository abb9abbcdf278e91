//! `xmlproof to-xml` and `xmlproof to-json`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use xmlproof::Diagnostic;
use xmlproof::convert::{
    Arrays, Converter, MAX_INDENT, Null, OutputType, ToJson, ToJsonOptions, ToXml, ToXmlOptions, codes,
};
use xmlproof::diagnostics::wording::count;
use xmlproof::validate::Verdict;

use crate::choice::choice;
use crate::exit::{Exit, Failure, note};
use crate::files::{Files, Input, Output};
use crate::report::{self, Head};
use crate::schema::SchemaArgs;

/// The arguments of `xmlproof to-xml`.
#[derive(clap::Args)]
pub struct ToXmlArgs {
    /// One JSON value, or JSON Lines
    #[arg(value_name = "JSON")]
    json: PathBuf,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Give the XML itself (string) or its base64 (file)
    #[arg(long, value_name = "TYPE", default_value = "string", value_parser = choice::<OutputType>(&["string", "file"]))]
    output_type: OutputType,
    /// Read and write {"value": ..., "metadata": {...}}, converting only the value
    #[arg(long)]
    event: bool,
    /// Read JSON Lines even if there is just one line [default for .jsonl and .ndjson]
    #[arg(long)]
    lines: bool,
    /// The root element
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// Spaces per level; 0 for no line breaks
    #[arg(long, value_name = "N", default_value_t = ToXmlOptions::default().indent, value_parser = indent())]
    indent: usize,
    /// Put a member's array items in <value> elements (wrap), or repeat the member's element
    #[arg(long, value_name = "HOW", default_value = "wrap", value_parser = arrays())]
    arrays: Arrays,
    /// Write null as an empty element, not at all, or with xsi:nil
    #[arg(long, value_name = "HOW", default_value = "empty", value_parser = choice::<Null>(&["empty", "omit", "nil"]))]
    null: Null,
    /// Accept nested arrays of unequal length
    #[arg(long)]
    allow_ragged: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The arguments of `xmlproof to-json`.
#[derive(clap::Args)]
pub struct ToJsonArgs {
    /// The document
    #[arg(value_name = "XML")]
    document: PathBuf,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Spaces per level; 0 for no line breaks
    #[arg(long, value_name = "N", default_value_t = ToJsonOptions::default().indent, value_parser = indent())]
    indent: usize,
    /// Read <value> elements as array items (wrap), or as elements like any other (repeat)
    #[arg(long, value_name = "HOW", default_value = "wrap", value_parser = arrays())]
    arrays: Arrays,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn indent() -> impl TypedValueParser<Value = usize> {
    clap::builder::RangedU64ValueParser::new().range(..=MAX_INDENT as u64)
}

fn arrays() -> impl TypedValueParser<Value = Arrays> {
    choice(&["wrap", "repeat"])
}

/// Runs `xmlproof to-xml`.
pub fn to_xml(args: ToXmlArgs, files: &Files) -> Result<Exit, Failure> {
    let ToXmlArgs { json, schema, output_type, event, lines, root, indent, arrays, null, allow_ragged, output } = args;
    let (input, schema) = (files.input(json)?, schema.load(files)?);
    let options = ToXmlOptions { schema, output_type, event, lines, root, indent, arrays, null, allow_ragged };
    let ending = if output_type == OutputType::File && !event { "\n" } else { "" };
    convert(ToXml::new(input.name(), &options), &input, files.output(output.as_deref())?, ending)
}

/// Runs `xmlproof to-json`.
pub fn to_json(args: ToJsonArgs, files: &Files) -> Result<Exit, Failure> {
    let input = files.input(args.document)?;
    let options = ToJsonOptions { schema: args.schema.load(files)?, indent: args.indent, arrays: args.arrays };
    convert(ToJson::new(input.name(), &options), &input, files.output(args.output.as_deref())?, "")
}

/// Writes as it reads. After an error the end of the output is withheld, so that what came out cannot pass for whole.
fn convert(mut converter: impl Converter, input: &Input, mut output: Output, ending: &str) -> Result<Exit, Failure> {
    let (mut chunks, mut head, mut ready) = (input.chunks()?, Head::of(input), String::new());
    while let Some(chunk) = chunks.next_chunk()? {
        head.keep(chunk);
        if !converter.feed(chunk, &mut ready) {
            break;
        }
        output.write_all(ready.as_bytes())?;
        output.flush()?;
        ready.clear();
    }
    let diagnostics = converter.finish(&mut ready).diagnostics;
    report::print_with(&diagnostics.kept, head.held().as_slice());
    let shown = diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
    if diagnostics.error_count > shown {
        note(&format!("{} not shown", count(diagnostics.error_count - shown, "further error")));
    }
    if diagnostics.is_valid() {
        write!(output, "{ready}{ending}")?;
        output.commit()?;
    }
    let is_usage = |error: &Diagnostic| error.is(codes::NO_SUCH_ROOT);
    Ok(if diagnostics.kept.iter().any(is_usage) { Exit::CouldNotCheck } else { Verdict::of(&diagnostics).into() })
}
