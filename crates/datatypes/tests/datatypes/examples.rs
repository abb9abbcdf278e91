//! Finding valid values.

use xmlproof_datatypes::{Builtin, Datatype, Version};

use crate::{assert_verdicts, builtin, derived, restrict};

#[test]
fn every_builtin_with_values_has_an_example() {
    for &each in Builtin::ALL {
        assert_eq!(Datatype::builtin(each, Version::V1_1).example().is_some(), each != Builtin::Error, "{each}");
    }
}

#[test]
fn narrow_types_give_several_different_values() {
    let urn = restrict(&derived("anyURI", &[r"pattern=urn:[a-z]+\.[A-Za-z]+=[^=]+"]), &[r"pattern=.+\.Agency=.+"]);
    for datatype in [
        derived("decimal", &["minExclusive=0.001", "maxExclusive=0.002"]),
        derived("int", &["maxExclusive=-1000"]),
        derived("double", &["minExclusive=1e30"]),
        derived("decimal", &[r"pattern=\d{3}\.\d{2}"]),
        derived("dateTime", &[r"pattern=.*\+02:00"]),
        derived("date", &["maxExclusive=1900-01-01", "explicitTimezone=required"]),
        derived("duration", &["maxExclusive=PT1M", "minExclusive=PT0S"]),
        derived("string", &["pattern=([A-Z][0-9])+", "minLength=31", "maxLength=32"]),
        derived("string", &[r"pattern=\p{IsCyrillic}{2}-\d"]),
        derived("ID", &["length=2"]),
        derived("hexBinary", &["length=16"]),
        restrict(&urn, &[r"pattern=.+\(\d+\.\d+\)"]),
        restrict(&Datatype::list(derived("int", &["minInclusive=100"])), &["length=3"]),
        Datatype::union([builtin("boolean"), builtin("gDay")]),
    ] {
        let examples: Vec<_> = datatype.examples("word", &()).take(5).collect();
        assert_eq!(examples.len(), 5, "{}: {examples:?}", datatype.describe());
        assert_verdicts(&datatype, &examples.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
    }
}

#[test]
fn every_builtin_has_an_example_that_only_a_search_finds() {
    for &each in Builtin::ALL.iter().filter(|each| (Builtin::Decimal..Builtin::NmTokens).contains(each)) {
        let datatype = derived(each.name(), &["pattern=.*77?[^7].*|.*[^7]7"]);
        assert!(datatype.example().is_some(), "{each}");
    }
}

#[test]
fn examples_end_with_the_values() {
    assert_eq!(derived("ID", &["pattern=.{22222222222}"]).example(), None);
    assert_eq!(restrict(&Datatype::list(derived("string", &["length=99999"])), &["length=99999"]).example(), None);
    assert_eq!(builtin("boolean").examples("word", &()).collect::<Vec<_>>(), ["true", "false"]);
    assert_eq!(restrict(&derived("string", &["pattern=a+"]), &["pattern=b+"]).example(), None);
}
