//! `xmlproof infer`.

use std::io::Write;
use std::path::{Path, PathBuf};

use xmlproof::generate::{Inference, Inferrer, Split};
use xmlproof::validate::Verdict;

use crate::exit::{self, Exit, Failure};
use crate::files::{Finished, RunFiles};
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
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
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
    match &args.output_dir {
        Some(folder) => write_folder(&inference, folder, files)?,
        None => files.write(args.output.as_deref(), &inference.files[0].text)?,
    }
    Ok(Exit::Fine)
}

/// Writes every file of `inference`, or none.
fn write_folder(inference: &Inference, folder: &Path, files: &RunFiles) -> Result<(), Failure> {
    let paths: Vec<_> = inference.files.iter().map(|file| folder.join(&file.name)).collect();
    // The documents choose these names, so nothing that is already there may be replaced or followed.
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::new(format!("{} already exists; remove it or choose another folder", taken.display())));
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| Failure::new(format!("cannot create {}: {error}", folder.display())))?;
    let mut finished = Vec::new();
    for (path, file) in paths.iter().zip(&inference.files) {
        let mut output = files.output(Some(path))?;
        output.write_all(file.text.as_bytes())?;
        finished.push(output.finish()?);
    }
    finished.into_iter().try_for_each(Finished::commit)?;
    exit::note(&format!("note: the entry file is {}", paths[0].display()));
    Ok(())
}
