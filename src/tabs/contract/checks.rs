//! The checks that found no problem, below those that did.

use std::rc::Rc;

use xmlproof_diagnostics::Location;
use xmlproof_protocol::contract::{QuietCheck, Test};
use yew::prelude::*;

use crate::components::Icon;
use crate::hooks::{Answer, use_store};

#[derive(Properties, PartialEq)]
pub struct TestedProps {
    pub tested: Rc<Answer<Test>>,
}

/// A click on a check goes to its rule in the contract.
#[component]
pub fn QuietChecks(TestedProps { tested }: &TestedProps) -> Html {
    let store = use_store();
    let list = use_memo(tested.clone(), |tested| {
        let row = |QuietCheck { name, skipped, rule }: &QuietCheck| {
            let rule = rule.clone();
            let onclick = store
                .on(move |workspace, _: MouseEvent| rule.clone().into_iter().for_each(|rule| workspace.reveal(rule)));
            let (class, icon, result) =
                if skipped.is_some() { ("idle", Icon::DASH, "Not run") } else { ("good", Icon::CHECK, "Passed") };
            html! {
                <li {class}>
                    <button type="button" title={skipped.clone()} {onclick}>
                        <span role="img" aria-label={result}>{ icon.html() }</span>{ name }
                    </button>
                </li>
            }
        };
        let note = |(message, location): &(String, Location)| {
            let location = location.clone();
            let onclick = store.on(move |workspace, _: MouseEvent| workspace.reveal(location.clone()));
            html! {
                <li class="idle">
                    <button type="button" {onclick}><span role="img" aria-label="Note">{ Icon::DASH.html() }</span>{ message }</button>
                </li>
            }
        };
        let hidden = tested.quiet_count - tested.quiet.len();
        html! {
            <>
                if !tested.notes.is_empty() {
                    <ul class="quiet-checks" aria-label="Notes">{ for tested.notes.iter().map(note) }</ul>
                }
                <ul class="quiet-checks" aria-label="Other checks">{ for tested.quiet.iter().map(row) }</ul>
                if hidden > 0 {
                    <p class="result-note">{ format!("The reports list {hidden} more.") }</p>
                }
            </>
        }
    });
    (*list).clone()
}
