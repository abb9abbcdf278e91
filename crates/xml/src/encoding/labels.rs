//! What the name of an encoding means in XML, which is what IANA registered.
//!
//! Browsers, and so `encoding_rs`, read many names as a vendor's larger set: ISO-8859-9 as windows-1254, Shift_JIS as
//! Microsoft's code page 932. Each of those is decoded as the larger set, and then held to its own.

use encoding_rs::{
    BIG5, EUC_JP, EUC_KR, Encoding, GBK, ISO_2022_JP, ISO_8859_15, KOI8_U, REPLACEMENT, SHIFT_JIS, UTF_8, WINDOWS_874,
    WINDOWS_1252, WINDOWS_1254, X_USER_DEFINED,
};

use super::Charset;

/// How an encoding differs from the one of `encoding_rs` that decodes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variant {
    /// Not at all.
    Same,
    Ascii,
    /// The bytes 80 to 9F are control characters.
    Iso8859,
    /// The bytes 80 to A0 are unassigned.
    Tis620,
    /// The bytes that browsers read as control characters are unassigned.
    Windows,
    /// Two bytes draw boxes, and are no Belarusian letters.
    Koi8U,
    ShiftJis,
    EucJp,
    Iso2022Jp,
    /// Both bytes of a character are from A1 up.
    Euc,
    /// It has no four-byte characters.
    Gbk,
    Big5,
}

pub(super) fn charset(label: &str) -> Option<Charset> {
    use Variant::*;
    xmlproof_diagnostics::require_full_engine();
    let named = |name, decoded_as, variant| Some(Charset { name, decoded_as, variant });
    let letters = label.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase();
    match &*letters {
        "usascii" | "ascii" | "us" | "ansix341968" | "ansix341986" | "iso646us" | "iso646irv1991" | "isoir6"
        | "ibm367" | "cp367" | "csascii" => return named("US-ASCII", WINDOWS_1252, Ascii),
        "latin1" | "iso88591" => return named("ISO-8859-1", WINDOWS_1252, Iso8859),
        "latin9" => return Some(Charset::standard(ISO_8859_15)),
        "tis620" | "cstis620" => return named("TIS-620", WINDOWS_874, Tis620),
        "koi8u" | "cskoi8u" => return named("KOI8-U", KOI8_U, Koi8U),
        "cp874" | "ms874" => return named("windows-874", WINDOWS_874, Windows),
        "cp932" | "ms932" | "windows932" | "windows31j" | "cswindows31j" => {
            return named("Windows-31J", SHIFT_JIS, Same);
        }
        "cp51932" | "eucjpms" => return named("CP51932", EUC_JP, Same),
        "cp50220" | "cp50221" => return named("CP50220", ISO_2022_JP, Same),
        "gbk" | "xgbk" | "csgbk" | "cp936" | "ms936" | "windows936" => return named("GBK", GBK, Gbk),
        // Microsoft's programs write the last of these for its code page.
        "cp949" | "ms949" | "windows949" | "uhc" | "ksc56011987" => return named("windows-949", EUC_KR, Same),
        "cp950" | "ms950" | "windows950" => return named("windows-950", BIG5, Big5),
        "big5hkscs" | "csbig5hkscs" => return named("Big5-HKSCS", BIG5, Same),
        "cp65001" => return Some(Charset::standard(UTF_8)),
        _ => {}
    }
    // Java writes `EUC_JP` and `ISO8859_9`.
    let encoding =
        Encoding::for_label(label.as_bytes()).or_else(|| Encoding::for_label(label.replace('_', "-").as_bytes()))?;
    let is_by_number = encoding.name().strip_prefix("windows-").is_some_and(|number| letters.ends_with(number));
    let variants = [
        (WINDOWS_1252, "ISO-8859-1", Iso8859),
        (WINDOWS_1254, "ISO-8859-9", Iso8859),
        (WINDOWS_874, "ISO-8859-11", Iso8859),
        (SHIFT_JIS, "Shift_JIS", ShiftJis),
        (EUC_JP, "EUC-JP", EucJp),
        (ISO_2022_JP, "ISO-2022-JP", Iso2022Jp),
        (GBK, "GB2312", Euc),
        (EUC_KR, "EUC-KR", Euc),
        (BIG5, "Big5", Big5),
    ];
    match variants.into_iter().find(|(larger, ..)| *larger == encoding) {
        _ if encoding == REPLACEMENT || encoding == X_USER_DEFINED => None,
        _ if is_by_number => named(encoding.name(), encoding, Windows),
        Some((_, name, variant)) => named(name, encoding, variant),
        None => Some(Charset::standard(encoding)),
    }
}

impl Variant {
    /// What a byte from 80 up is, given what the larger single-byte set makes of it.
    pub fn character(self, byte: u8, larger: char) -> char {
        match (self, byte) {
            (Self::Iso8859, ..=0x9F) => byte.into(),
            (Self::Ascii, _) | (Self::Tis620, ..=0xA0) => char::REPLACEMENT_CHARACTER,
            (Self::Windows, _) if larger.is_control() => char::REPLACEMENT_CHARACTER,
            (Self::Koi8U, 0xAE) => '╝',
            (Self::Koi8U, 0xBE) => '╬',
            _ => larger,
        }
    }

    /// Whether it lacks some two-byte characters of the larger set.
    pub fn lacks_pairs(self) -> bool {
        matches!(self, Self::ShiftJis | Self::EucJp | Self::Euc | Self::Gbk | Self::Big5)
    }

    /// Whether a byte starts a two-byte character.
    pub fn is_lead(self, byte: u8) -> bool {
        match self {
            Self::ShiftJis => matches!(byte, 0x81..=0x9F | 0xE0..=0xFC),
            // 8F only announces a pair.
            Self::EucJp => matches!(byte, 0x8E | 0xA1..=0xFE),
            _ => matches!(byte, 0x81..=0xFE),
        }
    }

    /// Whether two bytes are a character that only the larger set has. Those that neither has are left to the decoder.
    pub fn lacks_pair(self, lead: u8, trail: u8) -> bool {
        match self {
            Self::ShiftJis => matches!(lead, 0x87 | 0xED..) && trail >= 0x40,
            Self::EucJp => matches!(lead, 0xAD | 0xF9..) && trail >= 0xA1,
            Self::Euc => (lead < 0xA1 && trail >= 0x40) || matches!(trail, 0x30..=0x39 | 0x40..=0xA0),
            Self::Gbk => trail.is_ascii_digit(),
            Self::Big5 => !(0xA1..=0xF9).contains(&lead) && trail >= 0x40,
            _ => false,
        }
    }

    /// Whether it is JIS X 0208, six of whose characters Microsoft reads as others that look the same.
    pub fn is_jis(self) -> bool {
        matches!(self, Self::ShiftJis | Self::EucJp | Self::Iso2022Jp)
    }
}

/// The character of JIS X 0208 that Microsoft reads as this one.
pub(super) fn jis_character(microsoft: char) -> char {
    match microsoft {
        '\u{FF5E}' => '\u{301C}',
        '\u{2225}' => '\u{2016}',
        '\u{FF0D}' => '\u{2212}',
        '\u{FFE0}' => '\u{A2}',
        '\u{FFE1}' => '\u{A3}',
        '\u{FFE2}' => '\u{AC}',
        other => other,
    }
}
