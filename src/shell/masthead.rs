//! The top of the page: the tabs, and what applies to all of them.

use yew::prelude::*;

use super::gallery::Gallery;
use super::shortcuts::{Shortcut, ShortcutList};
use super::tab_bar::TabBar;
use super::{export, share, theme};
use crate::browser::disk::Picker;
use crate::components::{Button, Dialog, Icon, Look, Narrow};
use crate::hooks::{Switcher, use_store, use_window_event};

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Gallery,
    Shortcuts,
}

#[derive(Properties, PartialEq)]
pub struct MastheadProps {
    pub switcher: Switcher,
    pub sidebar_open: bool,
    pub toggle_sidebar: Callback<()>,
}

#[component]
pub fn Masthead(MastheadProps { switcher, sidebar_open, toggle_sidebar }: &MastheadProps) -> Html {
    let store = use_store();
    use_memo((), |()| theme::restore());
    let dialog = use_state(|| None);
    let setter = dialog.setter();
    let open = Callback::from(move |dialog| setter.set(dialog));
    let share = store.spawn(async |store, ()| share::share(store).await);
    let copy_command = store.spawn(async |store, ()| export::copy_command(store).await);

    let run = {
        let (share, toggle_sidebar, open) = (share.clone(), toggle_sidebar.clone(), open.clone());
        Callback::from(move |shortcut| match shortcut {
            Shortcut::Tab(tab) => store.update(|workspace| workspace.view.tab = tab),
            Shortcut::Share => share.emit(()),
            Shortcut::AddFiles => Picker::Files.open(),
            Shortcut::ToggleFiles => toggle_sidebar.emit(()),
            Shortcut::Help => open.emit(Some(Open::Shortcuts)),
        })
    };
    use_window_event(
        "keydown",
        run.narrow(|event: KeyboardEvent| Shortcut::of(&event).inspect(|_| event.prevent_default())),
    );

    let on_close = open.reform(|()| None);
    html! {
        <header class="masthead">
            <div class="brand">
                <h1><img src="icon.svg" alt="" width="24" height="24" />{ "xmlproof" }</h1>
                <Button label={if *sidebar_open { "Hide files" } else { "Show files" }} icon={Icon::SIDEBAR}
                    look={Look::IconOnly} onclick={toggle_sidebar} />
            </div>
            <TabBar />
            <Button label="Examples" icon={Icon::GRID} class="shrinks" onclick={open.reform(|()| Some(Open::Gallery))} />
            <Button label="Copy as command" icon={Icon::TERMINAL} class="shrinks" onclick={copy_command}
                title="Copy the command line that does what this tab does" />
            <Button label="Keyboard shortcuts" icon={Icon::KEYBOARD} look={Look::IconOnly} class="needs-keyboard"
                onclick={open.reform(|()| Some(Open::Shortcuts))} />
            <Button label="Switch between light and dark" icon={Icon::MOON} look={Look::IconOnly} onclick={|()| theme::toggle()} />
            <Button label="Share" icon={Icon::LINK} look={Look::Primary} title="Copy a link that holds these files" onclick={share} />
            if *dialog == Some(Open::Gallery) {
                <Dialog title="Examples" on_close={on_close.clone()}><Gallery switcher={switcher.clone()} /></Dialog>
            } else if *dialog == Some(Open::Shortcuts) {
                <Dialog title="Keyboard shortcuts" {on_close}><ShortcutList /></Dialog>
            }
        </header>
    }
}
