//! What facets do to values, and which restrictions are allowed.

use proptest::prelude::*;
use xmlproof_datatypes::{Builtin, Datatype, FacetKind, FacetSource, Scope, Value, Version};

use crate::{assert_verdicts, builtin, derived, restrict, seeded, try_restrict};

#[test]
fn lengths_count_characters_octets_or_items_after_normalising() {
    assert_verdicts(&derived("string", &["length=2"]), &["é😀", " a"], &["a", "abc"]);
    assert_verdicts(&derived("token", &["minLength=1", "maxLength=3"]), &["\n a \t b "], &["  ", "a bc"]);
    assert_verdicts(&derived("base64Binary", &["length=2"]), &["QUI="], &["QUJD"]);
    assert_verdicts(&restrict(&Datatype::list(builtin("float")), &["length=2"]), &[" 1\nINF ", "1 2"], &["1", "1 2x"]);
}

#[test]
fn decimals_are_judged_exactly() {
    let amount = derived("decimal", &["minExclusive=0", "maxInclusive=250", "totalDigits=4", "fractionDigits=2"]);
    assert_verdicts(&amount, &["0.01", "250.000", "0012.50"], &["0", "-0.5", "250.00000000000000000001", "123.45"]);
}

#[test]
fn enumerations_compare_values() {
    assert_verdicts(&derived("decimal", &["enumeration=1.50"]), &["1.50", "+1.5"], &["1.51"]);
    assert_verdicts(
        &derived("string", &["enumeration=a b", "enumeration=long", "maxLength=3"]),
        &["a b"],
        &[" a b", "long"],
    );
    assert_verdicts(&derived("NMTOKENS", &["enumeration=a b"]), &[" a\tb"], &["a", "b a"]);
    let union = Datatype::union([builtin("int"), builtin("string")]);
    assert_verdicts(&restrict(&union, &["enumeration=1", "enumeration=x"]), &[" 01", "x"], &[" x", "2"]);
}

#[test]
fn patterns_are_alternatives_within_a_step_and_all_apply_across_steps() {
    let base = derived("token", &["pattern=a.*", "pattern=b.*"]);
    assert_verdicts(&restrict(&base, &["pattern=. z"]), &["a z", " b \n z "], &["c z", "a y"]);
}

#[test]
fn assertions_are_asked_of_members_and_items() {
    struct Even;
    impl Scope for Even {
        fn assertion_holds(&self, origin: u32, value: &Value) -> bool {
            origin == 1 && value.to_string().ends_with(['0', '2', '4', '6', '8'])
        }
    }
    let even = derived("int", &["minInclusive=0", "assertion=$value mod 2 = 0"]);
    let union = Datatype::union([even.clone(), builtin("string")]);
    assert_eq!(union.member_for("3", &Even).unwrap().nearest_builtin().name(), "string");
    assert_eq!(union.member_for("4", &Even).unwrap().nearest_builtin().name(), "int");
    assert_eq!(Datatype::list(even).check("2 33 4", &Even).unwrap_err().item("2 33 4"), Some(2..4));
}

#[test]
fn each_faulty_facet_is_reported_once_by_its_rule() {
    let cases: &[(&str, &[&str], &[&str], &str)] = &[
        ("boolean", &[], &["enumeration=true"], "cos-applicable-facets"),
        ("string", &[], &["maxLength=1", "maxLength=1"], "src-single-facet-value"),
        ("string", &[], &["length=-1"], "length-valid-restriction"),
        ("string", &[], &["minLength=3", "maxLength=2"], "minLength-less-than-equal-to-maxLength"),
        ("string", &[], &["length=2", "maxLength=2"], "length-minLength-maxLength"),
        ("string", &["maxLength=2"], &["maxLength=3"], "maxLength-valid-restriction"),
        ("string", &["!maxLength=2"], &["maxLength=1"], "maxLength-valid-restriction"),
        ("token", &[], &["whiteSpace=replace"], "whiteSpace-valid-restriction"),
        ("int", &[], &["fractionDigits=1"], "fractionDigits-valid-restriction"),
        ("int", &[], &["enumeration=1.5"], "enumeration-valid-restriction"),
        ("byte", &[], &["maxInclusive=128"], "maxInclusive-valid-restriction"),
        ("int", &[], &["minInclusive=1", "minExclusive=0"], "minInclusive-minExclusive"),
        ("int", &["minInclusive=1"], &["maxExclusive=1"], "minInclusive-less-than-maxExclusive"),
        ("decimal", &["totalDigits=2"], &["fractionDigits=3"], "fractionDigits-totalDigits"),
        ("dateTimeStamp", &[], &["explicitTimezone=optional"], "explicitTimezone-valid-restriction"),
        ("string", &[], &["pattern=(a"], "src-pattern-value"),
    ];
    for (base, inherited, facets, rule) in cases {
        let (_, problems) = try_restrict(&derived(base, inherited), facets);
        let found: Vec<_> = problems.iter().map(|problem| (problem.rule, problem.origin as usize)).collect();
        assert_eq!(found, [(*rule, facets.len() - 1)], "{facets:?}");
    }
}

#[test]
fn inherited_facets_may_be_restated() {
    restrict(&derived("int", &["!maxExclusive=10"]), &["maxExclusive=010"]);
    let narrowed = restrict(&derived("string", &["minLength=1"]), &["length=2", "minLength=1"]);
    assert_eq!(narrowed.facets().written(), [(FacetKind::Length, "2".into()), (FacetKind::MinLength, "1".into())]);
}

#[test]
fn unions_that_double_at_every_level_are_flattened_or_refused() {
    let plain = (0..200).fold(builtin("int"), |inner, _| Datatype::union([inner.clone(), inner]));
    assert_verdicts(&plain, &["1"], &["x"]);
    let mut restricted = builtin("int");
    let refusal = (0..200).find_map(|_| {
        let (next, problems) = try_restrict(&Datatype::union([restricted.clone()]), &["enumeration=1"]);
        restricted = next;
        problems.into_iter().next()
    });
    assert_eq!(refusal.unwrap().code.name, "limit-exceeded");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_shortcut_for_dates_never_changes_a_verdict(
        text in "(0000|202[34])-[01][0-4]-[0-3][0-29](T[012][034]:[056]0:[056][0:])?Z?",
    ) {
        for builtin in [Builtin::Date, Builtin::DateTime] {
            let datatype = Datatype::builtin(builtin, Version::V1_0);
            prop_assert_eq!(datatype.check(&text, &()).err(), datatype.parse(&text, &()).err());
        }
    }

    /// `parse` takes none of the shortcuts that `check` does.
    #[test]
    fn shortcuts_never_change_a_verdict(
        text in "[ +-]?[0-2]{0,3}[. ]?[0-2]{0,3}(e1| |é)?",
        low in "-?[0-2]{1,2}(\\.[0-2])?",
        high in "-?[0-2]{1,3}(\\.[0-2])?",
        count in 1..5,
        kinds in "(In|Ex)(In|Ex)",
    ) {
        let facets = [
            format!("min{}clusive={low}", &kinds[..2]),
            format!("max{}clusive={high}", &kinds[2..]),
            format!("totalDigits={count}"),
            format!("maxLength={count}"),
            "minLength=1".into(),
        ];
        let lists = ["int", "float"].map(|item| Datatype::list(builtin(item)));
        for base in ["decimal", "integer", "double", "string", "token", "NMTOKEN"].map(builtin).iter().chain(&lists) {
            let (datatype, _) = try_restrict(base, &facets.each_ref().map(String::as_str));
            prop_assert_eq!(datatype.check(&text, &()).err(), datatype.parse(&text, &()).err());
        }
    }
}

#[test]
fn a_limit_that_agrees_with_an_inherited_length_is_an_error_only_when_strict() {
    let (base, limit) = (derived("string", &["length=2"]), [FacetSource::new(FacetKind::MaxLength, "2")]);
    assert_eq!([true, false].map(|strict| Datatype::restrict(&base, &limit, strict).1[0].is_warning), [false, true]);
}
