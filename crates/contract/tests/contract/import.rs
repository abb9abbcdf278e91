use std::fs;
use std::path::Path;

use serde_json::Value;
use xmlproof_contract::{Contract, ImportOptions, Imported, Outcome, import, lint};
use xmlproof_xsd::{CompileOptions, Files, Schema};

use crate::support::{compilation, compile, findings, test, xsd};

fn imported(xsd: &str, options: &ImportOptions) -> Imported {
    import(&compilation(xsd), options).unwrap()
}

/// A schema whose one root `r` has the complex type `content`, beside `definitions`.
fn record(content: &str, definitions: &str) -> String {
    xsd("", &format!("<xs:element name='r'><xs:complexType>{content}</xs:complexType></xs:element>{definitions}"))
}

/// Requires that each of `valid` passes the XSD and its contract, and that each of `invalid` passes neither.
#[track_caller]
fn holds(xsd: &str, valid: &[&str], invalid: &[&str]) {
    let schema = compile(xsd);
    let yaml = imported(xsd, &ImportOptions { root: Some("r".into()), ..ImportOptions::default() }).yaml;
    assert_eq!(lint("c.yaml", &yaml).diagnostics, []);
    let contract = Contract::read("c.yaml", &yaml).unwrap();
    compile(&contract.export(None).unwrap().xsd);
    for inside in valid.iter().chain(invalid) {
        let xml = format!("<r xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' xmlns:o='urn:other'>{inside}</r>");
        let report = test(&contract, &xml);
        let verdicts = [schema.validate("r.xml", xml.as_str()).is_valid(), report.result() == Outcome::Passed];
        assert_eq!(verdicts, [valid.contains(inside); 2], "{inside}: {:?}\n{yaml}", findings(&report));
    }
}

/// [`holds`] for values of an element that restricts `base` by `facets`.
#[track_caller]
fn restricts(base: &str, facets: &str, valid: &[&str], invalid: &[&str]) {
    let types = format!(
        "<xs:simpleType name='T'><xs:restriction base='{base}'>{facets}</xs:restriction></xs:simpleType>{LOWER}"
    );
    let wrap = |values: &[&str]| values.iter().map(|value| format!("<v>{value}</v>")).collect::<Vec<_>>();
    let (valid, invalid) = (wrap(valid), wrap(invalid));
    let borrow = |texts| Vec::from_iter(<[String]>::iter(texts).map(String::as_str));
    holds(
        &record("<xs:sequence><xs:element name='v' type='T'/></xs:sequence>", &types),
        &borrow(&valid),
        &borrow(&invalid),
    );
}

const LOWER: &str = "<xs:simpleType name='Lower'><xs:restriction base='xs:string'><xs:pattern value='[a-z]*'/></xs:restriction></xs:simpleType>";

#[test]
fn patterns_are_translated_and_those_of_base_types_kept() {
    restricts("xs:string", r"<xs:pattern value='\d\w$^'/>", &["١é$^"], &["1_$^", "1a"]);
    restricts(
        "xs:string",
        r"<xs:pattern value='\i[a-z-[aeiou]]\p{IsGreek}'/><xs:pattern value='x'/>",
        &["_bλ", "x"],
        &["_aλ"],
    );
    restricts("xs:string", "<xs:pattern value='a{1,2000}'/>", &[&"a".repeat(1500)], &["b"]);
    restricts("Lower", "<xs:pattern value='..'/>", &["ab"], &["abc", "AB"]);
    restricts("xs:int", r"<xs:pattern value='\d'/>", &["1"], &["x"]);
}

#[test]
fn whitespace_is_read_as_the_xsd_reads_it() {
    restricts("xs:string", "<xs:minLength value='2'/>", &[" a", "  "], &["a"]);
    restricts("xs:token", "<xs:enumeration value='a b'/>", &[" a\n  b "], &["ab"]);
    restricts("xs:string", "<xs:whiteSpace value='collapse'/><xs:maxLength value='3'/>", &["a    b"], &["a bc"]);
    restricts("xs:normalizedString", "<xs:enumeration value=' a b'/>", &["\ta\nb"], &["a b"]);
}

#[test]
fn values_keep_their_meaning() {
    restricts(
        "xs:decimal",
        "<xs:maxInclusive value='999999999999999999.99'/>",
        &["999999999999999999.99"],
        &["1000000000000000000"],
    );
    restricts("xs:float", "<xs:enumeration value='0.1'/><xs:enumeration value='1E-1'/>", &["0.100000001"], &["0.2"]);
    restricts("xs:double", "<xs:enumeration value='NaN'/><xs:enumeration value='1'/>", &["NaN"], &["x"]);
    restricts("xs:hexBinary", "<xs:length value='2'/><xs:enumeration value='ABCD'/>", &["abcd"], &["ab"]);
    restricts("xs:base64Binary", "<xs:maxLength value='1'/>", &["YQ=="], &[]);
    restricts("xs:duration", "<xs:minInclusive value='P1D'/><xs:enumeration value='P1D'/>", &["PT24H"], &[]);
    restricts("xs:string", "<xs:enumeration value='${HOME}'/>", &["${HOME}"], &[]);
    restricts(
        "xs:string",
        "<xs:enumeration value='1_000'/><xs:enumeration value='a: #b'/><xs:enumeration value=''/>",
        &["1_000", "a: #b", ""],
        &["1000"],
    );
}

#[test]
fn an_empty_element_takes_its_default() {
    let content = "<xs:sequence><xs:element name='n' type='xs:int' default='3'/><xs:element name='s' type='xs:string' fixed='v'/></xs:sequence>";
    holds(&record(content, ""), &["<n/><s/>", "<n>4</n><s>v</s>"], &["<n/><s>w</s>", "<s/>"]);
}

#[test]
fn an_element_declared_twice_is_one_property() {
    let twice = "<xs:sequence><xs:element name='a' type='xs:int'/><xs:element name='b'/><xs:element name='a' type='xs:int' minOccurs='0'/></xs:sequence>";
    holds(
        &record(twice, ""),
        &["<a>1</a><b/><a>2</a>"],
        &["<a>1</a><b/><a>x</a>", "<b/>", "<a>1</a><a>1</a><b/><a>1</a>"],
    );
}

#[test]
fn substitutes_are_optional_properties_beside_their_head() {
    let group =
        "<xs:element name='head' type='xs:decimal'/><xs:element name='member' type='xs:int' substitutionGroup='head'/>";
    let content = "<xs:sequence><xs:element ref='head' minOccurs='2' maxOccurs='2'/></xs:sequence>";
    holds(
        &record(content, group),
        &["<head>1.5</head><member>1</member>"],
        &["<member>1.5</member><member>1</member>"],
    );
}

#[test]
fn content_that_a_wildcard_admits_is_not_mistaken_for_a_property_or_a_record() {
    let content = "<xs:sequence><xs:any namespace='##other' processContents='skip'/><xs:element name='n' type='xs:int'/></xs:sequence>";
    holds(&record(content, ""), &["<o:n>x</o:n><n>1</n>", "<o:r/><n>1</n>"], &["<o:n>1</o:n>"]);
}

#[test]
fn a_wildcard_that_admits_a_declared_name_loosens_it_only_if_it_can_come_first() {
    let (any, declared) = ("<xs:any processContents='skip'/>", "<xs:element name='n' type='xs:int'/>");
    holds(&record(&format!("<xs:sequence>{any}{declared}</xs:sequence>"), ""), &["<n>x</n><n>1</n>"], &[]);
    holds(
        &record(&format!("<xs:sequence>{declared}{any}</xs:sequence>"), ""),
        &["<n>1</n><n>x</n>"],
        &["<n>x</n><n/>"],
    );
}

#[test]
fn what_an_extension_adds_is_not_mistaken_for_a_property() {
    let types = "<xs:complexType name='B'><xs:sequence><xs:element name='n' type='xs:int' minOccurs='2' maxOccurs='2'/><xs:element name='m' type='xs:int'/></xs:sequence></xs:complexType>
        <xs:complexType name='D'><xs:complexContent><xs:extension base='B'><xs:sequence><xs:element name='n' type='xs:int'/></xs:sequence>
        <xs:attribute name='m'/></xs:extension></xs:complexContent></xs:complexType>";
    let valid = "<b xsi:type='D' m='x'><n>1</n><n>2</n><m>0</m><n>3</n></b>";
    holds(
        &record("<xs:sequence><xs:element name='b' type='B'/></xs:sequence>", types),
        &[valid],
        &["<b><n>1</n><m>0</m></b>"],
    );
}

#[test]
fn a_differently_typed_namesake_is_part_of_its_record() {
    let content = "<xs:sequence><xs:element name='r' type='xs:int'/></xs:sequence>";
    holds(&record(content, ""), &["<r>1</r>"], &["<r>x</r>"]);
    holds(&xsd("", "<xs:element name='r' type='xs:int'/>"), &["1"], &["x", ""]);
}

const TREE: &str = "<xs:complexType name='Node'><xs:sequence><xs:element name='n' type='xs:int'/><xs:element name='kid' type='Node' minOccurs='0'/></xs:sequence></xs:complexType>
    <xs:element name='r' type='Node'/>";

#[test]
fn recursion_is_followed_for_a_while_and_then_reported_at_its_place() {
    holds(&xsd("", TREE), &["<n>1</n><kid><n>2</n></kid>"], &["<n>1</n><kid><n>2</n><kid/></kid>"]);
    let [loss] = &imported(&xsd("", TREE), &ImportOptions::default()).losses[..] else { panic!("one kind of loss") };
    assert!(loss.to_string().ends_with("so the repetition is an object without properties: r.kid.kid.kid"));
    assert_eq!(
        loss.warnings[0].location.range.start.offset as usize,
        xsd("", TREE).find("xs:element name='kid'").unwrap()
    );
}

#[test]
fn shared_types_expand_breadth_first_within_the_budget() {
    let level = |n: usize| {
        format!(
            "<xs:complexType name='T{n}'><xs:sequence><xs:element name='a' type='T{0}'/><xs:element name='b' type='T{0}'/></xs:sequence></xs:complexType>",
            n + 1
        )
    };
    let schema = xsd(
        "",
        &format!(
            "<xs:element name='r' type='T0'/><xs:complexType name='T100'/>{}",
            (0..100).map(level).collect::<String>()
        ),
    );
    let small = imported(&schema, &ImportOptions { max_properties: 7, ..ImportOptions::default() });
    assert_eq!(small.losses[0].paths, ["r.a.a", "r.a.b", "r.b.a", "r.b.b"]);
    assert_eq!(imported(&schema, &ImportOptions::default()).yaml.matches("- name:").count(), 5_001);
}

#[test]
fn a_root_that_refers_to_itself_is_still_a_root() {
    let schema = record("<xs:sequence><xs:element ref='r' minOccurs='0'/></xs:sequence>", "<xs:element name='other'/>");
    let yaml = imported(&schema, &ImportOptions::default()).yaml;
    assert_eq!(
        yaml.lines().filter(|line| line.starts_with("- name")).collect::<Vec<_>>(),
        ["- name: r", "- name: other"]
    );
    let error =
        import(&compilation(&schema), &ImportOptions { root: Some("othre".into()), ..ImportOptions::default() });
    assert_eq!(error.unwrap_err()[0].help.as_deref(), Some("did you mean `other`?"));
}

#[test]
fn a_member_of_a_substitution_group_is_no_root() {
    let parts = "<xs:element name='head' abstract='true'/><xs:element name='member' substitutionGroup='head'/>";
    let schema = record("<xs:sequence><xs:element ref='head'/></xs:sequence>", parts);
    let yaml = imported(&schema, &ImportOptions::default()).yaml;
    assert_eq!(yaml.lines().filter(|line| line.starts_with("- name")).collect::<Vec<_>>(), ["- name: r"]);
}

/// The first thing that `expected` says and `ours` does not. Patterns may be spelt otherwise.
fn lacks(expected: &Value, ours: &Value) -> Option<String> {
    match expected {
        Value::Object(entries) => entries
            .iter()
            .filter(|(key, _)| *key != "pattern" || ours[*key].is_null())
            .find_map(|(key, inner)| Some(format!("{}/{key}{}", expected["name"], lacks(inner, &ours[key])?))),
        Value::Array(items) => items.iter().find_map(|item| {
            let namesakes = || ours.as_array().into_iter().flatten().filter(|our| our["name"] == item["name"]);
            namesakes().map(|our| lacks(item, our)).min().unwrap_or(Some(format!(" lacks {item}")))
        }),
        _ => (expected != ours).then(|| format!(" is {ours}, not {expected}")),
    }
}

fn as_json(yaml: &str) -> Value {
    let mut json = Value::Null;
    let keep = |tree: &_| {
        json = serde_json::to_value(tree).unwrap();
        Vec::new()
    };
    Contract::read_with("c.yaml", yaml, keep).unwrap();
    json
}

#[test]
fn each_case_says_all_that_datacontract_cli_says() {
    for folder in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/import"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let names = ["schema.xsd", "types.xsd", "common/address.xsd"];
        let files = Files::from_iter(
            names.into_iter().filter_map(|name| Some((name, fs::read_to_string(folder.join(name)).ok()?))),
        );
        let schema = Schema::compile(&["schema.xsd"], &files, &CompileOptions::default());
        let ours = import(&schema, &ImportOptions::default()).unwrap().yaml;
        let expected = fs::read_to_string(folder.join("expected.odcs.yaml")).unwrap();
        assert_eq!(lacks(&as_json(&expected), &as_json(&ours)), None, "{}", folder.display());
        assert_eq!(lint("c.yaml", &ours).diagnostics, []);
        compile(&Contract::read("c.yaml", &ours).unwrap().export(None).unwrap().xsd);
        assert!(!folder.ends_with("orders") || ours == expected);
    }
}
