//! `xmlproof format`.

use std::io::Write;
use std::path::PathBuf;

use xmlproof::format::{Formatter, Layout, format};
use xmlproof::validate::Verdict;

use crate::exit::{Exit, Failure};
use crate::files::Files;
use crate::report::{self, Head};

/// The arguments of `xmlproof format`.
#[derive(clap::Args)]
pub struct Args {
    /// The document
    #[arg(value_name = "XML")]
    document: PathBuf,
    /// Spaces per level
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(..=16))]
    indent: u8,
    /// Remove the white space between elements
    #[arg(long, conflicts_with = "indent")]
    minify: bool,
    /// Hold the whole document, as is needed when a very long element has text only near its end
    #[arg(long)]
    in_memory: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Runs `xmlproof format`.
pub fn run(args: Args, files: &Files) -> Result<Exit, Failure> {
    let layout = if args.minify { Layout::Minified } else { Layout::Indented(args.indent.into()) };
    let input = files.input(&args.document)?;
    let (mut output, mut head) = (files.output(args.output.as_deref())?, Head::of(&input));
    let rest = if args.in_memory {
        let bytes = input.read()?;
        head.keep(&bytes);
        format(input.name(), bytes, layout)
    } else {
        let (mut formatter, mut chunks) = (Formatter::new(input.name(), layout), input.chunks()?);
        while let Some(chunk) = chunks.next_chunk()? {
            head.keep(chunk);
            output.write_all(formatter.feed(chunk).as_bytes())?;
        }
        formatter.finish()
    };
    match rest {
        Ok(rest) => {
            output.write_all(rest.as_bytes())?;
            output.commit()?;
            Ok(Exit::Fine)
        }
        Err(diagnostics) => {
            report::print_with(&diagnostics.kept, head.held().as_slice());
            Ok(Verdict::of(&diagnostics).into())
        }
    }
}
