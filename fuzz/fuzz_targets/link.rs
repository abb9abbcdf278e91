//! A share link opens or is refused, and what it opens can be shared again unchanged.
//!
//! An input is tried as the text after the `#`, and as the JSON inside a link, which its checksum would otherwise shield.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::compress_to_vec_zlib;
use xmlproof_page::state::link::{LONGEST, decode, encode};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let packed = format!("v1.{}", BASE64.encode(compress_to_vec_zlib(text.as_bytes(), 0)));
    for fragment in [text, &packed] {
        if let Some(link) = decode(fragment).ok().and_then(|workspace| encode(&workspace, LONGEST)) {
            assert_eq!(encode(&decode(&link).unwrap(), LONGEST), Some(link));
        }
    }
});
