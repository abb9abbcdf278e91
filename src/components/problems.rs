//! The list of problems: each goes to its place, and offers its fixes and its rule.

use xmlproof_diagnostics::{Diagnostic, Location};
use xmlproof_protocol::validate::Excerpt;
use yew::prelude::*;

use super::{Button, Icon, Look, Narrow, ProblemAction, Tone, prose, single_click};
use crate::hooks::{Store, use_store};
use crate::state::{Problems, file_name, way_out};

/// Rows are drawn a page at a time, so that a thousand errors do not slow typing.
const PAGE_ROWS: usize = 30;

#[derive(Properties, PartialEq)]
pub struct ProblemListProps {
    pub problems: Problems,
    /// Where a click on a problem goes, if not to its file in the workspace.
    #[prop_or_default]
    pub on_reveal: Option<Callback<Location>>,
}

/// The list named "Problems".
#[component]
pub fn ProblemList(ProblemListProps { problems, on_reveal }: &ProblemListProps) -> Html {
    let store = use_store();
    let limit = use_state(|| PAGE_ROWS);
    let rows = use_memo((problems.clone(), *limit, on_reveal.clone()), |_| {
        let reveal = store.on(|workspace, location| workspace.reveal(location));
        let rows = problems.diagnostics.iter().take(*limit).enumerate().map(|(index, diagnostic)| {
            let (problems, acted_on) = (problems.clone(), diagnostic.clone());
            let excerpt = problems.excerpts.get(index).cloned().flatten();
            let act = store.on(move |workspace, action: ProblemAction| action.apply(workspace, &problems, &acted_on));
            row(diagnostic, excerpt, on_reveal.as_ref().unwrap_or(&reveal), &act, setting(&store, diagnostic))
        });
        rows.collect::<Html>()
    });
    let hidden = problems.diagnostics.len().saturating_sub(*limit);
    let show_more = move |()| limit.set(*limit * 4);
    html! {
        <>
            <ul class="problems" aria-label="Problems">{ (*rows).clone() }</ul>
            if hidden > 0 {
                <Button class="more" look={Look::Outlined} label={format!("Show more ({hidden} left)")} onclick={show_more} />
            }
        </>
    }
}

fn row(
    diagnostic: &Diagnostic,
    excerpt: Option<Excerpt>,
    reveal: &Callback<Location>,
    act: &Callback<ProblemAction>,
    setting: Html,
) -> Html {
    let go_to = |location: &Location| {
        let location = location.clone();
        reveal.reform(move |_| location.clone())
    };
    let fixes = diagnostic.fixes.iter().enumerate().filter(|_| excerpt.is_none()).map(|(index, fix)| {
        let onclick = act.narrow(move |event| single_click(event).map(|()| ProblemAction::Fix(index)));
        html! { <button type="button" class="chip fix" {onclick}>{ Icon::SPARK.html() }<span>{ prose(&fix.title) }</span></button> }
    });
    let related = diagnostic.related.iter().map(|related| {
        let (title, onclick) = (place(&related.location), go_to(&related.location));
        html! { <button type="button" class="chip" {title} {onclick}><span>{ prose(&related.message) }</span></button> }
    });
    let (tone, severity) = if diagnostic.is_error() { (Tone::Bad, "Error") } else { (Tone::Unsure, "Warning") };
    let facts = [diagnostic.path.as_deref(), Some(&*diagnostic.code), diagnostic.rule.as_deref()];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    html! {
        <li class={tone.class()}>
            <button type="button" class="problem" onclick={go_to(&diagnostic.location)}>
                <span class="dot" role="img" aria-label={severity} />
                <span class="message">{ prose(&diagnostic.message) }</span>{ " " }
                <span class="place">{ place(&diagnostic.location) }</span>
            </button>
            if let Some(Excerpt { before, marked, after }) = excerpt.clone() {
                <pre class="excerpt">{ before }<mark>{ marked }</mark>{ after }</pre>
            }
            <div class="chips">
                if let Some(help) = &diagnostic.help {
                    <p class="help">{ prose(help) }</p>
                }
                { for fixes }{ setting }
                if let Some(rule) = &diagnostic.schema_location {
                    <button type="button" class="chip" title={place(rule)} onclick={act.reform(|_| ProblemAction::ShowRule)}>
                        { "Show the rule" }
                    </button>
                }
                { for related }
                <span class="facts" title={facts.clone()}>{ facts }</span>
            </div>
        </li>
    }
}

/// The button for the setting that is the way out of `diagnostic`, if there is one.
fn setting(store: &Store, diagnostic: &Diagnostic) -> Html {
    let Some((label, change)) = diagnostic.setting.and_then(way_out) else { return Html::default() };
    html! { <button type="button" class="chip fix" onclick={store.on(move |workspace, _| change(workspace))}>{ label }</button> }
}

fn place(Location { file, range }: &Location) -> String {
    format!("{}:{}:{}", file_name(file), range.start.line, range.start.column)
}
