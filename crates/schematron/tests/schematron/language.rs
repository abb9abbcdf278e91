//! The elements of ISO Schematron.

use xmlproof_schematron::CheckOptions;

use crate::{Rules, rule, schema};

const SAY_NAME: &str = r#"<report test="true()"><name/></report>"#;

#[test]
fn only_the_first_rule_of_a_pattern_applies_to_a_node() {
    let rules = Rules::of(
        r#"<pattern><rule context="a[@x]"><report test="1">first</report></rule><rule context="a"><report test="1">second</report></rule></pattern>
           <pattern><rule context="a[@x]"><report test="1">other</report></rule></pattern>"#,
    );
    assert_eq!(rules.messages("<r><a x=''/><a/></r>"), ["first", "other", "second"]);
}

#[test]
fn contexts_are_patterns_of_xslt() {
    let document = "<r><a id='1'><b/><c><b/></c></a><a id='2'><!--n--><?p?><b>t</b><b/></a></r>";
    for (context, expected) in [
        ("/", 1),
        ("/r", 1),
        ("/a", 0),
        ("a/b", 3),
        ("a//b", 4),
        ("//b", 4),
        ("b[2]", 1),
        ("b[last()]", 3),
        ("a[@id = 2]/b", 2),
        ("@id", 2),
        ("a//@*", 2),
        ("c | a/b | b", 5),
        ("(a | c)/b[1]", 3),
        ("//b except //c/b", 3),
        ("text()", 1),
        ("comment() | processing-instruction()", 2),
        ("*[starts-with(name(), 'b') and not(node())]", 3),
        ("b[count(../b[. = current()]) = 1]", 4),
        ("r//a[2]//b", 2),
    ] {
        let rules = Rules::of(&(rule(context, SAY_NAME) + &rule("r", "")));
        assert_eq!(rules.check(document).len(), expected, "{context}");
    }
}

#[test]
fn parameters_are_replaced_with_the_longest_name_first() {
    let rules = Rules::of(
        r#"<pattern abstract="true" id="t"><rule context="$Item_line"><assert test="$Item"><value-of select="$Item_line"/></assert></rule></pattern>
           <pattern is-a="t"><param name="Item " value="@n"/><param name="Item_line" value="line"/></pattern>"#,
    );
    assert_eq!(rules.messages("<r><line n='1'/><line><line n='2'>in</line></line></r>"), ["in"]);
}

#[test]
fn includes_and_extensions_are_followed() {
    let rules = Rules::of(r#"<include href="../parts/all.sch#p"/><pattern><rule abstract="true" id="base"><assert test="@id">no id</assert></rule></pattern>"#)
        .with("parts/all.sch", &schema(r#"<pattern id="p"><rule context="a"><extends rule="base"/><extends href="more.sch"/></rule></pattern>"#))
        .with("parts/more.sch", r#"<rule NAMESPACES><assert test="b">no b</assert></rule>"#);
    assert_eq!(rules.messages("<a/>"), ["no id", "no b"]);
    assert_eq!(rules.compile(None).files, ["rules/main.sch", "parts/all.sch", "parts/more.sch"]);
}

#[test]
fn a_phase_chooses_patterns_and_brings_variables() {
    let pattern =
        |id| format!(r#"<pattern id="{id}"><rule context="a"><report test="1">{id}</report></rule></pattern>"#);
    let text = schema(&format!(
        r#"<phase id="one"><active pattern="p"/></phase><phase id="two"><active pattern="q"/></phase>{}{}"#,
        pattern("p"),
        pattern("q")
    ));
    let rules = Rules(vec![("r.sch", text.replace("queryBinding", "defaultPhase='one' queryBinding"))]);
    for (phase, expected) in [(None, "p"), (Some("#DEFAULT"), "p"), (Some("two"), "q"), (Some("#ALL"), "pq")] {
        let found = rules.run("<a/>", phase, CheckOptions::default()).diagnostics.kept;
        assert_eq!(found.iter().map(|one| &*one.message).collect::<String>(), expected);
    }
    assert_eq!(rules.compile(Some("tow")).diagnostics.kept[0].help.as_deref(), Some("expected `one`, `two` or `#ALL`"));
}

#[test]
fn a_variable_is_evaluated_when_it_is_first_needed() {
    let content = r#"<let name="bad" value="xs:date('x')"/><let name="n" value="@n + $later"/><report test="$n = 3 or $bad"><value-of select="$n"/></report>"#;
    let rules = Rules::of(&(rule("a", content) + r#"<pattern><let name="later" value="count(//a)"/></pattern>"#));
    assert_eq!(rules.messages("<a n='2'/>"), ["3"]);
}

#[test]
fn without_a_query_binding_values_are_converted_as_in_xpath_1() {
    let says = r#"<report test="b &lt; '10' and not(c &gt; 0) and b = true()"><value-of select="b"/>,<value-of select="b * 1000000"/>,<value-of select="concat(b, 1 div 0, sum(c))"/></report>"#;
    let rules = Rules(vec![("r.sch", schema(&rule("a", says)).replace(r#" queryBinding="xslt2""#, ""))]);
    assert_eq!(rules.messages("<a><b>9</b><b>11</b><c>x</c></a>"), ["9,9000000,9InfinityNaN"]);
}

#[test]
fn a_code_list_is_searched_as_contains_would() {
    let rules = Rules::of(&rule(
        "c",
        r#"<report test="contains('X A B ', concat(' ', ., ' '))"><value-of select="."/></report>"#,
    ));
    assert_eq!(rules.messages("<r><c>A</c><c>X</c><c>A B</c><c/><c>B</c></r>"), ["A", "A B", "B"]);
}

#[test]
fn other_documents_are_read_only_from_the_folder_of_the_rules() {
    let reads = |location: &str| {
        let rules =
            Rules::of(&rule("a", &format!(r#"<report test="1"><value-of select="doc({location})"/></report>"#)));
        rules
            .with("rules/lists/c.xml", "<c>code</c>")
            .with("private.xml", "<c>private</c>")
            .messages("<a to='../private.xml' in='lists/c.xml'/>")
            .remove(0)
    };
    assert_eq!([reads("'lists/c.xml'"), reads("@in")], ["code", "code"]);
    for outside in ["'../private.xml'", "@to", "'lists/../../private.xml'", "'/private.xml'"] {
        assert!(reads(outside).contains("only files in or below their own folder"), "{outside}");
    }
}

#[test]
fn a_pattern_can_be_for_other_documents() {
    let rules = Rules::of(
        r#"<pattern documents="a/@part"><rule context="b"><assert test="@id">no id</assert></rule></pattern>"#,
    )
    .with("rules/b.xml", "<r>\n<b/></r>");
    assert_eq!(rules.check("<a part='b.xml'/>")[0].to_string(), "rules/b.xml:2:1: no id");
}

#[test]
fn a_payload_is_checked_as_a_document_of_its_own() {
    let rules = Rules::of(
        &(r#"<ns prefix="o" uri="urn:o"/>"#.to_owned()
            + &rule("/o:order", r#"<assert test="count(//o:line) = 1">one line</assert>"#)),
    );
    let orders = "<order xmlns='urn:o'><line/></order>\n<order xmlns='urn:o'/>";
    let found = rules.check(&format!(
        "<e:Envelope xmlns:e='http://schemas.xmlsoap.org/soap/envelope/'><e:Body>{orders}</e:Body></e:Envelope>"
    ));
    assert_eq!(
        (found.len(), found[0].to_string(), found[0].path.as_deref()),
        (1, "rules/d.xml:2:1: one line".into(), Some("/e:Envelope/e:Body/order"))
    );

    let batch = format!("<batch>{orders}</batch>");
    assert_eq!(rules.check(&batch)[0].code, "no-rule-applied");
    assert_eq!(
        rules.run(&batch, None, CheckOptions { payload: true, ..Default::default() }).diagnostics.kept[0].message,
        "one line"
    );
}
