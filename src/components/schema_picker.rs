//! Names the schema that judges an input, and lets the user pick another.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use super::Select;
use crate::hooks::use_store;
use crate::state::file_name;

#[derive(Properties, PartialEq)]
pub struct SchemaPickerProps {
    /// The editor that holds the input. For [`Kind::Schema`], the choice is of the schema in the XSD editor.
    pub input: Kind,
    /// The schema that was last used for it.
    pub used: Option<String>,
}

/// The list named "Entry schema", unless there is no schema.
#[component]
pub fn SchemaPicker(&SchemaPickerProps { input, ref used }: &SchemaPickerProps) -> Html {
    let store = use_store();
    let value =
        if input == Kind::Schema { store.opened(input).and(used.clone()) } else { store.choice_for(input).entry };
    let automatic = match used {
        _ if value.is_some() => "Automatic".to_owned(),
        Some(path)
            if store.files.paths(Kind::Schema).filter(|other| file_name(other) == file_name(path)).count() > 1 =>
        {
            format!("Automatic: {path}")
        }
        Some(path) => format!("Automatic: {}", file_name(path)),
        None => "Automatic: none".to_owned(),
    };
    let schemas = store.files.paths(Kind::Schema).map(|path| (Some(path.to_owned()), path.to_owned().into()));
    let options: Vec<_> = [(None, automatic.into())].into_iter().chain(schemas).collect();
    let onchange = store.on(move |workspace, schema: Option<String>| match (input, schema) {
        (Kind::Schema, Some(schema)) => workspace.show(&schema),
        (Kind::Schema, None) => drop(workspace.view.shown.remove(&Kind::Schema)),
        (_, schema) => workspace.pick_for(input, schema.as_deref()),
    });
    html! {
        if options.len() > 1 {
            <Select<Option<String>> label="Entry schema" {options} {value} {onchange} />
        }
    }
}
