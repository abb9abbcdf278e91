//! What surrounds the tabs: the masthead, the files, dialogs and notices.

mod export;
mod file_row;
mod gallery;
mod intake;
mod library;
mod masthead;
mod notices;
mod share;
mod shortcuts;
mod sidebar;
mod tab_bar;
mod theme;
mod trash;
mod workspaces;

pub use intake::Intake;
pub use masthead::Masthead;
pub use notices::{Banners, Toast};
pub use sidebar::Sidebar;

use yew::Properties;

use crate::hooks::Switcher;

#[derive(Properties, PartialEq)]
pub struct SwitcherProps {
    pub switcher: Switcher,
}
