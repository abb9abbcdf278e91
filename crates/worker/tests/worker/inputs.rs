//! Each input is judged by its own schema, whichever is on the screen.

use xmlproof_protocol::SchemaChoice;
use xmlproof_protocol::convert::{Convert, SchemaRole, Settings};
use xmlproof_protocol::edit::Infer;
use xmlproof_protocol::survey::{Choices, FindUndeclared};
use xmlproof_protocol::validate::{Check, FindSchemaInView, Outcome};
use xmlproof_worker::Run;

use crate::schemas::{DECLARES_A, DECLARES_A_DATE, put, session};

const DECLARES_CUSTOMER: &str = "><xs:element name='customer' type='xs:int'/>";

fn showing(schema: &str) -> SchemaChoice {
    SchemaChoice { shown: Some(schema.into()), is_opened: true, ..SchemaChoice::default() }
}

#[test]
fn a_preference_decides_a_tie_and_nothing_else() {
    let mut session = session(&[
        ("v1/a.xsd", DECLARES_A),
        ("v2/a.xsd", DECLARES_A_DATE),
        ("a.xml", "<a>1</a>"),
        ("v1/a.xml", "<a>1</a>"),
    ]);
    let choices =
        Choices { common: SchemaChoice { preferred: vec!["v2/a.xsd".into()], ..showing("v2/a.xsd") }, picked: vec![] };
    let outcomes = ["a.xml", "v1/a.xml"].map(|path| Check(choices.of(path)).run(&mut session).outcome);
    assert_eq!(outcomes, [Outcome::Invalid, Outcome::Valid]);
    let in_view = FindSchemaInView(choices.of("v1/a.xml")).run(&mut session);
    assert_eq!((in_view.entry.as_deref(), in_view.is_of_document), (Some("v2/a.xsd"), false));
}

#[test]
fn json_follows_the_schema_that_has_its_root_unless_several_have() {
    let mut session =
        session(&[("a.xsd", DECLARES_A), ("customer.xsd", DECLARES_CUSTOMER), ("c.json", r#"{"customer": 1}"#)]);
    let job = Convert { path: "c.json".into(), settings: Settings::default(), schema: showing("a.xsd") };
    assert_eq!(job.clone().run(&mut session).entry.as_deref(), Some("customer.xsd"));
    put(&mut session, "rival.xsd", "><xs:element name='customer' type='xs:date'/>");
    assert_eq!(job.run(&mut session).role, SchemaRole::Undecided);
}

#[test]
fn infer_leaves_out_samples_and_names_what_is_malformed() {
    let mut session =
        session(&[("1.xml", "<a>1</a>"), ("2.xml", "<a>"), ("b.xml", "<b/>"), ("sample.xml", "<a>x</a>")]);
    let inferred = Infer { path: "sample.xml".into(), samples: vec!["sample.xml".into()] }.run(&mut session).unwrap();
    assert_eq!((inferred.documents, inferred.malformed), (vec!["1.xml".into()], vec!["2.xml".into()]));
}

#[test]
fn a_near_miss_is_undeclared_and_a_known_payload_is_not() {
    let soap = "<s:Envelope xmlns:s='http://schemas.xmlsoap.org/soap/envelope/'><s:Body><customer>1</customer></s:Body></s:Envelope>";
    let mut session =
        session(&[("c.xsd", DECLARES_CUSTOMER), ("1.xml", "<customer/>"), ("2.xml", "<customers/>"), ("3.xml", soap)]);
    assert_eq!(FindUndeclared(Choices::default()).run(&mut session), ["2.xml"]);
}
