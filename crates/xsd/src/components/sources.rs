//! The texts that a schema was read from: where a component is written, and what its documentation says.

use std::sync::{Arc, OnceLock};

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::{Location, Locator, Position, Span};

use super::{NamespaceId, XSD_NAMESPACE};

/// Lines are counted from the nearest of positions this many bytes apart.
const LANDMARK_SPACING: usize = 2048;

/// A stretch of a schema file. For a component it is the name in its start tag, such as `xs:element`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The index of the file in [`Sources::files`].
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Origin {
    pub(crate) fn new(file: u32, span: Span) -> Self {
        Self { file, start: span.start as u32, end: span.end as u32 }
    }
}

/// One schema file.
#[derive(Debug)]
pub struct SourceFile {
    /// Its path, as the resolver knows it.
    pub path: Arc<str>,
    /// Its decoded text.
    pub text: String,
    /// Whether it is an entry that no other file brings in. If the entries bring each other in, all of them are.
    pub is_main: bool,
    /// Whether no `schemaLocation` or catalog led to it, so that it was found among the files at hand.
    pub is_found_by_search: bool,
    landmarks: OnceLock<Vec<Position>>,
    documentation: OnceLock<HashMap<u32, String>>,
}

impl SourceFile {
    pub(crate) fn new(path: Arc<str>, text: String) -> Self {
        Self {
            path,
            text,
            is_main: false,
            is_found_by_search: false,
            landmarks: OnceLock::new(),
            documentation: OnceLock::new(),
        }
    }

    fn locator_near(&self, offset: usize) -> Locator<'_> {
        let landmarks = self.landmarks.get_or_init(|| {
            let locator = Locator::new(&self.text);
            (0..=self.text.len()).step_by(LANDMARK_SPACING).map(|offset| locator.position(offset as u64)).collect()
        });
        let landmark = landmarks[offset.min(self.text.len()) / LANDMARK_SPACING];
        Locator::window(&self.text.as_bytes()[landmark.offset as usize..], landmark)
    }

    /// Documentation is free-form markup and most of the bytes of large schemas, so it is read only on demand.
    fn read_documentation(&self) -> HashMap<u32, String> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let mut texts = HashMap::<u32, String>::new();
        let Ok(document) = roxmltree::Document::parse_with_options(&self.text, options) else { return texts };
        for node in document.descendants().filter(|node| node.has_tag_name((XSD_NAMESPACE, "documentation"))) {
            let Some(owner) = node.parent().and_then(|annotation| annotation.parent()) else { continue };
            // UBL and UN/CEFACT document with records, of which one field is the prose.
            let prose = node.descendants().find(|inner| inner.tag_name().name() == "Definition").unwrap_or(node);
            let raw: String =
                prose.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
            let paragraph = without_indentation(&raw);
            if !paragraph.is_empty() {
                let text = texts.entry(owner.range().start as u32 + 1).or_default();
                text.extend([if text.is_empty() { "" } else { "\n" }, &paragraph]);
            }
        }
        texts
    }
}

/// The text less its outer blank lines and the indentation that its later lines share.
fn without_indentation(text: &str) -> String {
    let indentation = |line: &str| line.len() - line.trim_ascii_start().len();
    let shared = text.lines().skip(1).filter(|line| !line.trim_ascii().is_empty()).map(indentation).min().unwrap_or(0);
    let lines: Vec<&str> = text.lines().map(|line| line[shared.min(indentation(line))..].trim_ascii_end()).collect();
    lines.join("\n").trim_ascii().to_owned()
}

/// The files of one schema.
#[derive(Debug, Default)]
pub struct Sources {
    /// Every file that was read, the first entry file first.
    pub files: Vec<SourceFile>,
    /// The target namespaces of the main files.
    pub main_namespaces: HashSet<NamespaceId>,
}

impl Sources {
    /// The file to name the schema after.
    pub fn main_file(&self) -> Option<&SourceFile> {
        self.files.iter().filter(|file| file.is_main).min_by_key(|file| &file.path)
    }

    /// The file, lines and columns of `origin`.
    pub fn location(&self, origin: Origin) -> Location {
        let file = &self.files[origin.file as usize];
        let span = Span::new(origin.start.into(), origin.end.into());
        Location::new(file.path.clone(), file.locator_near(origin.start as usize).range(span))
    }

    /// The `xs:documentation` texts of the schema element at `origin`, de-indented and joined by line ends.
    pub fn documentation(&self, origin: Origin) -> Option<&str> {
        let file = &self.files[origin.file as usize];
        file.documentation.get_or_init(|| file.read_documentation()).get(&origin.start).map(String::as_str)
    }
}
