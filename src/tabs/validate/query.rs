//! The XML editor with the XPath bar over it: results as one types, their nodes highlighted, and the path at the cursor.

use std::rc::Rc;

use xmlproof_diagnostics::wording::count;
use xmlproof_diagnostics::{Diagnostic, Span};
use xmlproof_protocol::Kind;
use xmlproof_protocol::rules::{FindPath, QueryItem, QueryResult, RunQuery};
use yew::prelude::*;

use super::generate::InferButton;
use crate::assist::{self, Subject};
use crate::browser;
use crate::browser::codemirror::{cursor_in, history_key};
use crate::components::{Button, Editor, FileEditor, Icon, Language, Look, prose};
use crate::hooks::{Notice, Store, use_job, use_lasting, use_store};
use crate::state::{Problems, Text};

const ITEMS_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub struct DocumentPaneProps {
    pub problems: Problems,
}

#[component]
pub fn DocumentPane(DocumentPaneProps { problems }: &DocumentPaneProps) -> Html {
    let store = use_store();
    let (expression, path) = (&store.view.options.validate.query, store.shown(Kind::Document));
    let asked = path.filter(|_| !expression.trim().is_empty());
    let state = use_job(asked.map(|path| RunQuery { path: path.to_owned(), expression: expression.clone() }));
    let answer = state.answer.filter(|answer| Some(&*answer.job.path) == path);
    let spans = use_memo(answer.clone(), |answer| {
        let places = answer.iter().flat_map(|answer| &answer.items).filter_map(|item| item.location.as_ref());
        places.map(|place| place.range.span()).collect::<Rc<[Span]>>()
    });
    let is_of_this_text =
        answer.as_ref().is_none_or(|answer| answer.files.get(&answer.job.path) == store.files.get(&answer.job.path));
    let highlights = is_of_this_text.then(|| (*spans).clone());

    let error = answer
        .as_ref()
        .and_then(|answer| answer.error.as_ref().filter(|error| *error.location.file != *answer.job.path));
    let underlined = (!state.running).then(|| error.into_iter().cloned().collect::<Rc<[Diagnostic]>>());
    let results = match (use_lasting(state.running), &state.failure, &answer) {
        (true, ..) => note("Evaluating…"),
        (_, Some(reason), _) => note(&format!("The engine stopped: {reason}")),
        (_, _, Some(answer)) => results(&store, answer, &answer.job.path),
        _ => Html::default(),
    };
    let assistant = use_memo((), |()| assist::assistant(&store, Subject::Query));
    let onchange = store.on(|workspace, text: Text| workspace.view.options.validate.query = text.to_string());
    let bar = html! {
        <div class="query">
            <div class="query-field">
                <span class="query-name" aria-hidden="true">{ "XPath" }</span>
                <Editor label="XPath" language={Language::XPath} text={Text::from(&**expression)} {onchange} wrap=true
                    diagnostics={underlined} assistant={(*assistant).clone()} placeholder="Find or compute, as in count(//*)" />
                <Button label="Copy the path at the cursor" icon={Icon::TARGET} look={Look::IconOnly} disabled={path.is_none()}
                    onclick={store.spawn(async |store, ()| copy_path(store).await)} />
            </div>
            <div class="query-results" role="region" aria-label="Query results">{ results }</div>
        </div>
    };
    html! { <FileEditor kind={Kind::Document} problems={problems.clone()} actions={html! { <InferButton /> }} {bar} {highlights} /> }
}

fn note(text: &str) -> Html {
    html! { <p class="query-note">{ prose(text) }</p> }
}

fn results(store: &Store, QueryResult { count: total, items, error }: &QueryResult, path: &str) -> Html {
    if let Some(error) = error {
        let facts = [Some(&*error.message), error.help.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("; ");
        return note(&match &error.rule {
            Some(code) if *error.location.file != *path => format!("{code}: {facts}"),
            _ => format!("The document cannot be queried: {}", error.message),
        });
    }
    let item = |QueryItem { text, kind, location }: &QueryItem| {
        let place =
            location.as_ref().map_or_else(|| kind.clone(), |location| format!("line {}", location.range.start.line));
        let content = html! { <><code>{ text }</code><span class="place">{ place }</span></> };
        let Some(location) = location.clone() else { return html! { <li><div>{ content }</div></li> } };
        html! { <li><button type="button" onclick={store.on(move |workspace, _| workspace.reveal(location.clone()))}>{ content }</button></li> }
    };
    let mut summary = if *total == 0 { "No items".to_owned() } else { count(*total, "item") };
    if *total > ITEMS_LISTED as u64 {
        summary += &format!("; the first {ITEMS_LISTED} are listed, and the first {} highlighted", items.len());
    }
    html! {
        <>
            if *total != 1 {
                { note(&summary) }
            }
            <ul>{ for items.iter().take(ITEMS_LISTED).map(item) }</ul>
        </>
    }
}

async fn copy_path(store: &Store) {
    let (workspace, asker) = (store.latest(), store.clone());
    let path = workspace.shown(Kind::Document).unwrap_or_default();
    let job = FindPath(path.to_owned(), cursor_in(&history_key(&workspace, path)));
    let found = async move {
        asker.ask(&job).await?.ok_or_else(|| "The document must be well-formed to have paths.".to_owned())
    };
    store.notify(match browser::copy_when_ready(found).await {
        Ok((path, true)) => Notice::done(format!("Copied `{path}`")),
        Ok((path, false)) => Notice::failed(format!("This browser does not allow copying. The path is `{path}`")),
        Err(reason) => Notice::failed(reason),
    });
}
