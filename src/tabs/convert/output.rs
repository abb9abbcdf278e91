//! The pane that shows what a conversion gave.

use std::rc::Rc;

use xmlproof_protocol::convert::{Convert, Direction, Settings};
use yew::prelude::*;

use crate::browser;
use crate::components::{Button, CopyButton, DownloadButton, Editor, Icon, Language, Look, Pane};
use crate::hooks::Answer;
use crate::state::{Text, file_name};

#[derive(Properties, PartialEq)]
pub struct OutputPaneProps {
    pub answer: Option<Rc<Answer<Convert>>>,
    /// Whether a newer answer is on its way, so that this one must not be copied or downloaded.
    pub busy: bool,
}

/// The editor named "Output". While the input is half typed, it keeps the last output, dimmed.
#[component]
pub fn OutputPane(OutputPaneProps { answer, busy }: &OutputPaneProps) -> Html {
    let last_whole = use_mut_ref(|| None::<Rc<Answer<Convert>>>);
    let is_stale = answer
        .as_ref()
        .zip(last_whole.borrow().as_ref())
        .is_some_and(|(answer, last)| answer.text.is_none() && answer.job.path == last.job.path);
    if !is_stale {
        last_whole.replace(answer.clone().filter(|answer| answer.text.is_some()));
    }
    let shown = last_whole.borrow().clone();
    let contents = use_memo(shown.clone(), |shown| {
        let Some(shown) = shown else { return Default::default() };
        (Text::from(shown.text.as_deref().unwrap_or_default()), Rc::<[_]>::from(&shown.output_diagnostics[..]))
    });
    let (text, diagnostics) = (*contents).clone();

    let (language, extension) = shown.as_ref().map_or((Language::Plain, ""), |shown| form(&shown.job.settings));
    let name = shown.as_ref().map(|shown| {
        let input = file_name(&shown.job.path);
        format!("{}.{extension}", input.rsplit_once('.').map_or(input, |(stem, _)| stem))
    });
    let download = shown.as_ref().and_then(|shown| shown.download.clone()).filter(|_| !is_stale);
    let note =
        if is_stale { Some("from before the error") } else { download.as_ref().map(|_| "only the start is shown") };
    let detail = html! {
        <>
            <span class="file-name">{ name.clone() }</span>
            if let Some(note) = note {
                <span class="output-note">{ note }</span>
            }
        </>
    };
    let (name, usable) = (name.unwrap_or_default(), if is_stale || *busy { Text::default() } else { text.clone() });
    let actions = match download {
        Some(all) => {
            let onclick = move |()| browser::download_blob(&name, &all.to_blob());
            html! { <Button label="Download the output" icon={Icon::DOWNLOAD} look={Look::IconOnly} {onclick} disabled={*busy} /> }
        }
        None => html! {
            <>
                <CopyButton label="Copy the output" text={usable.clone()} />
                <DownloadButton label="Download the output" {name} text={usable} />
            </>
        },
    };
    let wrap = shown.is_some_and(|shown| {
        let settings = &shown.job.settings;
        settings.indent == Some(0) || (settings.direction == Direction::ToXml && language != Language::Xml)
    });
    html! {
        <Pane title="Output" class={classes!(is_stale.then_some("stale-output"))} {detail} {actions}>
            <Editor label="Output" {language} {text} {diagnostics} {wrap} placeholder="The result appears here" />
        </Pane>
    }
}

/// The language of the output, and the extension of its file.
fn form(settings: &Settings) -> (Language, &'static str) {
    match settings {
        Settings { direction: Direction::ToJson, .. } => (Language::Json, "json"),
        Settings { event: true, .. } => (Language::Json, "event.json"),
        Settings { file_output: true, .. } => (Language::Plain, "xml.base64"),
        _ => (Language::Xml, "xml"),
    }
}
