//! Errors and formatted text do not depend on where chunks are cut, and formatting keeps a document well-formed.

#![no_main]

use xmlproof_xml::{Formatter, Layout, Reader, WellFormed, check, format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = check("fuzz.xml", bytes);
    let (mut reader, mut chunked) = (Reader::new("fuzz.xml"), WellFormed::default());
    bytes.chunks(1 + bytes.len() % 7).for_each(|chunk| reader.feed(chunk, &mut chunked));
    reader.finish(&mut chunked);
    assert_eq!(whole, chunked.0);

    if let Ok(formatted) = format("fuzz.xml", bytes, Layout::default()) {
        // A fragment stays one, and a reference to what an unread DTD may declare is copied as written.
        assert!(!whole.is_valid() || check("fuzz.xml", formatted.as_str()).is_valid());
        assert!(format("fuzz.xml", formatted.as_str(), Layout::default()).is_ok());
        let mut formatter = Formatter::new("fuzz.xml", Layout::default());
        bytes.chunks(1 + bytes.len() % 7).for_each(|chunk| formatter.feed(chunk));
        assert_eq!(formatted, formatter.finish().unwrap());
    }
});
