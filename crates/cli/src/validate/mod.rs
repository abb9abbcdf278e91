//! `xmlproof validate`: compiles each schema once, checks the documents on every core, and reports them in order.

mod causes;
mod document;
mod printer;

use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use xmlproof::diagnostics::limits;
use xmlproof::rules::Compilation;
use xmlproof::validate::{DocumentReport, Verdict};
use xmlproof::workspace::{Compiled, Fallback, Project};

use self::document::InputDocument;
use self::printer::{Format, Printer, Style};
use crate::exit::{Exit, Failure};
use crate::files::{Folder, Input, Named, RunFiles};
use crate::report;
use crate::schema::{RulesArgs, SchemaArgs, Schemas};

/// How many documents are checked before their reports are written, which bounds the memory that reports take.
const BATCH: usize = 512;
/// Less work than this is over before a progress bar could be read.
const LONG_WORK_BYTES: u64 = 100_000_000;
const LONG_WORK_FILES: usize = 5_000;

/// The arguments of `xmlproof validate`.
#[derive(clap::Args)]
pub struct Args {
    /// The documents, or folders of them. Without any: the schema and the rules alone, or all that xmlproof.toml names
    #[arg(value_name = "XML")]
    documents: Vec<PathBuf>,
    #[command(flatten)]
    schema: SchemaArgs,
    #[command(flatten)]
    rules: RulesArgs,
    /// Also use the local files that a document names in xsi:schemaLocation or <?xml-model?>, for namespaces that --schema does not cover
    #[arg(long)]
    follow_hints: bool,
    /// Check the payloads in a root that the schema does not declare, as is always done in a SOAP envelope
    #[arg(long)]
    payload: bool,
    /// Check syntax alone
    #[arg(long, conflicts_with_all = ["schema", "rules", "follow_hints", "payload"])]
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

/// Runs `xmlproof validate`.
pub fn run(args: Args, files: &RunFiles) -> Result<Exit, Failure> {
    // Freeing a large schema takes longer than validating a small document, and the process is about to end.
    let mut schemas = ManuallyDrop::new(args.schema.open(files)?);
    schemas.add_rules(&args.rules);
    let settings = &mut schemas.settings;
    settings.svrl = args.output_format == Format::Svrl;
    (settings.follow_hints, settings.payload, settings.max_errors) = (args.follow_hints, args.payload, args.max_errors);
    settings.fallback = if args.well_formed { Fallback::Syntax } else { Fallback::Hints };
    let run = Run { documents: documents(&args, &schemas, files)?, args: &args, schemas: &schemas, files };
    if schemas.settings.svrl {
        run.allow_svrl()?;
    }
    let verdict = if let Some(path) = &args.output {
        // Which files are inputs, and so must not be replaced, is known only once every hint has been followed.
        let mut report = Vec::new();
        let verdict = run.write(&mut report, false)?;
        files.write(Some(path), report).and(Ok(verdict))
    } else {
        let mut output = files.output(None)?;
        let in_colour = report::wants_colour(&io::stdout());
        let verdict = run.write(&mut output, in_colour)?;
        output.commit().and(Ok(verdict))
    };
    Ok(verdict?.into())
}

/// Those that the arguments name, or else the project file.
fn documents(args: &Args, schemas: &Schemas, files: &RunFiles) -> Result<Vec<Named>, Failure> {
    if !args.documents.is_empty() || schemas.settings.names_checks() {
        return Ok(files.named(&args.documents, Folder::Documents));
    }
    match schemas.project.as_ref().map(Project::documents) {
        Some(patterns) if !patterns.is_empty() => Ok(files.named(&patterns, Folder::Documents)),
        Some(_) => Err(Failure::new("xmlproof.toml has no [[check]], so name a document or a schema (--schema)")),
        None => Err(Failure::new("name a document or a schema (--schema), or list them in xmlproof.toml")),
    }
}

struct Run<'a> {
    args: &'a Args,
    files: &'a RunFiles,
    schemas: &'a Schemas<'a>,
    documents: Vec<Named>,
}

/// What became of one document.
struct CheckedDocument {
    report: DocumentReport,
    /// What to print for it at once.
    lines: String,
    /// The schema that the project file gave it.
    project_schema: Option<Arc<Compiled>>,
    rules: Vec<Arc<Compilation>>,
}

impl Run<'_> {
    fn allow_svrl(&self) -> Result<(), Failure> {
        match &self.documents[..] {
            [Ok(input)] if self.schemas.settings_for(input).rules.is_empty() => {
                Err(Failure::new("SVRL is a report of rules: name them with --rules"))
            }
            [_] => Ok(()),
            _ => Err(Failure::new("SVRL is the report for one document: name exactly one")),
        }
    }

    fn write(&self, output: &mut dyn Write, in_colour: bool) -> io::Result<Verdict> {
        let (format, is_quiet) = (self.args.output_format, self.args.quiet);
        let settings = &self.schemas.settings;
        let given: Vec<_> =
            settings.schemas.iter().chain(settings.rules.iter().map(|rules| &rules.path)).cloned().collect();
        let style = Style { format, in_colour, is_quiet, given: &given };
        let (mut printer, progress) = (Printer::new(output, style), progress_bar(&self.documents));
        if let Some(compiled) = self.schemas.compile() {
            printer.given_schema(&compiled, &self.schemas.held())?;
        }
        for rules in self.schemas.workspace().compile_rules(settings) {
            printer.rules(&rules, &self.schemas.held())?;
        }
        for batch in self.documents.chunks(BATCH) {
            let check = |document| self.check(document, style, &progress);
            // Starting threads would take longer than one small document does.
            let outcomes: Vec<_> =
                if let [only] = batch { vec![check(only)] } else { batch.par_iter().map(check).collect() };
            progress.suspend(|| {
                for CheckedDocument { report, lines, project_schema, rules } in outcomes {
                    project_schema.map_or(Ok(()), |compiled| printer.project_schema(&compiled))?;
                    rules.iter().try_for_each(|rules| printer.rules(rules, &[]))?;
                    printer.document(report, &lines)?;
                }
                printer.flush()
            })?;
        }
        progress.finish_and_clear();
        printer.finish(self.files.skipped())
    }

    fn check(&self, named: &Named, style: Style, progress: &ProgressBar) -> CheckedDocument {
        let input = match named {
            Ok(input) => input,
            Err((argument, error)) => {
                let report = unreadable(argument, error);
                return CheckedDocument {
                    lines: style.document(&report, &[]),
                    report,
                    project_schema: None,
                    rules: Vec::new(),
                };
            }
        };
        let (workspace, settings) = (self.schemas.workspace(), self.schemas.settings_for(input));
        let mut document = InputDocument::new(input, settings.depends_on_document(), progress);
        let report = workspace.check(&mut document, &settings).unwrap_or_else(|error| unreadable(input.name(), &error));
        let project_schema = self.schemas.settings.schemas.is_empty().then(|| workspace.compile(&settings)).flatten();
        CheckedDocument {
            lines: style.document(&report, document.head.held().as_slice()),
            report,
            project_schema,
            rules: workspace.compile_rules(&settings),
        }
    }
}

fn unreadable(file: &str, error: &io::Error) -> DocumentReport {
    DocumentReport::unchecked(file, vec![report::unreadable(file, error)])
}

/// A bar on standard error, which shows only on a terminal and only for long work.
fn progress_bar(documents: &[Named]) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let size = |input: &Input| Some(input.path()?.metadata().ok()?.len());
    let bytes = documents.iter().flatten().filter_map(size).sum();
    if bytes < LONG_WORK_BYTES && documents.len() < LONG_WORK_FILES {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
    ProgressBar::new(bytes).with_style(style.expect("the template is well-formed"))
}
