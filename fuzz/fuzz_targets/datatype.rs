//! Every way of checking a value agrees, canonical text reads back as the same value, and repairs are valid.
//!
//! An input is lines: a built-in type's name, a value, and then facets as `name=value`.

#![no_main]

use xmlproof_datatypes::{Builtin, Datatype, FacetKind, FacetSource, Version};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut lines = input.split('\n');
    let (Some(builtin), Some(text)) = (lines.next().and_then(Builtin::from_name), lines.next()) else { return };
    let facets = lines.filter_map(|line| line.split_once('='));
    let facets = facets.filter_map(|(name, value)| Some(FacetSource::new(FacetKind::from_name(name)?, value)));
    let base = Datatype::builtin(builtin, Version::V1_1);
    let (datatype, _) = Datatype::restrict(&base, &facets.collect::<Vec<_>>(), false);

    let (parsed, mut key) = (datatype.parse(text, &()), Vec::new());
    assert_eq!(datatype.check(text, &()).err(), parsed.clone().err());
    assert_eq!(datatype.write_key(text, &(), &mut key).err(), parsed.clone().err());
    match parsed {
        Ok(value) => {
            let (canonical, mut canonical_key) = (value.to_string(), Vec::new());
            assert!(base.parse(&canonical, &()).unwrap().equals(&value));
            base.write_key(&canonical, &(), &mut canonical_key).unwrap();
            assert_eq!(key, canonical_key);
        }
        Err(violation) => {
            let explanation = datatype.explain(&violation, text, "<a>");
            if let (Some(replacement), None) = (explanation.replacement, explanation.item) {
                assert!(datatype.check(&replacement, &()).is_ok());
            }
        }
    }
});
