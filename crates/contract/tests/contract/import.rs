use std::fs;
use std::path::Path;

use serde_json::Value;
use xmlproof_contract::{Contract, ImportOptions, Imported, Importer, Outcome, import, lint, root_names};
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
    for max_properties in [0, ImportOptions::default().max_properties] {
        holds_for(
            &imported(xsd, &ImportOptions { max_properties, ..with_root("r") }).yaml,
            &compile(xsd),
            valid,
            invalid,
        );
    }
}

#[track_caller]
fn holds_for(yaml: &str, schema: &Schema, valid: &[&str], invalid: &[&str]) {
    assert_eq!(lint("c.yaml", yaml).diagnostics, []);
    let contract = Contract::read("c.yaml", yaml).unwrap();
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

/// The names of the schemas in `yaml`.
fn schemas(yaml: &str) -> Vec<&str> {
    yaml.lines().filter_map(|line| line.strip_prefix("- name: ")).collect()
}

fn with_root(root: &str) -> ImportOptions {
    ImportOptions { root: Some(root.into()), ..ImportOptions::default() }
}

fn result(yaml: &str, xml: &str) -> Outcome {
    test(&Contract::read("c.yaml", yaml).unwrap(), xml).result()
}

#[test]
fn recursion_is_checked_at_any_depth() {
    let nested = |last: &str| format!("{}{last}{}", "<n>1</n><kid>".repeat(60), "</kid>".repeat(60));
    holds(&xsd("", TREE), &[&nested("<n>2</n>")], &[&nested("<n>x</n>"), &nested("")]);
    assert!(imported(&xsd("", TREE), &ImportOptions::default()).losses.is_empty());
}

#[test]
fn a_large_schema_has_each_type_described_once_and_loses_nothing() {
    let levels = |uses: &[&str]| {
        let level = |n: usize| {
            let children =
                uses.iter().map(|name| format!("<xs:element name='{name}' type='T{}' minOccurs='0'/>", n + 1));
            format!(
                "<xs:complexType name='T{n}'><xs:sequence>{}</xs:sequence></xs:complexType>",
                children.collect::<String>()
            )
        };
        let last = "<xs:simpleType name='T100'><xs:restriction base='xs:int'/></xs:simpleType>";
        xsd("", &format!("<xs:element name='r' type='T0'/>{last}{}", (0..100).map(level).collect::<String>()))
    };
    let nested = |value: &str| format!("{}{value}{}", "<a>".repeat(100), "</a>".repeat(100));
    for uses in [&["a"][..], &["a", "b"]] {
        holds(&levels(uses), &[&nested("1")], &[&nested("x")]);
        assert_eq!(imported(&levels(uses), &ImportOptions::default()).yaml.matches("name: a").count(), 100);
    }
}

#[test]
fn a_type_inherits_many_properties_rather_than_repeating_them() {
    let many: String = (0..8).map(|n| format!("<xs:element name='e{n}' type='xs:int' minOccurs='0'/>")).collect();
    let derived = |name: &str| {
        format!(
            "<xs:complexType name='{name}'><xs:complexContent><xs:extension base='B'>
            <xs:attribute name='e0' type='xs:date'/></xs:extension></xs:complexContent></xs:complexType>"
        )
    };
    let types = format!(
        "<xs:complexType name='B'><xs:sequence>{many}</xs:sequence></xs:complexType>{}{}",
        derived("X"),
        derived("Y")
    );
    let schema =
        record("<xs:sequence><xs:element name='x' type='X'/><xs:element name='y' type='Y'/></xs:sequence>", &types);
    holds(&schema, &["<x e0='2024-01-01'><e0>1</e0></x><y/>"], &["<x/><y><e7>x</e7></y>", "<x e0='1'/><y/>"]);
    assert_eq!(
        imported(&schema, &ImportOptions { max_properties: 0, ..with_root("r") }).yaml.matches("name: e7").count(),
        1
    );
}

#[test]
fn what_xsi_type_adds_is_checked() {
    let derived = |name: &str, amount: &str| {
        format!(
            "<xs:complexType name='{name}'><xs:complexContent><xs:extension base='B'><xs:sequence>
            <xs:element name='amount' type='xs:{amount}'/></xs:sequence><xs:attribute name='{name}' type='xs:date' use='required'/>
            </xs:extension></xs:complexContent></xs:complexType>"
        )
    };
    let types = format!("<xs:complexType name='B'/>{}{}", derived("X", "int"), derived("Y", "decimal"));
    let of_y = |amount: &str, day: &str| format!("<b xsi:type='Y' Y='{day}'><amount>{amount}</amount></b>");
    holds(
        &record("<xs:sequence><xs:element name='b' type='B'/></xs:sequence>", &types),
        &["<b/>", &of_y("1.5", "2024-01-01")],
        &[&of_y("x", "2024-01-01"), &of_y("1", "x")],
    );
}

#[test]
fn a_document_may_start_with_any_global_element() {
    let parts = "<xs:element name='part' nillable='true'><xs:complexType><xs:sequence><xs:element ref='n'/></xs:sequence></xs:complexType></xs:element>
        <xs:element name='n' type='xs:int'/><xs:element name='day' type='xs:date'/><xs:element name='unused' abstract='true'/>";
    let schema =
        record("<xs:sequence><xs:element ref='part'/><xs:element name='day' type='xs:int'/></xs:sequence>", parts);
    let nil = "<part xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='true'/>";
    for max_properties in [0, 100] {
        let yaml = imported(&schema, &ImportOptions { max_properties, ..ImportOptions::default() }).yaml;
        assert_eq!(schemas(&yaml), ["r", "day"]);
        let exported = compile(&Contract::read("c.yaml", &yaml).unwrap().export(None).unwrap().xsd);
        assert!(exported.validate("n.xml", "<n>1</n>").is_valid() && result(&yaml, nil) == Outcome::Passed);
        for valid in
            ["<r><part><n>1</n></part><day>1</day></r>", "<day>2024-01-01</day>", "<part><n>1</n></part>", "<n>1</n>"]
        {
            assert_eq!(result(&yaml, valid), Outcome::Passed, "{valid}");
        }
        for invalid in ["<day>1</day>", "<part><n>x</n></part>", "<n>x</n>", "<unused/>"] {
            assert_eq!(result(&yaml, invalid), Outcome::Failed, "{invalid}");
        }
    }
}

#[test]
fn several_schemas_may_have_roots_of_one_name() {
    let file = |name, kind| {
        (
            name,
            xsd(&format!("targetNamespace='urn:{kind}'"), &format!("<xs:element name='Document' type='xs:{kind}'/>")),
        )
    };
    let files = Files::from_iter([file("a.xsd", "int"), file("b.xsd", "date")]);
    let schema = Schema::compile(&["a.xsd", "b.xsd"], &files, &CompileOptions::default());
    for options in [ImportOptions::default(), with_root("Document")] {
        let yaml = import(&schema, &options).unwrap().yaml;
        assert_eq!(schemas(&yaml), ["Document", "Document_2"]);
        let results = ["int", "date"].map(|kind| result(&yaml, &format!("<Document xmlns='urn:{kind}'>1</Document>")));
        assert_eq!(results, [Outcome::Passed, Outcome::Failed]);
    }
}

const STATEMENT: &str = "<xs:sequence><xs:element name='id' type='xs:int'/><xs:element name='entry' maxOccurs='9'><xs:complexType><xs:sequence>
    <xs:element name='id' type='xs:date' minOccurs='0'/><xs:element name='from' type='Node' minOccurs='0'/><xs:element name='to' type='Node' minOccurs='0'/>
    </xs:sequence><xs:attribute name='id'/></xs:complexType></xs:element></xs:sequence>";

fn statement() -> String {
    record(STATEMENT, TREE.split_once("<xs:element name='r'").unwrap().0)
}

#[test]
fn a_local_element_can_be_the_root_unless_its_name_has_several_types() {
    let yaml = imported(&statement(), &with_root("entry")).yaml;
    assert_eq!(result(&yaml, "<r><id>1</id><entry><id>2024-01-01</id></entry></r>"), Outcome::Passed);
    assert_eq!(result(&yaml, "<r><id>1</id><entry/><entry><id>1</id></entry></r>"), Outcome::Failed);
    let refusal = |root| import(&compilation(&statement()), &with_root(root)).unwrap_err().kept.remove(0);
    assert_eq!((&*refusal("id").code, refusal("id").related.len()), ("import-ambiguous-root", 1));
    assert_eq!(refusal("entyr").help.as_deref(), Some("did you mean `entry`?"));
    assert_eq!(root_names(&compilation(&statement())), ["r", "entry"]);
}

#[test]
fn examples_keep_the_properties_that_they_use_and_the_required_ones() {
    let schema = compilation(&statement());
    let narrowed = |options: &ImportOptions, examples: &[&str]| {
        let mut importer = Importer::new(&schema, options).unwrap();
        for xml in examples {
            let mut example = importer.example("a.xml");
            xml.as_bytes().chunks(3).for_each(|chunk| example.feed(chunk));
            example.finish();
        }
        importer.finish().map(|imported| imported.yaml)
    };
    let examples = [
        "<r><entry><id>2024-01-01</id></entry></r>",
        "<batch><r><entry><to><kid><kid/></kid></to></entry></r></batch>",
    ];
    for max_properties in [0, 100] {
        let yaml = narrowed(&ImportOptions { max_properties, ..ImportOptions::default() }, &examples).unwrap();
        assert!(!yaml.contains("from") && !yaml.contains("@id"), "{yaml}");
        let with = |value| {
            format!(
                "<r><id>1</id><entry id='x'><to><n>1</n><kid><n>1</n><kid><n>1</n><kid><n>{value}</n></kid></kid></kid></to></entry></r>"
            )
        };
        assert_eq!([result(&yaml, &with("1")), result(&yaml, &with("x"))], [Outcome::Passed, Outcome::Failed]);
    }
    assert!(narrowed(&with_root("entry"), &["<r/>", examples[0]]).is_ok());
    for (options, xml) in
        [(with_root("entry"), "<r/>"), (ImportOptions::default(), "<other/>"), (ImportOptions::default(), "<r>")]
    {
        assert!(narrowed(&options, &[xml]).is_err(), "{xml}");
    }
}

#[test]
fn a_schema_with_an_error_or_a_missing_file_gives_no_contract() {
    for flaw in [
        "<xs:element name='b' type='unknown'/>",
        "<xs:include schemaLocation='gone.xsd'/>",
        "<xs:import namespace='urn:b' schemaLocation='gone.xsd'/>",
    ] {
        let schema = xsd("", &format!("{flaw}<xs:element name='a'/>"));
        assert!(import(&compilation(&schema), &ImportOptions::default()).is_err(), "{flaw}");
    }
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
    assert_eq!(error.unwrap_err().kept[0].help.as_deref(), Some("did you mean `other`?"));
}

#[test]
fn a_substitute_has_a_schema_only_in_a_small_contract_as_in_datacontract_cli() {
    let parts = "<xs:element name='head' abstract='true'/><xs:element name='member' substitutionGroup='head'/>";
    let schema = record("<xs:sequence><xs:element ref='head'/></xs:sequence>", parts);
    assert_eq!(schemas(&imported(&schema, &ImportOptions::default()).yaml), ["r", "member"]);
    let large = imported(&schema, &ImportOptions { max_properties: 0, ..ImportOptions::default() }).yaml;
    assert!(schemas(&large) == ["r"] && !large.contains("head"));
    assert_eq!(result(&large, "<member/>"), Outcome::Passed);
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
