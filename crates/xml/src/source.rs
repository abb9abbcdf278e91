//! A whole document, as saved or already decoded.

use std::borrow::Cow;

use xmlproof_diagnostics::{Diagnostic, Locator, Span};

use crate::codes::DOUBTFUL_ENCODING;
use crate::encoding::{Charset, Decoder};
use crate::other_formats;
use crate::syntax::cursor::Cursor;
use crate::syntax::declaration;
use crate::syntax::problem::Problem;

/// The content of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source<'a> {
    /// As saved. The byte order mark or the XML declaration says how to decode it.
    Bytes(Cow<'a, [u8]>),
    /// Already decoded, like pasted text. The encoding that it declares is ignored.
    Text(Cow<'a, str>),
}

impl Source<'_> {
    /// The same content, without a copy.
    pub fn borrowed(&self) -> Source<'_> {
        match self {
            Self::Bytes(bytes) => bytes.as_ref().into(),
            Self::Text(text) => text.as_ref().into(),
        }
    }

    /// Its bytes, whatever their encoding.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Text(text) => text.as_bytes(),
        }
    }

    /// The text that the reader's offsets count in. `file` names it in the error.
    #[expect(clippy::result_large_err, reason = "called once per file")]
    pub fn decode(&self, file: &str) -> Result<Cow<'_, str>, Diagnostic> {
        match self {
            Self::Bytes(bytes) => decode(file, bytes),
            Self::Text(text) => Ok(without_mark(text).into()),
        }
    }

    /// The reader's warning that it declares a single-byte encoding and seems to be UTF-8, which decoded text no longer shows.
    pub fn encoding_warning(&self, file: &str) -> Option<Diagnostic> {
        let Self::Bytes(bytes) = self else { return None };
        let is_possible =
            Charset::of_document(bytes).is_ok_and(|(charset, _)| charset.hides_utf8()) && !bytes.is_ascii();
        is_possible.then(|| crate::check(file, self).kept.into_iter().find(|found| found.is(DOUBTFUL_ENCODING)))?
    }
}

impl<'a> From<&'a [u8]> for Source<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl From<Vec<u8>> for Source<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

impl<'a> From<&'a str> for Source<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Source<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<'a> From<&'a Source<'_>> for Source<'a> {
    fn from(source: &'a Source<'_>) -> Self {
        source.borrowed()
    }
}

pub(crate) fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}

/// The text of a whole XML file, without its byte order mark: what the reader's offsets count in.
#[expect(clippy::result_large_err, reason = "called once per file")]
pub fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let place = |problem: Problem, text: &str| problem.place(&file.into(), &Locator::new(text));
    if let Some(problem) = other_formats::binary(file, bytes) {
        return Err(place(problem, ""));
    }
    let (charset, mark) = Charset::of_document(bytes).map_err(|problem| place(*problem, ""))?;
    let (mut decoder, mut malformed) = (Decoder::new(charset), None);
    let text = decoder.borrow(&bytes[mark..]).map(Cow::Borrowed).unwrap_or_else(|| {
        let mut text = String::new();
        malformed = decoder.decode(&bytes[mark..], true, &mut text);
        text.into()
    });
    let mut cursor = Cursor::new(&text);
    let declared = declaration::is_next(&cursor).then(|| declaration::read(&mut cursor).encoding).flatten();
    let problem = declared.and_then(|(label, span)| charset.contradiction(label, span));
    match problem.or_else(|| malformed.map(|at| charset.malformed(Span::from(at..at + '\u{FFFD}'.len_utf8())))) {
        // YAML and JSON are decoded here too, and have no declaration to name an encoding in.
        Some(problem) if !text.trim_start().starts_with('<') => {
            Err(place(problem.help("save the file as UTF-8"), &text))
        }
        Some(problem) => Err(place(problem, &text)),
        None => Ok(text),
    }
}

/// Decodes a file chunk by chunk as the reader does, so that an offset in a diagnostic can be found again.
#[derive(Default)]
pub struct Transcoder(Option<Decoder>);

impl Transcoder {
    /// Appends the text of the next chunk. The first chunk must hold the whole XML declaration, if there is one.
    pub fn decode(&mut self, mut bytes: &[u8], output: &mut String) {
        let decoder = self.0.get_or_insert_with(|| {
            let (charset, mark) = Charset::of_document(bytes).unwrap_or((Charset::UTF_8, 0));
            bytes = &bytes[mark..];
            Decoder::new(charset)
        });
        decoder.decode(bytes, false, output);
    }
}
