//! The gallery. Its files are under `www/examples`, and are compiled in so that the first paint needs no request.

use xmlproof_protocol::Kind;

use super::{File, Tab, Workspace};

/// A workspace to learn from.
#[derive(Debug, PartialEq)]
pub struct Example {
    /// Its name.
    pub title: &'static str,
    /// What it shows, in a sentence.
    pub summary: &'static str,
    /// The tab that it opens on.
    pub tab: Tab,
    /// Paths and texts. The first of each kind is shown.
    files: &'static [(&'static str, &'static str)],
}

macro_rules! files {
    ($folder:literal: $($path:literal),+) => {
        &[$(($path, include_str!(concat!("../../www/examples/", $folder, "/", $path)))),+]
    };
}

/// Every example. The page opens on the first.
pub const EXAMPLES: &[Example] = &[Example {
    title: "Orders",
    summary: "One schema serves all four tabs. A document has a typo for you to fix.",
    tab: Tab::Validate,
    files: files!("orders":
        "orders.xsd", "orders/order-1003.xml", "orders/order-1001.xml", "orders/order-1002.xml", "order.json", "orders.jsonl"
    ),
}];

impl Example {
    /// A new workspace with the example's files.
    pub fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::default();
        for (path, text) in self.files.iter().rev() {
            workspace.create(path, File::new(Kind::of(path).unwrap_or(Kind::Document), text));
        }
        workspace.view.name = self.title.to_owned();
        workspace.view.tab = self.tab;
        workspace
    }
}
