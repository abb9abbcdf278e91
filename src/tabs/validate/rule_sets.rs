//! The rule sets: which apply to the shown document, their switches and phases, and those that the library offers.

use xmlproof_diagnostics::wording::count;
use xmlproof_protocol::Kind;
use xmlproof_protocol::rules::RuleSetState;
use yew::prelude::*;

use crate::components::{Button, Checkbox, Look, Select};
use crate::hooks::library::{self, Offer};
use crate::hooks::{Store, use_store};
use crate::state::file_name;

/// A switch for each set that is for the shown document, and the number of the others.
pub fn switches(store: &Store, sets: &[RuleSetState]) -> Html {
    let has_document = store.shown_file(Kind::Document).is_some_and(|file| file.size() > 0);
    let (listed, others): (Vec<_>, Vec<_>) = sets.iter().partition(|set| set.is_for_document || !has_document);
    let name = |set: &RuleSetState| {
        let has_namesake = sets.iter().filter(|other| file_name(other.path()) == file_name(set.path())).count() > 1;
        if has_namesake { set.path() } else { file_name(set.path()) }.to_owned()
    };
    html! {
        if !sets.is_empty() {
            <div class="rule-sets" role="group" aria-label="Rule sets">
                <span>{ "Rules" }</span>
                { for listed.iter().map(|set| switch(store, set, &name(set))) }
                if !others.is_empty() {
                    <span class="others" title={Vec::from_iter(others.iter().map(|set| set.path())).join("\n")}>
                        { format!("{} for other documents", count(others.len() as u64, "set")) }
                    </span>
                }
            </div>
        }
    }
}

fn switch(store: &Store, set: &RuleSetState, name: &str) -> Html {
    let (options, switched, phased) = (&store.view.options.rules, set.path().to_owned(), set.path().to_owned());
    let named = set.phases.iter().map(|phase| (Some(phase.clone()), phase.clone().into()));
    let phases = [(None, "Default".into()), (Some("#ALL".to_owned()), "All patterns".into())].into_iter().chain(named);
    html! {
        <div class="rule-set" role="group" aria-label={name.to_owned()} key={set.path()}>
            <Checkbox label={name.to_owned()} checked={!options.off.iter().any(|off| off == set.path())}
                onchange={store.on(move |workspace, is_on| workspace.switch_rules(&switched, is_on))} />
            if !set.phases.is_empty() && !set.is_off {
                <Select<Option<String>> label="Phase" options={phases.collect::<Vec<_>>()} value={set.phase.clone()}
                    onchange={store.on(move |workspace, phase| workspace.choose_phase(&phased, phase))} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct RuleOffersProps {
    /// The library is asked again when this changes.
    pub subject: AttrValue,
}

/// A button for each set of the library that has further rules for the shown document.
///
/// Which rules a receiver applies does not show in a document, so none is added unasked.
#[component]
pub fn RuleOffers(RuleOffersProps { subject }: &RuleOffersProps) -> Html {
    let store = use_store();
    let found = use_state(|| None::<(AttrValue, Vec<Offer>)>);
    let setter = found.setter();
    let search = store.spawn(async move |store, subject| {
        setter.set(Some((subject, library::rule_offers(store, &store.latest()).await)))
    });
    use_effect_with(subject.clone(), move |subject| search.emit(subject.clone()));

    let offers = found.iter().filter(|(asked, _)| asked == subject).flat_map(|(_, offers)| offers).map(|offer| {
        let set = offer.clone();
        let onclick = store.on(move |workspace, ()| workspace.use_set(&set.name, &set.files));
        html! { <Button label={format!("Also check the rules of {}", offer.name)} look={Look::Outlined} {onclick} /> }
    });
    let offers: Vec<_> = offers.collect();
    html! {
        if !offers.is_empty() {
            <div class="offers">{ for offers }</div>
        }
    }
}
