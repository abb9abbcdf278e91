//! Spells a value as bytes that are equal exactly when the values are, so keys and enumerations build no values.
//!
//! A key is a byte for the primitive type and then the value. Each shows where it ends, so the keys of list items,
//! or of the fields of an identity constraint, can simply follow one another.

use crate::Builtin;
use crate::lexical::{Scanned, double, duration, float};
use crate::value::binary;
use crate::value::decimal::Numeral;
use crate::whitespace::Scratch;

/// Ends text and digits. UTF-8 never has it.
const END: u8 = 0xFF;

/// Where keys are written.
pub(crate) trait KeyBuffer {
    fn put(&mut self, bytes: &[u8]);

    #[inline]
    fn put_text(&mut self, space: Builtin, text: &[u8]) {
        self.put(&[space as u8]);
        self.put(text);
        self.put(&[END]);
    }

    #[inline]
    fn put_numeral(&mut self, Numeral { negative, whole, fraction }: Numeral<'_>) {
        self.put(&[Builtin::Decimal as u8]);
        self.put(whole);
        if !fraction.is_empty() {
            self.put(b".");
            self.put(fraction);
        }
        self.put(&[END - u8::from(negative)]);
    }

    /// Writes a value of the primitive type `space`.
    fn put_value(&mut self, space: Builtin, value: Scanned<'_>) {
        let tag = space as u8;
        match value {
            Scanned::Text(text) => self.put_text(space, text.as_bytes()),
            Scanned::Decimal(numeral) => self.put_numeral(numeral),
            Scanned::Boolean(truth) => self.put(&[tag, truth.into()]),
            // Adding zero turns -0 into 0. There is one spelling of NaN, so there is one NaN.
            Scanned::Float(text) => self.put_text(space, &(float(text) + 0.0).to_le_bytes()),
            Scanned::Double(text) => self.put_text(space, &(double(text) + 0.0).to_le_bytes()),
            Scanned::Duration(text) => {
                let duration = duration(text);
                self.put(&[tag]);
                self.put_numeral(duration.months.numeral());
                self.put_numeral(duration.seconds.numeral());
            }
            Scanned::Date(moment) => {
                let (seconds, attoseconds) = moment.instant(0);
                self.put(&[tag, u8::from(moment.timezone.is_some()) | u8::from(attoseconds > 0) << 1]);
                // The largest year needs 86 bits.
                self.put(&seconds.to_le_bytes()[..11]);
                if attoseconds > 0 {
                    self.put(&attoseconds.to_le_bytes());
                }
            }
            Scanned::Hex(text) | Scanned::Base64(text, _) => {
                self.put_text(space, &value.length().unwrap_or_default().to_le_bytes());
                match value {
                    Scanned::Hex(_) => binary::hex_octets(text).for_each(|octet| self.put(&[octet])),
                    _ => binary::base64_octets(text).for_each(|octet| self.put(&[octet])),
                }
            }
            Scanned::QName { namespace, local, .. } => {
                self.put_text(space, namespace.as_bytes());
                self.put_text(space, local.as_bytes());
            }
        }
    }
}

impl KeyBuffer for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

impl KeyBuffer for Scratch {
    #[inline]
    fn put(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}
