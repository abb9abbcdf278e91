//! The records as the contract reads them: the first for a table, and all for download.

use xmlproof::contract::{self, Category, Contract, Node, Outcome, Preview, Step, TestOptions, Value};
use xmlproof_protocol::Download;
use xmlproof_protocol::contract::{AllRecords, Records};

use super::{LONGEST_TEXT, read_input, shortened};
use crate::documents::Documents;
use crate::{Run, Session};

impl Run for AllRecords {
    fn run(self, session: &mut Session) -> Result<Download, String> {
        let (path, files) = (&self.0.path, &session.files);
        let text = self.0.draft.or_else(|| files.text(path)).unwrap_or_default();
        let contract = Contract::read(path, &text).map_err(|errors| errors.to_string())?;
        let documents = Documents::choose(&contract, path, files);
        let options = TestOptions {
            brings_documents: !documents.follow_server(),
            categories: vec![Category::Schema],
            metadata_only: true,
            writes_records: true,
            ..TestOptions::default()
        };
        let (mut test, mut download) =
            (contract::Test::new(&contract, &options, files.host().now()), files.host().download());
        if let Step::Read(inputs) = test.step() {
            for input in &inputs {
                read_input(&mut test, input, files, &documents, &mut |lines| download.write(lines.as_bytes()));
            }
        }
        let checks = test.finish(files.host().now()).checks;
        match checks.into_iter().find(|check| check.result == Outcome::Error && check.key.is_none()) {
            Some(unread) => Err(unread.reason.unwrap_or_default()),
            None => Ok(download.finish()),
        }
    }
}

pub(super) fn records(preview: &Preview) -> Records {
    let cell = |node: &Node| (!matches!(node.value, Value::Null)).then(|| shortened(&inline(node)));
    let has_values =
        |&column: &usize| preview.rows.iter().any(|(_, values)| !matches!(values[column].value, Value::Null));
    let (mut order, empty): (Vec<_>, Vec<_>) = (0..preview.columns.len()).partition(has_values);
    order.extend(empty);
    let cells = |values: &[Node]| order.iter().map(|&column| cell(&values[column])).collect();
    Records {
        schema: preview.schema.clone(),
        columns: order.iter().map(|&column| preview.columns[column].clone()).collect(),
        rows: preview.rows.iter().map(|(location, values)| (location.clone(), cells(values))).collect(),
        total: preview.total,
    }
}

/// A value on one line, as in `[{sku: A-1, price: 2}]`.
fn inline(node: &Node) -> String {
    match &node.value {
        Value::List(items) => {
            format!("[{}]", items.iter().take(LONGEST_TEXT).map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            format!(
                "{{{}}}",
                entries
                    .iter()
                    .map(|entry| format!("{}: {}", entry.key, inline(&entry.node)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        _ => node.as_str().unwrap_or("null").to_owned(),
    }
}
