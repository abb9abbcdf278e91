//! Reports as their readers need them.

use crate::sandbox::{Run, Sandbox, parsed, xsd};

fn sandbox() -> Sandbox {
    let items = "><xs:element name='a'><xs:complexType><xs:sequence><xs:element name='n' type='xs:int' maxOccurs='unbounded'/>\
                 </xs:sequence></xs:complexType></xs:element>";
    Sandbox::with(&[("data/a.xsd", &xsd(items)), ("data/bad.xml", "<a><n>{0}</n></a>")])
}

#[test]
fn sarif_doubles_braces_and_describes_its_rules() {
    let run = &parsed(sandbox().run("validate -s data/a.xsd --output-format sarif data/bad.xml"))["runs"][0];
    assert!(run["results"][0]["message"]["text"].as_str().unwrap().starts_with("`{{0}}` is not"));
    let rule = &run["tool"]["driver"]["rules"][0];
    assert_eq!(rule["id"], "invalid-value");
    assert!(
        include_str!("../../../../docs/diagnostics.md").contains(rule["shortDescription"]["text"].as_str().unwrap())
    );
}

#[test]
fn sarif_stays_within_the_results_that_github_takes() {
    let sandbox = sandbox();
    sandbox.write("many.xml", format!("<a>{}</a>", "<n>x</n>\n".repeat(25_003)));
    let run =
        &parsed(sandbox.run("validate -s data/a.xsd --max-errors 25002 --output-format sarif many.xml"))["runs"][0];
    assert_eq!(run["results"].as_array().unwrap().len(), 25_000);
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"], "3 further results left out");
}

#[test]
fn paths_are_from_the_root_of_the_repository() {
    let sandbox = sandbox();
    sandbox.write(".git/HEAD", "");
    for (format, words) in [("sarif", r#""uri": "data/bad.xml""#), ("github", "::error file=data/bad.xml,")] {
        let mut command = sandbox.command(&["validate", "-s", "a.xsd", "--output-format", format, "../data/./bad.xml"]);
        Run::from(command.current_dir(sandbox.path("data")).output().unwrap()).exits(1).prints(words);
    }
}

#[test]
fn a_batch_ends_with_its_errors_by_cause() {
    let sandbox = sandbox();
    (1..=4).for_each(|number| sandbox.write(&format!("data/{number}.xml"), format!("<a><n>x{number}</n><n>y</n></a>")));
    sandbox.write("data/empty.xml", "<a/>");
    let run = sandbox.run("validate -s data/a.xsd data").exits(1);
    let lines: Vec<_> = run.stdout.split_once("Errors by cause:\n").unwrap().1.lines().collect();
    assert!(
        lines[0].starts_with("  9 errors in 5 documents, such as error[invalid-value]: data/1.xml:1:7: `x1`"),
        "{lines:?}"
    );
    assert!(lines[1].starts_with("  1 error in 1 document, such as error[missing-element]"));
    assert_eq!(lines[2..], ["6 documents: 6 invalid"]);
}

#[test]
fn lint_takes_several_contracts() {
    let sandbox = Sandbox::with_orders();
    sandbox.write("wrong.odcs.yaml", "kind: DataContract");
    sandbox.run("lint orders.odcs.yaml orders.odcs.yaml").exits(0);
    sandbox
        .run("lint wrong.odcs.yaml orders.odcs.yaml")
        .exits(1)
        .prints("Linting wrong.odcs.yaml")
        .prints("Linting orders");
}
