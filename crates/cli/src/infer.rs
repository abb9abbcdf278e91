//! `xmlproof infer`.

use std::path::PathBuf;

use xmlproof::generate::{Inferrer, Split};
use xmlproof::validate::Verdict;

use crate::exit::{self, Exit, Failure};
use crate::files::Files;
use crate::report::{self, Head};

/// The arguments of `xmlproof infer`.
#[derive(clap::Args)]
pub struct Args {
    /// The documents
    #[arg(value_name = "XML", required = true)]
    documents: Vec<PathBuf>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a schema file for each namespace into this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "output")]
    output_dir: Option<PathBuf>,
}

/// Runs `xmlproof infer`.
pub fn run(args: Args, files: &Files) -> Result<Exit, Failure> {
    let inputs = files.inputs(&args.documents)?;
    let mut inferrer = Inferrer::new(if args.output_dir.is_some() { Split::FilePerNamespace } else { Split::OneFile });
    let mut heads = Vec::new();
    for input in &inputs {
        let (mut chunks, mut head) = (input.chunks()?, Head::of(input));
        inferrer.start_document(input.name());
        while let Some(chunk) = chunks.next_chunk()? {
            head.keep(chunk);
            inferrer.feed(chunk);
        }
        heads.push(head);
    }
    let held: Vec<_> = heads.iter().filter_map(Head::held).collect();
    let inference = match inferrer.finish() {
        Ok(inference) => inference,
        Err(diagnostics) => {
            report::print_with(&diagnostics.kept, &held);
            return Ok(Verdict::of(&diagnostics).into());
        }
    };
    report::print_with(&inference.warnings, &held);
    let entry = &inference.files[0];
    let Some(folder) = &args.output_dir else {
        files.write(args.output.as_deref(), &entry.text)?;
        return Ok(Exit::Fine);
    };
    // The documents choose these names, so nothing that is already there may be replaced.
    if let Some(taken) = inference.files.iter().map(|file| folder.join(&file.name)).find(|path| path.exists()) {
        return Err(Failure::new(format!("{} already exists; remove it or choose another folder", taken.display())));
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::new(format!("cannot create {}: {error}", folder.display())))?;
    for file in &inference.files {
        files.write(Some(&folder.join(&file.name)), &file.text)?;
    }
    exit::note(&format!("note: the entry file is {}", folder.join(&entry.name).display()));
    Ok(Exit::Fine)
}
