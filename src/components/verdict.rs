//! The one line that sums up a tab, and the progress of a long job.

use yew::prelude::*;

use super::{Button, Icon, Look, prose};
use crate::hooks::use_lasting;

/// What a verdict or a mark means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// All is well.
    Good,
    /// The data is at fault.
    Bad,
    /// It could not be checked, or passed with warnings.
    Unsure,
    /// There is nothing to say yet.
    Idle,
}

impl Tone {
    /// The class that sets the CSS variables `--tone` and `--tone-wash`.
    pub const fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
            Self::Idle => "idle",
        }
    }

    /// A round badge, whose shape says what its colour does.
    pub fn badge(self) -> Html {
        let icon = match self {
            Self::Good => Icon::CHECK,
            Self::Bad => Icon::CROSS,
            Self::Unsure => Icon::ALERT,
            Self::Idle => Icon::DASH,
        };
        html! { <span class={classes!("badge", self.class())}>{ icon.html() }</span> }
    }
}

#[derive(Properties, PartialEq)]
pub struct VerdictProps {
    pub tone: Tone,
    /// A word or three, such as "Invalid".
    pub title: AttrValue,
    /// The reason. Text in backticks is drawn as code.
    #[prop_or_default]
    pub detail: AttrValue,
    /// Whether a newer verdict is on its way. If that takes a while, this one is withdrawn.
    #[prop_or_default]
    pub busy: bool,
    /// Controls at the far end.
    #[prop_or_default]
    pub actions: Html,
    /// What explains the verdict, such as a list of problems. It scrolls.
    #[prop_or_default]
    pub children: Html,
}

/// A pane headed by the verdict, which is the page's one `status`.
#[component]
pub fn Verdict(VerdictProps { tone, title, detail, busy, actions, children }: &VerdictProps) -> Html {
    // An idle verdict claims nothing, and may say more exactly what is going on.
    let is_outdated = use_lasting(*busy) && *tone != Tone::Idle;
    let (tone, title, detail) =
        if is_outdated { (Tone::Idle, "Checking…", "") } else { (*tone, &**title, &**detail) };
    html! {
        <section class={classes!("pane", "verdict", tone.class(), is_outdated.then_some("outdated"))}>
            <header>
                <p role="status" aria-busy={busy.to_string()}>
                    { tone.badge() }<strong>{ title }</strong>{ " " }<span class="reason">{ prose(detail) }</span>
                </p>
                <div class="actions">{ actions.clone() }</div>
            </header>
            <div class="pane-body">{ children.clone() }</div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct ProgressProps {
    pub label: AttrValue,
    /// From 0 to 1, or `None` while that is unknown.
    pub share: Option<f64>,
    #[prop_or_default]
    pub on_cancel: Option<Callback<()>>,
}

/// A progress bar.
#[component]
pub fn Progress(ProgressProps { label, share, on_cancel }: &ProgressProps) -> Html {
    html! {
        <div class="progress">
            <span>{ label }</span>
            <progress aria-label={label} max="100" value={share.map(|share| ((share * 100.0) as u32).to_string())} />
            if let Some(onclick) = on_cancel {
                <Button label="Cancel" look={Look::Outlined} {onclick} />
            }
        </div>
    }
}
