//! The pane that shows the first rows of a table. Each value leads to its place in its document.

use std::rc::Rc;

use xmlproof_diagnostics::Location;
use xmlproof_protocol::table::{Grid, Tabulate};
use yew::prelude::*;

use crate::browser;
use crate::components::{Button, Empty, Icon, Look, Pane};
use crate::hooks::{Answer, use_store};

#[derive(Properties, PartialEq)]
pub struct GridPaneProps {
    pub answer: Option<Rc<Answer<Tabulate>>>,
    /// Whether a newer answer is on its way, so that this one must not be downloaded.
    pub busy: bool,
}

#[component]
pub fn GridPane(GridPaneProps { answer, busy }: &GridPaneProps) -> Html {
    let store = use_store();
    let table = use_memo(answer.clone(), |answer| {
        let reveal = store.on(|workspace, location| workspace.reveal(location));
        Some(table(answer.as_ref()?.grid.as_ref()?, &reveal))
    });
    let Some(((answer, grid), table)) =
        answer.as_ref().and_then(|answer| Some((answer, answer.grid.as_ref()?))).zip((*table).clone())
    else {
        return html! { <Pane title="Table"><Empty>{ "The table appears here." }</Empty></Pane> };
    };
    let name = format!("{}.{}", grid.record, if answer.job.json_lines { "jsonl" } else { "csv" });
    let detail = html! {
        <>
            <span class="file-name">{ name.clone() }</span>
            if (grid.rows.len() as u64) < grid.total {
                <span class="output-note">{ format!("the first {} rows are shown", grid.rows.len()) }</span>
            }
        </>
    };
    let download = grid.download.clone();
    let onclick = move |()| browser::download_blob(&name, &download.to_blob());
    let actions = html! { <Button label="Download the table" icon={Icon::DOWNLOAD} look={Look::IconOnly} {onclick} disabled={*busy} /> };
    html! {
        <Pane title="Table" {detail} {actions}>
            <div class="records grid" tabindex="0" role="group" aria-label="Rows of the table">{ table }</div>
        </Pane>
    }
}

fn table(Grid { record, columns, rows, .. }: &Grid, reveal: &Callback<Location>) -> Html {
    // A tab stop for each value would bury what follows the table, so there is one for each row.
    let cell = |(column, value): (usize, &Option<(String, Location)>)| {
        let Some((text, location)) = value.clone() else { return html! { <td /> } };
        let onclick = reveal.reform(move |_| location.clone());
        html! { <td><button type="button" tabindex={(column > 0).then_some("-1")} {onclick}>{ text }</button></td> }
    };
    html! {
        <table aria-label={record.clone()}>
            <thead><tr>{ for columns.iter().map(|name| html! { <th scope="col">{ wrappable(name) }</th> }) }</tr></thead>
            <tbody>{ for rows.iter().map(|row| html! { <tr>{ for row.iter().enumerate().map(cell) }</tr> }) }</tbody>
        </table>
    }
}

/// A dotted name that may break after its dots.
fn wrappable(name: &str) -> Html {
    name.split_inclusive('.').map(|step| html! { <>{ step }<wbr /></> }).collect()
}
