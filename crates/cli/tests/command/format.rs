//! `format`.

use crate::sandbox::Sandbox;

#[test]
fn it_indents_and_minifies() {
    let sandbox = Sandbox::with(&[("a.xml", "<a> <b/></a>")]);
    assert_eq!(sandbox.run("format a.xml").exits(0).stdout, "<a>\n  <b/>\n</a>\n");
    assert_eq!(sandbox.run("format a.xml --indent 4 --in-memory").exits(0).stdout, "<a>\n    <b/>\n</a>\n");
    assert_eq!(sandbox.pipe("<a> <b/></a>", "format - --minify").exits(0).stdout, "<a><b/></a>\n");
}

#[test]
fn malformed_input_is_shown_and_leaves_the_old_output() {
    let sandbox = Sandbox::with(&[("out.xml", "old")]);
    sandbox.pipe("<a>x & y</a>", "format - --output out.xml").exits(1).says("<stdin>:1:6").says("1 | <a>x & y</a>");
    assert_eq!(sandbox.read("out.xml"), "old");
}
