//! Checks the syntax of XML, decodes it and writes it.

pub use xmlproof_xml::{
    Context, EndTag, Handler, Reader, Source, StartTag, Text, Transcoder, Unwritable, WellFormed, Writer, check, codes,
    decode, is_char, is_name,
};
