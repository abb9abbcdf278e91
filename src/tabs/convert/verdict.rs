//! Sums up a conversion in one line.

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use xmlproof_protocol::convert::{Convert, SchemaRole};

use crate::components::Tone;
use crate::hooks::{Answer, JobState};
use crate::state::file_name;

/// The tone, title and detail of the verdict on an input of `kind`.
pub fn of(answer: Option<&Answer<Convert>>, state: &JobState<Convert>, kind: Kind) -> (Tone, &'static str, String) {
    let Some(answer) = answer else {
        return match &state.failure {
            Some(reason) => (Tone::Unsure, "Could not convert", format!("The engine stopped: {reason}")),
            None if state.running => (Tone::Idle, "Converting", String::new()),
            None => (Tone::Idle, "Nothing to convert", format!("Paste {} to see it converted.", kind.label())),
        };
    };
    let (input, errors) = (kind.label(), count(answer.error_count, "error"));
    let schema = format!("`{}`", file_name(answer.entry.as_deref().unwrap_or_default()));
    let warnings = answer.diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).count() as u64;
    let (tone, title, detail) = match answer.role {
        _ if answer.text.is_none() => return (Tone::Bad, "Could not convert", format!("The {input} has {errors}.")),
        _ if answer.error_count > 0 => (Tone::Bad, "Invalid", format!("The {input} has {errors} against {schema}.")),
        SchemaRole::Followed => (Tone::Good, "Valid", format!("Converted as {schema} directs.")),
        SchemaRole::Checked(0) => {
            (Tone::Good, "Valid", format!("Converted by the fixed rules; the XML follows {schema}."))
        }
        SchemaRole::Checked(errors) => {
            let errors = count(errors, "error");
            (Tone::Unsure, "Converted", format!("by the fixed rules. The output has {errors} against {schema}."))
        }
        SchemaRole::Undecided => {
            (Tone::Unsure, "Converted", "by the fixed rules, as several schemas could be meant. Pick one.".into())
        }
        SchemaRole::Unfit if answer.entry.is_none() => (
            Tone::Unsure,
            "Converted",
            format!("by the fixed rules, as no schema here has a root element for this {input}."),
        ),
        SchemaRole::Unfit => (
            Tone::Unsure,
            "Converted",
            format!("by the fixed rules, as {schema} has no root element for this {input}."),
        ),
        SchemaRole::Broken => (Tone::Unsure, "Converted", format!("by the fixed rules, as {schema} has errors.")),
        SchemaRole::Unused => (Tone::Good, "Converted", "by the fixed rules.".into()),
    };
    (tone, title, if warnings > 0 { format!("{detail} {}.", count(warnings, "warning")) } else { detail })
}
