//! Quality rules.

use xmlproof_diagnostics::wording::one_of;

use super::Version::V3_0;
use super::walk::{Keys, Linter, any_mapping, anything, number, text};
use crate::codes::{CONTRACT_BAD_VALUE, CONTRACT_MISSING_KEY};
use crate::model::{DIMENSIONS, Operator};
use crate::yaml::Node;

pub(super) fn rules(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| linter.mapping(node, "a quality rule", rule));
}

fn rule(keys: &mut Keys<'_, '_>) {
    let (kind, is_3_0) = (keys.node.text_of("type"), keys.linter.version == V3_0);
    let is_library = kind == Some("library") || if is_3_0 { kind.is_none() } else { keys.node.get("metric").is_some() };
    let has_threshold = is_library || (kind == Some("sql") && !is_3_0);
    keys.allow("type", |linter, node| linter.word(node, "text library sql custom"))
        .allow("name description businessImpact method schedule scheduler severity unit", text)
        .allow("dimension", |linter, node| linter.word_among(node, &DIMENSIONS))
        .id()
        .annotations()
        .open_in_3_0()
        .when(is_library && is_3_0, "`type: library`", |keys| _ = keys.allow("rule!", text))
        .when(is_library && !is_3_0, "`type: library`", |keys| {
            keys.allow("metric!", |linter, node| {
                linter.word(node, "nullValues missingValues invalidValues duplicateValues rowCount")
            });
            keys.allow("rule", text).allow("arguments", any_mapping);
        })
        .when(kind == Some("sql"), "`type: sql`", |keys| _ = keys.allow("query!", text))
        .when(kind == Some("custom"), "`type: custom`", |keys| {
            _ = keys.allow("engine!", text).allow("implementation!", implementation)
        })
        .when(has_threshold, "`type: sql` or a `metric`", threshold);
}

fn implementation(linter: &mut Linter<'_>, node: &Node) {
    if !node.is_text() {
        any_mapping(linter, node);
    }
}

fn threshold(keys: &mut Keys<'_, '_>) {
    keys.allow("mustBe mustNotBe", anything)
        .allow("mustBeGreaterThan mustBeGreaterOrEqualTo mustBeLessThan mustBeLessOrEqualTo", number)
        .allow("mustBeBetween mustNotBeBetween", |linter, node| {
            let is_pair = matches!(node.items(), [low, high] if low.as_f64() != high.as_f64());
            if linter.expect(is_pair, node, "a list of two different numbers") {
                linter.list(node, number);
            }
        });
    if !keys.is_active() || keys.linter.version == V3_0 {
        return;
    }
    // A misspelt threshold has its own report, so it counts as one here.
    let mut written = keys.node.entries().iter().filter(|entry| entry.key.starts_with("must"));
    let linter = &mut *keys.linter;
    if written.next().is_none() {
        let help = format!("add {}", one_of(Operator::ALL.map(|operator| format!("`{}`", operator.key()))));
        let error = linter.error(CONTRACT_MISSING_KEY, "this quality rule needs a threshold".into(), keys.node.span);
        linter.diagnostics.push(error.with_help(help));
    } else if let Some(second) = written.next() {
        let error = linter.error(CONTRACT_BAD_VALUE, "a quality rule has one threshold only".into(), second.key_span);
        linter.diagnostics.push(error.with_help("use `mustBeBetween`, or write two rules"));
    }
}
