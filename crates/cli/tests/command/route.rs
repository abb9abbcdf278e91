//! `route`. How rows are read is tested with the facade.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::Sandbox;

const ROUTE: &str = "route rows.jsonl --schema n.xsd --select xml";

fn row(number: usize) -> String {
    format!("{{\"xml\": \"<n>{number}{}</n>\"}}\n", if number.is_multiple_of(7) { "?" } else { "" })
}

fn sandbox(rows: usize) -> Sandbox {
    let xsd = r#"<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>"#;
    Sandbox::with(&[("n.xsd", xsd), ("rows.jsonl", &(1..=rows).map(row).collect::<String>()), ("old", "old")])
}

#[test]
fn any_number_of_threads_keeps_the_order() {
    let sandbox = sandbox(35_000);
    let valid: String = (1..=35_000_usize).filter(|number| !number.is_multiple_of(7)).map(row).collect();
    for threads in [1, 5] {
        let run = sandbox.run(&format!("{ROUTE} --errors bad.jsonl --threads {threads}"));
        assert!(run.exits(0).says("35000 rows: 30000 valid, 5000 rejected").stdout == valid);
        let number = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["row"].as_u64().unwrap();
        assert!(sandbox.read("bad.jsonl").lines().map(number).eq((7..=35_000).step_by(7)));
    }
}

#[test]
fn rejected_rows_fail_the_run_only_when_asked_to() {
    sandbox(6).run(&format!("{ROUTE} --errors old --fail-on-invalid")).exits(0);
    let sandbox = sandbox(7);
    sandbox.run(&format!("{ROUTE} --errors bad.jsonl --valid old --fail-on-invalid")).exits(1);
    assert_eq!((sandbox.read("old").lines().count(), sandbox.read("bad.jsonl").lines().count()), (6, 1));
}

#[test]
fn an_unknown_field_leaves_the_outputs_alone() {
    let sandbox = sandbox(7);
    sandbox.run("route rows.jsonl --schema n.xsd --select Xml --errors old").exits(2).says("the fields are `xml`");
    assert_eq!(sandbox.read("old"), "old");
}

#[test]
fn outputs_are_neither_inputs_nor_each_other() {
    let sandbox = sandbox(7);
    sandbox.run(&format!("{ROUTE} --errors rows.jsonl")).exits(2).says("would overwrite the input rows.jsonl");
    sandbox.run(&format!("{ROUTE} --errors old --valid n.xsd")).exits(2).says("would overwrite the input n.xsd");
    sandbox.run(&format!("{ROUTE} --errors new --valid ./new")).exits(2).says("two outputs");
    sandbox.run(&format!("{ROUTE} --errors -")).exits(2).says("two outputs");
    sandbox.run("route rows.jsonl --select xml --errors new").exits(2).says("--schema");
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_stops_every_thread() {
    let sandbox = sandbox(35_000);
    sandbox.run(&format!("{ROUTE} --errors /dev/full --valid old --threads 4")).exits(2).says("cannot write /dev/full");
    assert_eq!(sandbox.read("old"), "old");
}

#[test]
fn a_row_is_written_before_the_next_is_read() {
    let sandbox = sandbox(0);
    let mut command = sandbox.command(&["route", "-", "--schema", "n.xsd", "--select", "xml", "--errors", "old"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for number in 1..4 {
        stdin.write_all(row(number).as_bytes()).unwrap();
        assert_eq!(stdout.next().unwrap().unwrap(), row(number).trim_end());
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
