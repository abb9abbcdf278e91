//! An input is an XPath 3.1 expression. It gives items, or an error that lies inside it.

#![no_main]

use xmlproof::query::Query;

const DOCUMENT: &str = "<a xmlns:p='urn:p' n='2'><!--c--><b id='x'>1.5</b>t<p:b xml:id='y'/><?i d?><b><b>2</b></b></a>";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(problems) = Query::new(text).run("d.xml", DOCUMENT) {
        assert!(text.get(problems.kept[0].location.range.span().indices()).is_some());
    }
});
