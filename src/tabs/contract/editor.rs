//! The editor of the contract, and its tie to the schema.

use std::rc::Rc;

use xmlproof_protocol::Kind;
use xmlproof_protocol::contract::Import;
use yew::prelude::*;

use crate::browser::disk;
use crate::components::{Button, Checkbox, FileEditor, Icon, Look, Select};
use crate::hooks::{Answer, Notice, Store, use_store};
use crate::state::{File, Problems, Text, file_name};

#[derive(Properties, PartialEq)]
pub struct ContractEditorProps {
    /// The import of the schema, if there is one.
    pub imported: Option<Rc<Answer<Import>>>,
    pub draft: Option<Rc<str>>,
    pub problems: Problems,
}

#[component]
pub fn ContractEditor(ContractEditorProps { imported, draft, problems }: &ContractEditorProps) -> Html {
    let store = use_store();
    let draft = draft.clone().map(Text::from).unwrap_or_default();
    let file = store.shown_file(Kind::Contract).cloned().unwrap_or_else(|| File::new(Kind::Contract, &draft));
    let name = file_name(store.shown(Kind::Contract).unwrap_or(Kind::Contract.default_path())).to_owned();
    let (is_following, only_used) = (store.shown(Kind::Contract).is_none(), store.view.options.contract.only_used);
    let offers_narrowing = imported.as_ref().is_some_and(|imported| imported.is_large || only_used);
    let actions = html! {
        <>
            if let Some(imported) = imported.as_ref().filter(|_| is_following) {
                <span class="following" title="It changes with the XSD until you edit it">{ Icon::LINK.html() }{ "Follows the XSD" }</span>
                if imported.roots.len() > 1 {
                    { root_choice(&store, &imported.roots) }
                }
            }
            if offers_narrowing {
                <Checkbox label="Only what the XML uses" checked={only_used}
                    onchange={store.on(|workspace, only_used| workspace.view.options.contract.only_used = only_used)} />
            }
            if !is_following && store.shown(Kind::Schema).is_some() {
                <Button label="Regenerate" title="Replace this contract with the one of the XSD" icon={Icon::REFRESH}
                    onclick={store.spawn(async |store, ()| regenerate(store).await)} />
            }
            <Button label={format!("Download {name}")} icon={Icon::DOWNLOAD} look={Look::IconOnly} disabled={file.size() == 0}
                onclick={move |()| disk::download_file(&name, &file)} />
        </>
    };
    html! { <FileEditor kind={Kind::Contract} problems={problems.clone()} {draft} {actions} /> }
}

fn root_choice(store: &Store, roots: &[String]) -> Html {
    let named = roots.iter().map(|root| (Some(root.clone()), root.clone().into()));
    let options: Vec<(Option<String>, AttrValue)> = [(None, "Automatic".into())].into_iter().chain(named).collect();
    let value = store.view.options.contract.root.clone().filter(|root| roots.contains(root));
    let onchange = store.on(|workspace, root| workspace.view.options.contract.root = root);
    html! { <Select<Option<String>> label="Root" {options} {value} {onchange} /> }
}

async fn regenerate(store: &Store) {
    let before = store.latest();
    let Some((path, written)) =
        before.shown(Kind::Contract).and_then(|path| Some((path.to_owned(), before.files.text(path)?.clone())))
    else {
        return;
    };
    match store.ask(&super::import(&before)).await.map(|imported| imported.yaml) {
        // What was typed while the worker was busy must not be lost.
        Ok(Some(_)) if store.latest().files.text(&path) != Some(&written) => {}
        Ok(Some(yaml)) => {
            let replaced = store.update(|workspace| {
                workspace.focus(&path);
                workspace.replace_text(&path, yaml.into())
            });
            store.notify(match replaced {
                Some(id) => store.trashed("Replaced the contract with the one of the XSD. Yours is in the trash.", id),
                None => Notice::done("The contract is the one of the XSD."),
            });
        }
        Ok(None) => {
            store.notify(Notice::failed("The XSD gives no contract, so yours was kept. The list of problems says why."))
        }
        Err(reason) => store.notify(Notice::failed(format!("The engine stopped: {reason}"))),
    }
}
