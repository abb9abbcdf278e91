//! A modal dialog. The browser traps the focus in it, closes it on Escape and gives the focus back.

use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use super::{Button, Icon, Look};

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: &'static str,
    pub on_close: Callback<()>,
    pub children: Html,
}

/// A click on the backdrop, or on anything inside of the class `closes`, closes it too.
#[component]
pub fn Dialog(DialogProps { title, on_close, children }: &DialogProps) -> Html {
    let node = use_node_ref();
    let (opened, clicked) = (node.clone(), node.clone());
    use_effect_with((), move |()| drop(opened.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal())));
    let onclick = move |event: MouseEvent| {
        let target: Element = event.target_unchecked_into();
        let closes = target.tag_name() == "DIALOG" || target.closest(".closes").is_ok_and(|found| found.is_some());
        if let Some(dialog) = clicked.cast::<HtmlDialogElement>().filter(|_| closes && event.detail() < 2) {
            dialog.close();
        }
    };
    html! {
        <dialog ref={node} aria-label={*title} onclose={on_close.reform(drop)} {onclick}>
            <header>
                <h2>{ *title }</h2>
                <Button label="Close" icon={Icon::CROSS} look={Look::IconOnly} class="closes" onclick={Callback::noop()} />
            </header>
            <div class="dialog-body">{ children.clone() }</div>
        </dialog>
    }
}
