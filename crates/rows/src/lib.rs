//! Routes rows by whether the XML in one of their fields follows a schema.
//!
//! - Rows that are Rust values: the iterator adaptors of [`RouteRows`].
//! - Rows that are bytes (JSON Lines, a JSON array or CSV): a [`Router`].
//!
//! A router is three stages, which are public so that the middle one can run on many threads: a [`Splitter`] cuts the
//! input into batches, a [`Checker`] validates a batch, and a [`Joiner`] puts the results together in order.

mod batch;
mod check;
pub mod codes;
mod csv;
mod cut;
mod fields;
mod header;
mod iter;
mod join;
mod layout;
mod select;
mod split;

pub use batch::Batch;
pub use check::{Checked, Checker, ROW_NAME, Rejection};
pub use encoding_rs::Encoding;
pub use fields::Fields;
pub use iter::{Rejected, RouteRows, XmlField};
pub use join::{Cause, Joiner, Routed, Summary};
pub use split::Splitter;
use xmlproof_diagnostics::Diagnostic;
use xmlproof_xsd::Schema;

/// How rows are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum RowFormat {
    /// One JSON value on each line.
    #[serde(rename = "jsonl")]
    JsonLines,
    /// The items of one JSON array.
    #[serde(rename = "json")]
    JsonArray,
    /// CSV with a header, separated by commas, semicolons, tabs or bars.
    #[serde(rename = "csv")]
    Csv,
}

/// How to read rows.
#[derive(Clone, Debug, Default)]
pub struct RouteOptions {
    /// The field that holds the XML: a CSV column, a JSON key, or a dotted path such as `body.xml`.
    pub select: String,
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
/// use xmlproof_rows::{RouteOptions, Routed, Router};
///
/// # let schema = xmlproof_xsd::Schema::parse(r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#)?;
/// let mut router = Router::new("rows.csv", &schema, &RouteOptions::select("xml"));
/// let mut routed = Routed::default();
/// router.feed(b"id;xml\n1;<n>7</n>\n2;<n>seven</n>\n", &mut routed)?;
/// let summary = router.finish(&mut routed)?;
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
}

impl Router {
    /// A router for the input named `file`.
    pub fn new(file: &str, schema: &Schema, options: &RouteOptions) -> Self {
        let (splitter, checker) = (Splitter::new(file, options), Checker::new(schema, &options.select));
        Self { splitter, checker, joiner: Joiner::new(&options.select) }
    }

    /// Takes the next bytes, and appends the rows that they complete to `routed`.
    ///
    /// # Errors
    /// A CSV header lacks the field or has it twice, or a row is past the limit on size.
    pub fn feed(&mut self, bytes: &[u8], routed: &mut Routed) -> Result<(), Box<Diagnostic>> {
        self.take(bytes, false, routed)
    }

    /// Ends the input, and appends the last rows to `routed`.
    ///
    /// # Errors
    /// Those of [`Self::feed`], or no row has the field.
    pub fn finish(mut self, routed: &mut Routed) -> Result<Summary, Box<Diagnostic>> {
        self.take(&[], true, routed)?;
        self.joiner.finish()
    }

    fn take(&mut self, bytes: &[u8], is_last: bool, routed: &mut Routed) -> Result<(), Box<Diagnostic>> {
        let Some(batch) = self.splitter.feed(bytes, is_last)? else { return Ok(()) };
        self.joiner.push(self.checker.check(batch), routed)
    }
}
