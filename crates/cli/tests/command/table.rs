//! `to-table`. The rules themselves are tested with the engine.

use crate::sandbox::Sandbox;

const ORDER: &str = "<o id='7'><i><p>1.10</p></i><i><p>2</p></i></o>";

#[test]
fn files_and_standard_input_become_one_table() {
    let sandbox = Sandbox::with(&[("a.xml", ORDER)]);
    let run = sandbox
        .pipe("<o><i><p>3</p></i></o>", "to-table a.xml -")
        .exits(0)
        .says("3 rows of <i> from 2 files, in 3 columns");
    assert_eq!(run.stdout, "\u{FEFF}file,o.id,p\r\na.xml,7,1.10\r\na.xml,7,2\r\n<stdin>,,3\r\n");
    sandbox.run("to-table a.xml --record o --output t.jsonl").exits(0);
    assert_eq!(sandbox.read("t.jsonl"), "{\"file\":\"a.xml\",\"id\":7,\"i.p\":[1.10,2]}\n");
}

#[test]
fn a_malformed_document_or_an_unknown_record_gives_no_output() {
    let sandbox = Sandbox::with(&[("a.xml", ORDER), ("b.xml", "<o>")]);
    assert_eq!(sandbox.run("to-table a.xml b.xml").exits(1).says("b.xml:1:").stdout, "");
    assert_eq!(sandbox.run("to-table a.xml --record line").exits(2).says("--record").stdout, "");
}
