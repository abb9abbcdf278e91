//! `xmlproof query`.

use std::io::Write;
use std::path::PathBuf;

use xmlproof::query::{Answer, Query};
use xmlproof::validate::Verdict;

use crate::exit::{Exit, Failure};
use crate::files::RunFiles;
use crate::report::{self, inert};

/// The arguments of `xmlproof query`.
#[derive(clap::Args)]
pub struct Args {
    /// The expression. It can use the prefixes and the default namespace of the root element, and xs, xsi, fn, map, array and math
    #[arg(value_name = "XPATH")]
    expression: String,
    /// The documents, or folders of them. Without any, there is no context item
    #[arg(value_name = "XML")]
    documents: Vec<PathBuf>,
    /// Bind a prefix. `=URI` sets the default namespace, and `=` clears it. It can be repeated
    #[arg(long, value_name = "PREFIX=URI", value_parser = binding)]
    namespace: Vec<(String, String)>,
    /// Start each line with the file, and for a node with its line and column too
    #[arg(long, short)]
    locations: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn binding(text: &str) -> Result<(String, String), &'static str> {
    let (prefix, uri) = text.split_once('=').ok_or("write it as PREFIX=URI")?;
    Ok((prefix.into(), uri.into()))
}

/// Runs `xmlproof query`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    let query = args
        .namespace
        .iter()
        .fold(Query::new(&args.expression), |query, (prefix, uri)| query.with_namespace(prefix, uri));
    let inputs = files.inputs(&args.documents)?;
    let (mut output, mut worst) = (files.output(args.output.as_deref())?, Exit::Fine);
    for input in inputs.iter().map(Some).chain(args.documents.is_empty().then_some(None)) {
        let (name, bytes) = (input.map_or("", |input| input.name()), input.map(|input| input.read()).transpose()?);
        match bytes.as_deref().map_or_else(|| query.run_alone(), |bytes| query.run(name, bytes)) {
            Ok(answers) => {
                for Answer { text, location, .. } in answers {
                    let line = match location.map(|location| location.range.start) {
                        _ if !args.locations || input.is_none() => text,
                        Some(start) => format!("{name}:{}:{}: {text}", start.line, start.column),
                        None => format!("{name}: {text}"),
                    };
                    writeln!(output, "{}", if output.is_terminal() { inert(&line) } else { line })?;
                }
            }
            Err(mut problems) => {
                for problem in problems
                    .kept
                    .iter_mut()
                    .filter(|problem| *problem.location.file == *Query::FILE && inputs.len() > 1)
                {
                    problem.message += &format!(" (in {name})");
                }
                output.flush()?;
                report::print_with(
                    &problems.kept,
                    &[(Query::FILE, args.expression.as_bytes()), (name, &bytes.unwrap_or_default())],
                );
                worst = worst.max(Verdict::of(&problems).into());
            }
        }
    }
    // A file with only some of the results could pass for all of them.
    if worst == Exit::Fine || args.output.is_none() {
        output.commit()?;
    }
    Ok(worst)
}
