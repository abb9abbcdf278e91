//! Rows are routed or refused, the same wherever chunks are cut.

#![no_main]

use std::sync::LazyLock;

use xmlproof::Schema;
use xmlproof::rows::{RouteOptions, Router};

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    Schema::parse(r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#)
        .unwrap()
});

fn route(bytes: &[u8], chunk_size: usize) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut router = Router::new("rows", &SCHEMA, &RouteOptions::select("x"));
    bytes.chunks(chunk_size).for_each(|chunk| router.feed(chunk));
    let (routed, _) = router.finish().ok()?;
    Some((routed.valid, routed.errors))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(route(bytes, usize::MAX), route(bytes, 1 + bytes.len() % 7));
});
