//! XPath 3.1 over documents that are read, and the optimizer, which must never change a result.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use xmlproof_xpath::Query;

const ORDER: &str = r#"<order xmlns="urn:shop" id="o1"><!-- three --><?sort by="n"?>
  <line n="1"><price>0.10</price></line>
  <line n="2"><price>0.20</price></line>
  <line n="3"><price>12</price></line>
  <note>a &lt;<![CDATA[ b]]></note>
</order>"#;

fn outcome_in(document: &str, text: &str) -> String {
    match Query::new(text).run("order.xml", document) {
        Ok(answers) => answers.into_iter().map(|answer| answer.text).collect::<Vec<_>>().join("|"),
        Err(problems) => problems.kept[0].rule.clone().unwrap_or_default().into(),
    }
}

#[test]
fn version_3() {
    crate::check(include_str!("cases/version3.txt"), |text| outcome_in(ORDER, text));
    assert_eq!(outcome_in(ORDER, "' a ' => normalize-space() => concat('b')"), "ab");
}

#[test]
fn an_assertion_has_none_of_version_3() {
    for text in ["'a' || 'b'", "a ! b", "let $a := 1 return $a", "[1]", "abs#1", "Q{}a"] {
        assert_eq!(crate::fixture::outcome(text), "XPST0003", "{text}");
    }
    for text in ["head(a)", "round(1, 2)", "string-join('a')", "format-number(1, '0')"] {
        assert_eq!(crate::fixture::outcome(text), "XPST0017", "{text}");
    }
}

#[test]
fn nodes_have_their_places_and_prefixes_can_be_replaced() {
    let answers = Query::new("//s:line[2]/@n, count(//line)")
        .with_namespace("s", "urn:shop")
        .with_namespace("", "")
        .run("o.xml", ORDER)
        .unwrap();
    let start = answers[0].location.as_ref().unwrap().range.start;
    assert_eq!((start.line, start.column, &*answers[0].kind), (3, 9, "attribute()"));
    assert_eq!((&*answers[1].text, &answers[1].location), ("0", &None));
}

#[test]
fn a_mistake_is_placed_in_the_query_and_a_malformed_document_in_itself() {
    let mistake = &Query::new("1 + cuont(a)").run_alone().unwrap_err().kept[0];
    assert_eq!(mistake.to_string(), "<xpath>:1:5: there is no function `cuont`");
    assert_eq!(&*Query::new("1").run("a.xml", "<a>").unwrap_err().kept[0].location.file, "a.xml");
}

/// Comparing each pair would take 400 million steps, which is past the budget.
#[test]
fn joins_take_linear_time() {
    // The index is a fast path. Without it the answers must be the same, but each pair is compared.
    let size = if xmlproof_diagnostics::uses_fast_paths() { 20_000 } else { 100 };
    let items: String = (0..size).map(|n| format!("<i id='{n}' ref='{}'/>", n * 7 % size)).collect();
    let document = format!("<r>{items}</r>");
    for join in [
        "every $x in i satisfies $x/@ref = i/@id",
        "every $x in i satisfies i[@id = $x/@ref]",
        "every $x in i satisfies count(/r/i[@id eq $x/@ref and @ref]) = 1",
        "every $x in i satisfies some $y in i satisfies xs:integer($y/@id) = xs:integer($x/@ref)",
        "not(i[not(@ref = ../i/@id)])",
    ] {
        assert_eq!(outcome_in(&document, &format!("r/({join})")), "true", "{join}");
    }
}

const SOURCES: [&str; 5] = ["//i", "/r/g/i", "../i", "../../g/i", "preceding::i"];
const KEYS: [&str; 6] = ["@k", "(@k, @j)", "number(@k)", "normalize-space(@k)", "xs:decimal(@j)", "@k/.."];
const VALUES: [&str; 7] = ["$x/@k", "$x/@j", "number($x/@j)", "'1'", "2", "($x/@k, $x/@j)", "string($x/@k)"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Nothing is kept or indexed for a predicate that reads the position, so that gives the plain result.
    #[test]
    fn kept_results_and_indexes_change_nothing(
        groups in prop::collection::vec(prop::collection::vec((select(&["1", "01", "1.0", "2", " 2", "-0", "0"][..]), 0..3), 0..14), 1..3),
        source in select(&SOURCES[..]),
        key in select(&KEYS[..]),
        value in select(&VALUES[..]),
    ) {
        let items = |group: &Vec<(&str, i32)>| group.iter().map(|(k, j)| format!("<i k='{k}' j='{j}'>{j}</i>")).collect::<String>();
        let document = format!("<r>{}</r>", groups.iter().map(|group| format!("<g>{}</g>", items(group))).collect::<String>());
        let run = |test: String| outcome_in(&document, &format!("for $x in //i return $x/count({source}[{test}])"));
        let plain = run(format!("position() > 0 and (for $n in position() return ({key})[$n > 0] ) = ({value})[position() > 0]"));
        prop_assume!(!plain.starts_with("XP"));
        prop_assert_eq!(run(format!("{key} = {value}")), plain);
    }
}
