//! The two spellings of octets, checked in place (XSD 1.1 Datatypes, 3.3.15 and 3.3.16).

const BASE64_ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// In [`SEXTETS`], the marks of bytes outside the alphabet.
const SPACE: u8 = 0x40;
const FOREIGN: u8 = 0x80;

static SEXTETS: [u8; 256] = {
    let mut table = [FOREIGN; 256];
    let mut index = 0;
    while index < BASE64_ALPHABET.len() {
        table[BASE64_ALPHABET[index] as usize] = index as u8;
        index += 1;
    }
    (table[0x20], table[0x09], table[0x0A], table[0x0D]) = (SPACE, SPACE, SPACE, SPACE);
    table
};

/// How many octets an `xs:hexBinary` holds, if it is one.
pub(crate) fn hex_length(text: &[u8]) -> Option<usize> {
    // Without a branch for each digit this compiles to vector instructions.
    let is_digit = |byte: u8| (byte.wrapping_sub(b'0') < 10) | ((byte | 0x20).wrapping_sub(b'a') < 6);
    (text.len().is_multiple_of(2) && text.iter().fold(true, |all, &byte| all & is_digit(byte)))
        .then_some(text.len() / 2)
}

/// The octets of a valid `xs:hexBinary`.
pub(crate) fn hex_octets(text: &[u8]) -> impl Iterator<Item = u8> {
    let nibble = |digit: u8| (digit & 0xF) + 9 * (digit >> 6);
    text.chunks_exact(2).map(move |pair| nibble(pair[0]) << 4 | nibble(pair[1]))
}

/// How many octets an `xs:base64Binary` holds, if it is one. Whitespace may come anywhere.
pub(crate) fn base64_length(text: &[u8]) -> Option<usize> {
    let end = text.iter().rposition(|&byte| byte != b'=' && SEXTETS[usize::from(byte)] != SPACE).map_or(0, |at| at + 1);
    let (body, tail) = text.split_at(end);
    let (mut has_foreign, mut sextets) = (false, 0);
    // With a count of one byte and no table, this compiles to vector instructions.
    for block in body.chunks(240) {
        let (mut count, mut foreign) = (0_u8, 0_u8);
        for &byte in block {
            let is_sextet = ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') < 11) | (byte == b'+');
            let is_space = (byte == b' ') | (byte.wrapping_sub(b'\t') < 2) | (byte == b'\r');
            (count, foreign) = (count.wrapping_add(is_sextet.into()), foreign | u8::from(!(is_sextet | is_space)));
        }
        (has_foreign, sextets) = (has_foreign | (foreign != 0), sextets + usize::from(count));
    }
    let padding = tail.iter().filter(|&&byte| byte == b'=').count();
    let spare_bits = *[0b0, 0b11, 0b1111].get(padding)?;
    let last = body.last().map_or(0, |&byte| SEXTETS[usize::from(byte)]);
    (!has_foreign && (sextets + padding).is_multiple_of(4) && last & spare_bits == 0)
        .then(|| (sextets + padding) / 4 * 3 - padding)
}

/// The octets of a valid `xs:base64Binary`.
pub(crate) fn base64_octets(text: &[u8]) -> impl Iterator<Item = u8> {
    let (mut buffer, mut bits) = (0_u16, 0);
    text.iter().map(|&byte| SEXTETS[usize::from(byte)]).filter(|&sextet| sextet < SPACE).filter_map(move |sextet| {
        (buffer, bits) = (buffer << 6 | u16::from(sextet), bits + 6);
        (bits >= 8).then(|| {
            bits -= 8;
            (buffer >> bits) as u8
        })
    })
}

pub(crate) fn hex_text(octets: &[u8]) -> String {
    octets.iter().map(|octet| format!("{octet:02X}")).collect()
}

pub(crate) fn base64_text(octets: &[u8]) -> String {
    let mut text = String::new();
    for group in octets.chunks(3) {
        let bits = group.iter().zip([16, 8, 0]).fold(0, |bits, (&octet, shift)| bits | usize::from(octet) << shift);
        text.extend((0..4).map(|index| match index <= group.len() {
            true => char::from(BASE64_ALPHABET[bits >> (18 - 6 * index) & 0x3F]),
            false => '=',
        }));
    }
    text
}
