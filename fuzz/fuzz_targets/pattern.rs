//! A pattern is read or refused at a place, and matches the same with and without an automaton.
//!
//! An input is a pattern, a line end and a text.

#![no_main]

use xmlproof_datatypes::Version;
use xmlproof_datatypes::pattern::{Pattern, xpath_hir};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, text) = input.split_once('\n').unwrap_or((input, ""));
    _ = xpath_hir(source, "smx");
    match Pattern::parse(source, Version::V1_1) {
        Err(error) => assert!(source.get(error.range).is_some()),
        Ok(pattern) => {
            Pattern::to_portable([&pattern]);
            // A choice always takes the automaton.
            if let Ok(doubled) = Pattern::parse(&format!("{source}|{source}"), Version::V1_1) {
                assert_eq!(pattern.is_match(text), doubled.is_match(text));
            }
        }
    }
});
