//! The jobs of the Contract tab.

use xmlproof_protocol::contract::{AllRecords, Import, Outcome, Source, Test, Tested, View};
use xmlproof_protocol::{Download, Kind, SchemaChoice};
use xmlproof_worker::{Content, Run, Session};

use crate::TestHost;

fn session(files: &[(&str, &str)]) -> Session {
    let mut session = Session::new(TestHost);
    for (path, text) in files {
        session.files.put((*path).into(), Kind::of(path).unwrap_or(Kind::Document), Content::Text((*text).into()));
    }
    session
}

/// A contract for records `<r>` with these properties.
fn source(properties: &str) -> Source {
    let header = "apiVersion: v3.2.0\nkind: DataContract\nid: a\nversion: '1'";
    let draft = format!("{header}\nschema: [{{name: r, properties: [{properties}]}}]");
    Source { path: "c.yaml".into(), draft: Some(draft.into()) }
}

fn test(properties: &str, xml: &str, view: View) -> Tested {
    Test { contract: source(properties), view, answers: None }.run(&mut session(&[("d.xml", xml)]))
}

#[test]
fn a_mistake_in_a_rule_is_no_verdict_on_the_data_and_the_headline_counts_it() {
    let properties = "{name: n, logicalType: integer, quality: [{type: sql, query: 'SELECT ${UNSET}', mustBe: 0}]}";
    let unsure = test(properties, "<r n='1'/>", View::Checks);
    assert_eq!(
        (unsure.outcome, &*unsure.summary),
        (Outcome::Error, "1 of 2 checks could not run. 1 passed on 1 record in 1 file")
    );
    let invalid = test(properties, "<r n='x'/>", View::Checks);
    assert_eq!(
        (invalid.outcome, &*invalid.summary),
        (Outcome::Failed, "1 of 3 checks failed on 1 record in 1 file. 1 could not run")
    );
}

#[test]
fn records_show_the_columns_with_values_first_and_all_can_be_downloaded() {
    let properties = "{name: none}, {name: n, logicalType: number}, {name: tag, logicalType: array}";
    let xml = format!("<l>\n<r n='12345678901234567890.10'><tag>\"a\"</tag></r>{}</l>", "<r n='INF'/>".repeat(150));
    let shown = &test(properties, &xml, View::Records).records[0];
    assert_eq!((shown.columns.join(" "), shown.rows.len()), ("n tag none".into(), 100));
    let Ok(Download::Bytes(bytes)) = AllRecords(source(properties)).run(&mut session(&[("d.xml", &xml)])) else {
        panic!("no records")
    };
    let lines: Vec<_> = str::from_utf8(&bytes).unwrap().lines().collect();
    assert_eq!(
        lines[0],
        r#"{"schema":"r","file":"d.xml","line":2,"record":{"n":12345678901234567890.1,"tag":["\"a\""]}}"#
    );
    assert!(lines.len() == 151 && lines[150].ends_with(r#"{"n":"INF"}}"#));
    assert!(AllRecords(source(properties)).run(&mut session(&[("d.xml", "<l><r/>")])).is_err());
}

#[test]
fn a_large_schema_can_be_narrowed_to_the_documents_and_a_broken_one_gives_no_contract() {
    let children: String = (0..600).map(|number| format!("<element name='c{number}' minOccurs='0'/>")).collect();
    let xsd = format!(
        "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='r'><complexType><sequence>{children}</sequence></complexType></element></schema>"
    );
    let import = |xsd: &str, only_used| {
        let schema =
            SchemaChoice { document: Some("a.xml".into()), shown: Some("s.xsd".into()), ..SchemaChoice::default() };
        let files = [("s.xsd", xsd), ("a.xml", "<r><c1/></r>"), ("b.xml", "<r><c2/></r>"), ("other.xml", "<other/>")];
        Import { schema, root: None, only_used }.run(&mut session(&files))
    };
    assert!(import(&xsd, false).is_large);
    assert_eq!(import(&xsd, true).yaml.unwrap().matches("name: c").count(), 2);
    let broken = import(&xsd.replace("name='c7'", "name='c7' type='unknown'"), false);
    assert!(broken.yaml.is_none() && broken.flaws.len() == 1);
}
