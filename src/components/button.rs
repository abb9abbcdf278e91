//! Buttons, and the two that every result has.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::{Icon, Narrow, single_click};
use crate::browser;
use crate::hooks::{Notice, use_store};
use crate::state::Text;

/// How much attention a button asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    /// Icon and label, with no frame.
    #[default]
    Quiet,
    /// The icon alone. The label is its tooltip and accessible name.
    IconOnly,
    /// With a frame.
    Outlined,
    /// The one thing to do next.
    Primary,
}

#[derive(Properties, PartialEq)]
pub struct ButtonProps {
    pub label: AttrValue,
    pub onclick: Callback<()>,
    #[prop_or_default]
    pub icon: Option<Icon>,
    #[prop_or_default]
    pub look: Look,
    /// A tooltip that says more than the label.
    #[prop_or_default]
    pub title: Option<AttrValue>,
    #[prop_or_default]
    pub disabled: bool,
    /// Whether clicks in quick succession each count. Otherwise a double click is one.
    #[prop_or_default]
    pub repeats: bool,
    #[prop_or_default]
    pub class: Classes,
}

/// A button.
#[component]
pub fn Button(ButtonProps { label, onclick, icon, look, title, disabled, repeats, class }: &ButtonProps) -> Html {
    let look_class = match look {
        Look::Quiet => "quiet",
        Look::IconOnly => "icon-only",
        Look::Outlined => "outlined",
        Look::Primary => "primary",
    };
    let title = title.clone().or_else(|| (*look == Look::IconOnly).then(|| label.clone()));
    let onclick = if *repeats { onclick.reform(drop) } else { onclick.narrow(single_click) };
    html! {
        <button type="button" class={classes!("button", look_class, class.clone())} {title} disabled={*disabled}
            {onclick}>
            { for icon.map(Icon::html) }
            <span class="label">{ label }</span>
        </button>
    }
}

#[derive(Properties, PartialEq)]
pub struct CopyProps {
    pub text: Text,
    #[prop_or(AttrValue::Static("Copy"))]
    pub label: AttrValue,
    #[prop_or(Look::IconOnly)]
    pub look: Look,
}

/// Copies `text`, and shows a tick for a moment.
#[component]
pub fn CopyButton(CopyProps { text, label, look }: &CopyProps) -> Html {
    let tick = use_state(|| None::<Timeout>);
    let onclick = {
        let (text, tick) = (text.clone(), tick.setter());
        use_store().spawn(async move |store, ()| {
            if browser::copy(&text).await {
                let expired = tick.clone();
                tick.set(Some(Timeout::new(1_500, move || expired.set(None))));
            } else {
                store.notify(Notice::failed(
                    "This browser does not allow copying. Select the text and copy it yourself.",
                ));
            }
        })
    };
    let icon = if tick.is_some() { Icon::CHECK } else { Icon::COPY };
    html! { <Button {label} look={*look} {icon} {onclick} disabled={text.is_empty()} /> }
}

#[derive(Properties, PartialEq)]
pub struct DownloadProps {
    /// The name of the file.
    pub name: AttrValue,
    pub text: Text,
    #[prop_or(AttrValue::Static("Download"))]
    pub label: AttrValue,
    #[prop_or(Look::IconOnly)]
    pub look: Look,
}

/// Saves `text` to the user's disk.
#[component]
pub fn DownloadButton(DownloadProps { name, text, label, look }: &DownloadProps) -> Html {
    let (name, saved) = (name.clone(), text.clone());
    let onclick = move |()| browser::download(&name, &saved);
    html! { <Button {label} look={*look} icon={Icon::DOWNLOAD} {onclick} disabled={text.is_empty()} /> }
}
