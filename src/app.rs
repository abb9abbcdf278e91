//! The root component.

use yew::prelude::*;

use crate::hooks::{Store, use_new_store};
use crate::shell::TabBar;
use crate::state::Tab;
use crate::state::examples::EXAMPLES;
use crate::tabs::{ContractTab, ConvertTab, RowsTab, ValidateTab};

/// The whole page.
#[component]
pub fn App() -> Html {
    let initial = use_memo((), |()| EXAMPLES[0].workspace());
    let store = use_new_store(initial, Callback::noop());
    let tab = store.view.tab;
    html! {
        <ContextProvider<Store> context={store}>
            <header class="masthead"><h1>{ "xmlproof" }</h1><TabBar /></header>
            <main class="workbench">
                <div class="tab-panel" id="tab-panel" role="tabpanel" aria-labelledby={tab.label()}>
                    { match tab {
                        Tab::Validate => html! { <ValidateTab /> },
                        Tab::Contract => html! { <ContractTab /> },
                        Tab::Convert => html! { <ConvertTab /> },
                        Tab::Rows => html! { <RowsTab /> },
                    } }
                </div>
            </main>
        </ContextProvider<Store>>
    }
}
