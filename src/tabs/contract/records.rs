//! The records as the contract read them, in a table for each schema.

use xmlproof_diagnostics::Location;
use xmlproof_protocol::contract::{AllRecords, Records};
use yew::prelude::*;

use super::checks::TestedProps;
use crate::browser;
use crate::components::{Button, Icon, Look};
use crate::hooks::{Notice, use_store};
use crate::state::file_name;

const LONGEST_UNWRAPPED: usize = 44;

#[component]
pub fn RecordTables(TestedProps { tested }: &TestedProps) -> Html {
    let store = use_store();
    let tables = use_memo(tested.clone(), |tested| {
        let reveal = store.on(|workspace, location| workspace.reveal(location));
        tested.records.iter().map(|records| table(records, &reveal)).collect::<Html>()
    });
    html! { <div class="records" tabindex="0" role="group" aria-label="Records">{ (*tables).clone() }</div> }
}

/// Saves every record, also those that the tables do not show.
#[component]
pub fn DownloadRecords(TestedProps { tested }: &TestedProps) -> Html {
    const NAME: &str = "records.jsonl";
    let job = AllRecords(tested.job.contract.clone());
    let onclick = use_store().spawn(async move |store, ()| match store.ask(&job).await {
        Ok(Ok(records)) => browser::download_blob(NAME, &records.to_blob()),
        Ok(Err(reason)) => store.notify(Notice::failed(reason)),
        Err(reason) => store.notify(Notice::failed(format!("The engine stopped: {reason}"))),
    });
    html! { <Button label={format!("Download {NAME}")} icon={Icon::DOWNLOAD} look={Look::IconOnly} {onclick} /> }
}

fn table(Records { schema, columns, rows, total }: &Records, reveal: &Callback<Location>) -> Html {
    let cell = |value: &Option<String>| match value {
        Some(text) => html! { <td class={(text.len() > LONGEST_UNWRAPPED).then_some("long")}>{ text }</td> },
        None => html! { <td class="null">{ "null" }</td> },
    };
    let row = |(location, values): &(Location, Vec<Option<String>>)| {
        let (place, location) =
            (format!("{}:{}", file_name(&location.file), location.range.start.line), location.clone());
        html! {
            <tr>
                <th scope="row"><button type="button" onclick={reveal.reform(move |_| location.clone())}>{ place }</button></th>
                { for values.iter().map(cell) }
            </tr>
        }
    };
    html! {
        <>
            <table aria-label={schema.clone()}>
                <thead>
                    <tr><th scope="col">{ schema }</th>{ for columns.iter().map(|name| html! { <th scope="col">{ name }</th> }) }</tr>
                </thead>
                <tbody>{ for rows.iter().map(row) }</tbody>
            </table>
            if (rows.len() as u64) < *total {
                <p class="result-note">{ format!("The first {} of {total} records.", rows.len()) }</p>
            }
        </>
    }
}
