//! `xmlproof format`.

use std::io::Write;
use std::path::PathBuf;

use xmlproof::Diagnostics;
use xmlproof::diagnostics::wording::count;
use xmlproof::format::{FormatOptions, Formatter, Layout, format};
use xmlproof::validate::Verdict;

use crate::exit::{Exit, Failure, note};
use crate::files::{Input, Output, RunFiles};
use crate::report::{self, Head};
use crate::schema::SchemaArgs;

/// The arguments of `xmlproof format`.
#[derive(clap::Args)]
pub struct Args {
    /// The documents. Several need --check or --write
    #[arg(value_name = "XML", required = true)]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Spaces per level
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=16))]
    indent: u8,
    /// Remove the line breaks and indentation between elements
    #[arg(long, conflicts_with = "indent")]
    minify: bool,
    /// Name the files that formatting would change, and exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["write", "output"])]
    check: bool,
    /// Format the files in place
    #[arg(long, conflicts_with = "output")]
    write: bool,
    /// Format a signed document, which breaks its signature
    #[arg(long)]
    force: bool,
    /// Hold the whole document, as is needed when a very long one has text only near its end
    #[arg(long)]
    in_memory: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Runs `xmlproof format`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    let layout = if args.minify { Layout::Minified } else { Layout::Indented(args.indent.into()) };
    let inputs = files.inputs(&args.documents)?;
    let options = FormatOptions { layout, force: args.force, schema: None }.with_schema(args.schema.load(files)?);
    match &inputs[..] {
        _ if args.check || args.write => Ok(each_in_place(&inputs, &options, args.write, files)),
        [input] => to_output(input, options, args.in_memory, files.output(args.output.as_deref())?),
        _ => {
            Err(Failure::new("several documents have no one output: give --write to format them in place, or --check"))
        }
    }
}

fn to_output(input: &Input, options: FormatOptions, in_memory: bool, mut output: Output) -> Result<Exit, Failure> {
    let mut head = Head::of(input);
    let rest = if in_memory {
        let bytes = input.read()?;
        head.keep(&bytes);
        format(input.name(), bytes, options)
    } else {
        let (mut formatter, mut chunks) = (Formatter::new(input.name(), options), input.chunks()?);
        while let Some(chunk) = chunks.next_chunk()?.filter(|_| !formatter.is_done()) {
            head.keep(chunk);
            formatter.feed(chunk);
            output.write_all(formatter.output().as_bytes())?;
            formatter.output().clear();
        }
        formatter.finish()
    };
    match rest {
        Ok(rest) => {
            output.write_all(rest.as_bytes())?;
            output.commit()?;
            Ok(Exit::Fine)
        }
        Err(diagnostics) => Ok(refuse(&diagnostics, head.held().as_slice())),
    }
}

/// Checks or rewrites each file. One that cannot be formatted is left as it is, and does not stop the others.
fn each_in_place(inputs: &[Input], options: &FormatOptions, is_written: bool, files: &RunFiles) -> Exit {
    let mut changed = 0;
    let mut one = |input: &Input| -> Result<Exit, Failure> {
        let bytes = input.read()?;
        let formatted = match format(input.name(), &bytes[..], options.clone()) {
            Ok(formatted) if formatted.as_bytes() == bytes => return Ok(Exit::Fine),
            Ok(formatted) => formatted,
            Err(diagnostics) => return Ok(refuse(&diagnostics, &[(input.name(), &bytes)])),
        };
        if is_written {
            let path = input.path().filter(|path| path.is_file() && !input.is_compressed());
            let refusal = || Failure::new(format!("cannot rewrite {}: it is not a plain file", input.name()));
            files.rewrite(path.ok_or_else(refusal)?, formatted.as_bytes())?;
        }
        changed += 1;
        note(&format!("{} {}", if is_written { "formatted" } else { "would format" }, input.name()));
        Ok(Exit::from_verdict(is_written))
    };
    let worst = inputs.iter().map(|input| one(input).unwrap_or_else(Failure::report)).max();
    let outcome = if is_written { "changed" } else { "would change" };
    note(&format!("{}: {changed} {outcome}", count(inputs.len() as u64, "file")));
    worst.unwrap_or(Exit::Fine)
}

fn refuse(diagnostics: &Diagnostics, held: &[(&str, &[u8])]) -> Exit {
    report::print_with(&diagnostics.kept, held);
    Verdict::of(diagnostics).into()
}
