//! Turns bytes into text by XML's own rule: the byte order mark, then the declaration, then UTF-8 (appendix F).

mod decoder;
mod labels;
mod utf8_watch;

use encoding_rs::{EUC_KR, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Fix, Location, Span};

pub(crate) use decoder::Decoder;
use labels::Variant;

use crate::codes::{DOUBTFUL_ENCODING, INVALID_ENCODING, UNSUPPORTED_ENCODING};
use crate::syntax::cursor::Cursor;
use crate::syntax::declaration;
use crate::syntax::problem::Problem;

/// How far into a document its encoding is looked for.
pub(crate) const HEAD_BYTES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Charset {
    name: &'static str,
    decoded_as: &'static Encoding,
    variant: Variant,
}

impl Charset {
    pub const UTF_8: Self = Self { name: "UTF-8", decoded_as: UTF_8, variant: Variant::Same };

    fn standard(encoding: &'static Encoding) -> Self {
        let name = if encoding == UTF_16LE || encoding == UTF_16BE { "UTF-16" } else { encoding.name() };
        Self { name, decoded_as: encoding, variant: Variant::Same }
    }

    fn for_label(label: &str) -> Option<Self> {
        if label.eq_ignore_ascii_case("UTF-8") { Some(Self::UTF_8) } else { labels::charset(label) }
    }

    fn is_utf16(self) -> bool {
        self.decoded_as == UTF_16LE || self.decoded_as == UTF_16BE
    }

    /// Whether each byte is a character, and nearly each is allowed.
    pub fn hides_utf8(self) -> bool {
        self.decoded_as.is_single_byte() && self.variant != Variant::Ascii
    }

    /// The encoding of a document that starts with `head`, and the length of its byte order mark.
    ///
    /// `head` must reach the first `>`, [`HEAD_BYTES`] or the end of the document.
    pub fn of_document(head: &[u8]) -> Result<(Self, usize), Box<Problem>> {
        if let [0, 0, 0xFE, 0xFF, ..] | [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0, b'<', ..] | [b'<', 0, 0, 0, ..] = head {
            let problem = Problem::new(UNSUPPORTED_ENCODING, Span::at(0), "the file is saved as UTF-32");
            return Err(problem.help("save it as UTF-8").into());
        }
        Ok(match (Encoding::for_bom(head), head) {
            (Some((encoding, mark)), _) => (Self::standard(encoding), mark),
            (None, [1..=0x7F, 0, ..]) => (Self::standard(UTF_16LE), 0),
            (None, [0, 1..=0x7F, ..]) => (Self::standard(UTF_16BE), 0),
            (None, _) => (Self::declared_in(head).filter(|charset| !charset.is_utf16()).unwrap_or(Self::UTF_8), 0),
        })
    }

    fn declared_in(head: &[u8]) -> Option<Self> {
        let head = Some(&head[..head.len().min(HEAD_BYTES)]).filter(|head| head.starts_with(b"<?xml"))?;
        let head = &head[..memchr::memchr(b'>', head).map_or(head.len(), |end| end + 1)];
        let mut cursor = Cursor::new(head.utf8_chunks().next()?.valid());
        Self::for_label(declaration::read(&mut cursor).encoding?.0)
    }

    /// What is wrong if a document that is read in this encoding declares `label`.
    pub fn contradiction(self, label: &str, span: Span) -> Option<Problem> {
        let Some(declared) = Self::for_label(label) else {
            let message = format!("the encoding {} is not supported", quote(label));
            return Some(
                Problem::new(UNSUPPORTED_ENCODING, span, message).help("save the file as UTF-8, and declare that"),
            );
        };
        (declared.name != self.name).then(|| {
            let message = format!("the file declares the encoding {} but is saved as {}", quote(label), self.name);
            Problem::new(INVALID_ENCODING, span, message).fix(format!("declare {}", self.name), span, self.name)
        })
    }

    /// The error for bytes that are not in this encoding.
    pub fn malformed(self, span: Span) -> Problem {
        let name = self.name;
        let likely = match self.variant {
            Variant::Ascii | Variant::Windows => "UTF-8",
            Variant::ShiftJis => "Windows-31J",
            Variant::EucJp => "CP51932",
            Variant::Euc if self.decoded_as == EUC_KR => "windows-949",
            Variant::Euc | Variant::Gbk => "GB18030",
            Variant::Big5 => "Big5-HKSCS",
            Variant::Tis620 => "windows-874",
            _ => "windows-1252",
        };
        Problem::new(INVALID_ENCODING, span, format!("the bytes here are not valid {name}")).help(format!(
            "save the file as {name}, or name its real encoding in the declaration, as in encoding=\"{likely}\""
        ))
    }

    /// The warning for a document whose bytes are all UTF-8, with `example` among its characters. `label` declares this encoding.
    pub fn seems_utf8(self, example: char, label: Location) -> Diagnostic {
        let (mut misread, range) = (String::new(), label.range);
        Decoder::new(self).decode(example.to_string().as_bytes(), true, &mut misread);
        let message = format!("the file declares {} but seems to be saved as UTF-8", self.name);
        Diagnostic::warning(DOUBTFUL_ENCODING, message, label)
            .with_help(format!("as declared, {} is read as {}", quote(&example.to_string()), quote(&misread)))
            .with_fix(Fix::replace("declare UTF-8", range, "UTF-8"))
    }
}
