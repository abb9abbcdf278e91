//! Routes rows by whether the XML in one of their fields follows a schema.
//!
//! - Rows that are Rust values: the iterator adaptors of [`RouteRows`].
//! - Rows that are bytes (JSON values, a JSON array or CSV): a [`Router`].
//!
//! A router is three stages, which are public so that the middle one can run on many threads: a [`Splitter`] cuts the
//! input into batches, a [`Checker`] validates a batch, and a [`Joiner`] puts the results together in order.

mod batch;
mod check;
pub mod codes;
mod csv;
mod cut;
mod fields;
mod format;
mod header;
mod iter;
mod join;
mod layout;
mod looks;
mod select;
mod split;
mod wrapper;

pub use batch::Batch;
pub use check::{Checked, Checker, ROW_NAME, Rejection, XmlCheck};
pub use encoding_rs::Encoding;
pub use fields::Fields;
pub use iter::{Rejected, RouteRows, XmlField};
pub use join::{Cause, Joiner, Routed, Summary};
pub use split::Splitter;
use xmlproof_diagnostics::Diagnostics;
use xmlproof_xsd::Schema;

/// How rows are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum RowFormat {
    /// JSON values one after another, each on a line or indented over several.
    #[serde(rename = "jsonl")]
    JsonLines,
    /// The items of one JSON array.
    #[serde(rename = "json")]
    JsonArray,
    /// CSV, separated by commas, semicolons, tabs or bars.
    #[serde(rename = "csv")]
    Csv,
}

/// How to read rows.
#[derive(Clone, Debug, Default)]
pub struct RouteOptions {
    /// The field that holds the XML: a CSV column, a JSON key, or a dotted path such as `body.xml`.
    pub select: String,
    /// The dotted path of the array that holds the rows, inside one JSON object, if it is not to be found by its XML.
    pub rows: Option<String>,
    /// Whether CSV has no header, so that its columns are called `1`, `2` and so on.
    pub no_header: bool,
    /// The format, if it is not to be told from the first bytes and the file's extension.
    pub format: Option<RowFormat>,
    /// The encoding of an input without a byte order mark, if it is not UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl RouteOptions {
    /// The options that select `field`.
    pub fn select(field: impl Into<String>) -> Self {
        Self { select: field.into(), ..Self::default() }
    }
}

/// Routes an input that arrives in chunks, on the calling thread. Memory follows the longest row.
///
/// ```
/// use xmlproof_rows::{RouteOptions, Router};
///
/// # let schema = xmlproof_xsd::Schema::parse(r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#)?;
/// let mut router = Router::new("rows.csv", &schema, &RouteOptions::select("xml"));
/// router.feed(b"id;xml\n1;<n>7</n>\n2;<n>seven</n>\n");
/// let (routed, summary) = router.finish()?;
///
/// assert_eq!(routed.valid, b"id;xml\n1;<n>7</n>\n");
/// assert!(routed.errors.starts_with(br#"{"row":2,"#));
/// assert_eq!((summary.valid, summary.rejected), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Router {
    splitter: Splitter,
    checker: Checker,
    joiner: Joiner,
    routed: Routed,
    failure: Option<Diagnostics>,
}

impl Router {
    /// A router for the input named `file`.
    pub fn new(file: &str, schema: &Schema, options: &RouteOptions) -> Self {
        Self::with(file, Checker::new(schema, &options.select), options)
    }

    /// A router with its own `checker`, such as one that runs rules too.
    pub fn with(file: &str, checker: Checker, options: &RouteOptions) -> Self {
        let splitter = Splitter::new(file, options);
        Self { splitter, checker, joiner: Joiner::new(&options.select), routed: Routed::default(), failure: None }
    }

    /// Takes the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        if !self.is_done() {
            self.failure = self.take(bytes, false).err();
        }
    }

    /// Whether an error has stopped it, so that feeding it more is of no use.
    pub fn is_done(&self) -> bool {
        self.failure.is_some()
    }

    /// The rows that are routed. A caller that passes them on clears them.
    pub fn output(&mut self) -> &mut Routed {
        &mut self.routed
    }

    /// Ends the input, and gives the output that was not cleared.
    ///
    /// # Errors
    /// No row has the field, a CSV header has it twice, the rows cannot be found, or one is past the limit on size.
    pub fn finish(mut self) -> Result<(Routed, Summary), Diagnostics> {
        self.failure.take().map_or_else(|| self.take(&[], true), Err)?;
        Ok((self.routed, self.joiner.finish()?))
    }

    fn take(&mut self, bytes: &[u8], is_last: bool) -> Result<(), Diagnostics> {
        let Some(batch) = self.splitter.split(bytes, is_last)? else { return Ok(()) };
        self.joiner.push(self.checker.check(batch), &mut self.routed)
    }
}
