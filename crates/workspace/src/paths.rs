//! What paths and file names mean, the same for the command and the page.

use glob::{MatchOptions, Pattern};
use xmlproof_xml::{Source, Transcoder};
use xmlproof_xsd::normalised;

use crate::DocumentOutline;
use crate::catalog::CATALOG_ROOT;

/// Files that start with `<`, and come with documents without being any.
const OTHER_MARKUP: &[&str] = &["htm", "html", "md", "sch", "wsdl", "xsd", "xsl", "xslt"];

fn extension(path: &str) -> String {
    path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

/// Whether `path` is named like an XSD or a WSDL.
pub fn is_schema_path(path: &str) -> bool {
    matches!(&*extension(path), "xsd" | "wsdl")
}

/// Whether a file that came with a folder is a document to check. `head` gives its first bytes, if they are needed.
///
/// That is an `.xml` file other than a catalog, or one with an extension of its own, such as `.gpx`, that holds XML.
pub fn is_document(path: &str, head: impl FnOnce() -> Vec<u8>) -> bool {
    let path = path.to_ascii_lowercase();
    match &*extension(path.strip_suffix(".gz").unwrap_or(&path)) {
        "xml" => !(path.contains("catalog") && is_catalog(&head().into())),
        other if OTHER_MARKUP.contains(&other) => false,
        _ => {
            let mut start = String::new();
            Transcoder::default().decode(&head(), &mut start);
            start.trim_start().starts_with('<')
        }
    }
}

/// Whether the file that begins with `start` is an OASIS XML catalog.
pub fn is_catalog(start: &Source) -> bool {
    DocumentOutline::root_of(start).is_some_and(|root| root.is(CATALOG_ROOT))
}

/// A path with `*`, `?`, `[…]` or `**`. As in a shell, those match no leading dot of a name.
#[derive(Clone, Debug)]
pub struct Glob {
    text: String,
    pattern: Result<Pattern, &'static str>,
}

impl Glob {
    /// `pattern` may also be a plain path.
    pub fn new(pattern: &str) -> Self {
        let text = normalised(pattern);
        Self { pattern: Pattern::new(&text).map_err(|error| error.msg), text }
    }

    /// Whether `text` has any character that is special in a glob.
    pub fn is_pattern(text: &str) -> bool {
        text.contains(['*', '?', '['])
    }

    /// Why it is no glob. It then matches only the path that it spells.
    pub fn mistake(&self) -> Option<&'static str> {
        self.pattern.as_ref().err().copied()
    }

    /// Whether it names the file at `path`.
    pub fn matches(&self, path: &str) -> bool {
        let options =
            MatchOptions { require_literal_separator: true, require_literal_leading_dot: true, ..MatchOptions::new() };
        let path = normalised(path);
        path == self.text || self.pattern.as_ref().is_ok_and(|pattern| pattern.matches_with(&path, options))
    }

    /// Whether it names the file at `path`, or is the path of a folder that holds it.
    pub fn covers(&self, path: &str) -> bool {
        let path = normalised(path);
        let is_in_folder = match path.strip_prefix(&self.text) {
            _ if self.text.is_empty() => !path.starts_with("../") && !std::path::Path::new(&path).has_root(),
            rest => rest.is_some_and(|rest| rest.starts_with('/')),
        };
        is_in_folder || self.matches(&path)
    }
}
