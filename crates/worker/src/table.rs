//! Answers the job that makes a table.

use xmlproof::contract::codes::TABLE_NO_RECORD;
use xmlproof::table::{Survey, TableCell, TableFormat, TableOptions};
use xmlproof::{Diagnostic, Diagnostics};
use xmlproof_protocol::Kind;
use xmlproof_protocol::table::{Grid, Tabulate, Tabulated};

use crate::files::unreadable;
use crate::inputs::Fit;
use crate::{Run, Session, SessionFiles};

/// The grid shows so many rows, or fewer if they are so wide that they would have more cells than this.
const SHOWN_ROWS: usize = 200;
const SHOWN_CELLS: usize = 20_000;
/// More than a cell of the grid can show.
const CELL_BYTES: usize = 200;

impl Run for Tabulate {
    fn run(self, session: &mut Session) -> Tabulated {
        let (files, root) = (&session.files, session.files.root(&self.path));
        let all = files.of_kind(Kind::Document).map(|(path, _)| path).filter(|path| !files.is_blank(path));
        // A file that has no root to be found may well be one of them, and must not be left out unseen.
        let (documents, others): (Vec<_>, Vec<_>) =
            all.partition(|path| files.root(path).is_none_or(|own| Some(own) == root));
        let compiled = match self.schema.map(|choice| session.schema_for_document(&choice)) {
            Some(Fit::One(compiled)) if compiled.compilation.schema.is_some() => Some(compiled),
            _ => None,
        };
        let options = TableOptions {
            schema: compiled.as_ref().and_then(|compiled| compiled.compilation.schema.clone()),
            record: self.record,
            output_format: if self.json_lines { TableFormat::Jsonl } else { TableFormat::Csv },
            preview_rows: SHOWN_ROWS,
        };
        let made = match grid(files, &documents, &options) {
            Err(errors) if errors.kept.iter().any(|error| error.is(TABLE_NO_RECORD)) => {
                grid(files, &documents, &TableOptions { record: None, ..options })
            }
            made => made,
        };
        let (grid, diagnostics) =
            made.map_or_else(|errors| (None, errors.kept), |(grid, warnings)| (Some(grid), warnings));
        Tabulated {
            documents: documents.into_iter().map(Into::into).collect(),
            other_documents: others.len() as u64,
            entry: compiled.map(|compiled| compiled.entries[0].clone()),
            grid,
            diagnostics,
        }
    }
}

fn grid(
    files: &SessionFiles,
    documents: &[&str],
    options: &TableOptions,
) -> Result<(Grid, Vec<Diagnostic>), Diagnostics> {
    let mut survey = Survey::new(options);
    for path in documents {
        survey.start_document(path);
        match files.text(path) {
            Some(text) => survey.feed_text(&text),
            None => files.feed(path, |chunk| survey.feed(chunk)).map_err(|cause| unreadable(path, &cause))?,
        }
    }
    let (mut writer, mut download) = (survey.finish()?, files.host().download());
    for path in documents {
        let mut document = writer.document(path);
        if let Some(text) = files.text(path) {
            document.feed_text(&text);
        } else {
            let read = files.feed(path, |chunk| {
                document.feed(chunk);
                download.write(std::mem::take(document.output()).as_bytes());
            });
            read.map_err(|cause| unreadable(path, &cause))?;
        }
        document.finish();
    }
    let table = writer.finish()?;
    download.write(table.output.as_bytes());
    let row = |cells: Vec<TableCell>| {
        let mut row = vec![None; table.columns.len()];
        for TableCell { column, text, location } in cells {
            let shown = &text[..text.floor_char_boundary(CELL_BYTES)];
            row[column] = Some((if shown == text { text.clone() } else { format!("{shown}…") }, location));
        }
        row
    };
    let grid = Grid {
        rows: table.preview.into_iter().take(SHOWN_CELLS / table.columns.len()).map(row).collect(),
        record: table.record,
        other_records: table.other_records,
        columns: table.columns,
        total: table.rows,
        left_out: table.left_out,
        download: download.finish(),
    };
    Ok((grid, table.warnings))
}
