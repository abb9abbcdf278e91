//! One file or folder of the tree.

use web_sys::HtmlInputElement;
use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::survey::Mark;
use xmlproof_protocol::validate::Outcome;
use yew::prelude::*;

use crate::components::{Button, Icon, Look, Narrow, Tone, long_name};
use crate::hooks::use_style;
use crate::state::file_name;
use crate::state::tree::{Entry, Row};

#[derive(Clone)]
pub enum RowAction {
    Show,
    Unfold(bool),
    Rename(String),
    Download,
    Delete,
}

#[derive(Properties, PartialEq)]
pub struct FileRowProps {
    pub row: Row,
    pub mark: Option<Mark>,
    pub is_streamed: bool,
    pub on_action: Callback<(String, RowAction)>,
}

#[component]
pub fn FileRow(FileRowProps { row: Row { path, entry }, mark, is_streamed, on_action }: &FileRowProps) -> Html {
    let (node, renaming) = (use_node_ref(), use_state(|| false));
    use_style(&node, "--depth", path.matches('/').count().to_string());
    let (name, acted_on) = (file_name(path), path.clone());
    let act = on_action.reform(move |action| (acted_on.clone(), action));

    let (start_renaming, renamed) = (renaming.setter(), renaming.setter());
    let on_done = act.narrow(move |name: Option<String>| {
        renamed.set(false);
        name.map(RowAction::Rename)
    });
    let rename_by_key = renaming.setter();
    let onkeydown = act.narrow(move |event: KeyboardEvent| match event.key().as_str() {
        "F2" => {
            rename_by_key.set(true);
            None
        }
        "Delete" if !event.repeat() => Some(RowAction::Delete),
        _ => None,
    });
    let (icon, action, expanded, shown, kind) = match *entry {
        Entry::Folder(open) => (Icon::CHEVRON, RowAction::Unfold(!open), Some(open.to_string()), false, None),
        Entry::File(kind, shown) => (Icon::FILE, RowAction::Show, None, shown, Some(kind.label())),
    };
    html! {
        <li ref={node} data-kind={kind}>
            if *renaming {
                <NameField initial={path.clone()} {on_done} />
            } else {
                <button type="button" class="entry" title={path.clone()} aria-label={name.to_owned()} aria-expanded={expanded}
                    aria-current={shown.then_some("true")} onclick={act.reform(move |_| action.clone())} {onkeydown}>
                    { icon.html() }{ long_name(name) }
                </button>
                if *is_streamed {
                    { sign(Tone::Unsure, "Read from your disk: neither saved nor shared".into(), Icon::DISK.html()) }
                }
                { for mark.as_ref().map(draw_mark) }
                <span class="row-actions">
                    <Button label={format!("Rename {name}")} icon={Icon::PENCIL} look={Look::IconOnly} onclick={move |()| start_renaming.set(true)} />
                    <Button label={format!("Download {name}")} icon={Icon::DOWNLOAD} look={Look::IconOnly} onclick={act.reform(|()| RowAction::Download)} />
                    <Button label={format!("Delete {name}")} icon={Icon::TRASH} look={Look::IconOnly} onclick={act.reform(|()| RowAction::Delete)} />
                </span>
            }
        </li>
    }
}

fn draw_mark(&Mark { outcome, error_count, unchecked_count, .. }: &Mark) -> Html {
    match outcome {
        Outcome::Valid if unchecked_count > 0 => {
            sign(Tone::Unsure, "valid, but checked in part".into(), Icon::CHECK.html())
        }
        Outcome::Valid => sign(Tone::Good, "valid".into(), Icon::CHECK.html()),
        Outcome::Invalid => sign(Tone::Bad, count(error_count, "error").into(), error_count.min(999).into()),
        _ => sign(Tone::Idle, "not checked".into(), Icon::DASH.html()),
    }
}

fn sign(tone: Tone, label: AttrValue, drawn: Html) -> Html {
    html! { <span class={classes!("mark", tone.class())} role="img" title={label.clone()} aria-label={label}>{ drawn }</span> }
}

#[derive(Properties, PartialEq)]
pub struct NameFieldProps {
    pub initial: AttrValue,
    /// Hears the name on Enter or when the focus leaves, and `None` on Escape or if there is none.
    pub on_done: Callback<Option<String>>,
}

#[component]
pub fn NameField(NameFieldProps { initial, on_done }: &NameFieldProps) -> Html {
    let node = use_node_ref();
    let (input, initial) = (node.clone(), initial.clone());
    use_effect_with((), move |()| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(&initial);
            input.focus().ok();
            input.select();
        }
    });
    // Removing the field blurs it once more.
    let (is_done, input) = (use_mut_ref(|| false), node.clone());
    let finish = on_done.narrow(move |keeps: bool| {
        let name = input.cast::<HtmlInputElement>()?.value();
        (!is_done.replace(true)).then(|| Some(name).filter(|name| keeps && !name.trim().is_empty()))
    });
    let onkeydown = finish.narrow(|event: KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => {
            // The key must not go on to whatever gets the focus next.
            event.prevent_default();
            Some(true)
        }
        "Escape" => Some(false),
        _ => None,
    });
    let onblur = finish.narrow(|_| gloo::utils::document().has_focus().unwrap_or(true).then_some(true));
    html! {
        <input ref={node} class="name-field" type="text" aria-label="File name" placeholder="folder/name.xsd"
            spellcheck="false" autocapitalize="off" {onkeydown} {onblur} />
    }
}
