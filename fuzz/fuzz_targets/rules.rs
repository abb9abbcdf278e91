//! An input is a Schematron file, and then after a NUL a document. The rules compile or say why not, and their SVRL is well-formed.

#![no_main]

use xmlproof::rules::{CheckOptions, RuleSet, check};
use xmlproof::validate::Files;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (rules, document) = text.split_once('\0').unwrap_or((text, "<a n='2'><b>1</b><b/></a>"));
    let files = Files::from_iter([("r.sch", rules), ("d.xml", document)]);
    let compilation = RuleSet::compile("r.sch", &files, None);
    assert_eq!(compilation.rules.is_some(), compilation.diagnostics.is_valid());
    let Some(rules) = &compilation.rules else { return };
    let outcome = check(&[rules], "d.xml", &document.into(), &files, &CheckOptions { svrl: true, payload: true, ..Default::default() });
    assert!(outcome.svrl.is_none_or(|svrl| xmlproof::xml::check("report.svrl", svrl).is_valid()));
});
