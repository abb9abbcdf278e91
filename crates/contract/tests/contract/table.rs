//! Documents as tables.

use proptest::prelude::*;
use serde_json::{Value, json};
use xmlproof_contract::{Survey, Table, TableFormat, TableOptions, to_table};
use xmlproof_diagnostics::{Diagnostics, limits};

use crate::support::{compile, xsd};

fn table(documents: &[&str], options: &TableOptions) -> Result<Table, Diagnostics> {
    to_table(
        &documents.iter().zip(["a", "b", "c"]).map(|(text, name)| (name, (*text).into())).collect::<Vec<_>>(),
        options,
    )
}

fn of(record: &str) -> TableOptions {
    TableOptions { record: Some(record.into()), ..TableOptions::default() }
}

#[track_caller]
fn csv(documents: &[&str], options: &TableOptions) -> Vec<String> {
    let output = table(documents, options).unwrap().output;
    output.strip_prefix('\u{FEFF}').unwrap().split_terminator("\r\n").map(Into::into).collect()
}

#[track_caller]
fn lines(documents: &[&str], options: TableOptions) -> String {
    table(documents, &TableOptions { output_format: TableFormat::Jsonl, ..options }).unwrap().output
}

#[test]
fn a_row_has_its_file_its_values_and_those_of_its_ancestors_wherever_they_stand() {
    let first = "<all><g n='1'><i><p c='EUR'>1.10</p><e/></i><i><s> A </s></i></g><g><i/><to><zip>007</zip></to></g><id>7</id></all>";
    let rows = csv(&[first, "<x:all xmlns:x='u'><x:id>8</x:id><x:i><p>-2</p></x:i></x:all>"], &of("x:i"));
    assert_eq!(
        rows,
        ["file,all.id,g.n,g.to.zip,s,p,p.c", "a,7,1,,,1.10,EUR", "a,7,1,,A,,", "a,7,,007,,,", "b,8,,,,-2,"]
    );
}

#[test]
fn repeats_below_a_row_are_arrays_that_line_up_and_those_beside_it_are_named() {
    let order =
        "<o><n>x</n><n>y</n><i><t><a>1.0</a><k>v</k><k>w</k></t><t/><t><a>2</a></t></i><i><t><a>3</a></t></i><i/></o>";
    let expected =
        [r#""t.a":[1.0,null,2],"t.k":[["v","w"],[],[]]"#, r#""t.a":[3],"t.k":null"#, r#""t.a":null,"t.k":null"#];
    assert_eq!(lines(&[order], of("i")), expected.map(|cells| format!("{{\"file\":\"a\",{cells}}}\n")).concat());
    assert_eq!(csv(&[order], &of("i"))[1], r#"a,"[1.0,null,2]","[[""v"",""w""],[],[]]""#);
    assert_eq!(table(&[order], &of("i")).unwrap().left_out, ["o.n"]);
}

#[test]
fn the_record_is_the_repeating_element_with_the_most_values() {
    let (entry, balance) = ("<e><a>1</a><b>2</b><c>3</c><t>x</t><t>y</t></e>", "<bal><a>1</a><b>2</b></bal>");
    for (document, record) in [
        (format!("<d><s><id>1</id>{balance}{balance}{entry}{entry}</s><s>{entry}</s></d>"), "e"),
        ("<d><id>1</id><a>2</a><b>3</b><note>x</note><note>y</note></d>".into(), "d"),
        ("<d><id>1</id><n>x</n><n>y</n></d>".into(), "n"),
        (format!("<d>{balance}{balance}<Ntry><Amt>1</Amt></Ntry></d>"), "Ntry"),
    ] {
        assert_eq!(table(&[&document], &TableOptions::default()).unwrap().record, record);
    }
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let cells =
        ["=1+1", "+44 20", "-2.50", "+3", "@a", "-1+2", "a;b", "a \"b\",\nc"].map(|cell| format!("<v>{cell}</v>"));
    let rows = csv(&[&format!("<r>{}<v a=' =1'/></r>", cells.concat())], &of("v"));
    let expected = [
        "\"'=1+1\",",
        "\"'+44 20\",",
        "-2.50,",
        "+3,",
        "\"'@a\",",
        "\"'-1+2\",",
        "\"a;b\",",
        "\"a \"\"b\"\",\nc\",",
        ",\"' =1\"",
    ];
    assert_eq!(rows[1..], expected.map(|cells| format!("a,{cells}")));
}

#[test]
fn a_json_column_has_one_type_and_names_never_clash() {
    let row = |zip: &str| format!("<r File='f' n='1'><n>true</n><zip>{zip}</zip><id>1234567890123456</id></r>");
    let second = lines(&[&row("007"), &row("123")], TableOptions::default()).lines().nth(1).unwrap().to_owned();
    assert_eq!(second, r#"{"file":"b","File_2":"f","n":1,"n_2":true,"zip":"123","id":"1234567890123456"}"#);
}

#[test]
fn a_schema_orders_and_types_the_columns() {
    let children =
        "<xs:element name='a' type='xs:string'/><xs:element name='b' type='xs:decimal'/><xs:element name='c'/>";
    let schema = compile(&xsd(
        "",
        &format!(
            "<xs:element name='r'><xs:complexType><xs:choice>{children}</xs:choice></xs:complexType></xs:element>"
        ),
    ));
    let options = TableOptions { schema: Some(schema), ..TableOptions::default() };
    let expected = "{\"file\":\"a\",\"a\":\"1\",\"b\":null}\n{\"file\":\"b\",\"a\":null,\"b\":1234567890123456.70}\n";
    assert_eq!(lines(&["<r><a>1</a></r>", "<r><b>1234567890123456.70</b></r>"], options), expected);
}

#[test]
fn nested_namesakes_nil_and_entities_lose_nothing() {
    let suites = "<!DOCTYPE s [<!ENTITY e '<s n=\"in\"><t>1</t></s><s n=\"next\"/>'>]><s n='out'>&e;<t>2</t></s>";
    assert_eq!(csv(&[suites], &of("t")), ["file,s.n,t", "a,in,1", "a,out,2"]);
    assert_eq!(csv(&["<t><v>1</v><t><v>2</v></t></t>"], &of("t")), ["file,v,t.v", "a,1,2"]);
    let nil = "<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><v i:nil='true' why='lost'/></r>";
    assert_eq!(csv(&[nil], &of("r")), ["file,v.why", "a,lost"]);
}

#[test]
fn a_file_without_rows_is_warned_of_and_bad_input_gives_no_table() {
    let warnings = table(&["<r><i>1</i></r>", "<r/>"], &of("i")).unwrap().warnings;
    assert_eq!(
        warnings.iter().map(|warning| (&*warning.code, &*warning.location.file)).collect::<Vec<_>>(),
        [("table-file-without-rows", "b")]
    );
    let code = |documents: &[&str]| table(documents, &of("i")).unwrap_err().kept.remove(0).code;
    let nested = |depth| "<i>".repeat(depth) + "1" + &"</i>".repeat(depth);
    let wide = format!("<i>{}</i>", (0..limits::TABLE_PATHS).map(|number| format!("<e{number}/>")).collect::<String>());
    assert_eq!(
        [code(&["<i/>", "<i>"]), code(&["<r/>"]), code(&[])],
        ["unclosed-element", "table-no-record", "table-no-record"]
    );
    assert_eq!([code(&[&nested(limits::TABLE_NESTING + 1)]), code(&[&wide])], ["limit-exceeded"; 2]);
    assert_eq!(csv(&[&nested(limits::TABLE_NESTING)], &of("i")).len(), 2);
}

#[test]
fn the_preview_places_each_cell() {
    let order = "<o><i>1</i><i>2</i>\n<id>é7</id></o>";
    let preview = table(&[order], &TableOptions { preview_rows: 1, ..of("i") }).unwrap().preview;
    let cells = preview.concat().into_iter().map(|cell| (cell.column, &order[cell.location.range.span().indices()]));
    assert_eq!(cells.collect::<Vec<_>>(), [(0, "i"), (2, "1"), (1, "é7")]);
}

/// The table, and how much of it was ready before the document ended.
fn in_chunks(document: &str, size: usize) -> (String, usize) {
    let mut survey = Survey::new(&TableOptions { output_format: TableFormat::Jsonl, ..of("i") });
    survey.start_document("a");
    document.as_bytes().chunks(size).for_each(|chunk| survey.feed(chunk));
    let mut writer = survey.finish().unwrap();
    let mut reading = writer.document("a");
    document.trim_end_matches("</r>").as_bytes().chunks(size).for_each(|chunk| reading.feed(chunk));
    let early = reading.output().lines().count();
    reading.feed(b"</r>");
    reading.finish();
    (writer.finish().unwrap().output, early)
}

#[test]
fn rows_wait_only_for_values_that_come_after_them() {
    let items = "<i>1</i>".repeat(1_000);
    assert!(in_chunks(&format!("<r><id>7</id>{items}</r>"), 100).1 > 900);
    assert_eq!(in_chunks(&format!("<r>{items}<id>7</id></r>"), 100).0.matches(r#""r.id":7"#).count(), 1_000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_record_is_one_row_with_the_value_of_its_own_group(groups in prop::collection::vec((0..4_usize, 0..4_usize), 1..6), size in 1..40_usize) {
        let group = |(id, &(before, after)): (usize, &(usize, usize))| {
            let items = |count| format!("<i>{id}</i>").repeat(count);
            format!("<g>{}<h><id>{id}</id></h>{}</g>", items(before), items(after + 1))
        };
        let document = format!("<r>{}</r>", groups.iter().enumerate().map(group).collect::<String>());
        let rows: Vec<Value> = in_chunks(&document, size).0.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let expected = groups.iter().enumerate().flat_map(|(id, (before, after))| vec![json!({"file": "a", "g.h.id": id, "i": id}); before + after + 1]);
        prop_assert_eq!(rows, expected.collect::<Vec<_>>());
    }
}
