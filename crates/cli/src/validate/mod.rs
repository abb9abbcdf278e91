//! `xmlproof validate`: compiles the schema once, checks the documents on every core, and reports them in order.

mod checker;
mod printer;

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use xmlproof::diagnostics::limits;
use xmlproof::validate::{DocumentReport, SchemaReport, ValidateOptions, Verdict};

use self::checker::{Checker, Rules};
use self::printer::{Format, Printer, Style};
use crate::exit::{Exit, Failure};
use crate::files::{Files, Input};
use crate::report::{self, Head};
use crate::schema::{Entries, SchemaArgs};

/// How many documents are checked before their reports are written, which bounds the memory that reports take.
const BATCH: usize = 512;
/// Less work than this is over before a progress bar could be read.
const LONG_WORK_BYTES: u64 = 100_000_000;
const LONG_WORK_FILES: usize = 5_000;

/// The arguments of `xmlproof validate`.
#[derive(clap::Args)]
pub struct Args {
    /// The documents. Without any, the schema alone is checked
    #[arg(value_name = "XML", required_unless_present = "schema")]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaArgs,
    /// Also use the local files that xsi:schemaLocation names, for namespaces that --schema does not cover
    #[arg(long)]
    follow_hints: bool,
    /// Check syntax alone
    #[arg(long, conflicts_with_all = ["schema", "follow_hints"])]
    well_formed: bool,
    /// How many errors to show per document. The rest are counted
    #[arg(long, value_name = "N", default_value_t = limits::DIAGNOSTICS_KEPT)]
    max_errors: usize,
    /// How to report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output_format: Format,
    /// Do not list the files that are valid
    #[arg(long, short)]
    quiet: bool,
    /// Write the report to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// A document, or the argument that should have named some and why it does not.
type Subject = Result<Input, (String, io::Error)>;

/// Runs `xmlproof validate`.
pub fn run(args: Args, files: &Files) -> Result<Exit, Failure> {
    let expand = |argument: &PathBuf| match files.inputs(&[argument]) {
        Ok(inputs) => inputs.into_iter().map(Ok).collect(),
        Err(error) => vec![Err((argument.display().to_string(), error))],
    };
    let subjects: Vec<Subject> = args.documents.iter().flat_map(expand).collect();
    let entries = args.schema.entries(files);
    let verdict = if let Some(path) = &args.output {
        // Which files are inputs, and so must not be replaced, is known only once every hint has been followed.
        let mut report = Vec::new();
        let verdict = validate(&args, &subjects, &entries, &mut report, false)?;
        files.write(Some(path), report).and(Ok(verdict))
    } else {
        let mut output = files.output(None)?;
        let in_colour = report::wants_colour(output.is_terminal());
        let verdict = validate(&args, &subjects, &entries, &mut output, in_colour)?;
        output.commit().and(Ok(verdict))
    };
    Ok(verdict?.into())
}

fn validate(
    args: &Args,
    subjects: &[Subject],
    entries: &Entries,
    output: &mut dyn Write,
    in_colour: bool,
) -> io::Result<Verdict> {
    let style = Style { format: args.output_format, in_colour, is_quiet: args.quiet };
    let (mut printer, compilation) = (Printer::new(output, style), entries.compile());
    if let Some(compilation) = &compilation {
        printer.schema(entries.names().join(", "), SchemaReport::from(compilation), &entries.held())?;
    }
    // Freeing a large schema takes longer than validating a small document, and the process is about to end.
    let compilation = ManuallyDrop::new(compilation);
    let rules = match compilation.as_ref().map(|compilation| compilation.schema.clone()) {
        _ if args.well_formed => Rules::Syntax,
        Some(None) => Rules::Unusable,
        Some(Some(schema)) if !args.follow_hints => Rules::Schema(schema),
        given => Rules::Hinted(entries.with_hints(given.flatten())),
    };
    let progress = progress_bar(subjects);
    let checker = Checker {
        rules,
        options: ValidateOptions { max_errors: args.max_errors, ..Default::default() },
        progress: &progress,
    };
    for batch in subjects.chunks(BATCH) {
        let check = |subject| outcome(subject, &checker, style);
        // Starting threads would take longer than one small document does.
        let outcomes: Vec<_> =
            if let [only] = batch { vec![check(only)] } else { batch.par_iter().map(check).collect() };
        progress.suspend(|| {
            outcomes.into_iter().try_for_each(|(document, lines)| printer.document(document, &lines))?;
            printer.flush()
        })?;
    }
    progress.finish_and_clear();
    printer.finish()
}

fn outcome(subject: &Subject, checker: &Checker, style: Style) -> (DocumentReport, String) {
    let worded = |document, held: &[_]| {
        let lines = style.document(&document, held);
        (document, lines)
    };
    match subject {
        Ok(input) => {
            let mut head = Head::of(input);
            let document = checker.check(input, &mut head).unwrap_or_else(|error| unreadable(input.name(), &error));
            worded(document, head.held().as_slice())
        }
        Err((argument, error)) => worded(unreadable(argument, error), &[]),
    }
}

fn unreadable(file: &str, error: &io::Error) -> DocumentReport {
    DocumentReport::unchecked(file, vec![report::unreadable(file, error)])
}

/// A bar on standard error, which shows only on a terminal and only for long work.
fn progress_bar(subjects: &[Subject]) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let size = |input: &Input| Some(input.path()?.metadata().ok()?.len());
    let bytes = subjects.iter().flatten().filter_map(size).sum();
    if bytes < LONG_WORK_BYTES && subjects.len() < LONG_WORK_FILES {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
    ProgressBar::new(bytes).with_style(style.expect("the template is well-formed"))
}
