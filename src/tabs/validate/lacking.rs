//! What to do about a document that has no schema, or several.

use xmlproof_protocol::Kind;
use yew::prelude::*;

use crate::browser::disk::Picker;
use crate::components::{Button, Look};
use crate::hooks::library::{self, Offer};
use crate::hooks::{Store, use_store};

/// A button for each of the schemas that could be meant.
pub fn candidates(store: &Store, paths: &[String]) -> Html {
    let offer = |path: &String| {
        let picked = path.clone();
        let onclick = store.on(move |workspace, ()| workspace.pick_for(Kind::Document, Some(&picked)));
        html! { <Button label={format!("Use {path}")} look={Look::Outlined} {onclick} /> }
    };
    html! { <div class="offers">{ for paths.iter().map(offer) }</div> }
}

#[derive(Properties, PartialEq)]
pub struct NoSchemaProps {
    /// The library is asked again when this changes.
    pub reason: AttrValue,
}

/// The sets of the library that have the shown document's schema, and the way to add one.
#[component]
pub fn NoSchema(NoSchemaProps { reason }: &NoSchemaProps) -> Html {
    let store = use_store();
    let found = use_state(|| None::<(AttrValue, Vec<Offer>)>);
    let setter = found.setter();
    let search = store.spawn(async move |store, reason| {
        let workspace = store.latest();
        let document = workspace.files.filtered(|path, _| workspace.shown(Kind::Document) == Some(path));
        setter.set(Some((reason, library::offers(store, &workspace, &document).await)));
    });
    use_effect_with(reason.clone(), move |reason| search.emit(reason.clone()));

    let offers = found.iter().filter(|(asked, _)| asked == reason).flat_map(|(_, offers)| offers).map(|offer| {
        let set = offer.clone();
        let onclick = store.on(move |workspace, ()| workspace.use_set(&set.name, &set.files));
        html! { <Button label={format!("Use {} from the library", offer.name)} look={Look::Primary} {onclick} /> }
    });
    html! {
        <div class="offers">
            { for offers }
            <Button label="Add its schema" title="Add XSD files, or a zip of them" look={Look::Outlined} onclick={|()| Picker::Files.open()} />
            <span>{ "Or paste it, or press Infer XSD to write one from the document." }</span>
        </div>
    }
}
