//! What surrounds the tabs.

mod tab_bar;

pub use tab_bar::TabBar;
