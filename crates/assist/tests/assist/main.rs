//! Schema-aware editing through its public API. In each text, `|` is the cursor.

mod documents;
mod outlines;
mod schema_files;

use xmlproof_assist::{Completions, Hover};
use xmlproof_xsd::{CompileOptions, Files, Schema};

const PROJECT: [(&str, &str); 2] =
    [("main/order.xsd", include_str!("order.xsd")), ("common parts/party.xsd", include_str!("party.xsd"))];

fn compile(files: &[(&str, &str)]) -> Schema {
    let compilation =
        Schema::compile(&[files[0].0], &Files::from_iter(files.iter().copied()), &CompileOptions::default());
    compilation.schema.unwrap_or_else(|| panic!("{:#?}", compilation.diagnostics))
}

/// The text without its cursor, and the cursor's offset.
fn cut(marked: &str) -> (String, usize) {
    (marked.replacen('|', "", 1), marked.find('|').expect("the text has a cursor"))
}

/// The labels, with `!` after the required ones.
fn labels(completions: &Completions) -> String {
    let labels = completions.items.iter().map(|item| item.label.clone() + if item.is_required { "!" } else { "" });
    labels.collect::<Vec<_>>().join(" ")
}

/// `text` once the item with `label` is accepted, with `|` at each stop.
fn accept(mut text: String, completions: &Completions, label: &str) -> String {
    let item = completions.items.iter().find(|item| item.label == label).expect("the label is offered");
    text.replace_range(completions.span.indices(), &item.parts.join("|"));
    text.insert_str(completions.declare_at as usize, item.declaration.as_deref().unwrap_or_default());
    text
}

/// The text that a hover is about, what it says, and the file and line that it leads to.
fn summary(text: &str, hover: Option<Hover>) -> String {
    let Some(Hover { span, description, declaration }) = hover else { return String::new() };
    let facts = description.facts.iter().map(|(name, value)| format!("{name}: {value}"));
    let target = declaration.map(|place| format!("-> {}:{}", place.file, place.range.start.line));
    let lines = [text[span.indices()].into(), description.title].into_iter().chain(description.documentation);
    lines.chain(facts).chain(target).collect::<Vec<_>>().join("; ")
}
