//! The root component.

use std::rc::Rc;

use yew::prelude::*;

use crate::browser::{matches_media, preference, set_preference};
use crate::hooks::{ChecksProvider, Notice, Store, use_new_store, use_switcher};
use crate::shell::{Banners, Intake, Masthead, Sidebar, Toast};
use crate::state::Tab;
use crate::tabs::{ContractTab, ConvertTab, RowsTab, ValidateTab};

const SIDEBAR: &str = "sidebar";

/// The whole page.
#[component]
pub fn App() -> Html {
    let notice = use_state(|| None::<(Rc<str>, Notice)>);
    let set_notice = notice.setter();
    let on_notice = Callback::from(move |notice| set_notice.set(notice));
    let store = use_new_store(on_notice.reform(Some));
    let switcher = use_switcher(&store);

    // An offer such as Undo is about one workspace, and would overwrite the files of the next.
    let is_in_place = |(id, notice): &&(Rc<str>, Notice)| *id == store.id || notice.action.is_none() || notice.failed;
    let shown = notice.as_ref().filter(is_in_place).map(|(_, notice)| notice.clone());

    let sidebar = use_state(|| matches_media("(width >= 1000px)") && preference(SIDEBAR).as_deref() != Some("false"));
    let (sidebar_open, tab, id) = (*sidebar, store.view.tab, store.id.clone());
    let toggle_sidebar = move |()| {
        set_preference(SIDEBAR, &(!sidebar_open).to_string());
        sidebar.set(!sidebar_open);
    };

    html! {
        <ContextProvider<Store> context={store}>
            if !id.is_empty() {
                <Masthead switcher={switcher.clone()} {sidebar_open} {toggle_sidebar} />
                <Banners switcher={switcher.clone()} />
                <div class="workbench"><ChecksProvider key={&*id}>
                    if sidebar_open {
                        <Sidebar switcher={switcher.clone()} />
                    }
                    <main>
                        <div class="tab-panel" id="tab-panel" role="tabpanel" aria-labelledby={tab.label()}>
                            { panel(tab) }
                        </div>
                    </main>
                </ChecksProvider></div>
                <Intake {switcher} />
            }
            <Toast notice={shown} on_dismiss={on_notice.reform(|()| None)} />
        </ContextProvider<Store>>
    }
}

fn panel(tab: Tab) -> Html {
    match tab {
        Tab::Validate => html! { <ValidateTab /> },
        Tab::Contract => html! { <ContractTab /> },
        Tab::Convert => html! { <ConvertTab /> },
        Tab::Rows => html! { <RowsTab /> },
    }
}
