//! The choice of entry schema and version.

use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::XsdVersion;
use yew::prelude::*;

use crate::components::Select;
use crate::hooks::Store;
use crate::state::file_name;

/// `found` is the entry that was last used.
pub fn options(store: &Store, found: Option<&str>) -> Html {
    let choice = store.schema_choice();
    let automatic = match found.filter(|_| choice.entry.is_none()) {
        Some(path) => format!("Automatic: {}", file_name(path)).into(),
        None => AttrValue::Static("Automatic"),
    };
    let schemas = store.files.paths(Kind::Schema).map(|path| (Some(path.to_owned()), path.to_owned().into()));
    let entries: Vec<_> = [(None, automatic)].into_iter().chain(schemas).collect();
    let versions = [(XsdVersion::Auto, "Automatic"), (XsdVersion::V1_0, "1.0"), (XsdVersion::V1_1, "1.1")];
    html! {
        <>
            if entries.len() > 2 {
                <Select<Option<String>> label="Entry schema" options={entries} value={choice.entry}
                    onchange={store.on(|workspace, entry| workspace.view.options.validate.entry = entry)} />
            }
            <Select<XsdVersion> label="Version" options={versions.map(|(version, name)| (version, name.into())).to_vec()}
                value={choice.version} onchange={store.on(|workspace, version| workspace.view.options.validate.version = version)} />
        </>
    }
}
