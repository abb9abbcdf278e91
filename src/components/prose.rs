//! The user's own text, in the sentences of the engine and in the names of files.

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

/// A file's name that loses its middle where room is short, since names in a series differ at their ends.
pub fn long_name(name: &str) -> Html {
    const END_CHARACTERS: usize = 10;
    let cut = name.char_indices().rev().nth(END_CHARACTERS - 1).map_or(0, |(index, _)| index);
    html! { <span class="long-name"><span class="start">{ &name[..cut] }</span><span class="end">{ &name[cut..] }</span></span> }
}
