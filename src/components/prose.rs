//! Sentences of the engine, which put the user's own text in backticks.

use yew::prelude::*;

/// `text` with its quotations drawn as code. All of it stays text.
pub fn prose(text: &str) -> Html {
    let parts: Vec<&str> = text.split('`').collect();
    if parts.len().is_multiple_of(2) {
        return text.into();
    }
    let draw = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{ part }</code> }
        } else {
            part.into()
        }
    };
    parts.into_iter().enumerate().map(draw).collect()
}
