//! The Contract tab.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::components::FileEditor;

/// The Contract tab.
#[component]
pub fn ContractTab() -> Html {
    html! { <FileEditor kind={Kind::Contract} /> }
}
