//! Decodes one document, chunk by chunk. Bytes that make no character become U+FFFD.

use encoding_rs::{DecoderResult, Encoding};
use xmlproof_diagnostics::require_full_engine;

use super::Charset;
use super::labels::jis_character;
use super::utf8_watch::Utf8Watch;

/// A character that is cut by the end of a chunk makes the next chunk's text this much longer at most.
const CARRIED_BYTES: usize = 16;
/// No character of a two-byte encoding has this byte.
const MALFORMED_BYTE: u8 = 0xFF;

pub(crate) struct Decoder {
    charset: Charset,
    /// Made when it is first needed. Whole UTF-8 characters need none.
    inner: Option<encoding_rs::Decoder>,
    /// For a single-byte encoding, the characters of the bytes from 80 up.
    upper_half: Vec<char>,
    /// The first byte of a pair whose second has not come yet.
    lead: Option<u8>,
    watch: Option<Utf8Watch>,
}

impl Decoder {
    pub fn new(charset: Charset) -> Self {
        let (encoding, mut upper_half) = (charset.decoded_as, Vec::new());
        if encoding.is_single_byte() {
            require_full_engine();
            let bytes: Vec<u8> = (0x80..=0xFF).collect();
            let (larger, _) = encoding.decode_without_bom_handling(&bytes);
            upper_half.extend(
                bytes.iter().zip(larger.chars()).map(|(&byte, larger)| charset.variant.character(byte, larger)),
            );
        }
        let watch = charset.hides_utf8().then(Utf8Watch::new);
        Self { charset, inner: None, upper_half, lead: None, watch }
    }

    /// If a single-byte encoding was declared for bytes that are all UTF-8, one of their characters beyond ASCII.
    pub fn utf8_example(&self) -> Option<char> {
        self.watch.as_ref()?.example()
    }

    /// `bytes` as text without a copy, if they are whole UTF-8 characters and so were those before.
    pub fn borrow<'a>(&self, bytes: &'a [u8]) -> Option<&'a str> {
        (self.charset == Charset::UTF_8 && self.is_between_characters())
            .then(|| simdutf8::basic::from_utf8(bytes).ok())?
    }

    fn is_between_characters(&self) -> bool {
        // The decoder answers this only when it holds no part of a character.
        self.inner.as_ref().is_none_or(|inner| {
            require_full_engine();
            inner.latin1_byte_compatible_up_to(&[]).is_some()
        })
    }

    /// How many of `bytes` to decode next so that, if possible, a cut UTF-8 character is taken on its own.
    pub fn clean_cut(&self, bytes: &[u8]) -> usize {
        let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
        let leading = bytes.iter().take(3).take_while(is_continuation).count();
        let last_start = bytes.len().saturating_sub(1 + bytes.iter().rev().take(3).take_while(is_continuation).count());
        match self.charset {
            charset if charset != Charset::UTF_8 => bytes.len(),
            _ if leading > 0 && !self.is_between_characters() => leading,
            _ if last_start > 0 && std::str::from_utf8(&bytes[last_start..]).is_err() => last_start,
            _ => bytes.len(),
        }
    }

    /// Appends the text of `bytes`, and returns the index in `output` of the first that made no character.
    pub fn decode(&mut self, bytes: &[u8], is_last: bool, output: &mut String) -> Option<usize> {
        require_full_engine();
        self.watch.iter_mut().for_each(|watch| watch.feed(bytes, is_last));
        if !self.upper_half.is_empty() {
            return self.decode_single_bytes(bytes, output);
        }
        let own_pairs = self.charset.variant.lacks_pairs().then(|| self.without_foreign_pairs(bytes, is_last));
        let bytes = own_pairs.as_deref().unwrap_or(bytes);
        if !self.charset.variant.is_jis() {
            return self.decode_as_browsers_do(bytes, is_last, output);
        }
        let mut text = String::new();
        let malformed = self.decode_as_browsers_do(bytes, is_last, &mut text);
        let (sound, rest) = text.split_at(malformed.unwrap_or(text.len()));
        output.extend(sound.chars().map(jis_character));
        let malformed = malformed.map(|_| output.len());
        output.extend(rest.chars().map(jis_character));
        malformed
    }

    fn decode_single_bytes(&self, mut bytes: &[u8], output: &mut String) -> Option<usize> {
        let mut first_malformed = None;
        output.reserve(bytes.len());
        loop {
            let (ascii, rest) = bytes.split_at(Encoding::ascii_valid_up_to(bytes));
            output.push_str(simdutf8::basic::from_utf8(ascii).unwrap_or_default());
            let length = rest.iter().position(u8::is_ascii).unwrap_or(rest.len());
            for character in rest[..length].iter().map(|&byte| self.upper_half[usize::from(byte & 0x7F)]) {
                first_malformed =
                    first_malformed.or((character == char::REPLACEMENT_CHARACTER).then_some(output.len()));
                output.push(character);
            }
            bytes = &rest[length..];
            if bytes.is_empty() {
                return first_malformed;
            }
        }
    }

    /// `bytes`, with a malformed byte in place of each pair that the encoding lacks.
    fn without_foreign_pairs(&mut self, bytes: &[u8], is_last: bool) -> Vec<u8> {
        let (variant, mut kept) = (self.charset.variant, Vec::with_capacity(bytes.len() + 1));
        for &byte in bytes {
            match self.lead.take() {
                Some(lead) if variant.lacks_pair(lead, byte) => kept.push(MALFORMED_BYTE),
                Some(lead) => kept.extend([lead, byte]),
                None if variant.is_lead(byte) => self.lead = Some(byte),
                None => kept.push(byte),
            }
        }
        kept.extend(self.lead.take_if(|_| is_last));
        kept
    }

    fn decode_as_browsers_do(&mut self, mut bytes: &[u8], is_last: bool, output: &mut String) -> Option<usize> {
        let inner = self.inner.get_or_insert_with(|| self.charset.decoded_as.new_decoder_without_bom_handling());
        let mut first_malformed = None;
        loop {
            output.reserve(bytes.len() + CARRIED_BYTES);
            let (result, read) = if first_malformed.is_none() {
                inner.decode_to_string_without_replacement(bytes, output, is_last)
            } else {
                let (result, read, _) = inner.decode_to_string(bytes, output, is_last);
                let is_done = result == encoding_rs::CoderResult::InputEmpty;
                (if is_done { DecoderResult::InputEmpty } else { DecoderResult::OutputFull }, read)
            };
            bytes = &bytes[read..];
            match result {
                DecoderResult::InputEmpty => return first_malformed,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    first_malformed = Some(output.len());
                    output.push('\u{FFFD}');
                }
            }
        }
    }
}
