//! `xmlproof to-xml` and `xmlproof to-json`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use xmlproof::Diagnostic;
use xmlproof::convert::{
    Arrays, Conversion, Converter, MAX_INDENT, Null, OutputType, ToJson, ToJsonOptions, ToXml, ToXmlOptions,
};
use xmlproof::diagnostics::wording::count;
use xmlproof::validate::Verdict;

use crate::choice::choice;
use crate::exit::{Exit, Failure, note};
use crate::files::{Chunks, Input, Output, RunFiles};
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
    /// The documents. Several, a glob or a folder give JSON Lines
    #[arg(value_name = "XML", required = true)]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Spaces per level; 0 for no line breaks
    #[arg(long, value_name = "N", default_value_t = ToJsonOptions::default().indent, value_parser = indent())]
    indent: usize,
    /// Read <value> elements as array items (wrap), or as elements like any other (repeat)
    #[arg(long, value_name = "HOW", default_value = "repeat", value_parser = arrays())]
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
pub fn to_xml(args: ToXmlArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let ToXmlArgs { json, schema, output_type, event, lines, root, indent, arrays, null, allow_ragged, output } = args;
    let (input, schema) = (files.input(json)?, schema.load(files)?);
    let options = ToXmlOptions { schema, output_type, event, lines, root, indent, arrays, null, allow_ragged };
    let mut output = files.output(output.as_deref())?;
    let mut converter = ToXml::new(input.name(), &options);
    let chunks = input.chunks_after_look_ahead(|chunk| converter.look_ahead(chunk))?;
    let (verdict, _) = convert(converter, &input, chunks, &mut output, &mut Warnings::all())?;
    if verdict == Verdict::Valid {
        output.write_all(if output_type == OutputType::File && !event { b"\n" } else { b"" })?;
        output.commit()?;
    }
    Ok(verdict.into())
}

/// Runs `xmlproof to-json`.
pub fn to_json(args: ToJsonArgs, files: &RunFiles) -> Result<Exit, Failure> {
    let inputs = files.inputs(&args.documents)?;
    // The format must not change with how many files a glob happens to match.
    let is_lines = !matches!((&inputs[..], &args.documents[..]), ([input], [named]) if input.path().is_none_or(|path| path == named));
    let indent = if is_lines { 0 } else { args.indent };
    let options = ToJsonOptions { schema: args.schema.load(files)?, indent, arrays: args.arrays };
    let mut output = files.output(args.output.as_deref())?;
    let mut warnings = if is_lines { Warnings::first_of_each_kind() } else { Warnings::all() };
    let (mut worst, mut way_back) = (Verdict::Valid, BTreeSet::new());
    for input in &inputs {
        let (verdict, options) =
            convert(ToJson::new(input.name(), &options), input, input.chunks()?, &mut output, &mut warnings)?;
        worst = worst.max(verdict);
        way_back.extend(options.iter().flat_map(flags));
    }
    warnings.tell_the_rest();
    if worst == Verdict::Valid {
        output.commit()?;
    }
    if worst == Verdict::Valid && !way_back.is_empty() {
        let (what, flags) = (if is_lines { "each line" } else { "it" }, Vec::from_iter(way_back).join(" "));
        note(&format!("note: to convert {what} back, give `to-xml` {flags}"));
    }
    Ok(worst.into())
}

/// The flags of `to-xml` that set `options`, as far as `to-json` ever asks for them.
fn flags(options: &ToXmlOptions) -> impl Iterator<Item = &'static str> + use<> {
    let flags = [
        (options.schema.is_some(), "the same --schema"),
        (options.arrays == Arrays::Repeat, "--arrays repeat"),
        (options.null == Null::Nil, "--null nil"),
        (options.allow_ragged, "--allow-ragged"),
    ];
    flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag))
}

/// Keeps many documents from giving the same warning again and again.
struct Warnings {
    /// For each code that has been shown, how many were not; or `None` to show all.
    hidden: Option<BTreeMap<String, u64>>,
}

impl Warnings {
    fn all() -> Self {
        Self { hidden: None }
    }

    fn first_of_each_kind() -> Self {
        Self { hidden: Some(BTreeMap::new()) }
    }

    fn is_shown(&mut self, diagnostic: &Diagnostic) -> bool {
        let Some(hidden) = self.hidden.as_mut().filter(|_| !diagnostic.is_error()) else { return true };
        *hidden.entry(diagnostic.code.to_string()).and_modify(|count| *count += 1).or_default() == 0
    }

    fn tell_the_rest(self) {
        for (code, hidden) in self.hidden.into_iter().flatten().filter(|(_, hidden)| *hidden > 0) {
            note(&format!("warning[{code}]: {} not shown", count(hidden, "further warning")));
        }
    }
}

/// Writes as it reads. After an error the end of the output is withheld, so that what came out cannot pass for whole.
fn convert(
    mut converter: impl Converter,
    input: &Input,
    mut chunks: Chunks,
    output: &mut Output,
    warnings: &mut Warnings,
) -> Result<(Verdict, Option<ToXmlOptions>), Failure> {
    let mut head = Head::of(input);
    while let Some(chunk) = chunks.next_chunk()? {
        head.keep(chunk);
        converter.feed(chunk);
        if converter.is_done() {
            break;
        }
        if !converter.output().is_empty() {
            output.write_all(converter.output().as_bytes())?;
            output.flush()?;
            converter.output().clear();
        }
    }
    let Conversion { output: rest, mut diagnostics, way_back } = converter.finish();
    diagnostics.kept.retain(|diagnostic| warnings.is_shown(diagnostic));
    report::print_with(&diagnostics.kept, head.held().as_slice());
    let shown = diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
    if diagnostics.error_count > shown {
        note(&format!("{} not shown", count(diagnostics.error_count - shown, "further error")));
    }
    if let Some(rest) = rest.filter(|_| diagnostics.is_valid()) {
        output.write_all(rest.as_bytes())?;
    }
    Ok((Verdict::of(&diagnostics), way_back))
}
