//! Notices that a file which declares a single-byte encoding is UTF-8. Such an encoding accepts nearly any bytes, so the only
//! sign is that all of them happen to make UTF-8 characters, which text in that encoding hardly ever does.

use encoding_rs::{DecoderResult, Encoding, UTF_8};

pub(super) struct Utf8Watch {
    /// Absent once some bytes were not UTF-8.
    decoder: Option<encoding_rs::Decoder>,
    /// The first character beyond ASCII.
    first: Option<char>,
}

impl Utf8Watch {
    pub fn new() -> Self {
        xmlproof_diagnostics::require_full_engine();
        Self { decoder: Some(UTF_8.new_decoder_without_bom_handling()), first: None }
    }

    pub fn feed(&mut self, mut bytes: &[u8], is_last: bool) {
        let mut buffer = [0; 1024];
        while let Some(decoder) = &mut self.decoder {
            let (result, read, written) = decoder.decode_to_utf8_without_replacement(bytes, &mut buffer, is_last);
            self.first = self.first.or_else(|| {
                let beyond_ascii = &buffer[Encoding::ascii_valid_up_to(&buffer[..written])..written];
                std::str::from_utf8(beyond_ascii).ok()?.chars().next()
            });
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => self.decoder = None,
            }
        }
    }

    /// A character beyond ASCII, if there has been one and all has been UTF-8.
    pub fn example(&self) -> Option<char> {
        self.decoder.as_ref().and(self.first)
    }
}
