//! The examples, each of which opens as a new workspace.

use yew::prelude::*;

use super::SwitcherProps;
use crate::state::Workspace;
use crate::state::examples::EXAMPLES;

#[component]
pub fn Gallery(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let cards = EXAMPLES.iter().map(|example| {
        let switcher = switcher.clone();
        html! {
            <li>
                <button type="button" class="card closes" onclick={move |_| switcher.start(example.workspace())}>
                    <strong>{ example.title }</strong>{ " " }
                    <span class="tag">{ example.tab.label() }</span>{ " " }
                    <span class="summary">{ example.summary }</span>
                </button>
            </li>
        }
    });
    let switcher = switcher.clone();
    html! {
        <>
            <p class="note">{ "Each opens as a new workspace. Your own work stays as it is." }</p>
            <ul class="cards">
                { for cards }
                <li>
                    <button type="button" class="card blank closes" onclick={move |_| switcher.start(Workspace::default())}>
                        <strong>{ "Blank" }</strong>{ " " }<span class="summary">{ "Start with empty editors." }</span>
                    </button>
                </li>
            </ul>
        </>
    }
}
