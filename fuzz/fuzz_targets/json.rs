//! JSON converts or is refused, wherever chunks are cut, and the XML is well-formed and converts back.

#![no_main]

use xmlproof_convert::{Converter, ToJsonOptions, ToXml, ToXmlOptions, to_json, to_xml};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ToXmlOptions::default();
    let whole = to_xml("fuzz.json", bytes, &options).into_result().ok();
    let mut converter = ToXml::new("fuzz.json", &options);
    bytes.chunks(1 + bytes.len() % 7).for_each(|chunk| converter.feed(chunk));
    assert_eq!(whole, converter.finish().output);

    if let Some(xml) = whole {
        to_json("fuzz.xml", xml.as_str(), &ToJsonOptions::default()).into_result().unwrap();
    }
});
