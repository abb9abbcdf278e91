//! Tells from the first bytes of an input how its rows are laid out.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use xmlproof_diagnostics::Diagnostic;
use xmlproof_json::skip_space;

use crate::header::{self, Header};
use crate::wrapper::{self, Wrapper};
use crate::{RouteOptions, RowFormat, format};

/// What stays the same for all rows of one input.
#[derive(Debug)]
pub struct Layout {
    pub file: String,
    pub format: RowFormat,
    /// The input's own. UTF-16 is turned into UTF-8 before rows are cut, and back when they are written.
    pub encoding: &'static Encoding,
    /// Empty unless the format is CSV.
    pub header: Header,
    /// The array of rows, if it is inside an object.
    pub wrapper: Option<Wrapper>,
}

impl Layout {
    /// The layout of the input that starts with `bytes`, and where its first row starts. `None` asks for more bytes.
    pub fn read(
        file: &str,
        options: &RouteOptions,
        encoding: &'static Encoding,
        bytes: &[u8],
        is_last: bool,
    ) -> Option<Result<(Self, usize), Box<Diagnostic>>> {
        let mut layout = Self {
            file: file.into(),
            format: RowFormat::JsonArray,
            encoding,
            header: Header::default(),
            wrapper: None,
        };
        if let Some(path) = &options.rows {
            let found = wrapper::at_path(file, path, bytes, is_last)?;
            return Some(found.map(|array| layout.wrapped(array)));
        }
        let first = skip_space(bytes, 0);
        if first >= bytes.len() && !is_last {
            return None;
        }
        let given = options.format.or(options.no_header.then_some(RowFormat::Csv));
        layout.format = given.or_else(|| format::guess(file, bytes, is_last))?;
        let start = match layout.format {
            RowFormat::JsonArray if bytes.get(first) == Some(&b'[') => first + 1,
            RowFormat::JsonArray | RowFormat::JsonLines => {
                if given != Some(RowFormat::JsonLines)
                    && let Some(array) = wrapper::guess(file, options, bytes, is_last)?
                {
                    return Some(Ok(layout.wrapped(array)));
                }
                layout.format = RowFormat::JsonLines;
                0
            }
            RowFormat::Csv => {
                layout.header = header::find(bytes, is_last, options, &|name| layout.lossy(name).into())?;
                layout.header.end
            }
        };
        Some(Ok((layout, start)))
    }

    fn wrapped(self, array: Wrapper) -> (Self, usize) {
        let start = array.start;
        (Self { format: RowFormat::JsonArray, wrapper: Some(array), ..self }, start)
    }

    pub fn is_utf16(encoding: &'static Encoding) -> bool {
        encoding == UTF_16LE || encoding == UTF_16BE
    }

    fn row_encoding(&self) -> &'static Encoding {
        if Self::is_utf16(self.encoding) { UTF_8 } else { self.encoding }
    }

    /// Appends some bytes of a batch as the input had them.
    pub fn restore(&self, bytes: &[u8], output: &mut Vec<u8>) {
        if !Self::is_utf16(self.encoding) {
            return output.extend_from_slice(bytes);
        }
        let to_bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        output.extend(self.lossy(bytes).encode_utf16().flat_map(to_bytes));
    }

    /// `bytes` as text, if they are in the input's encoding.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
        self.row_encoding().decode_without_bom_handling_and_without_replacement(bytes)
    }

    /// `bytes` as text for people, with U+FFFD for what is not in the input's encoding.
    pub fn lossy<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.row_encoding().decode_without_bom_handling(bytes).0
    }
}
