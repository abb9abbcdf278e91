//! Random documents, and a runner whose seed is fixed.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen the search.
pub fn config() -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random { Config { rng_seed: RngSeed::Fixed(1), ..config } } else { config }
}

fn pieces(choices: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(choices), 0..=most).prop_map(|pieces| pieces.concat())
}

const NAMES: &[&str] = &["a", "b", "p:a", "q:item", "größe", "a_name.that-is-longer-than-a-vector", "p:名"];
const ATTRIBUTES: &[&str] = &["id", "p:id", "q:r", "xml:lang", "é", "xmlns", "xmlns:q"];
const VALUES: &[&str] = &["v", "two words", "&lt;", "&#10;", "\n", "\t", "\r\n", "é", ">", "&word;"];
const LEAVES: &[&str] = &[
    "text",
    " ",
    "\n  ",
    "\r\n",
    "\r\n\t",
    "é😀",
    "&amp;",
    "&#x20AC;",
    "&#32;",
    "] ",
    "x>",
    "<!-- c -->",
    "<?pi data?>",
    "<![CDATA[<&]]>",
    "&word;",
    "&tags;",
    "ｆ",
];
const PROLOGS: &[&str] = &["", "<?xml version=\"1.0\"?>\n", "<?xml version='1.0' encoding='UTF-8'?><!--c-->\r\n"];

fn element(content: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let attribute = (pieces(VALUES, 3), select(&[" ", " ", "\n  "][..]), select(&["\"", "'"][..]));
    let attributes = prop::collection::btree_map(select(ATTRIBUTES), attribute, 0..3).prop_map(|attributes| {
        let write = |(name, (value, space, mark)): (&str, (String, _, _))| {
            format!("{space}{name}={mark}{}{value}{mark}", if name.starts_with("xmlns") { "urn:" } else { "" })
        };
        attributes.into_iter().map(write).collect::<String>()
    });
    (select(NAMES), attributes, prop::option::of(content), select(&["", "", " "][..])).prop_map(
        |(name, attributes, content, space)| match content {
            Some(content) => format!("<{name}{attributes}>{content}</{name}{space}>"),
            None => format!("<{name}{attributes}{space}/>"),
        },
    )
}

pub fn well_formed() -> impl Strategy<Value = String> {
    let content = pieces(LEAVES, 2).prop_recursive(4, 40, 4, |inner| {
        let child = prop_oneof![4 => element(inner), 1 => pieces(LEAVES, 2)];
        prop::collection::vec(child, 0..4).prop_map(|children| children.concat())
    });
    (select(PROLOGS), content).prop_map(|(prolog, content)| {
        let doctype = r#"<!DOCTYPE r [<!ENTITY word "w"><!ENTITY tags "<i k='&word;'>&word;</i>">]>"#;
        format!("{prolog}{doctype}<r xmlns:p='p' xmlns:q='q'>{content}</r>\n")
    })
}

const FRAGMENTS: &[&[u8]] = &[
    b"<",
    b">",
    b"</",
    b"/>",
    b"<a>",
    b"</a>",
    b"<b ",
    b"</r>",
    b"=",
    b"\"",
    b"'",
    b"&",
    b";",
    b"&#",
    b"&e;",
    b"%e;",
    b":",
    b"z:",
    b" ",
    b"\r",
    b"\n",
    b"]]>",
    b"<!--",
    b"-->",
    b"<?",
    b"?>",
    b"<![CDATA[",
    b"<!DOCTYPE r [",
    b"]>",
    b"1",
    b"\0",
    b"\x01",
    b"\xFF",
    b"\xC3",
    b"\xEF\xBF\xBE",
    b"\xEF\xBB\xBF",
    b"\xC2\x85",
    b" xmlns:z=''",
    b"<!ENTITY e '<a>&e;'>",
    b"<!ENTITY % e '<!ENTITY x \"y\">'>",
    b"<!ATTLIST a d NMTOKEN ' x '>",
    b"<!ELEMENT a (b|(c,d)*)>",
    b"<?xml version='1.1'?>",
    b"<?xml version='1.0' encoding='Shift_JIS'?>",
];

/// A document after a few slips of the hand, or many.
pub fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let slip = (prop::option::weighted(0.9, any::<prop::sample::Index>()), 0..4usize, select(FRAGMENTS));
    let start = prop_oneof![4 => well_formed(), 1 => Just(String::new())];
    (start, prop_oneof![prop::collection::vec(slip.clone(), 0..3), prop::collection::vec(slip, 0..20)]).prop_map(
        |(document, slips)| {
            let mut bytes = document.into_bytes();
            for (place, removed, fragment) in slips {
                let at = place.map_or(0, |place| place.index(bytes.len() + 1));
                bytes.splice(at..bytes.len().min(at + removed.saturating_sub(1)), fragment.iter().copied());
            }
            bytes
        },
    )
}
