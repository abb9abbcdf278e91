//! Light or dark. The page follows the system until the user chooses otherwise.

use crate::browser::{matches_media, preference, set_preference};

const THEME: &str = "theme";
const ATTRIBUTE: &str = "data-theme";

pub fn restore() {
    show(&preference(THEME).unwrap_or_default());
}

/// Switches to the other theme. Switching back follows the system again.
pub fn toggle() {
    let against_system = if matches_media("(prefers-color-scheme: dark)") { "light" } else { "dark" };
    let is_against = gloo::utils::document_element().get_attribute(ATTRIBUTE).as_deref() == Some(against_system);
    let theme = if is_against { "" } else { against_system };
    set_preference(THEME, theme);
    show(theme);
}

fn show(theme: &str) {
    gloo::utils::document_element().set_attribute(ATTRIBUTE, theme).ok();
}
