//! Inferring a schema from documents.

use proptest::prelude::*;
use xmlproof_generate::{Inference, Inferrer, Split};
use xmlproof_xsd::Schema;

use crate::{compile, is_valid};

const XSI: &str = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;

/// The inference, and its schema, which must accept every document.
#[track_caller]
fn infer(split: Split, documents: &[&str]) -> (Inference, Schema) {
    let mut inferrer = Inferrer::new(split);
    documents.iter().for_each(|document| inferrer.read("document.xml", *document));
    let inference = inferrer.finish().unwrap();
    let schema = compile(&inference.files.iter().map(|file| (&*file.name, &*file.text)).collect::<Vec<_>>());
    for document in documents {
        let found = schema.validate("document.xml", *document);
        assert!(found.is_valid(), "{document}\n{found:#?}\n{:#?}", inference.files);
    }
    (inference, schema)
}

#[test]
fn records_give_types_counts_and_order() {
    let orders = r#"<orders xmlns="urn:shop">
        <order id="1" rush="true"><placed>2026-01-31</placed><zip>01234</zip>
          <line><sku>A</sku><price currency="EUR">4</price></line>
          <line><sku>B</sku><price currency="EUR">4.50</price></line></order>
        <order id="2"><placed>2026-02-01</placed><note>Ring <b>twice</b></note><zip>54321</zip></order>
    </orders>"#;
    insta::assert_snapshot!(infer(Split::OneFile, &[orders]).0.files[0].text);
}

#[test]
fn order_is_kept_where_the_documents_agree_on_it() {
    let (_, schema) = infer(Split::OneFile, &["<r><a/><b/><d/></r>", "<r><a/><c/><d/></r>", "<r><b/><c/></r>"]);
    assert!(is_valid(&schema, "<r><a/><b/><c/><d/></r>") && !is_valid(&schema, "<r><c/><b/></r>"));
    let (_, schema) = infer(Split::OneFile, &["<r><a/><b/></r>", "<r><b/><a/></r>"]);
    assert!(!is_valid(&schema, "<r><a/></r>") && !is_valid(&schema, "<r><a/><b/><a/></r>"));
    let (_, schema) = infer(Split::OneFile, &["<r><h/><a/><b/><a/></r>"]);
    assert!(is_valid(&schema, "<r><h/><b/><b/></r>") && !is_valid(&schema, "<r><a/><h/></r>"));
}

#[test]
fn namesakes_get_their_own_types_where_their_content_differs() {
    let document = "<r><a><info><name>T</name><id>1</id></info></a><b><info><name><first>x</first></name><id>x</id></info></b></r>";
    let (inference, schema) = infer(Split::OneFile, &[document]);
    for (right, wrong) in [(">T<", "><first>x</first><"), ("<first>x</first>", "T"), (">1<", ">x<")] {
        assert!(!is_valid(&schema, &document.replace(right, wrong)), "{wrong}");
    }
    assert!(inference.files[0].text.contains(r#"name="b.infoType""#));
    let (_, schema) = infer(Split::OneFile, &["<Id><Org><Id>1</Id></Org></Id>"]);
    assert!(!is_valid(&schema, "<Id>1</Id>"));
}

#[test]
fn namesakes_that_are_alike_share_a_type_and_recursion_has_no_end() {
    let (inference, _) = infer(Split::OneFile, &["<r><a><at><zip>1</zip></at></a><b><at><zip>2</zip></at></b></r>"]);
    assert_eq!(inference.files[0].text.matches(r#"type="atType""#).count(), 2);
    let tree = |depth: usize| format!("<r>{}{}</r>", "<n>".repeat(depth), "</n>".repeat(depth));
    assert!(is_valid(&infer(Split::OneFile, &[&tree(3)]).1, &tree(30)));
}

#[test]
fn other_namespaces_are_let_through_or_get_their_own_files() {
    let document = r#"<r xmlns="urn:a" xmlns:b="urn:b" b:n="1" xml:lang="en"><b:x>1</b:x><y xmlns="">2</y></r>"#;
    let changed = document.replace(">1<", ">one<");
    let (inference, schema) = infer(Split::OneFile, &[document]);
    assert_eq!((inference.files.len(), inference.warnings.len(), is_valid(&schema, &changed)), (1, 1, true));
    let (inference, schema) = infer(Split::FilePerNamespace, &[document]);
    assert_eq!(inference.files.iter().map(|file| &*file.name).collect::<Vec<_>>(), ["r.xsd", "b.xsd"]);
    assert!(inference.warnings.is_empty() && !is_valid(&schema, &changed));
}

#[test]
fn roots_of_two_namespaces_need_two_files() {
    let documents = [r#"<a xmlns="urn:a"/>"#, "<b/>"];
    infer(Split::FilePerNamespace, &documents);
    let mut inferrer = Inferrer::new(Split::OneFile);
    documents.iter().for_each(|document| inferrer.read("document.xml", *document));
    assert_eq!(inferrer.finish().unwrap_err().kept[0].code, "namespace-not-inferred");
}

#[test]
fn nil_and_chosen_types_are_declared() {
    let document = format!(r#"<r {XSI}><n>1</n><n xsi:nil="true"/><v xsi:type="vType" unit="m">2</v></r>"#);
    let (_, schema) = infer(Split::OneFile, &[&document]);
    assert!(!is_valid(&schema, &document.replace(">1<", "><")) && !is_valid(&schema, &document.replace(">2<", ">x<")));
}

#[test]
fn a_malformed_document_gives_its_errors_and_no_schema() {
    let mut inferrer = Inferrer::new(Split::OneFile);
    inferrer.read("broken.xml", "<a><b></a>");
    assert_eq!(&*inferrer.finish().unwrap_err().kept[0].location.file, "broken.xml");
}

#[test]
fn deep_and_wide_documents_need_no_stack() {
    let deep: String = (0..5_000)
        .map(|level| format!("<e{level}>"))
        .chain((0..5_000).rev().map(|level| format!("</e{level}>")))
        .collect();
    let wide: String = (0..2_000).map(|index| format!("<e{index}/>")).collect();
    infer(Split::OneFile, &[&deep, &format!("<r>{wide}</r>")]);
}

fn content() -> impl Strategy<Value = String> {
    let text = prop::sample::select(&["", " ", "1", "2.5", "true", "2026-01-31", "x"][..]).prop_map(String::from);
    let attributes = ["", "", "", " k='1'", " k='x' p:k='1'", " xsi:type='T'", " xsi:type='p:T'", " xsi:nil='false'"];
    text.prop_recursive(4, 24, 5, move |inner| {
        let element = ("(p:|q:)?[abc]", prop::sample::select(attributes.to_vec()), inner.clone())
            .prop_map(|(name, attributes, content)| format!("<{name}{attributes}>{content}</{name}>"));
        prop::collection::vec(prop_oneof![5 => element, 1 => inner], 0..5).prop_map(|parts| parts.concat())
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_document_is_valid_for_its_schema_wherever_chunks_are_cut(root in "(p:)?a", content in content(), size in 1..9_usize) {
        let document = format!("<{root} xmlns:p='urn:p' xmlns:q='urn:q' {XSI}>{content}</{root}>");
        for split in [Split::OneFile, Split::FilePerNamespace] {
            let mut inferrer = Inferrer::new(split);
            inferrer.start_document("document.xml");
            document.as_bytes().chunks(size).for_each(|chunk| inferrer.feed(chunk));
            match inferrer.finish() {
                Ok(inference) => prop_assert_eq!(inference, infer(split, &[&document]).0),
                Err(_) => prop_assert!(split == Split::OneFile && document.contains("xsi:type")),
            }
        }
    }
}
