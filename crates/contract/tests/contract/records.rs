use xmlproof_contract::{Contract, Outcome, Step, Test, TestOptions};

use crate::support::{NOW, contract, findings, options, test, with_properties};

/// The records of the first schema, as JSON.
fn read(contract: &Contract, xml: &str) -> String {
    let mut test = Test::new(contract, &TestOptions { records_kept: 10, ..options() }, NOW);
    test.run_over(&[("data.xml", xml.into())]);
    let rows: Vec<_> = test.previews()[0].rows.iter().map(|(_, values)| values).collect();
    serde_json::to_string(&rows).unwrap().replace('"', "'")
}

const XSI: &str = "xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'";

#[test]
fn an_attribute_comes_before_the_first_element_unless_another_property_claims_it() {
    let xml = "<r id='a'><id>b</id><id>c</id></r>";
    assert_eq!(read(&with_properties("{name: id}"), xml), "[['a']]");
    assert_eq!(read(&with_properties("{name: id}, {name: '@id'}"), xml), "[['b','a']]");
    assert_eq!(read(&with_properties("{name: id, logicalType: array}"), xml), "[[['b','c']]]");
}

#[test]
fn names_are_exact() {
    let contract = with_properties("{name: id}, {name: ID}, {name: a.b}, {name: type}");
    assert_eq!(
        read(&contract, &format!("<r {XSI} xsi:type='t'><ID>1</ID><id>2</id><a.b>3</a.b></r>")),
        "[['2','1','3',null]]"
    );
}

#[test]
fn empty_and_nil_elements() {
    let contract = with_properties("{name: s}, {name: n, logicalType: integer}, {name: o, properties: [{name: x}]}");
    assert_eq!(read(&contract, "<r><s/><n/><o/></r>"), "[['',null,{}]]");
    assert_eq!(
        read(&contract, &format!("<r {XSI}><s xsi:nil='true'/><n xsi:nil='1'/><o xsi:nil='true' x='1'/></r>")),
        "[[null,null,null]]"
    );
}

#[test]
fn text_is_an_elements_own_and_is_trimmed() {
    let contract = with_properties("{name: t, customProperties: [{property: xmlNode, value: text}]}, {name: c}");
    assert_eq!(read(&contract, "<r> a<c>1<x>no</x><![CDATA[<2]]></c>&amp;<!-- -->b </r>"), "[['a&b','1<2']]");
}

#[test]
fn a_record_inside_a_record_is_one_too_unless_only_the_outermost_count() {
    let xml = "<r v='1'><x><r v='2'/></x></r>";
    assert_eq!(read(&with_properties("{name: v}"), xml), "[['2'],['1']]");
    let outermost = contract(
        "schema: [{name: r, customProperties: [{property: xmlRecords, value: outermost}], properties: [{name: v}]}]",
    );
    assert_eq!(read(&outermost, xml), "[['1']]");
}

#[test]
fn a_record_of_simple_type_fills_the_property_of_its_own_name() {
    assert_eq!(read(&with_properties("{name: r}"), "<r>text</r>"), "[['text']]");
}

#[test]
fn deep_nesting_needs_no_stack() {
    let xml = "<r>".repeat(9_000) + &"</r>".repeat(9_000);
    let report = test(&with_properties("{name: r, required: true, properties: [{name: v}]}"), &xml);
    assert_eq!(findings(&report), ["field_required r 1"]);
}

#[test]
fn a_malformed_document_is_an_error_and_lets_no_check_pass() {
    let report = test(&with_properties("{name: v, required: true}"), "<r>\n<v>1</w></r>");
    assert_eq!(report.result(), Outcome::Error);
    assert_eq!(report.checks[0].offenders[0].location.range.start.line, 2);
    assert!(report.checks[1..].iter().all(|check| check.result == Outcome::Skipped));
}

#[test]
fn offenders_keep_their_place_wherever_chunks_are_cut() {
    let contract = with_properties(
        "{name: n, logicalType: integer}, {name: a, enum: [{value: ok}]}, {name: gone, primaryKey: true}",
    );
    let xml = format!("<all>\r\n<r a='é'>\r\n<n>\r\n  many </n>{}</r></all>", "<x>😀</x>\n".repeat(30_000));
    for size in [1_000, 65_536, xml.len()] {
        let mut test = Test::new(&contract, &options(), NOW);
        let Step::Read(inputs) = test.step() else { panic!("the first step is to read") };
        let mut document = test.document(&inputs[0], "data.xml");
        xml.as_bytes().chunks(size).for_each(|chunk| document.feed(chunk));
        document.finish();
        let offenders: Vec<_> =
            test.finish(NOW).checks.iter().flat_map(|check| &check.offenders).map(ToString::to_string).collect();
        assert_eq!(offenders, ["data.xml:4:3: `many`", "data.xml:2:7: `é`", "data.xml:2:2"]);
    }
}

#[test]
fn properties_make_an_object_of_any_type() {
    let yaml =
        "{apiVersion: v3.0.2, kind: DataContract, id: a, version: '1', status: active, schema: [{name: r, properties: [
        {name: a, logicalType: array, items: {logicalType: string, properties: [{name: b}, {name: c}]}}]}]}";
    assert_eq!(read(&Contract::read("c.yaml", yaml).unwrap(), "<r><a><c>1</c></a></r>"), "[[[{'c':'1'}]]]");
}
