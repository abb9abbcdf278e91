//! The keys that work anywhere on the page, and the list of all keys.

use yew::prelude::*;

use crate::state::Tab;

/// Each action with its keys. `Mod` is ⌘ on a Mac and Ctrl elsewhere.
const KEYS: &[(&str, &str)] = &[
    ("Go to a tab", "Ctrl Shift 1…4"),
    ("Add files", "Mod O"),
    ("Show or hide the files", "Mod B"),
    ("Rename the file in focus", "F2"),
    ("Delete the file in focus", "Delete"),
    ("Share", "Mod S"),
    ("Next problem", "F8"),
    ("Previous problem", "Shift F8"),
    ("Fix the problem at the cursor", "Mod ."),
    ("Complete", "Ctrl Space"),
    ("Go to the declaration", "F12"),
    ("Format", "Shift Alt F"),
    ("Find and replace", "Mod F"),
    ("Comment out", "Mod /"),
    ("Leave an editor", "Esc Tab"),
    ("This list", "F1"),
];

#[derive(Clone, Copy)]
pub enum Shortcut {
    Tab(Tab),
    AddFiles,
    ToggleFiles,
    Share,
    Help,
}

impl Shortcut {
    pub fn of(event: &KeyboardEvent) -> Option<Self> {
        if event.alt_key() || event.default_prevented() {
            return None;
        }
        if event.ctrl_key() && event.shift_key() {
            let number: usize = event.code().strip_prefix("Digit")?.parse().ok()?;
            return Tab::ALL.get(number.checked_sub(1)?).copied().map(Self::Tab);
        }
        match (event.key().as_str(), !event.shift_key() && if is_mac() { event.meta_key() } else { event.ctrl_key() }) {
            ("o", true) => Some(Self::AddFiles),
            ("b", true) => Some(Self::ToggleFiles),
            ("s", true) => Some(Self::Share),
            ("F1", false) => Some(Self::Help),
            _ => None,
        }
    }
}

fn is_mac() -> bool {
    gloo::utils::window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac"))
}

#[component]
pub fn ShortcutList() -> Html {
    let modifier = if is_mac() { "⌘" } else { "Ctrl" };
    let rows = KEYS.iter().map(|(action, keys)| {
        let keys = keys.split(' ').map(|key| html! { <kbd>{ if key == "Mod" { modifier } else { key } }</kbd> });
        html! { <div><dt>{ *action }</dt><dd>{ for keys }</dd></div> }
    });
    html! { <dl class="keys">{ for rows }</dl> }
}
