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

/// Lists files by the folder that holds them.
macro_rules! files {
    ($($folder:literal: $($path:literal),+);+) => {
        &[$($(($path, include_str!(concat!("../../www/examples/", $folder, "/", $path)))),+),+]
    };
}

/// Every example. The page opens on the first.
pub const EXAMPLES: &[Example] = &[
    Example {
        title: "Orders",
        summary: "One schema serves all four tabs. A document has a typo for you to fix.",
        tab: Tab::Validate,
        files: files!("orders": "orders.xsd", "order.json", "orders.jsonl",
            "orders/order-1003.xml", "orders/order-1001.xml", "orders/order-1002.xml"),
    },
    Example {
        title: "Invoice",
        summary: "Three schema files and two namespaces. Try completion, hover and the diagram.",
        tab: Tab::Validate,
        files: files!("invoice": "invoice.xml", "xsd/invoice.xsd", "xsd/common/money.xsd", "xsd/common/party.xsd"),
    },
    Example {
        title: "Business rules",
        summary: "An invoice follows its schema, but Schematron finds that its total is wrong. Try the XPath bar too.",
        tab: Tab::Validate,
        files: files!("rules": "invoice.sch", "invoice.xml";
            "invoice": "xsd/invoice.xsd", "xsd/common/money.xsd", "xsd/common/party.xsd"),
    },
    Example {
        title: "Keys and references",
        summary: "One product is listed twice, and a shelf holds one that does not exist.",
        tab: Tab::Validate,
        files: files!("keys": "stock.xsd", "stock.xml"),
    },
    Example {
        title: "Assertions",
        summary: "XSD 1.1 checks that a batch of payments adds up, to the cent.",
        tab: Tab::Validate,
        files: files!("assertions": "payments.xsd", "batch.xml"),
    },
    Example {
        title: "Data contract",
        summary: "A contract made from the schema catches three violations in one order.",
        tab: Tab::Contract,
        files: files!("contract": "orders/order-1003.xml";
            "orders": "orders.xsd", "orders/order-1001.xml", "orders/order-1002.xml"),
    },
    Example {
        title: "Quality SQL",
        summary: "Keys, percentages and SQL rules, run by DuckDB in your browser.",
        tab: Tab::Contract,
        files: files!("quality": "invoices.odcs.yaml", "invoices.xml"),
    },
    Example {
        title: "JSON to XML",
        summary: "Nested arrays become nested elements, with no schema at all.",
        tab: Tab::Convert,
        files: files!("items": "items.json"),
    },
    Example {
        title: "Routing rows",
        summary: "Each row holds a document. The valid ones pass, and the others say why not.",
        tab: Tab::Rows,
        files: files!("messages": "root.xsd", "messages.jsonl"),
    },
];

impl Example {
    /// A new workspace with the example's files.
    pub fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::default();
        for (path, text) in self.files.iter().rev() {
            workspace.create(path, File::new(Kind::of(path).unwrap_or(Kind::Document), text));
        }
        workspace.view.name = self.title.to_owned();
        workspace.view.tab = self.tab;
        workspace.view.options.validate.rules = workspace.shown(Kind::Rules).is_some();
        workspace
    }
}
