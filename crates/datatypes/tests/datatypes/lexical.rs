//! Which texts the built-in types take.

use xmlproof_datatypes::{Builtin, Datatype, Scope, Version};

use crate::{assert_verdicts, builtin};

#[test]
fn every_builtin_takes_its_example_and_follows_its_base() {
    for (index, &each) in Builtin::ALL.iter().enumerate() {
        assert_eq!((each as usize, Builtin::from_name(each.name())), (index, Some(each)));
        assert!(each.base().is_none_or(|base| base < each));
        let verdict = Datatype::builtin(each, each.since()).check(each.example(), &());
        assert_eq!(verdict.is_ok(), each != Builtin::Error, "{each}");
    }
}

#[test]
fn numbers() {
    assert_verdicts(
        &builtin("decimal"),
        &["1.", ".5", "+0", "-0.0", "\n 12.50\t"],
        &["", ".", "-", "1e3", "1 2", "1,5"],
    );
    assert_verdicts(&builtin("integer"), &["-007", "123456789012345678901234567890"], &["1.0", "1.", "+", "٣"]);
    assert_verdicts(&builtin("byte"), &["-128", "127", "+0000000000000000000000127"], &["128", "-129"]);
    assert_verdicts(&builtin("unsignedLong"), &["18446744073709551615", "-0"], &["18446744073709551616", "-1"]);
    assert_verdicts(&builtin("positiveInteger"), &["1"], &["0", "-0", "-1"]);
    assert_verdicts(&builtin("double"), &["1e999", "-.5E-3", "INF", "NaN"], &["e3", "1e", "inf", "-NaN", "0x1", ""]);
    assert_verdicts(&builtin("boolean"), &["true", " 0 "], &["TRUE", "01", ""]);
}

#[test]
fn dates_and_times() {
    let valid = ["2024-02-29T24:00:00", "-12345-01-31T23:59:59.1234567890123456789012+14:00"];
    let invalid = ["2023-02-29T00:00:00", "2024-01-01T24:00:01", "2024-01-01T00:00:60", "2024-01-01T00:00:00+14:01"];
    assert_verdicts(&builtin("dateTime"), &valid, &invalid);
    assert_verdicts(&builtin("date"), &["2000-02-29Z"], &["1900-02-29", "02024-01-01", "224-01-01", "2024-1-01"]);
    assert_verdicts(&builtin("time"), &["00:00:00.0"], &["00:00", "00:00:00.", "00:60:00"]);
    assert_verdicts(&builtin("gMonthDay"), &["--02-29"], &["--02-30", "--04-31"]);
    assert_verdicts(&builtin("gMonth"), &["--12-05:00"], &["--12--", "--13"]);
    assert_verdicts(&builtin("gDay"), &["---31"], &["---32", "---00"]);
    assert_verdicts(&builtin("dateTimeStamp"), &["2024-01-01T00:00:00Z"], &["2024-01-01T00:00:00"]);
}

#[test]
fn durations() {
    let invalid = ["P", "PT", "P1DT", "P1M1Y", "P1H", "PT1D", "P1.5D", "PT1.S", "+P1D", "P-1D", "PT1HT1M"];
    assert_verdicts(&builtin("duration"), &["-P1Y2M3DT4H5M6.7S", "PT1M", "P99999999999999999999999Y"], &invalid);
    assert_verdicts(&builtin("yearMonthDuration"), &["P1Y2M"], &["P1D", "PT1M"]);
    assert_verdicts(&builtin("dayTimeDuration"), &["P1DT2M"], &["P1M"]);
}

#[test]
fn octets_and_names() {
    assert_verdicts(&builtin("hexBinary"), &["", "0aFF"], &["0", "0g", "0a FF"]);
    assert_verdicts(
        &builtin("base64Binary"),
        &["", "QQ==", "Q U\nI =", "QUJD"],
        &["QR==", "QUJ=", "Q===", "QQ=A", "QQ"],
    );
    assert_verdicts(&builtin("language"), &["en", "x-klingon-1"], &["", "en_GB", "1a", "en-", "abcdefghi"]);
    assert_verdicts(&builtin("NCName"), &["café", " a "], &["a:b", "1a", "a b", ""]);
    assert_verdicts(&builtin("NMTOKENS"), &["1a\tb:c"], &["", " ", "a,b"]);
}

#[test]
fn the_versions_differ() {
    let differences = [
        (Builtin::GYear, "0000"),
        (Builtin::Float, "+INF"),
        (Builtin::AnyUri, "100%"),
        (Builtin::AnyUri, "a#b#c"),
        (Builtin::AnyUri, ":a"),
        (Builtin::AnyUri, "/a[1]"),
    ];
    for (each, text) in differences {
        assert_verdicts(&Datatype::builtin(each, Version::V1_0), &[], &[text]);
        assert_verdicts(&Datatype::builtin(each, Version::V1_1), &[text], &[]);
    }
    let uris = ["", "../é b.xml#top", "http://[::1]/a?b[]=%20", "urn:a:b", r"C:\data"];
    assert_verdicts(&Datatype::builtin(Builtin::AnyUri, Version::V1_0), &uris, &[]);
}

#[test]
fn qualified_names_resolve_in_their_scope() {
    struct Prefixes;
    impl Scope for Prefixes {
        fn namespace(&self, prefix: &str) -> Option<&str> {
            matches!(prefix, "" | "a").then_some("urn:a")
        }
        fn has_notation(&self, namespace: &str, local: &str) -> bool {
            (namespace, local) == ("urn:a", "png")
        }
    }
    let value = |text| builtin("QName").parse(text, &Prefixes);
    assert!(value("a:x").unwrap().equals(&value("x").unwrap()));
    assert!(value("xml:lang").is_ok() && value("b:x").is_err() && value(":x").is_err());
    assert!(builtin("NOTATION").check("a:png", &Prefixes).is_ok());
    assert!(builtin("NOTATION").check("a:gif", &Prefixes).is_err());
}

#[test]
fn identifiers_are_found_through_lists_and_unions() {
    let datatype = Datatype::list(Datatype::union([builtin("int"), builtin("IDREF")]));
    let mut found = Vec::new();
    datatype.check_identifiers(" a 1 b", &(), &mut |kind, name| found.push((kind, name.to_owned()))).unwrap();
    assert!(datatype.has_identifiers() && !builtin("NCName").has_identifiers());
    assert_eq!(found, [(Builtin::IdRef, "a".into()), (Builtin::IdRef, "b".into())]);
}
