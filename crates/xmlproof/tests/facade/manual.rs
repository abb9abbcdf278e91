//! The manual's tables of codes and limits are made from the source. Run with `UPDATE_DOCS=1` to rewrite them.

use std::collections::BTreeSet;
use std::path::Path;

use xmlproof::diagnostics::{CODES_BY_AREA, Code};

const MARKER: &str = "<!-- A test writes the rest of this page from the source: run it with UPDATE_DOCS=1. -->\n";

fn assert_page_ends_with(page: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let text = std::fs::read_to_string(&path).unwrap();
    let (introduction, written) = text.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [introduction, MARKER, generated].concat()).unwrap();
    } else {
        assert_eq!(written, generated, "docs/{page} is out of date: run this test with UPDATE_DOCS=1");
    }
}

#[test]
fn every_code_is_listed_once() {
    let (mut tables, mut names) = (String::new(), BTreeSet::new());
    for (area, lists) in CODES_BY_AREA {
        tables += &format!("\n## {area}\n\n| Code | Meaning |\n|---|---|\n");
        for Code { name, meaning, prevents_check } in lists.concat() {
            assert!(names.insert(name), "`{name}` has two meanings");
            tables += &format!("| `{name}`{} | {meaning} |\n", if prevents_check { " †" } else { "" });
        }
    }
    assert_page_ends_with("diagnostics.md", &tables);
}

#[test]
fn every_limit_is_listed() {
    let mut table = String::from("\n| What | Limit | Constant |\n|---|---:|---|\n");
    let mut meaning = Vec::new();
    for line in include_str!("../../../diagnostics/src/limits.rs").lines() {
        meaning.extend(line.strip_prefix("/// "));
        if let Some((name, rest)) = line.strip_prefix("pub const ").and_then(|constant| constant.split_once(':')) {
            let value = rest.split_once("= ").unwrap().1.trim_end_matches(';').replace('_', ",").replace(" * ", " ");
            table += &format!(
                "| {} | {value} | `{name}` |\n",
                meaning.join(" ").replace(['[', ']'], "").trim_end_matches('.')
            );
            meaning.clear();
        }
    }
    assert_page_ends_with("limits.md", &table);
}
