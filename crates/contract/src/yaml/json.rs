//! Writes the tree as JSON in which numbers keep all their digits, which they cannot on the way through serde.

use xmlproof_datatypes::Decimal;

use super::{Node, Value};

impl Node {
    pub(crate) fn write_json(&self, json: &mut String) {
        let string = |text: &str| serde_json::to_string(text).unwrap_or_default();
        match &self.value {
            Value::List(items) => {
                json.push('[');
                for (index, item) in items.iter().enumerate() {
                    json.push_str(if index > 0 { "," } else { "" });
                    item.write_json(json);
                }
                json.push(']');
            }
            Value::Map(entries) => {
                json.push('{');
                for (index, entry) in entries.iter().enumerate() {
                    json.extend([if index > 0 { "," } else { "" }, &string(&entry.key), ":"]);
                    entry.node.write_json(json);
                }
                json.push('}');
            }
            // JSON has no `INF` or `NaN`.
            Value::Number(spelling) => {
                *json +=
                    &Decimal::parse_scientific(spelling).map_or_else(|| string(spelling), |number| number.to_string())
            }
            Value::Null | Value::Bool(_) => json.push_str(self.as_str().unwrap_or("null")),
            Value::Text(_) | Value::Expanded { .. } => *json += &string(self.shown()),
        }
    }
}
