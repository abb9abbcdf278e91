//! What the page tells the user besides verdicts: banners for as long as something holds, and a toast for what happened.

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{SwitcherProps, export};
use crate::browser;
use crate::components::{Button, Icon, Look, Tone, prose};
use crate::hooks::{Notice, Saving, use_store};

const TOAST_MS: u32 = 6_000;
/// What a toast offers is also in the trash, the library or a pane.
const OFFER_MS: u32 = 30_000;

#[component]
pub fn Banners(SwitcherProps { switcher }: &SwitcherProps) -> Html {
    let store = use_store();
    let outdated = use_state(|| false);
    let setter = outdated.setter();
    use_effect_with((), move |()| {
        spawn_local(async move {
            browser::new_version().await;
            setter.set(true);
        });
    });
    let (home, keeper) = (switcher.clone(), switcher.clone());
    html! {
        <section class="banners" aria-label="Notices" aria-live="polite">
            if let Saving::Failed(reason) = &switcher.saving {
                { banner("bad", &format!("Your changes are not saved. {reason}"), "Download zip", export::workspace_zip(&store)) }
            }
            if switcher.saving == Saving::Deleted {
                { banner("unsure", "This workspace was deleted in another tab.", "Keep it", Callback::from(move |()| keeper.keep())) }
            }
            if switcher.is_from_link {
                { banner("", "You are looking at a shared link. Your edits go to a copy, and your own work stays as it is.",
                    "Back to my workspace", store.spawn(async move |_, ()| home.go_home().await)) }
            }
            if *outdated {
                { banner("", "A new version of xmlproof is ready.", "Reload", Callback::from(|()| browser::upgrade())) }
            }
        </section>
    }
}

fn banner(class: &'static str, text: &str, label: &'static str, onclick: Callback<()>) -> Html {
    html! { <div class={classes!("banner", class)}><p>{ text }</p><Button {label} look={Look::Outlined} {onclick} /></div> }
}

#[derive(Properties, PartialEq)]
pub struct ToastProps {
    pub notice: Option<Notice>,
    pub on_dismiss: Callback<()>,
}

/// A notice that reports no failure goes by itself.
#[component]
pub fn Toast(ToastProps { notice, on_dismiss }: &ToastProps) -> Html {
    let expire = on_dismiss.clone();
    use_effect_with(notice.clone(), move |notice| {
        let passing = notice.as_ref().is_some_and(|notice| !notice.failed);
        let lasts = if notice.as_ref().is_some_and(|notice| notice.action.is_some()) { OFFER_MS } else { TOAST_MS };
        let timer = passing.then(|| Timeout::new(lasts, move || expire.emit(())));
        move || drop(timer)
    });
    let button = |(label, action): (&'static str, Callback<()>)| {
        let on_dismiss = on_dismiss.clone();
        let onclick = move |()| [&on_dismiss, &action].into_iter().for_each(|callback| callback.emit(()));
        html! { <Button {label} look={Look::Outlined} {onclick} /> }
    };
    html! {
        <section class="toasts" aria-label="Messages" aria-live="polite">
            if let Some(Notice { text, failed, action }) = notice {
                <div class="toast" role={failed.then_some("alert")}>
                    { if *failed { Tone::Unsure } else { Tone::Good }.badge() }
                    <p>{ prose(text) }</p>
                    { for action.clone().map(button) }
                    <Button label="Dismiss" icon={Icon::CROSS} look={Look::IconOnly} onclick={on_dismiss} />
                </div>
            }
        </section>
    }
}
