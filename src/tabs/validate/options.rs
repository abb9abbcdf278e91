//! The toolbar of the Validate tab.

use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::XsdVersion;
use yew::prelude::*;

use super::check::CheckState;
use super::rule_sets::switches;
use crate::components::{Checkbox, SchemaPicker, Select, Toolbar};
use crate::hooks::Store;

pub fn toolbar(store: &Store, check: &CheckState) -> Html {
    let options = &store.view.options.validate;
    let versions = [(XsdVersion::Auto, "Automatic"), (XsdVersion::V1_0, "1.0"), (XsdVersion::V1_1, "1.1")];
    let input = if store.shown(Kind::Document).is_some() { Kind::Document } else { Kind::Schema };
    html! {
        <Toolbar>
            <SchemaPicker {input} used={check.entry.clone()} />
            <Select<XsdVersion> label="Version" options={versions.map(|(version, name)| (version, name.into())).to_vec()}
                value={options.version} onchange={store.on(|workspace, version| workspace.view.options.validate.version = version)} />
            <Checkbox label="Check payloads in any wrapper" checked={options.payload}
                onchange={store.on(|workspace, payload| workspace.view.options.validate.payload = payload)} />
            { switches(store, &check.rule_sets) }
        </Toolbar>
    }
}
