//! Simple types, through the crate's public API.

mod examples;
mod explanations;
mod facets;
mod lexical;
mod patterns;
mod values;

use std::sync::Arc;

use xmlproof_datatypes::{Builtin, Datatype, FacetKind, FacetProblem, FacetSource, Version};

fn builtin(name: &str) -> Arc<Datatype> {
    Datatype::builtin(Builtin::from_name(name).expect("a built-in type"), Version::V1_1)
}

/// Restricts `base` by facets written as `name=value`, with `!` first for a fixed one. Origins count from 0.
fn try_restrict(base: &Arc<Datatype>, facets: &[&str]) -> (Arc<Datatype>, Vec<FacetProblem>) {
    let sources = facets.iter().zip(0..).map(|(facet, origin)| {
        let (name, value) = facet.trim_start_matches('!').split_once('=').expect("name=value");
        let kind = FacetKind::from_name(name).expect("a facet");
        FacetSource { fixed: facet.starts_with('!'), origin, ..FacetSource::new(kind, value) }
    });
    Datatype::restrict(base, &sources.collect::<Vec<_>>(), true)
}

#[track_caller]
fn restrict(base: &Arc<Datatype>, facets: &[&str]) -> Arc<Datatype> {
    let (datatype, problems) = try_restrict(base, facets);
    assert_eq!(problems, []);
    datatype
}

#[track_caller]
fn derived(base: &str, facets: &[&str]) -> Arc<Datatype> {
    restrict(&builtin(base), facets)
}

/// Requires the same verdict from each way of checking a value.
#[track_caller]
fn assert_verdicts(datatype: &Datatype, valid: &[&str], invalid: &[&str]) {
    for (texts, expected) in [(valid, true), (invalid, false)] {
        for text in texts {
            let verdicts = [
                datatype.check(text, &()).is_ok(),
                datatype.parse(text, &()).is_ok(),
                datatype.write_key(text, &(), &mut Vec::new()).is_ok(),
            ];
            assert_eq!(verdicts, [expected; 3], "{text:?} as {}", datatype.describe());
        }
    }
}

fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases: 500, rng_seed, failure_persistence: None, ..Default::default() }
}
