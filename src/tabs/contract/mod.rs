//! The Contract tab: a schema and its contract above, the documents and their results below.
//!
//! While the workspace has no contract file, the editor shows a draft that follows the schema. The first edit makes
//! that a file, and from then on only "Regenerate" replaces it. The schema is still imported, for its errors and for
//! what a contract leaves out of it.

mod checks;
mod editor;
mod records;
mod results;
mod testing;

use xmlproof_protocol::Kind;
use xmlproof_protocol::contract::{Import, Source, View};
use yew::prelude::*;

use self::editor::ContractEditor;
use self::results::Results;
use self::testing::use_test;
use crate::components::{FileEditor, SchemaPicker, Split, Toolbar};
use crate::hooks::{use_checks, use_command, use_draft, use_job, use_problems, use_schema_arguments, use_store};
use crate::state::{File, Problems, Workspace};

fn import(workspace: &Workspace) -> Import {
    let options = &workspace.view.options.contract;
    Import { schema: workspace.schema_choice(), root: options.root.clone(), only_used: options.only_used }
}

/// The Contract tab.
#[component]
pub fn ContractTab() -> Html {
    let (store, checks) = (use_store(), use_checks());
    let file = store.shown(Kind::Contract);
    let importing = use_job(Some(import(&store)));
    let imported = importing.answer.filter(|answer| answer.entry.is_some());

    // A half-typed schema gives no contract, so the last one stays.
    let draft = use_mut_ref(|| None);
    let draft = {
        let mut kept = draft.borrow_mut();
        *kept = imported.as_ref().filter(|_| file.is_none()).and_then(|answer| answer.yaml.clone().or(kept.take()));
        kept.clone()
    };
    let has_text = draft.is_some() || store.shown_file(Kind::Contract).is_some_and(|file| file.size() > 0);
    let source = Source { path: file.unwrap_or(Kind::Contract.default_path()).into(), draft: draft.clone() };
    let has_losses = imported.as_ref().is_some_and(|answer| !answer.losses.is_empty());
    let view =
        Some(store.view.options.contract.view).filter(|view| *view != View::Losses || has_losses).unwrap_or_default();
    let mut testing = use_test(has_text.then_some(source), view);
    testing.running |= importing.running;
    testing.failure = importing.failure.or(testing.failure);

    let data = match file {
        Some(_) => testing.answer.as_ref().map_or(&[][..], |answer| &answer.data),
        None => imported.as_ref().map_or(&[][..], |answer| &answer.data),
    };
    let entry = imported.as_ref().and_then(|answer| answer.entry.as_deref());
    let arguments = use_schema_arguments(entry.map(|entry| store.choice_of(entry))).filter(|_| !testing.running);
    use_command(arguments.map(|arguments| store.view.options.contract.command(&store, &arguments, data)));
    use_draft(draft.as_ref().map(|draft| File::new(Kind::Contract, draft)));

    let marks = use_problems(&testing.answer, |tested| &tested.marks);
    let schema_marks = use_memo(imported.clone(), |answer| {
        answer
            .as_ref()
            .map(|answer| Problems::new(&answer.files, answer.flaws.iter().chain(&answer.losses)))
            .unwrap_or_default()
    });
    let sources = html! {
        <Split id="contract-sources" stacked=true
            first={html! { <FileEditor kind={Kind::Schema} problems={(*schema_marks).clone()} /> }}
            second={html! { <FileEditor kind={Kind::Document} problems={marks.clone()} /> }} />
    };
    let editor = html! { <ContractEditor imported={imported.clone()} {draft} problems={marks.clone()} /> };
    let work = html! { <Split id="contract-results" stacked=true first={editor} second={html! { <Results {imported} {testing} {view} /> }} /> };
    html! {
        <div class="contract-tab">
            if store.files.paths(Kind::Schema).nth(1).is_some() {
                <Toolbar><SchemaPicker input={Kind::Schema} used={checks.in_view.entry} /></Toolbar>
            }
            <Split id="contract-columns" percent={44} first={sources} second={work} />
        </div>
    }
}
