//! The Convert tab.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::components::FileEditor;

/// The Convert tab.
#[component]
pub fn ConvertTab() -> Html {
    html! { <FileEditor kind={Kind::Json} /> }
}
