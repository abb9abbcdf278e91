//! The verdict of the Validate tab, in words. It names each layer that ran, and each that did not.

use xmlproof_diagnostics::wording::{all_of, count};
use xmlproof_protocol::rules::RuleSetState;
use xmlproof_protocol::validate::{Checked, Outcome, unchecked_remark};

use super::file_name;

/// The title of a verdict that is neither valid nor invalid.
pub const COULD_NOT_CHECK: &str = "Could not check";

/// The title and the reason for the check of `document`.
pub fn summary(checked: &Checked, document: Option<&str>) -> (&'static str, String) {
    let document = file_name(document.unwrap_or_default());
    let schemas = || checked.schemas.iter().map(|path| file_name(path).to_owned());
    let (entry, version) = (all_of(schemas()), checked.version.as_ref().map(|version| format!("XSD {version}")));
    let layers = all_of(schemas().chain(rule_names(checked, |set| set.applies() && set.error_count == 0)));
    let in_version = version.as_ref().map(|version| format!(" ({version})")).unwrap_or_default();
    let errors = count(checked.error_count, "error");
    let of_rules = all_of(rule_names(checked, |set| !set.is_off && set.error_count == 0));

    let (title, reason) = match checked.outcome {
        Outcome::Valid => ("Valid", format!("against {layers}")),
        Outcome::Invalid if layers.is_empty() => ("Invalid", format!("{errors} in {document}")),
        Outcome::Invalid => ("Invalid", format!("{errors} in {document}, against {layers}{in_version}")),
        Outcome::Unchecked => (COULD_NOT_CHECK, format!("{document} could not be checked in full")),
        Outcome::SeveralSchemas => (COULD_NOT_CHECK, format!("several schemas could be meant for {document}")),
        Outcome::BrokenSchema => (COULD_NOT_CHECK, format!("{errors} in the schema {entry}")),
        Outcome::NoDocument => {
            (COULD_NOT_CHECK, format!("{entry}{in_version} has no errors, but there is no document yet"))
        }
        Outcome::NoSchema => (COULD_NOT_CHECK, format!("{document} is well-formed, but there is no schema for it yet")),
        Outcome::Empty if checked.rule_sets.is_empty() => {
            (COULD_NOT_CHECK, "there is no schema or document yet".to_owned())
        }
        Outcome::Empty if of_rules.is_empty() => (COULD_NOT_CHECK, "there is no document yet".to_owned()),
        Outcome::Empty => {
            (COULD_NOT_CHECK, format!("there are no mistakes in {of_rules}, but there is no document yet"))
        }
    };
    let mut reason =
        [reason].into_iter().chain(missing_layers(checked)).chain(remarks(checked)).collect::<Vec<_>>().join("; ");
    if checked.outcome == Outcome::Valid {
        reason += &format!(" ({})", Vec::from_iter([document].into_iter().chain(version.as_deref())).join(", "));
    }
    (title, reason)
}

fn rule_names(checked: &Checked, is_wanted: fn(&RuleSetState) -> bool) -> impl Iterator<Item = String> {
    checked.rule_sets.iter().filter(move |set| is_wanted(set)).map(|set| match &set.phase {
        Some(phase) => format!("{} in the phase {phase}", file_name(set.path())),
        None => file_name(set.path()).to_owned(),
    })
}

/// What could have checked the document, and did not.
fn missing_layers(checked: &Checked) -> Vec<String> {
    let (sets, mut layers) = (&checked.rule_sets, Vec::new());
    let (has_verdict, has_rules) =
        (matches!(checked.outcome, Outcome::Valid | Outcome::Invalid), sets.iter().any(RuleSetState::applies));
    if has_verdict && has_rules && checked.schemas.is_empty() {
        layers.push("no XSD ran".into());
    }
    let broken = match checked.outcome {
        Outcome::Empty | Outcome::NoDocument => all_of(rule_names(checked, |set| !set.is_off && set.error_count > 0)),
        _ => all_of(rule_names(checked, |set| set.applies() && set.error_count > 0)),
    };
    let off = all_of(rule_names(checked, |set| set.is_for_document && set.is_off));
    layers.extend((!broken.is_empty()).then(|| format!("the rules in {broken} have mistakes, so they did not run")));
    layers.extend((!off.is_empty()).then(|| format!("{off} switched off")));
    if checked.outcome == Outcome::Valid && !has_rules && off.is_empty() {
        layers.push(
            if sets.is_empty() { "no business rules loaded" } else { "no business rules are for this document" }.into(),
        );
    }
    layers
}

fn remarks(checked: &Checked) -> impl Iterator<Item = String> {
    let errors = checked.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
    let warnings = checked.diagnostics.len() as u64 - errors - checked.unchecked_count;
    let aside = checked.aside.iter().filter(|found| found.is_error() && !checked.diagnostics.contains(found)).count();
    [
        (errors < checked.error_count).then(|| format!("the first {errors} are listed")),
        unchecked_remark(checked.unchecked_count),
        (aside > 0).then(|| format!("the schema in the editor was not used, and has {}", count(aside as u64, "error"))),
        (warnings > 0).then(|| count(warnings, "warning")),
    ]
    .into_iter()
    .flatten()
}
