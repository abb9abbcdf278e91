//! The parts that tabs are built from. Each has its styles in the file of the same name under `www/styles`.

mod button;
mod callback;
mod dialog;
mod editor;
mod field;
mod file_editor;
mod icon;
mod pane;
mod problems;
mod prose;
mod schema_picker;
mod split;
mod verdict;

pub use button::{Button, CopyButton, DownloadButton, Look};
pub use callback::{Narrow, single_click};
pub use dialog::Dialog;
pub use editor::{Editor, ProblemAction};
pub use field::{Checkbox, Segmented, Select, TextField};
pub use file_editor::FileEditor;
pub use icon::Icon;
pub use pane::{Empty, Pane, Toolbar};
pub use problems::ProblemList;
pub use prose::{long_name, prose};
pub use schema_picker::SchemaPicker;
pub use split::Split;
pub use verdict::{Progress, Tone, Verdict};

pub use crate::browser::codemirror::Language;
