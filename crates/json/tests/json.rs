//! Reading and formatting JSON.

use xmlproof_diagnostics::limits;
use xmlproof_json::format;

#[test]
fn formatting_changes_only_white_space() {
    let json = r#" {"b":[1.50, {}, [ ], "\u00e9, [x]:"],"a" : {"n":null}}"#;
    let indented = "{\n  \"b\": [\n    1.50,\n    {},\n    [],\n    \"\\u00e9, [x]:\"\n  ],\n  \"a\": {\n    \"n\": null\n  }\n}\n";
    assert_eq!(format("a.json", json, 2).unwrap(), indented);
    assert_eq!(format("a.json", indented, 2).unwrap(), indented);
    assert_eq!(format("a.json", indented, 0).unwrap(), "{\"b\":[1.50,{},[],\"\\u00e9, [x]:\"],\"a\":{\"n\":null}}\n");
}

#[test]
fn syntax_errors_name_the_place_and_the_cause() {
    for (json, expected) in [
        ("", "1:1: expected a value, but the JSON ends here"),
        ("{\"é\": 1\r\n \"b\": 2}", "2:2: expected `,` or `}`, but found `\"`"),
        ("{a: 1}", "1:2: expected a key in double quotes, but found `a`"),
        ("[1, 2,\n]", "1:6: JSON allows no comma before a closing bracket"),
        ("[\"open\n]", "1:7: expected the `\"` that closes the string, but the line ends here"),
        (r#""C:\dir""#, "1:5: expected one of `\"\\/bfnrtu` after the backslash, but found `d`"),
        ("[007]", "1:2: a JSON number cannot have a leading zero"),
        ("[1.]", "1:4: expected a digit, but found `]`"),
        ("[NaN]", "1:2: expected a value, but found `N`"),
        ("{} x", "1:4: expected the end of the JSON, but found `x`"),
    ] {
        assert_eq!(format("a.json", json, 2).unwrap_err().to_string(), format!("a.json:{expected}"));
    }
}

#[test]
fn a_trailing_comma_has_a_fix() {
    let json = r#"{"a": [1,]}"#;
    assert_eq!(format("a.json", json, 2).unwrap_err().kept[0].fixes[0].apply(json).unwrap(), r#"{"a": [1]}"#);
}

#[test]
fn nesting_is_accepted_up_to_its_limit() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(format("a.json", &nested(limits::NESTING), 2).is_ok());
    let error = format("a.json", &nested(100 * limits::NESTING), 2).unwrap_err().kept.remove(0);
    assert_eq!((&*error.code, &*error.message), ("limit-exceeded", "the JSON nests deeper than the limit of 10000"));
}
