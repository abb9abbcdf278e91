//! One rejected row: its XML with squiggles, and its problems.

use std::rc::Rc;

use xmlproof_diagnostics::Location;
use xmlproof_protocol::rows::{Inspect, Route};
use yew::prelude::*;

use crate::components::{CopyButton, Editor, Empty, Language, Pane, ProblemList};
use crate::hooks::use_job;
use crate::state::{Problems, Reveal, Text};

#[derive(Properties, PartialEq)]
pub struct InspectorProps {
    pub route: Option<Route>,
    /// The number of the row to show. If it is not rejected, one that is takes its place.
    pub row: u64,
    /// Hears which row is shown.
    pub on_show: Callback<Option<u64>>,
}

/// The pane of the selected row.
#[component]
pub fn Inspector(InspectorProps { route, row, on_show }: &InspectorProps) -> Html {
    let answer = use_job(route.clone().map(|route| Inspect { route, row: *row })).answer;
    let shown = use_memo(answer, |answer| {
        let (answer, inspection) = answer.as_ref().and_then(|answer| Some((answer, answer.output.as_ref()?)))?;
        let problems = Problems::new(&answer.files, &inspection.diagnostics);
        let marks = if inspection.is_xml { problems.diagnostics.clone() } else { Rc::from(&inspection.marks[..]) };
        Some((inspection.row, inspection.is_xml, Text::from(&*inspection.text), problems, marks))
    });
    let on_show = on_show.clone();
    use_effect_with(shown.as_ref().as_ref().map(|&(row, ..)| row), move |&row| on_show.emit(row));
    let reveal = use_state(|| None);

    let Some((row, is_xml, text, problems, diagnostics)) = (*shown).clone() else {
        return html! { <Pane title="Row"><Empty>{ "A rejected row is shown here with its errors." }</Empty></Pane> };
    };
    let (label, language) = if is_xml { ("XML", Language::Xml) } else { ("Record", Language::Plain) };
    let revealed = (*reveal).clone().filter(|&(of_row, _)| of_row == row).map(|(_, reveal)| reveal);
    let on_reveal =
        is_xml.then(|| Callback::from(move |place: Location| reveal.set(Some((row, Reveal(place.into()))))));
    let actions = html! { <CopyButton label={format!("Copy row {row}")} text={text.clone()} /> };
    html! {
        <Pane title={format!("Row {row}")} class="inspector" {actions}>
            <Editor {label} {language} {text} {diagnostics} reveal={revealed} wrap=true />
            <div class="row-problems"><ProblemList {problems} {on_reveal} /></div>
        </Pane>
    }
}
