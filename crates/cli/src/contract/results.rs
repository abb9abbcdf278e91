//! How `lint` and `test` end: the table and summary for people, the report for machines, and the exit code.

use std::io::Write;
use std::path::{Path, PathBuf};

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{ContentArrangement, ContentLineStyle, LineStyle, Table};
use xmlproof::contract::{Check, Outcome, Report, shorten};
use xmlproof::diagnostics::wording::all_of;
use xmlproof::validate::{DocumentReport, Verdict};

use super::write_result;
use crate::exit::{Exit, Failure};
use crate::files::{Output, RunFiles};
use crate::report::{ci, inert, wants_colour};

const BARS: ContentLineStyle = ContentLineStyle::new('│', '│', '│');
/// The width of the table where no terminal says otherwise, as in the log of a pipeline.
const LOG_WIDTH: u16 = 200;
/// Characters in one cell. An enum of thousands of values makes a longer name than anyone reads.
const LONGEST_CELL: usize = 400;
/// The most rows of a table, unless all are asked for.
const SCREENFUL: usize = 30;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Junit,
    Github,
    Sarif,
}

#[derive(clap::Args)]
pub struct ResultArgs {
    /// Also write a report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of the report [default: by the name of the file, .json, .xml or .sarif]. Without a file, it replaces the table
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    output_format: Option<Format>,
    /// List every check, also when they are more than a screenful
    #[arg(long)]
    all_checks: bool,
}

/// Where the results of one run go.
pub struct Results<'a> {
    files: &'a RunFiles,
    output: Option<&'a Path>,
    format: Option<Format>,
    all_checks: bool,
    /// Standard output, unless it is for the report.
    console: Option<Output>,
}

impl ResultArgs {
    /// Settles the format before any work is done.
    pub fn open<'a>(&'a self, files: &'a RunFiles) -> Result<Results<'a>, Failure> {
        let implied = match self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_ascii_lowercase()) {
            None => None,
            Some(extension) if extension == "json" => Some(Format::Json),
            Some(extension) if extension == "xml" => Some(Format::Junit),
            Some(extension) if extension == "sarif" => Some(Format::Sarif),
            Some(_) if self.output_format.is_some() => None,
            Some(_) => {
                return Err(Failure::new(
                    "the name of --output ends in none of .json, .xml and .sarif, so give --output-format",
                ));
            }
        };
        let (output, format) = (self.output.as_deref(), self.output_format.or(implied));
        let is_for_report = format.is_some() && output.is_none_or(|path| path.as_os_str() == "-");
        let console = (!is_for_report).then(|| files.output(None)).transpose()?;
        Ok(Results { files, output, format, all_checks: self.all_checks, console })
    }
}

impl Results<'_> {
    /// Prints lines for people.
    pub fn say(&mut self, lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
        let Some(console) = &mut self.console else { return Ok(()) };
        let in_colour = wants_colour(&std::io::stdout());
        for line in lines {
            let line = inert(&line.replace('\n', " "));
            writeln!(console, "{}", if in_colour { colour_result(line) } else { line })?;
        }
        Ok(console.flush()?)
    }

    pub fn deliver(mut self, report: &Report) -> Result<Exit, Failure> {
        match self.format {
            Some(Format::Json) => write_result(self.files, self.output, "json test results", &report.to_json())?,
            Some(Format::Junit) => write_result(self.files, self.output, "junit test results", &report.to_junit())?,
            Some(Format::Github) => {
                let annotations: String = report.to_diagnostics().iter().map(ci::github).collect();
                write_result(self.files, self.output, "annotations", &annotations)?
            }
            Some(Format::Sarif) => write_result(self.files, self.output, "sarif test results", &sarif(report))?,
            None => {}
        }
        if self.console.is_some() {
            // A dry run is there to list the checks.
            let (listed, rest) = choose_rows(report, self.all_checks || report.is_dry_run);
            let table = (!listed.is_empty()).then(|| table(report, listed));
            let notes = report.notes.iter().map(|note| format!("Note: {}", note.message));
            self.say(table.iter().flat_map(Table::lines).chain(rest).chain(notes).chain(report.summary()))?;
        }
        self.console.map(Output::commit).transpose()?;
        Ok(Exit::from_verdict(!report.result().is_fatal()))
    }
}

fn sarif(report: &Report) -> String {
    let could_not_check =
        report.checks.iter().any(|check| check.could_not_run() && check.result.is_fatal() && check.kind != "lint");
    let mut findings = DocumentReport::unchecked("", report.to_diagnostics());
    if !could_not_check {
        findings.verdict = if report.result().is_fatal() { Verdict::Invalid } else { Verdict::Valid };
    }
    format!("{:#}\n", crate::report::sarif(&[findings]))
}

/// The checks for the table, and a line that counts the others. Past a screenful, only the worst are listed.
fn choose_rows(report: &Report, wants_all: bool) -> (Vec<&Check>, Option<String>) {
    let mut listed: Vec<&Check> = report.checks.iter().collect();
    if wants_all || listed.len() <= SCREENFUL {
        return (listed, None);
    }
    listed.sort_by_key(|check| check.result);
    let rest = listed.split_off(listed.partition_point(|check| check.result <= Outcome::Warning).min(SCREENFUL));
    let counts = rest.chunk_by(|one, next| one.result == next.result).map(|alike| match alike[0].result {
        Outcome::Error => format!("{} with an error", alike.len()),
        Outcome::Warning => format!("{} with a warning", alike.len()),
        result => format!("{} {}", alike.len(), result.name()),
    });
    (listed, Some(format!("Not listed: {}. Use --all-checks to list them.", all_of(counts))))
}

fn table(report: &Report, mut checks: Vec<&Check>) -> Table {
    let label = report.field_labels();
    checks.sort_by_key(|&check| (check.result.name(), &check.model, &check.field));
    let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let terminal = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| width.0);
    let mut table = Table::new();
    table
        .load_style(
            UTF8_FULL_CONDENSED
                .with_rounded_corners()
                .content_lines(BARS)
                .header_lines(BARS)
                .header_separator(LineStyle::new('├', '─', '┼', '┤')),
        )
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(columns.or_else(terminal).unwrap_or(LOG_WIDTH))
        .set_header(["Result", "Check", "Field", "Details"]);
    for check in checks {
        table.add_row(
            [check.result.name(), &check.name, &label(check), check.reason.as_deref().unwrap_or_default()].map(cell),
        );
    }
    table
}

fn cell(text: &str) -> String {
    inert(&shorten(text, LONGEST_CELL))
}

/// Colours the result that starts a row of the table.
fn colour_result(line: String) -> String {
    let colours = [(Outcome::Error, 31), (Outcome::Failed, 31), (Outcome::Warning, 33), (Outcome::Passed, 32)];
    let paint = |(result, colour): (Outcome, u8)| {
        let rest = line.strip_prefix("│ ")?.strip_prefix(result.name())?;
        Some(format!("│ \x1b[{colour}m{}\x1b[0m{rest}", result.name()))
    };
    colours.into_iter().find_map(paint).unwrap_or(line)
}
