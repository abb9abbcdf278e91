//! Every axis from every node, held against another parser's tree.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use roxmltree::{Document, Node};
use xmlproof_xpath::{Query, Tree};

/// Each node gets a number of its own in place of `#`: in its name, or as its text.
fn document() -> impl Strategy<Value = String> {
    let leaves = ["t#", "t#", "<!--c#-->", "<?p p#?>", "<e#/>", "<e# a='1' b='2'/>"];
    let content = select(leaves.to_vec()).prop_map(String::from).prop_recursive(4, 24, 4, |inner| {
        (prop::collection::vec(inner, 0..4), select(&["", " a='1'"][..]))
            .prop_map(|(children, attributes)| format!("<e n='e#'{attributes}>{}</e>", children.concat()))
    });
    prop::collection::vec(content, 0..4).prop_map(|children| {
        let text = format!("<!--c#--><e n='e#'>{}</e><!--c#-->", children.concat());
        text.split('#')
            .enumerate()
            .map(|(number, part)| if number == 0 { part.into() } else { format!("{number}{part}") })
            .collect()
    })
}

const LABEL: &str = "(if (self::*) then string((@n, name())[1]) else if (..) then string() else '/')";

fn label(node: Node) -> String {
    match () {
        () if node.is_element() => node.attribute("n").unwrap_or(node.tag_name().name()),
        () => node.pi().and_then(|instruction| instruction.value).or(node.text()).unwrap_or("/"),
    }
    .into()
}

fn is_on(axis: &str, from: Node, node: Node) -> bool {
    let is_above = |one: Node, other: Node| other.ancestors().skip(1).any(|ancestor| ancestor == one);
    let (is_sibling, order) = (node.parent() == from.parent(), node.id().get().cmp(&from.id().get()));
    match axis {
        "child" => node.parent() == Some(from),
        "descendant" => is_above(from, node),
        "ancestor" => is_above(node, from),
        "following" => order.is_gt() && !is_above(from, node),
        "preceding" => order.is_lt() && !is_above(node, from),
        "following-sibling" => is_sibling && order.is_gt(),
        _ => is_sibling && order.is_lt(),
    }
}

fn answers(xml: &str, query: &str) -> Vec<String> {
    Query::new(query).run("a.xml", xml).unwrap().into_iter().map(|answer| answer.text).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn each_axis_gives_its_nodes_in_document_order(xml in document()) {
        let tree = Document::parse(&xml).unwrap();
        for axis in ["child", "descendant", "ancestor", "following", "preceding", "following-sibling", "preceding-sibling"] {
            for test in ["node()", "text()", "*", "e"] {
                let passes = |node: &Node| match test {
                    "text()" => node.is_text(),
                    "*" => node.is_element(),
                    "e" => node.has_tag_name("e"),
                    _ => true,
                };
                let expected: Vec<_> = (tree.descendants())
                    .map(|from| tree.descendants().filter(passes).filter(|&node| is_on(axis, from, node)).map(label).collect::<Vec<_>>().join(" "))
                    .collect();
                let query = format!("descendant-or-self::node() ! string-join({axis}::{test} ! {LABEL}, ' ')");
                prop_assert_eq!(answers(&xml, &query), expected, "{}", query);
            }
        }
        let sorted = answers(&xml, &format!("(reverse(//text()) | //* | //comment() | //processing-instruction()) ! {LABEL}"));
        prop_assert_eq!(sorted, tree.descendants().skip(1).map(label).collect::<Vec<_>>());
    }

    #[test]
    fn text_is_placed_where_it_is_written(xml in document()) {
        let tree = Tree::read("a.xml", &xml).unwrap();
        for node in tree.root().unwrap().descendants().filter(|node| node.kind() == xmlproof_xpath::NodeKind::Text) {
            prop_assert_eq!(&xml[node.span().indices()], node.text());
        }
    }
}
