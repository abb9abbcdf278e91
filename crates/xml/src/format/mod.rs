//! Indents or minifies a document without changing its meaning.
//!
//! The output is the input with some of its white space replaced, so references, quotes, CDATA sections and the
//! DOCTYPE stay as written. White space is replaced only inside tags, and between the children of an element that has
//! child elements and no text. Since text may turn up late in an element, replacements are held back and can be undone.
//! If it turns up in a later element of the same name, the document is read again with that knowledge.

mod editor;
mod options;
mod patch;
mod tags;
mod text_names;

use std::sync::Arc;

use xmlproof_diagnostics::Diagnostics;
use xmlproof_diagnostics::limits::FORMAT_LOOKAHEAD_BYTES;

use self::editor::Editor;
pub use self::options::{ContentGuide, FormatOptions, Layout, Vocabulary};
use crate::{Reader, Source};

/// Formats a whole document or fragment. The result is UTF-8 with LF line ends, and says so.
///
/// ```
/// use xmlproof_xml::{Layout, format};
///
/// let formatted = format("a.xml", "<a><p>one <b>two</b></p></a>", Layout::Indented(2)).unwrap();
/// assert_eq!(formatted, "<a>\n  <p>one <b>two</b></p>\n</a>\n");
/// ```
///
/// # Errors
/// It has syntax errors, other than several roots and undeclared prefixes; or it is signed.
pub fn format<'a>(
    file: impl Into<Arc<str>>,
    source: impl Into<Source<'a>>,
    options: impl Into<FormatOptions>,
) -> Result<String, Diagnostics> {
    let (file, source, mut editor) = (file.into(), source.into(), Editor::new(options.into(), u64::MAX));
    loop {
        Reader::new(file.clone()).read(&source, &mut editor);
        if !editor.must_start_again() {
            return editor.finish();
        }
        editor = editor.start_again();
    }
}

/// Formats a stream in constant memory.
///
/// It refuses text that shows an element to be mixed after the output has begun, which is when
/// [`FORMAT_LOOKAHEAD_BYTES`] have been read. [`format()`] has no such limit.
pub struct Formatter {
    file: Arc<str>,
    reader: Reader,
    editor: Editor,
    /// The input so far, until the output begins.
    start: Vec<u8>,
}

impl Formatter {
    /// A formatter for the document that diagnostics will call `file`.
    pub fn new(file: impl Into<Arc<str>>, options: impl Into<FormatOptions>) -> Self {
        let (file, editor) = (file.into(), Editor::new(options.into(), FORMAT_LOOKAHEAD_BYTES as u64));
        Self { reader: Reader::new(file.clone()), file, editor, start: Vec::new() }
    }

    /// Reads the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, &mut self.editor);
        if !self.editor.can_start_again() {
            return self.start = Vec::new();
        }
        self.start.extend_from_slice(bytes);
        if self.editor.must_start_again() && self.editor.is_past_lookahead() {
            self.start_again();
        }
    }

    /// Whether it was refused at a limit, so that feeding it more is of no use.
    pub fn is_done(&self) -> bool {
        self.reader.is_done()
    }

    /// The output that is settled. A caller that passes it on clears it. After an error there is no more.
    pub fn output(&mut self) -> &mut String {
        &mut self.editor.output
    }

    /// Ends the document, and returns the output that was not cleared.
    ///
    /// # Errors
    /// Those of [`format()`], or text came too late.
    pub fn finish(mut self) -> Result<String, Diagnostics> {
        self.reader.finish(&mut self.editor);
        if self.editor.must_start_again() {
            self.start_again();
            self.reader.finish(&mut self.editor);
        }
        self.editor.finish()
    }

    fn start_again(&mut self) {
        self.editor = self.editor.start_again();
        self.reader.reset(self.file.clone());
        self.reader.feed(&self.start, &mut self.editor);
    }
}
