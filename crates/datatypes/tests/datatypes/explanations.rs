//! How violations are worded and repaired.

use xmlproof_datatypes::{Datatype, Explanation};

use crate::{builtin, derived};

fn explain(datatype: &Datatype, text: &str) -> Explanation {
    datatype.explain(&datatype.check(text, &()).unwrap_err(), text, "<a>")
}

#[test]
fn each_kind_of_violation_says_what_was_found_and_expected() {
    let cases = [
        (derived("string", &["enumeration=pending", "enumeration=shipped"]), "shiped"),
        (builtin("date"), "2023-02-29"),
        (builtin("boolean"), "yes"),
        (builtin("int"), ""),
        (builtin("byte"), "300"),
        (derived("date", &["minExclusive=2020-01-01"]), "2019-05-01"),
        (derived("decimal", &["fractionDigits=2"]), "7.125"),
        (derived("token", &["maxLength=3"]), " a \n bc "),
        (derived("string", &["pattern=ORD-[0-9]{4,9}"]), "ord-1"),
        (builtin("dateTimeStamp"), "2024-01-01T00:00:00"),
        (builtin("QName"), "p:x"),
        (Datatype::list(builtin("float")), "1 2,5"),
        (Datatype::union([builtin("nonNegativeInteger"), derived("token", &["enumeration=unbounded"])]), "many"),
    ];
    let lines = cases.map(|(datatype, text)| {
        let Explanation { code, rule, message, help, .. } = explain(&datatype, text);
        format!("{} ({rule}): {message}\n    {}", code.name, help.unwrap_or_default())
    });
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn an_explanation_points_at_the_facet_and_the_item() {
    let list = Datatype::list(derived("int", &["minInclusive=0", "maxInclusive=9"]));
    let Explanation { origin, item, .. } = explain(&list, " 1  10 3");
    assert_eq!((origin, item), (Some(1), Some(4..6)));
}

#[test]
fn clear_mistakes_are_repaired_and_ambiguous_ones_are_not() {
    for (datatype, text, repaired) in [
        (builtin("decimal"), "12,50", Some("12.50")),
        (builtin("decimal"), "1.234,5", Some("1234.5")),
        (builtin("decimal"), "1,234.5", Some("1234.5")),
        (builtin("decimal"), "1,234", None),
        (builtin("int"), "5.0", Some("5")),
        (builtin("int"), "5.5", None),
        (builtin("double"), "-Infinity", Some("-INF")),
        (builtin("boolean"), "True", Some("true")),
        (builtin("date"), "31/01/2024", Some("2024-01-31")),
        (builtin("date"), "03/04/2024", None),
        (builtin("dateTime"), "2024-01-31 9:30+0100", Some("2024-01-31T09:30:00+01:00")),
        (builtin("language"), "en_GB", Some("en-GB")),
        (derived("string", &["pattern=[A-Z]{3}"]), "sek\n", Some("SEK")),
        (derived("string", &["enumeration=pending", "enumeration=shipped"]), "shiped", Some("shipped")),
    ] {
        assert_eq!(explain(&datatype, text).replacement.as_deref(), repaired, "{text}");
    }
}
