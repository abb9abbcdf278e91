//! The Validate tab.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::components::{FileEditor, Split};

/// The Validate tab.
#[component]
pub fn ValidateTab() -> Html {
    html! {
        <Split id="validate-editors" first={html! { <FileEditor kind={Kind::Schema} /> }}
            second={html! { <FileEditor kind={Kind::Document} /> }} />
    }
}
