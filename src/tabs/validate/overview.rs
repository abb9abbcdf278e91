//! The verdict on all documents, with their problems grouped by cause.

use xmlproof_diagnostics::Location;
use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::survey::WriteReport;
use xmlproof_protocol::validate::Outcome;
use yew::prelude::*;

use super::results::tone;
use crate::browser;
use crate::components::{Button, Empty, Icon, Look, Segmented, Tone, Verdict, prose};
use crate::hooks::{Notice, Store, use_checks, use_store};
use crate::state::file_name;
use crate::state::overview::Group;
use crate::state::summary::COULD_NOT_CHECK;

const GROUPS_LISTED: usize = 100;
const FILES_LISTED: usize = 8;
const SKIPPED_LISTED: usize = 200;

/// The choice between one document and all, which says how many fail. It is there when there are several.
#[component]
pub fn Scope() -> Html {
    let (store, overview) = (use_store(), use_checks().overview);
    if overview.total() < 2 && store.view.skipped.is_empty() && !store.view.shows_all {
        return Html::default();
    }
    let all = if overview.total() == 0 { "All".to_owned() } else { format!("All {}", overview.total()) };
    let options = vec![(false, "This file".into()), (true, all.into())];
    html! {
        <>
            if let Some(shortfall) = overview.shortfall() {
                <Button label="Next failing file" icon={Icon::CHEVRON} repeats=true
                    onclick={store.on({ let overview = overview.clone(); move |workspace, ()| overview.show_next_failing(workspace) })} />
                <span class={classes!("count", tone(overview.verdict().0).class())}>{ shortfall }</span>
            }
            <Segmented<bool> label="Documents" {options} value={store.view.shows_all}
                onchange={store.on(|workspace, all| workspace.view.shows_all = all)} />
        </>
    }
}

#[component]
pub fn AllResults() -> Html {
    let (store, checks) = (use_store(), use_checks());
    let groups = use_memo(checks.overview.clone(), |overview| overview.groups());
    let (outcome, title, detail) = match checks.overview.total() {
        0 if checks.is_surveying => (Outcome::Empty, "Checking…", String::new()),
        0 => (Outcome::Empty, COULD_NOT_CHECK, "there is no document yet".to_owned()),
        _ => checks.overview.verdict(),
    };
    let skipped = &store.view.skipped;
    let detail = if skipped.is_empty() || detail.is_empty() {
        detail
    } else {
        format!("{detail}; {} skipped", count(skipped.len() as u64, "file"))
    };
    let actions = html! {
        <>
            <Scope />
            <Button label="Download the report" icon={Icon::DOWNLOAD} look={Look::IconOnly} disabled={checks.is_surveying}
                onclick={store.spawn(async |store, ()| download_report(store).await)} />
        </>
    };
    let reveal = store.on(|workspace, (path, location): (String, Location)| {
        workspace.show(&path);
        workspace.reveal(location);
    });
    html! {
        <Verdict tone={tone(outcome)} {title} {detail} busy={checks.is_surveying} {actions}>
            <ul class="problems" aria-label="Causes">{ for groups.iter().take(GROUPS_LISTED).map(|one| group(one, &reveal)) }</ul>
            if groups.len() > GROUPS_LISTED {
                <p class="result-note">{ format!("The report lists {} more causes.", groups.len() - GROUPS_LISTED) }</p>
            } else if outcome == Outcome::Valid && groups.is_empty() && skipped.is_empty() {
                <Empty>{ "No problems." }</Empty>
            }
            if !skipped.is_empty() {
                <h3 class="causes-title">{ "Skipped, as hidden or of another kind" }</h3>
                <ul class="skipped" aria-label="Skipped files">
                    { for skipped.iter().take(SKIPPED_LISTED).map(|path| html! { <li>{ path }</li> }) }
                    if skipped.len() > SKIPPED_LISTED {
                        <li>{ format!("The report lists {} more.", skipped.len() - SKIPPED_LISTED) }</li>
                    }
                </ul>
            }
        </Verdict>
    }
}

fn group(Group { message, count: problems, places }: &Group, reveal: &Callback<(String, Location)>) -> Html {
    let go_to = |place: &(String, Location)| {
        let place = place.clone();
        reveal.reform(move |_| place.clone())
    };
    let files = places.iter().take(FILES_LISTED).map(|place| {
        html! { <button type="button" class="chip" title={place.0.clone()} onclick={go_to(place)}>{ file_name(&place.0) }</button> }
    });
    html! {
        <li class={Tone::Bad.class()}>
            <button type="button" class="problem" onclick={places.first().map(go_to)}>
                <span class="dot" />
                <span class="message">{ prose(message) }</span>{ " " }
                <span class="place">{ format!("{} in {}", count(*problems, "time"), count(places.len() as u64, "file")) }</span>
            </button>
            <div class="chips">
                { for files }
                if places.len() > FILES_LISTED {
                    <span class="facts">{ format!("and {} more", places.len() - FILES_LISTED) }</span>
                }
            </div>
        </li>
    }
}

async fn download_report(store: &Store) {
    let workspace = store.latest();
    match store.ask(&WriteReport { choices: workspace.choices(), skipped: workspace.view.skipped.clone() }).await {
        Ok(report) => browser::download("report.json", &report),
        Err(reason) => store.notify(Notice::failed(format!("The engine stopped: {reason}"))),
    }
}
