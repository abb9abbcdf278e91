//! Puts checked batches together into the two outputs, and counts.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, Range, Setting, serialize_flat};

use crate::batch::Batch;
use crate::check::{Checked, Rejection};
use crate::codes::{FIELD_AMBIGUOUS, FIELD_UNKNOWN, ITEMS_UNCHECKED};
use crate::select::Presence;
use crate::{Fields, RowFormat};

/// Errors of further kinds are counted as rejected, but not by kind.
const MOST_CAUSES: usize = 1_000;

/// The two outputs. They are appended to, so a caller that passes them on should clear them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routed {
    /// The valid rows, byte for byte in the input's format.
    pub valid: Vec<u8>,
    /// A line of JSON for each other row.
    pub errors: Vec<u8>,
}

/// What became of an input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Rows in the valid output.
    pub valid: u64,
    /// Rows in the error output.
    pub rejected: u64,
    /// Lines with nothing but white space or separators. They are no rows, and are in neither output.
    pub blank: u64,
    /// The path of the array that holds the rows, if that is inside an object.
    pub array: Option<String>,
    /// Why rows were rejected, commonest first.
    pub causes: Vec<Cause>,
    /// Doubts about the input as a whole.
    #[serde(serialize_with = "serialize_flat")]
    pub warnings: Vec<Diagnostic>,
}

/// The rows whose first error breaks the same rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// How many there are.
    pub count: u64,
    /// The first of them.
    pub row: u64,
    /// Its message.
    pub message: String,
}

/// The third stage of routing. It takes batches in the order of the input.
pub struct Joiner {
    select: String,
    file: Arc<str>,
    summary: Summary,
    /// By code, rule and, for want of a rule, path.
    causes: HashMap<(String, Option<Location>, Option<String>), Cause>,
    field: Presence,
    has_passed_over_items: bool,
    /// Collected only until some row has the selected field.
    fields: Fields,
}

impl Joiner {
    /// A joiner for rows whose field `select` was checked.
    pub fn new(select: &str) -> Self {
        let (summary, causes, fields) = Default::default();
        Self {
            select: select.into(),
            file: "".into(),
            summary,
            causes,
            field: Presence::Unknown,
            has_passed_over_items: false,
            fields,
        }
    }

    /// Appends the rows of `checked` to `routed`.
    ///
    /// # Errors
    /// A CSV header lacks the field or has it twice.
    pub fn push(&mut self, mut checked: Checked, routed: &mut Routed) -> Result<(), Diagnostics> {
        self.has_passed_over_items |= checked.has_passed_over_items;
        if self.field != Presence::Present {
            self.look_for_field(&checked)?;
        }
        let Batch { layout, bytes, rows, frame, .. } = &checked.batch;
        layout.restore(&frame.head, &mut routed.valid);
        for (row, (.., rejection)) in rows.iter().zip(checked.rows()) {
            if let Some(rejection) = rejection {
                self.count(rejection);
                continue;
            }
            if layout.format == RowFormat::JsonArray && self.summary.valid > 0 {
                layout.restore(b",", &mut routed.valid);
            }
            layout.restore(&bytes[row.copied.clone()], &mut routed.valid);
            self.summary.valid += 1;
        }
        layout.restore(&frame.tail, &mut routed.valid);
        routed.errors.extend_from_slice(&checked.error_lines);
        self.summary.blank += frame.blank_rows;
        self.summary.warnings.append(&mut checked.batch.frame.warnings);
        Ok(())
    }

    /// Ends the input.
    ///
    /// # Errors
    /// Rows could be read, but none has the field.
    pub fn finish(mut self) -> Result<Summary, Diagnostics> {
        if self.field == Presence::Absent {
            return Err(self.unknown_field("no row has the field").into());
        }
        if self.field == Presence::Unknown {
            let doubt =
                if self.summary.rejected > 0 { "no row of the input could be read" } else { "the input has no rows" };
            self.summary.warnings.push(Diagnostic::warning(FIELD_UNKNOWN, doubt, self.start()));
        }
        if self.has_passed_over_items {
            let message =
                format!("only {} was checked, and other items of its array hold XML too", quote(&self.select));
            let warning = Diagnostic::warning(ITEMS_UNCHECKED, message, self.start());
            self.summary.warnings.push(
                warning.with_help("if the items are the rows, give the array's path").with_setting(Setting::Rows),
            );
        }
        self.summary.causes = self.causes.into_values().collect();
        tiny_sort::stable::sort_by_key(&mut self.summary.causes, |cause| (std::cmp::Reverse(cause.count), cause.row));
        Ok(self.summary)
    }

    fn look_for_field(&mut self, Checked { batch, field, .. }: &Checked) -> Result<(), Box<Diagnostic>> {
        self.file = batch.layout.file.as_str().into();
        self.summary.array = batch.layout.wrapper.as_ref().map(|array| array.path.clone());
        self.field = self.field.max(*field);
        let (names, is_csv) = (&batch.layout.header.names, batch.layout.format == RowFormat::Csv);
        let columns = names.iter().filter(|name| **name == self.select).count();
        if is_csv && columns == 0 || self.field != Presence::Present {
            self.fields.add(batch);
        }
        match columns {
            0 if is_csv && batch.layout.header.is_missing => {
                Err(self.unknown_field("the CSV has no header, and no column"))
            }
            0 if is_csv && self.select.parse::<usize>().is_ok() => {
                let error = self.unknown_field("the CSV header has no column");
                Err(error
                    .with_help("to select a column by its number, say that there is no header")
                    .with_setting(Setting::NoHeader)
                    .into())
            }
            0 if is_csv => Err(self.unknown_field("the CSV header has no column")),
            0 | 1 => Ok(()),
            _ => {
                let message = format!("the CSV header has {columns} columns named {}", quote(&self.select));
                Err(Diagnostic::error(FIELD_AMBIGUOUS, message, self.start()).into())
            }
        }
    }

    fn unknown_field(&self, fault: &str) -> Box<Diagnostic> {
        let names: Vec<String> = self.fields.names().map(quote).collect();
        let there = if names.is_empty() {
            "there are no fields".into()
        } else {
            format!("the fields are {}", names.join(", "))
        };
        let error = Diagnostic::error(FIELD_UNKNOWN, format!("{fault} {}; {there}", quote(&self.select)), self.start());
        if self.fields.names().any(|name| name.contains('\0')) {
            return error
                .with_help("this looks like UTF-16 without a byte order mark: name the encoding")
                .with_setting(Setting::Encoding)
                .into();
        }
        let meant = near_miss(&self.select, self.fields.names(), |name| name).or(self.fields.likeliest());
        Diagnostic { help: meant.map(|name| format!("select {}", quote(name))), ..error }.into()
    }

    fn start(&self) -> Location {
        Location::new(self.file.clone(), Range::default())
    }

    fn count(&mut self, rejection: &Rejection) {
        self.summary.rejected += 1;
        let Some(error) = rejection.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) else { return };
        let path = error.path.as_ref().filter(|_| error.schema_location.is_none());
        let key = (error.code.to_string(), error.schema_location.clone(), path.cloned());
        if let Some(cause) = self.causes.get_mut(&key) {
            cause.count += 1;
        } else if self.causes.len() < MOST_CAUSES {
            self.causes.insert(key, Cause { count: 1, row: rejection.row, message: error.message.clone() });
        }
    }
}
