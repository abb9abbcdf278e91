//! The frames that a tab's contents sit in.

use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct PaneProps {
    pub title: AttrValue,
    /// A control that says the title, and stands in its place.
    #[prop_or_default]
    pub heading: Option<Html>,
    /// What follows the title, such as a file's name.
    #[prop_or_default]
    pub detail: Html,
    /// Buttons at the far end of the header.
    #[prop_or_default]
    pub actions: Html,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A titled card that fills its place. Its body scrolls.
#[component]
pub fn Pane(PaneProps { title, heading, detail, actions, class, children }: &PaneProps) -> Html {
    html! {
        <section class={classes!("pane", class.clone())}>
            <header>
                <h2 class={heading.is_some().then_some("unseen")}>{ title }</h2>
                { for heading.clone() }
                <div class="detail">{ detail.clone() }</div>
                <div class="actions">{ actions.clone() }</div>
            </header>
            <div class="pane-body">{ children.clone() }</div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct ChildrenProps {
    pub children: Html,
}

/// A row of options above a tab's panes.
#[component]
pub fn Toolbar(ChildrenProps { children }: &ChildrenProps) -> Html {
    html! { <div class="toolbar" role="group" aria-label="Options">{ children.clone() }</div> }
}

/// What a pane says when it has nothing to show.
#[component]
pub fn Empty(ChildrenProps { children }: &ChildrenProps) -> Html {
    html! { <div class="empty">{ children.clone() }</div> }
}
