//! What holds for any JSON.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use xmlproof_convert::{ToXml, ToXmlOptions, to_json, to_xml};

use crate::support::{in_chunks, options, wrapped};

fn config() -> Config {
    Config { cases: 1500, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// A JSON string made of up to four of `pieces`.
fn string(pieces: &'static [&str]) -> impl Strategy<Value = String> + Clone {
    prop::collection::vec(select(pieces), 0..4).prop_map(|pieces| format!("\"{}\"", pieces.concat()))
}

const NAME_PIECES: &[&str] = &["a", "é", "_x", "_", "0041", "0001F600", " ", "1", ":", "😀", "\\udb80\\udc00", "value"];
const TEXT_PIECES: &[&str] = &["a", " ", "<", "&", "]]>", "\\\"", "\\r", "\\n", "\\t", "😀", "\\ud83d\\ude00"];
const SPECIAL_KEYS: &[&str] =
    &["@a", "@", "#text", "@xmlns", "@xmlns:p", "@xmlns:", "@xmlns:xsi", "@p:a", "p:a", "@xsi:nil", "xmlns:a"];
const ODD_SCALARS: &[&str] = &["null", "true", "-0", "1.50E+3", r#""\u0000""#, r#""\ud800""#, r#""urn:p""#];

fn any_json() -> impl Strategy<Value = String> {
    let scalar = prop_oneof![4 => string(TEXT_PIECES), 1 => select(ODD_SCALARS).prop_map(String::from)];
    scalar.prop_recursive(4, 24, 4, |inner| {
        let key = prop_oneof![string(NAME_PIECES), select(SPECIAL_KEYS).prop_map(|key| format!("\"{key}\""))];
        let member = (key, inner.clone()).prop_map(|(key, value)| format!("{key}: {value}"));
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(|items| format!("[{}]", items.join(",\r\n"))),
            prop::collection::vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(", "))),
        ]
    })
}

/// JSON in which no two values have the same XML: strings, and containers that are not empty and have no key `value`.
fn distinct_json() -> impl Strategy<Value = serde_json::Value> {
    let parse = |text: String| serde_json::from_str::<String>(&text).unwrap();
    string(TEXT_PIECES).prop_map(parse).prop_map(Into::into).prop_recursive(4, 24, 4, move |inner| {
        let key = string(NAME_PIECES).prop_map(parse).prop_filter("a wrapper", |key| key != "value");
        prop_oneof![
            prop::collection::vec(inner.clone(), 1..4).prop_map(Into::into),
            prop::collection::vec((key, inner), 1..4).prop_map(serde_json::Value::from_iter),
        ]
    })
}

fn any_options() -> impl Strategy<Value = ToXmlOptions> {
    (select(&["wrap", "repeat"][..]), select(&["empty", "omit", "nil"][..]), any::<bool>(), 0..3).prop_map(
        |(arrays, null, ragged, indent)| {
            options(&format!(r#""arrays": "{arrays}", "null": "{null}", "allowRagged": {ragged}, "indent": {indent}"#))
        },
    )
}

/// `json` with one character removed, which often breaks it.
fn damaged(json: &str, place: prop::sample::Index) -> String {
    let mut damaged = json.to_owned();
    damaged.remove(json.floor_char_boundary(place.index(json.len())));
    damaged
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_json_gives_well_formed_xml_or_a_placed_error(json in any_json(), options in any_options()) {
        match to_xml("a.json", &json, &options).into_result() {
            Ok(xml) => {
                prop_assert!(roxmltree::Document::parse(&xml).is_ok(), "{xml}");
                prop_assert!(xmlproof_xml::check("a.xml", xml.as_str()).is_valid(), "{xml}");
            }
            Err(mut errors) => {
                let error = errors.kept.swap_remove(errors.kept.iter().position(|error| error.is_error()).unwrap());
                prop_assert!(error.path.is_some_and(|path| error.message.starts_with(&path)));
                prop_assert!(json.get(error.location.range.span().indices()).is_some_and(|text| !text.is_empty()));
            }
        }
    }

    #[test]
    fn the_result_does_not_depend_on_the_chunks(
        lines in prop::collection::vec(any_json(), 1..3), place: prop::sample::Index, size in 1..9_usize,
    ) {
        for json in [lines.join("\r\n"), damaged(&lines.join("\r\n"), place)] {
            let whole = to_xml("a.json", &json, &options(""));
            let cut = in_chunks(ToXml::new("a.json", &options("")), json.as_bytes(), size);
            prop_assert_eq!((cut.output, cut.diagnostics), (whole.output, whole.diagnostics));
        }
    }

    #[test]
    fn the_parser_accepts_what_serde_json_accepts(json in any_json(), place: prop::sample::Index) {
        let json = damaged(&json, place);
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(&json).is_ok();
        prop_assert_eq!(xmlproof_json::format("a.json", &json, 2).is_ok(), is_json);
    }

    #[test]
    fn to_json_undoes_to_xml(json in distinct_json()) {
        let xml = to_xml("a.json", json.to_string(), &options(r#""allowRagged": true, "indent": 2"#)).into_result()?;
        let back = to_json("a.xml", xml, &wrapped()).into_result()?;
        prop_assert_eq!(serde_json::from_str::<serde_json::Value>(&back)?, json);
    }
}
