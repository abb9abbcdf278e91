//! Infers a schema that accepts every document that it is shown.
//!
//! `observe` streams the documents into a `model`, whose size follows their vocabulary and not their length.
//! `merge` joins namesakes that are alike, `order` turns what followed what into content models, and `write` spells the schema.

mod merge;
mod model;
mod observe;
mod order;
mod values;
mod write;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xml::{Handler, Reader, Source};

use observe::Observer;

/// How to deal with several namespaces, since one schema file describes only one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Split {
    /// One file, for the root's namespace. It lets the other namespaces through unchecked.
    #[default]
    OneFile,
    /// A file for each namespace.
    FilePerNamespace,
}

/// One file of an inferred schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InferredFile {
    /// The name under which the other files import it.
    pub name: String,
    /// The XSD 1.0 text.
    pub text: String,
}

/// An inferred schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inference {
    /// Its files, the entry file first. There are none if no document was read.
    pub files: Vec<InferredFile>,
    /// What it leaves unchecked, and what the reader warned of.
    pub warnings: Vec<Diagnostic>,
}

/// Reads documents one after another, whole or in chunks, and then gives their schema.
///
/// ```
/// use xmlproof_generate::{Inferrer, Split};
///
/// let mut inferrer = Inferrer::new(Split::OneFile);
/// inferrer.read("order.xml", "<order><quantity>2</quantity></order>");
/// let schema = inferrer.finish().unwrap();
/// assert!(schema.files[0].text.contains(r#"<xs:element name="quantity" type="xs:integer"/>"#));
/// ```
pub struct Inferrer {
    reader: Option<Reader>,
    observer: Observer,
}

impl Inferrer {
    /// An inferrer that has seen nothing.
    pub fn new(split: Split) -> Self {
        Self { reader: None, observer: Observer::new(split) }
    }

    /// Reads a whole document.
    pub fn read<'a>(&mut self, file: &str, source: impl Into<Source<'a>>) {
        self.end_document();
        xmlproof_xml::read::<dyn Handler>(file, source, &mut self.observer);
    }

    /// Starts the next document, whose parts then go to [`Self::feed`].
    pub fn start_document(&mut self, file: &str) {
        self.end_document();
        self.reader = Some(Reader::new(file));
    }

    /// Reads the next bytes of the document that was last started.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.iter_mut().for_each(|reader| reader.feed::<dyn Handler>(bytes, &mut self.observer));
    }

    /// Like [`Self::feed`], for a document that is already decoded.
    pub fn feed_text(&mut self, text: &str) {
        self.reader.iter_mut().for_each(|reader| reader.feed_text::<dyn Handler>(text, &mut self.observer));
    }

    /// The schema, or the errors of the documents that are not well-formed or that no one file can describe.
    pub fn finish(mut self) -> Result<Inference, Diagnostics> {
        self.end_document();
        let (model, diagnostics) = self.observer.finish();
        if !diagnostics.is_valid() {
            return Err(diagnostics);
        }
        Ok(Inference { files: write::files(&merge::alike(model)), warnings: diagnostics.kept })
    }

    fn end_document(&mut self) {
        if let Some(mut reader) = self.reader.take() {
            reader.finish::<dyn Handler>(&mut self.observer);
        }
    }
}
