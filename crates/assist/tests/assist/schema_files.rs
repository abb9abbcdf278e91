//! Completion and hover in XSDs, which need not compile.

use xmlproof_assist::Completions;
use xmlproof_assist::schema_file::{Index, complete, hover};

use crate::{PROJECT, accept, compile, cut, labels, summary};

const PATH: &str = "main/new.xsd";
const START: &str = r#"<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:o="urn:order" xmlns:p="urn:party"
    targetNamespace="urn:order">"#;

fn in_project<R>(path: &str, text: &str, ask: impl FnOnce(&[&Index]) -> R) -> R {
    let others = PROJECT.iter().filter(|(other, _)| *other != path).copied();
    let indexes: Vec<_> = others.chain([(path, text)]).map(|(path, text)| Index::read(path, text)).collect();
    ask(&indexes.iter().collect::<Vec<_>>())
}

fn completions(body: &str) -> (String, Completions) {
    let (text, offset) = cut(&format!("{START}{body}"));
    let completions = in_project(PATH, &text, |project| complete(project, PATH, &text, offset));
    (text, completions)
}

#[track_caller]
fn offers(body: &str, expected: &str) {
    assert_eq!(labels(&completions(body).1), expected);
}

#[test]
fn constructs_come_in_the_order_of_the_schema_language() {
    offers("<xs:simpleType name='a'><|", "xs:restriction! xs:list! xs:union! xs:annotation");
    offers("<xs:complexType name='a'><xs:sequence/>|", "xs:attribute xs:attributeGroup xs:anyAttribute xs:assert");
    offers("<xs:complexType name='a'><|<xs:sequence/></xs:complexType>", "xs:openContent xs:annotation");
    offers("<xs:complexType name='a'><xs:simpleContent/><|", "");
    offers("<xs:element name='a'><xs:key name='k'><xs:selector/><|", "xs:field!");
    offers("<xs:annotation><xs:documentation><|", "");
}

#[test]
fn a_new_construct_has_the_attributes_that_it_needs() {
    let written = |body, label| {
        let (text, completions) = completions(body);
        accept(text, &completions, label).replace(START, "")
    };
    assert_eq!(written("<xs:el|", "xs:element"), r#"<xs:element name="|"/>"#);
    assert_eq!(
        written("<xs:simpleType>|", "xs:restriction"),
        "<xs:simpleType><xs:restriction base=\"|\">\n\t|\n</xs:restriction>"
    );
    assert_eq!(labels(&complete(&[], PATH, "", 0)), "xs:schema");
}

#[test]
fn attributes_and_their_keywords_suit_the_construct() {
    offers("<xs:group |", "name! id");
    offers("<xs:annotation><xs:documentation |", "source xml:lang");
    offers("<xs:group><xs:all><xs:element ref='o:order' |/>", "minOccurs maxOccurs id");
    offers("<xs:complexType><xs:attribute use='|'/>", "required optional prohibited");
    offers("<xs:complexType block='extension |'>", "extension restriction #all");
    offers("<xs:simpleType><xs:restriction><xs:whiteSpace value='|", "collapse replace preserve");
}

#[test]
fn references_name_what_the_file_can_see() {
    let own = |body| {
        labels(&completions(body).1).split(' ').filter(|label| !label.starts_with("xs:")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(own("<xs:element type='|\n<xs:complexType name='Late'/>"), "o:Late o:Status o:Line o:Payment o:Card");
    assert_eq!(own("<xs:attribute type='|'/>"), "o:Status");
    assert_eq!(own("<xs:import namespace='urn:party'/><xs:element substitutionGroup='|'/>"), "o:order p:party p:buyer");
    assert!(labels(&completions("<xs:attribute type='|'/>").1).starts_with("o:Status xs:string xs:boolean"));
}

#[test]
fn imports_offer_the_other_files() {
    offers("<xs:import schemaLocation='|'/>", "../common%20parts/party.xsd");
    offers("<xs:include schemaLocation='|'/>", "order.xsd");
}

#[test]
fn hover_follows_references_across_files() {
    let ((path, source), schema) = (PROJECT[0], compile(&PROJECT));
    let says = |marked: &str, schema| {
        let (needle, inside) = cut(marked);
        let offset = source.find(&needle).unwrap() + inside;
        summary(source, in_project(path, source, |project| hover(project, schema, path, source, offset)))
    };
    assert_eq!(
        says(r#"type="Sta|tus""#, Some(&schema)),
        "Status; Status; How far it has come.; restricts: xs:token; enumeration: open or R&D; namespace: urn:order; \
         simpleType: main/order.xsd, line 23; -> main/order.xsd:23"
    );
    assert_eq!(
        says("pty:par|ty", None),
        "pty:party; pty:party; element: common parts/party.xsd, line 2; -> common parts/party.xsd:2"
    );
    assert!(says("party.x|sd", None).ends_with("namespace: urn:party; -> common parts/party.xsd:1"));
    assert!(says("xs:in|t", None).contains("restricts: xs:long"));
    assert_eq!(says("<xs:cho|ice", None), "xs:choice; <xs:choice>; Exactly one of the children.");
    assert_eq!(says("maxOcc|urs", None), "maxOccurs; @maxOccurs; How often it may occur. The default is 1.");
}
