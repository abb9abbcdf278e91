//! The pane that edits the workspace's current file of one kind.

use std::rc::Rc;

use wasm_bindgen::JsValue;
use xmlproof_diagnostics::limits::EDITOR_BYTES;
use xmlproof_diagnostics::{Setting, Span};
use xmlproof_protocol::Kind;
use xmlproof_protocol::edit::Format;
use yew::prelude::*;

use super::{Button, CopyButton, Editor, Empty, Icon, Language, Look, Narrow, Pane, ProblemAction, long_name};
use crate::assist::{self, Subject};
use crate::browser::codemirror::history_key;
use crate::browser::disk::Picker;
use crate::hooks::{Notice, Store, use_checks, use_store};
use crate::state::{File, Problems, Text, file_name};

#[derive(Properties, PartialEq)]
pub struct FileEditorProps {
    pub kind: Kind,
    /// Those in the shown file are underlined.
    #[prop_or_default]
    pub problems: Problems,
    /// A control in place of the pane's title.
    #[prop_or_default]
    pub heading: Option<Html>,
    /// Buttons before the pane's own.
    #[prop_or_default]
    pub actions: Html,
    /// What the editor shows while the workspace has no file of this kind. Typing makes it one.
    #[prop_or_default]
    pub draft: Text,
    /// A bar between the pane's header and the text.
    #[prop_or_default]
    pub bar: Html,
    /// What to highlight in the text, unless that is unknown since an edit.
    #[prop_or(Some(Rc::default()))]
    pub highlights: Option<Rc<[Span]>>,
    /// Hears that the user has typed.
    #[prop_or_default]
    pub on_edit: Callback<()>,
}

/// The editor for `kind`, with the file's name and actions.
#[component]
pub fn FileEditor(
    FileEditorProps { kind, problems, heading, actions, draft, bar, highlights, on_edit }: &FileEditorProps,
) -> Html {
    let (store, checks, kind) = (use_store(), use_checks(), *kind);
    let path = checks.shown(&store, kind).unwrap_or(kind.default_path()).to_owned();
    let file = checks.shown(&store, kind).and_then(|path| store.files.get(path));
    let text = file.map_or(Some(draft), File::text).filter(|text| text.len() <= EDITOR_BYTES).cloned();
    let language = language(kind, &path);

    let assistant = use_memo(path.clone(), |path| match language {
        Language::Xml => assist::assistant(&store, Subject::File(kind, path.clone())),
        _ => JsValue::UNDEFINED,
    });
    let reveal = store.reveal.clone().filter(|reveal| *reveal.0.file == path);
    let takes_focus = store.focus.as_ref() == Some(&path);
    let served = store.clone();
    use_effect_with((reveal.is_some(), takes_focus), move |&(revealed, focused)| {
        served.update(|workspace| drop((workspace.reveal.take_if(|_| revealed), workspace.focus.take_if(|_| focused))));
    });

    let formattable = matches!(language, Language::Xml | Language::Json) && (kind != Kind::Rows);
    let format = formatter(&store, path.clone(), false);
    let onkeydown = format.narrow(move |event: KeyboardEvent| {
        let pressed = formattable && event.alt_key() && event.shift_key() && event.code() == "KeyF";
        pressed.then(|| event.prevent_default())
    });
    let own_actions = html! {
        <>
            { actions.clone() }
            <Button label="Open a file" class="optional" icon={Icon::FOLDER} look={Look::IconOnly} onclick={|()| Picker::Files.open()} />
            if let Some(text) = &text {
                if formattable {
                    <Button label="Format" title="Format (Shift+Alt+F)" icon={Icon::FORMAT} look={Look::IconOnly}
                        onclick={format} disabled={text.is_empty()} />
                }
                <CopyButton label={format!("Copy {}", file_name(&path))} text={text.clone()} />
            }
        </>
    };
    let (typed_in, typed_store, on_edit) = (path.clone(), store.clone(), on_edit.clone());
    let onchange = Callback::from(move |text| {
        on_edit.emit(());
        edit(&typed_store, kind, &typed_in, text);
    });
    let acted_on = problems.clone();
    let on_action = store
        .on(move |workspace, (diagnostic, action): (_, ProblemAction)| action.apply(workspace, &acted_on, &diagnostic));
    let detail = html! { <span class="file-name" title={path.clone()}>{ long_name(file_name(&path)) }</span> };
    html! {
        <Pane title={kind.label()} heading={heading.clone()} {detail} actions={own_actions}>
            if let Some(text) = text {
                { bar.clone() }
                <div class="editor-frame" {onkeydown}>
                    <Editor label={kind.label()} {language} {text} {reveal} {on_action} assistant={(*assistant).clone()}
                        {onchange} {takes_focus} highlights={highlights.clone()}
                        diagnostics={problems.in_file(&path, &store.files)}
                        history={history_key(&store, &path)} placeholder={placeholder(kind)} />
                </div>
            } else {
                { for file.map(not_editable) }
            }
        </Pane>
    }
}

fn edit(store: &Store, kind: Kind, path: &str, text: Text) {
    // A keystroke can arrive before the editor has caught up with a change of workspace, and must not land in the new one.
    if store.latest().id != store.id {
        return;
    }
    let is_too_large = text.len() > EDITOR_BYTES;
    if let Some(id) = store.update(|workspace| workspace.edit(kind, path, text)).filter(|_| is_too_large) {
        store.notify(store.trashed(format!("The earlier text of `{}` is in the trash.", file_name(path)), id));
    }
}

async fn format(store: &Store, path: &str, force: bool) {
    let before = store.latest();
    let failed = |reason: &dyn std::fmt::Display| Notice::failed(format!("Could not format: {reason}"));
    match store.ask(&Format { path: path.to_owned(), schema: before.schema_choice(), force }).await {
        Ok(Ok(_)) if store.latest().files.get(path) != before.files.get(path) => {}
        Ok(Ok(text)) => store.update(|workspace| {
            workspace.set_text(path, text.into());
            workspace.focus(path);
        }),
        Ok(Err(error)) if error.setting == Some(Setting::Force) => {
            store.notify(failed(&error.message).with_action("Format anyway", formatter(store, path.into(), true)));
        }
        Ok(Err(error)) => store.notify(failed(&error)),
        Err(reason) => store.notify(failed(&format!("the engine stopped: {reason}"))),
    }
}

fn formatter(store: &Store, path: String, force: bool) -> Callback<()> {
    store.spawn(async move |store, ()| format(store, &path, force).await)
}

fn language(kind: Kind, path: &str) -> Language {
    match kind {
        Kind::Schema | Kind::Rules | Kind::Document => Language::Xml,
        Kind::Contract => Language::Yaml,
        Kind::Json => Language::Json,
        Kind::Rows if Kind::of(path) == Some(Kind::Json) => Language::Json,
        Kind::Rows | Kind::Project => Language::Plain,
    }
}

const fn placeholder(kind: Kind) -> &'static str {
    match kind {
        Kind::Schema => "Paste an XML Schema, or drop files, a folder or a zip",
        Kind::Rules => "Paste Schematron rules, or drop .sch files, a folder or a zip",
        Kind::Document => "Paste an XML document, or drop one of any size",
        Kind::Contract => "Paste a data contract in ODCS YAML",
        Kind::Json => "Paste JSON",
        Kind::Project => "Say which schemas apply to which files",
        Kind::Rows => "Paste or drop rows: JSON Lines, a JSON array or CSV",
    }
}

fn not_editable(file: &File) -> Html {
    let (bytes, limit) = (file.size(), EDITOR_BYTES / 1_000_000);
    let streamed = file.is_streamed().then_some(" It is read from your disk, so it is neither saved nor shared.");
    let reason = if bytes > EDITOR_BYTES as u64 {
        format!("At {} MB, this file is too large to edit here: the limit is {limit} MB.", bytes.div_ceil(1_000_000))
    } else {
        "This file cannot be edited here, because its bytes are not text in its encoding.".to_owned()
    };
    html! { <Empty>{ Icon::FILE.html() }<p>{ reason }</p><p>{ "It is still checked in full." }{ for streamed }</p></Empty> }
}
