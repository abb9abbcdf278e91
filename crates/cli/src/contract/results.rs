//! How `lint` and `test` end: the table and summary for people, the report for machines, and the exit code.

use std::io::Write;
use std::path::PathBuf;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{ContentArrangement, ContentLineStyle, LineStyle, Table};
use xmlproof::contract::{Check, Outcome, Report, shorten};

use super::write_result;
use crate::exit::{Exit, Failure};
use crate::files::Files;
use crate::report::{inert, wants_colour};

const BARS: ContentLineStyle = ContentLineStyle::new('│', '│', '│');
/// The width of the table where no terminal says otherwise, as in the log of a pipeline.
const LOG_WIDTH: u16 = 200;
/// Characters in one cell. An enum of thousands of values makes a longer name than anyone reads.
const LONGEST_CELL: usize = 400;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Json,
    Junit,
}

#[derive(clap::Args)]
pub struct ResultArgs {
    /// Also write a report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format of the report [default: by the name of the file, .json or .xml]. Without a file, it replaces the table
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    output_format: Option<Format>,
}

impl ResultArgs {
    /// Settles the format before any work is done.
    pub fn check(&self) -> Result<Self, Failure> {
        let implied = match self.output.as_ref().map(|path| path.extension().unwrap_or_default().to_ascii_lowercase()) {
            None => None,
            Some(extension) if extension == "json" => Some(Format::Json),
            Some(extension) if extension == "xml" => Some(Format::Junit),
            Some(_) if self.output_format.is_some() => None,
            Some(_) => {
                return Err(Failure::new(
                    "the name of --output ends in neither .json nor .xml, so give --output-format",
                ));
            }
        };
        Ok(Self { output: self.output.clone(), output_format: self.output_format.or(implied) })
    }

    /// Prints lines for people, unless standard output is for the report.
    pub fn say(&self, files: &Files, lines: impl IntoIterator<Item = String>) -> Result<(), Failure> {
        if self.output_format.is_some() && self.output.as_ref().is_none_or(|path| path.as_os_str() == "-") {
            return Ok(());
        }
        let mut stdout = files.output(None)?;
        let in_colour = wants_colour(stdout.is_terminal());
        for line in lines {
            let line = inert(&line.replace('\n', " "));
            writeln!(stdout, "{}", if in_colour { colour_result(line) } else { line })?;
        }
        Ok(stdout.commit()?)
    }

    pub fn deliver(&self, report: &Report, files: &Files) -> Result<Exit, Failure> {
        match self.output_format {
            Some(Format::Json) => write_result(files, self.output.as_deref(), "json test results", &report.to_json())?,
            Some(Format::Junit) => {
                write_result(files, self.output.as_deref(), "junit test results", &report.to_junit())?
            }
            None => {}
        }
        self.say(files, table(report).lines().chain(report.summary()))?;
        Ok(Exit::from_verdict(!report.result().is_fatal()))
    }
}

fn table(report: &Report) -> Table {
    let label = report.field_labels();
    let mut checks: Vec<&Check> = report.checks.iter().collect();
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
