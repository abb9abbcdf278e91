//! The controls that narrow down the list of problems.

use xmlproof_diagnostics::Severity;
use xmlproof_diagnostics::wording::count;
use yew::prelude::*;

use super::check::CheckState;
use crate::components::{Segmented, Select};
use crate::state::file_name;
use crate::state::filter::{Filter, Source};

/// They are there when the problems of `check` differ in severity or source. `shown` of those pass `filter`.
pub fn controls(check: &CheckState, shown: usize, filter: &UseStateHandle<Filter>) -> Html {
    let (all, mut sources) = (&check.problems.diagnostics, Vec::new());
    for source in all.iter().map(|found| Source::of(found, &check.rule_sets)).chain(filter.source.clone()) {
        sources.extend((!sources.contains(&source)).then_some(source));
    }
    let errors = all.iter().filter(|found| found.is_error()).count() as u64;
    let warnings = all.len() as u64 - errors;
    let (by_severity, by_source) =
        (errors.min(warnings) > 0 || filter.severity.is_some(), sources.len() > 1 || filter.source.is_some());
    if all.is_empty() || !(by_severity || by_source) {
        return Html::default();
    }
    let severities = vec![
        (None, "All".into()),
        (Some(Severity::Error), count(errors, "error").into()),
        (Some(Severity::Warning), count(warnings, "warning").into()),
    ];
    let named = sources.into_iter().map(|source| {
        let name = match &source {
            Source::Schema => "XSD and syntax".to_owned(),
            Source::Rules(path) => file_name(path).to_owned(),
        };
        (Some(source), name.into())
    });
    let (of_severity, of_source) = (filter.clone(), filter.clone());
    html! {
        <div class="filter" role="group" aria-label="Filter">
            if by_severity {
                <Segmented<Option<Severity>> label="Severity" options={severities} value={filter.severity}
                    onchange={move |severity| of_severity.set(Filter { severity, ..(*of_severity).clone() })} />
            }
            if by_source {
                <Select<Option<Source>> label="Source" options={[(None, "All".into())].into_iter().chain(named).collect::<Vec<_>>()}
                    value={filter.source.clone()} onchange={move |source| of_source.set(Filter { source, ..(*of_source).clone() })} />
            }
            if shown < all.len() {
                <span>{ format!("{} hidden", all.len() - shown) }</span>
            }
        </div>
    }
}
