//! `${NAME}` and `${NAME:-default}` in the strings of a contract (ODCS 3.2).
//!
//! The values come from the caller, so a contract that is not trusted is simply given none. They may be secrets,
//! so reports show what the contract says in their place.

use std::ops::Range;

use xmlproof_diagnostics::Span;

use crate::yaml::{Node, Value};

/// Keys whose text is prose, or is expanded only when it is used.
const LEFT_ALONE: [&str; 11] = [
    "authoritativeDefinitions",
    "businessName",
    "context",
    "customProperties",
    "description",
    "examples",
    "implementation",
    "query",
    "synonyms",
    "transformLogic",
    "transformSourceObjects",
];

struct Reference<'a> {
    range: Range<usize>,
    name: &'a str,
    default: Option<&'a str>,
}

fn first_reference(text: &str) -> Option<Reference<'_>> {
    let text = &text[..=text.rfind('}')?];
    text.match_indices("${").find_map(|(start, _)| {
        let inside = &text[start + 2..];
        let (name, rest) = inside.split_at(inside.find(|next: char| !next.is_ascii_alphanumeric() && next != '_')?);
        if !name.starts_with(|first: char| !first.is_ascii_digit()) {
            return None;
        }
        let (default, after) = match rest.strip_prefix(":-") {
            Some(rest) => rest.split_once('}').map(|(default, after)| (Some(default), after))?,
            None => (None, rest.strip_prefix('}')?),
        };
        Some(Reference { range: start..text.len() - after.len(), name, default })
    })
}

pub(crate) fn has_reference(text: &str) -> bool {
    first_reference(text).is_some()
}

/// `text` with its references replaced, or a sentence that names the one without a value.
pub(crate) fn expand(mut text: &str, variables: &[(String, String)]) -> Result<String, String> {
    let mut expanded = String::new();
    while let Some(Reference { range, name, default }) = first_reference(text) {
        let set = variables.iter().find(|(known, value)| known == name && !value.is_empty());
        let Some(value) = set.map(|(_, value)| value.as_str()).or(default) else {
            return Err(format!("Variable {name} is not set. Set it in the environment, or use ${{{name}:-default}}."));
        };
        expanded.extend([&text[..range.start], value]);
        text = &text[range.end..];
    }
    Ok(expanded + text)
}

/// Expands every string in `node` that a test reads.
pub(crate) fn expand_tree(node: &mut Node, variables: &[(String, String)]) -> Result<(), (String, Span)> {
    match &mut node.value {
        Value::Text(text) if has_reference(text) => {
            let filled = expand(text, variables).map_err(|why| (why, node.span))?.into();
            node.value = Value::Expanded { written: (**text).into(), filled };
        }
        Value::List(items) => items.iter_mut().try_for_each(|item| expand_tree(item, variables))?,
        Value::Map(entries) => {
            for entry in entries.iter_mut().filter(|entry| !LEFT_ALONE.contains(&&*entry.key)) {
                expand_tree(&mut entry.node, variables)?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The variables that one text took values from, so that what is made of that text can be shown without them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Used(Vec<(String, String)>);

impl Used {
    /// A value shorter than this is taken for itself only where it stands as a whole word.
    const DISTINCTIVE_BYTES: usize = 4;

    pub fn by(mut written: &str, variables: &[(String, String)]) -> Self {
        let mut used = Vec::new();
        while let Some(Reference { range, name, .. }) = first_reference(written) {
            let set = variables.iter().filter(|(known, _)| known == name);
            // The name of a file keeps neither of these from its path.
            let values = set.map(|(_, value)| value.trim_start_matches("./").trim_end_matches('/'));
            used.extend(values.filter(|value| !["", "."].contains(value)).map(|value| (name.into(), value.into())));
            written = &written[range.end..];
        }
        Self(used)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` with `${NAME}` in place of each value.
    pub fn conceal(&self, text: &str) -> String {
        let (mut concealed, mut at) = (String::new(), 0);
        while let Some(character) = text[at..].chars().next() {
            let is_here = |value: &str| {
                text[at..].strip_prefix(value).is_some_and(|after| {
                    value.len() >= Self::DISTINCTIVE_BYTES
                        || !(text[..at].ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric))
                })
            };
            match self.0.iter().filter(|(_, value)| is_here(value)).max_by_key(|(_, value)| value.len()) {
                Some((name, value)) => {
                    concealed.extend(["${", name, "}"]);
                    at += value.len();
                }
                None => {
                    concealed.push(character);
                    at += character.len_utf8();
                }
            }
        }
        concealed
    }
}
