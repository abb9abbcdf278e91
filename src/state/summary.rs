//! The verdict of the Validate tab, in words.

use xmlproof_diagnostics::wording::{all_of, count};
use xmlproof_protocol::validate::{Checked, Outcome, unchecked_remark};

use super::file_name;

/// The title of a verdict that is neither valid nor invalid.
pub const COULD_NOT_CHECK: &str = "Could not check";

/// The title and the reason for the check of `document`.
pub fn summary(checked: &Checked, document: Option<&str>) -> (&'static str, String) {
    let document = file_name(document.unwrap_or_default());
    let entry = all_of(checked.schemas.iter().map(|path| file_name(path).to_owned()));
    let schema = format!("{entry} (XSD {})", checked.version.as_deref().unwrap_or_default());
    let errors = count(checked.error_count, "error");
    let kept = checked.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() as u64;
    let warnings = checked.diagnostics.len() as u64 - kept - checked.unchecked_count;

    let (title, mut reason) = match checked.outcome {
        Outcome::Valid => ("Valid", format!("{document} follows {schema}")),
        Outcome::Invalid if checked.schemas.is_empty() => ("Invalid", format!("{errors} in {document}")),
        Outcome::Invalid => ("Invalid", format!("{errors} in {document}, against {schema}")),
        Outcome::Unchecked => (COULD_NOT_CHECK, format!("{document} could not be checked in full")),
        Outcome::SeveralSchemas => (COULD_NOT_CHECK, format!("several schemas could be meant for {document}")),
        Outcome::BrokenSchema => (COULD_NOT_CHECK, format!("{errors} in the schema {entry}")),
        Outcome::NoDocument => (COULD_NOT_CHECK, format!("{schema} has no errors, but there is no document yet")),
        Outcome::NoSchema => (COULD_NOT_CHECK, format!("{document} is well-formed, but there is no schema for it yet")),
        Outcome::Empty => (COULD_NOT_CHECK, "there is no schema or document yet".to_owned()),
    };
    if kept < checked.error_count {
        reason += &format!("; the first {kept} are listed");
    }
    if let Some(remark) = unchecked_remark(checked.unchecked_count) {
        reason += &format!("; {remark}");
    }
    let aside = checked.aside.iter().filter(|found| found.is_error() && !checked.diagnostics.contains(found)).count();
    if aside > 0 {
        reason += &format!("; the schema in the editor was not used, and has {}", count(aside as u64, "error"));
    }
    if warnings > 0 {
        reason += &format!("; {}", count(warnings, "warning"));
    }
    (title, reason)
}
