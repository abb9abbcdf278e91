//! What a caller may ask of a test.

use crate::report::{Category, Check};

/// The options of a test. The defaults run every check against the contract's first server.
#[derive(Clone, Debug)]
pub struct TestOptions {
    /// The server to test.
    pub server: Option<String>,
    /// The only schema to test.
    pub schema_name: Option<String>,
    /// Whether the caller brings the documents, so that the contract needs no server and its `path` is not used.
    pub brings_documents: bool,
    /// If any are given, only checks of these categories run.
    pub categories: Vec<Category>,
    /// If any are given, only checks of these dimensions run.
    pub dimensions: Vec<String>,
    /// If any are given, only the quality rules with these ids run.
    pub quality_ids: Vec<String>,
    /// If any are given, only the quality rules with one of these tags run.
    pub tags: Vec<String>,
    /// An SQL predicate on the records of the one schema under test.
    pub filter: Option<String>,
    /// The names of schemas, each with an SQL predicate on its records.
    pub filters: Vec<(String, String)>,
    /// Whether to check only which elements exist, and their types.
    pub metadata_only: bool,
    /// Whether to list the checks without reading any data.
    pub dry_run: bool,
    /// Whether a failed check shows the first records that break it.
    pub include_failed_samples: bool,
    /// The values for `${NAME}` in the contract. Give none to a contract that is not trusted.
    pub variables: Vec<(String, String)>,
    /// How many offenders each check names.
    pub offenders_kept: usize,
    /// How many records of each schema to keep for [`Test::previews`](super::Test::previews).
    pub records_kept: usize,
    /// Whether to write every record to [`Test::output`](super::Test::output), as a line of JSON.
    pub writes_records: bool,
}

impl Default for TestOptions {
    fn default() -> Self {
        Self {
            server: None,
            schema_name: None,
            brings_documents: false,
            categories: Vec::new(),
            dimensions: Vec::new(),
            quality_ids: Vec::new(),
            tags: Vec::new(),
            filter: None,
            filters: Vec::new(),
            metadata_only: false,
            dry_run: false,
            include_failed_samples: false,
            variables: Vec::new(),
            offenders_kept: 5,
            records_kept: 0,
            writes_records: false,
        }
    }
}

impl TestOptions {
    /// Whether some checks may be left out.
    pub(super) fn chooses_checks(&self) -> bool {
        !(self.categories.is_empty()
            && self.dimensions.is_empty()
            && self.quality_ids.is_empty()
            && self.tags.is_empty())
    }

    pub(super) fn asks_for(&self, check: &Check) -> bool {
        let admits = |asked: &[String], has: &[String]| asked.is_empty() || has.iter().any(|one| asked.contains(one));
        (self.categories.is_empty() || check.category.is_some_and(|category| self.categories.contains(&category)))
            && admits(&self.dimensions, check.dimension.as_slice())
            && admits(&self.quality_ids, check.quality_id.as_slice())
            && admits(&self.tags, check.tags.as_deref().unwrap_or_default())
    }
}
