//! Mistakes in rule files, and input past the limits.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use xmlproof_schematron::{CheckOptions, check};

use crate::{Rules, rule, schema};

fn marked(content: &str) -> Vec<String> {
    let rules = Rules::of(content);
    rules.marked(&rules.compile(None).diagnostics)
}

#[test]
fn all_mistakes_are_shown_at_their_places() {
    let content = r#"<include href="gone.sch"/><pattern is-a="none"/>
        <pattern><rule context="a["><asert test="1"/><assert/><assert test="1 &lt; 'é' and cuont(b)"/><report test="$x"/><extends rule="r"/></rule></pattern>"#;
    let places =
        [r#"href="gone.sch""#, r#"is-a="none""#, "", r#"<asert test="1"/>"#, "<assert/>", "cuont", "x", r#"rule="r""#];
    assert_eq!(marked(content), places.map(|place| format!("invalid-rules: {place}")));
}

#[test]
fn a_mistake_in_a_parameter_is_shown_there() {
    let content = r#"<pattern abstract="true" id="t"><rule context="a"><assert test="b and $t"/></rule></pattern><pattern is-a="t"><param name="t" value="c or no:d"/></pattern>"#;
    assert_eq!(marked(content), ["invalid-rules: no"]);
}

#[test]
fn an_assertion_that_would_be_ignored_is_a_mistake() {
    let content = r#"<assert xmlns="" test="0"/><xsl:if test="1"><assert test="0"/></xsl:if>"#;
    assert_eq!(
        marked(&rule("a", content)),
        [r#"invalid-rules: <assert xmlns="" test="0"/>"#, r#"invalid-rules: <xsl:if test="1">"#]
    );
}

#[test]
fn a_variable_is_declared_once() {
    let (first, second) = (r#"<let name="v" value="1"/>"#, r#"<let name="v" value="2"/>"#);
    for content in [rule("a", &[first, second].concat()), format!("{first}<pattern>{second}</pattern>")] {
        assert_eq!(marked(&content), [format!("invalid-rules: {second}")]);
    }
}

#[test]
fn a_rule_that_an_earlier_one_shadows_is_pointed_out() {
    for (first, second, is_shadowed) in [
        ("a", "b/a[@x]", true),
        ("* | @x", "a | b", true),
        ("//b/a", "/c/b/a", true),
        ("a[@x]", "a[@x][c]", true),
        ("a[@x]", "a", false),
        ("b/a", "b//a", false),
        ("/a", "a", false),
        ("a", "a | b", false),
        ("*", "@a", false),
        ("/b/a", "/c/b/a", false),
    ] {
        let content = format!(
            r#"<pattern><rule context="{first}"/><rule context="{second}"><assert test="1"/></rule></pattern>"#
        );
        let expected = is_shadowed.then(|| format!(r#"shadowed-rule: context="{second}""#));
        assert_eq!(marked(&content), Vec::from_iter(expected), "{first}, then {second}");
    }
}

#[test]
fn a_name_that_has_a_prefix_elsewhere_is_pointed_out() {
    assert_eq!(
        marked(&(r#"<ns prefix="o" uri="urn:o"/>"#.to_owned() + &rule("o:line", r#"<assert test="o:id and line"/>"#))),
        ["unprefixed-name: line"]
    );
}

#[test]
fn circles_are_refused() {
    let extends = r#"<pattern><rule abstract="true" id="r"><extends rule="r"/><extends rule="r"/></rule><rule context="a"><extends rule="r"/></rule></pattern>"#;
    for content in [extends, r#"<include href="main.sch"/><include href="main.sch"/>"#] {
        assert_eq!(
            Rules::of(content).compile(None).diagnostics.kept.iter().map(|one| &*one.code).collect::<Vec<_>>(),
            ["limit-exceeded"]
        );
    }
    let variables = r#"<let name="a" value="$b"/><let name="b" value="$a"/><xsl:function name="u:f"><xsl:sequence select="1 + u:f()"/></xsl:function>"#;
    let found = Rules::of(&(variables.to_owned() + &rule("a", r#"<assert test="$a"/><assert test="u:f()"/>"#)))
        .messages("<a/>");
    assert!(found[0].contains("its own value") && found[1].contains("limit of 700 KB"), "{found:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Puts one word of a rule set in place of another.
    #[test]
    fn damaged_rules_give_diagnostics_and_never_a_panic(from: Index, to: Index) {
        let text = schema(&[crate::xslt::DECLARATIONS, &rule("a[@n]", r#"<let name="v" value="u:digits(@n)"/><report test="key('k', @n)"><value-of select="$v, u:words(.), u:groups(..)"/></report>"#)].concat());
        let mut words: Vec<_> = text.split_inclusive(['"', ' ', '(', '<']).collect();
        let (from, to) = (from.index(words.len()), to.index(words.len()));
        words[to] = words[from];
        let rules = Rules(vec![("r.sch", words.concat())]);
        let compilation = rules.compile(None);
        rules.marked(&compilation.diagnostics);
        if let Some(set) = &compilation.rules {
            prop_assert!(check(&[set], "d.xml", &"<r><a n='12'>x y</a></r>".into(), &rules.files(), &CheckOptions::default()).is_read);
        }
    }
}
