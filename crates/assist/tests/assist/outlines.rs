//! The tree behind the diagram.

use xmlproof_assist::{OutlineNode, OutlineView, outline};

use crate::{PROJECT, compile};

fn draw(nodes: &[OutlineNode], depth: usize, lines: &mut String) {
    for node in nodes {
        let closed = if node.can_open && node.children.is_empty() { "+" } else { "" };
        let words: Vec<_> =
            [&*node.label, &node.occurs, &node.detail, closed].into_iter().filter(|word| !word.is_empty()).collect();
        lines.push_str(&format!("\n{}{}", "  ".repeat(depth), words.join(" ")));
        draw(&node.children, depth + 1, lines);
    }
}

fn drawn(files: &[(&str, &str)], toggled: &[&str], filter: &str) -> String {
    let view =
        OutlineView { toggled: toggled.iter().map(|&key| key.into()).collect(), selected: None, filter: filter.into() };
    let mut lines = String::new();
    draw(&outline(&compile(files), &view).roots, 0, &mut lines);
    lines
}

#[test]
fn the_root_starts_open_and_the_rest_opens_when_toggled() {
    let toggled = [
        "/order/sequence/line",
        "/order/sequence/choice",
        "/order/sequence/party",
        "/order/sequence/party/substitutes",
    ];
    let expected = "
order
  id xs:ID
  urgent 0..1 xs:boolean
  tags 0..1 list
  sequence
    note 0..1 xs:string
    status Status
    party 0..1 Party
      sequence
        name xs:string
        any element 0..2
      substitutes 1
        buyer Party +
    line 1..* Line
      n xs:int
      unit xs:anySimpleType
      all
        café xs:string
        price xs:decimal
        part 0..1 Line +
    choice 0..1 +
other elements 2 +
types 5 +";
    assert_eq!(drawn(&PROJECT, &toggled, ""), expected);
}

#[test]
fn a_filter_finds_elements_and_types() {
    assert_eq!(drawn(&PROJECT, &["/party"], "PARTY"), "\nparty Party +\nParty +");
    assert_eq!(drawn(&PROJECT, &[], "CAFÉ"), "\ncafé xs:string");
}

#[test]
fn the_selected_node_is_described_and_located() {
    let view = OutlineView { selected: Some("/order/sequence/status".into()), ..OutlineView::default() };
    let (description, location) = outline(&compile(&PROJECT), &view).selected.unwrap();
    assert_eq!(description.documentation.as_deref(), Some("How far it has come."));
    assert_eq!(location.unwrap().range.start.line, 8);
}

#[test]
fn long_lists_come_a_page_at_a_time() {
    let elements: String = (0..250).map(|number| format!("<element name='e{number}'/>")).collect();
    let xsd = format!("<schema xmlns='http://www.w3.org/2001/XMLSchema'>{elements}</schema>");
    assert!(drawn(&[("a.xsd", &xsd)], &[], "").ends_with("e99 xs:anyType\n150 more"));
    assert!(drawn(&[("a.xsd", &xsd)], &["/+100"], "").ends_with("e199 xs:anyType\n50 more"));
}
