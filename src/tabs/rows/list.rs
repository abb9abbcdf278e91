//! The rows of one output. Only those near the view are fetched and drawn, so its length costs nothing.

use std::rc::Rc;

use web_sys::Element;
use xmlproof_protocol::rows::{List, Route};
use yew::prelude::*;

use super::grouped;
use crate::browser;
use crate::components::{Button, Empty, Icon, Look, Pane, Tone, prose};
use crate::hooks::{Answer, use_job, use_style};
use crate::state::rows::output_names;

const ROW_PIXELS: u32 = 32;
/// The drawn rows move on in steps of so many.
const STEP_ROWS: u32 = 25;
/// A step above the view, a tall screen, and a step below it.
const DRAWN_ROWS: u32 = 5 * STEP_ROWS;

#[derive(Properties, PartialEq)]
pub struct RowListProps {
    pub answer: Option<Rc<Answer<Route>>>,
    /// Whether a newer answer is on its way, so that this one must not be downloaded.
    pub busy: bool,
    /// Hears the number of a row that is clicked. The list with this is that of the rejected rows.
    #[prop_or_default]
    pub on_pick: Option<Callback<u64>>,
    #[prop_or_default]
    pub selected: Option<u64>,
}

/// The pane "Valid" or "Rejected".
#[component]
pub fn RowList(RowListProps { answer, busy, on_pick, selected }: &RowListProps) -> Html {
    let rejected = on_pick.is_some();
    let routed = answer.as_ref().and_then(|answer| Some((&answer.job, answer.routed.as_ref().ok()?)));
    let routed = routed.map(|(route, routed)| (route, if rejected { &routed.rejected } else { &routed.valid }));
    let (count, listed) = routed.map_or((0, 0), |(_, output)| (output.count, output.listed));

    let top_step = use_state_eq(|| 0_u32);
    let first = (top_step.saturating_sub(1) * STEP_ROWS).min(listed.saturating_sub(DRAWN_ROWS));
    let lines =
        use_job(routed.map(|(route, _)| List { route: route.clone(), rejected, first, count: DRAWN_ROWS })).answer;
    let list = use_node_ref();
    use_style(&list, "--row-height", format!("{ROW_PIXELS}px"));
    use_style(&list, "--rows", listed.to_string());
    use_style(&list, "--first-row", lines.as_ref().map_or(0, |lines| lines.job.first).to_string());
    let onscroll = move |event: Event| {
        top_step.set(event.target_unchecked_into::<Element>().scroll_top() as u32 / (ROW_PIXELS * STEP_ROWS));
    };

    let (title, tone) = if rejected { ("Rejected", Tone::Bad) } else { ("Valid", Tone::Good) };
    let label = format!("{title} rows");
    let detail = html! {
        <>
            <span class={classes!("count", if count > 0 { tone.class() } else { Tone::Idle.class() })}>{ grouped(count) }</span>
            if u64::from(listed) < count {
                <span class="file-name">{ format!("the first {} are listed", grouped(listed.into())) }</span>
            }
        </>
    };
    let saved = routed
        .map(|(route, output)| (output_names(&route.path)[usize::from(rejected)].clone(), output.download.clone()));
    let onclick = move |()| saved.iter().for_each(|(name, download)| browser::download_blob(name, &download.to_blob()));
    let actions = html! {
        <Button label={format!("Download the {}", label.to_lowercase())} icon={Icon::DOWNLOAD} look={Look::IconOnly} {onclick}
            disabled={count == 0 || *busy} />
    };
    let rows = lines.iter().flat_map(|lines| &lines.output).map(|&(row, ref text)| {
        let number = html! { <span class="row-number">{ row }</span> };
        match on_pick {
            Some(on_pick) => html! {
                <li key={row}>
                    <button type="button" aria-current={(*selected == Some(row)).then_some("true")} onclick={on_pick.reform(move |_| row)}>
                        { number }{ " " }<span class="row-text">{ prose(text) }</span>
                    </button>
                </li>
            },
            None => html! { <li key={row}>{ number }{ " " }<span class="row-text record">{ text }</span></li> },
        }
    });
    html! {
        <Pane {title} {detail} {actions}>
            if count == 0 {
                <Empty>{ if routed.is_some() { "None" } else { "" } }</Empty>
            }
            <div class="row-scroller" hidden={count == 0} tabindex="0" role="group" aria-label={label.clone()} {onscroll}>
                <ul ref={list} class="row-list" aria-label={label}>{ for rows }</ul>
            </div>
        </Pane>
    }
}
