//! Tells from the first bytes of an input how its rows are laid out.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use xmlproof_json::skip_space;

use crate::header::{self, Header};
use crate::{RouteOptions, RowFormat};

/// What stays the same for all rows of one input.
#[derive(Debug)]
pub struct Layout {
    pub file: String,
    pub format: RowFormat,
    /// The input's own. UTF-16 is turned into UTF-8 before rows are cut, and back when they are written.
    pub encoding: &'static Encoding,
    /// Empty unless the format is CSV.
    pub header: Header,
}

impl Layout {
    /// The layout of the input that starts with `bytes`, and where its first row starts. `None` asks for more bytes.
    pub fn read(
        file: &str,
        options: &RouteOptions,
        encoding: &'static Encoding,
        bytes: &[u8],
        is_last: bool,
    ) -> Option<(Self, usize)> {
        let first = skip_space(bytes, 0);
        let second = skip_space(bytes, first + 1);
        if second >= bytes.len() && !is_last {
            return None;
        }
        let format = options.format.unwrap_or_else(|| guess(file, bytes.get(first), bytes.get(second)));
        let mut layout = Self { file: file.into(), format, encoding, header: Header::default() };
        let start = match format {
            RowFormat::JsonArray if bytes.get(first) == Some(&b'[') => first + 1,
            RowFormat::JsonArray | RowFormat::JsonLines => {
                layout.format = RowFormat::JsonLines;
                0
            }
            RowFormat::Csv => {
                layout.header = header::find(bytes, is_last, &options.select, &|name| layout.lossy(name).into())?;
                layout.header.end
            }
        };
        Some((layout, start))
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

/// Clear contents decide; the extension settles the rest, such as JSON Lines whose first line is broken.
fn guess(file: &str, first: Option<&u8>, second: Option<&u8>) -> RowFormat {
    let extension = file.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    match (first, second, extension.as_deref().unwrap_or_default()) {
        (Some(b'['), Some(b'{' | b']'), _) => RowFormat::JsonArray,
        (Some(b'{'), Some(b'"'), _) | (None, ..) | (.., "jsonl" | "ndjson") => RowFormat::JsonLines,
        (.., "csv" | "tsv") => RowFormat::Csv,
        (Some(b'['), ..) => RowFormat::JsonArray,
        (Some(b'{'), ..) | (.., "json") => RowFormat::JsonLines,
        _ => RowFormat::Csv,
    }
}
