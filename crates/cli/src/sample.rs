//! `xmlproof sample`.

use std::path::PathBuf;

use xmlproof::diagnostics::wording::{one_of, quote};
use xmlproof::generate::{SampleOptions, sample};

use crate::exit::{self, Exit, Failure};
use crate::files::RunFiles;
use crate::schema::SchemaArgs;

/// The arguments of `xmlproof sample`.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    schema: SchemaArgs,
    /// The root element, as `name` or `{namespace}name`
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// Leave out optional elements and attributes
    #[arg(long)]
    minimal: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Runs `xmlproof sample`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    let schema = args.schema.load(files)?.ok_or_else(|| Failure::new("name the schema with `--schema`"))?;
    let sample = sample(&schema, &SampleOptions { root: args.root, minimal: args.minimal })?;
    if !sample.other_roots.is_empty() {
        let others = one_of(sample.other_roots.iter().map(|name| quote(name)));
        exit::note(&format!("note: the root is {}; `--root` can choose {others}", quote(&sample.root)));
    }
    files.write(args.output.as_deref(), sample.xml)?;
    Ok(Exit::Fine)
}
