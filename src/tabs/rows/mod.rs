//! The Rows tab.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::components::FileEditor;

/// The Rows tab.
#[component]
pub fn RowsTab() -> Html {
    html! { <FileEditor kind={Kind::Rows} /> }
}
