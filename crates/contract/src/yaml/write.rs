//! Writes the tree as YAML that versions 1.1 and 1.2 read alike.

use std::fmt::Write;

use super::read::resolve;
use super::{Node, Value};

impl Node {
    /// The node as a YAML document.
    pub fn to_yaml(&self) -> String {
        let mut yaml = String::new();
        write_node(&mut yaml, self, 0, false);
        yaml
    }

    /// [`Self::to_yaml`] with each short list or mapping on one line.
    pub(crate) fn to_brief_yaml(&self) -> String {
        let mut yaml = String::new();
        write_node(&mut yaml, self, 0, true);
        yaml
    }
}

/// The most bytes of a list or mapping on one line.
const LONGEST_FLOW: usize = 200;
/// Where a longer list of names is wrapped.
const WRAP_WIDTH: usize = 120;

/// `node` in flow style, if it is short and has no properties, which are each to have a line.
fn flow(node: &Node) -> Option<String> {
    fn write(yaml: &mut String, node: &Node) -> Option<()> {
        match &node.value {
            Value::Map(entries) => {
                yaml.push('{');
                for (index, entry) in entries.iter().enumerate() {
                    yaml.push_str(if index > 0 { ", " } else { "" });
                    write_flow_text(yaml, Some(&entry.key).filter(|key| *key != "properties")?);
                    yaml.push_str(": ");
                    write(yaml, &entry.node)?;
                }
                yaml.push('}');
            }
            Value::List(items) => {
                yaml.push('[');
                for (index, item) in items.iter().enumerate() {
                    yaml.push_str(if index > 0 { ", " } else { "" });
                    write(yaml, item)?;
                }
                yaml.push(']');
            }
            Value::Text(text) => write_flow_text(yaml, Some(text).filter(|text| !text.contains('\n'))?),
            _ => yaml.push_str(node.to_yaml().trim_end()),
        }
        (yaml.len() <= LONGEST_FLOW).then_some(())
    }
    let mut yaml = String::new();
    write(&mut yaml, node).map(|()| yaml)
}

fn write_flow_text(yaml: &mut String, text: &str) {
    if is_plain(text) && text.contains([',', '[', ']', '{', '}', ':', '?', '#']) && !text.contains(needs_escape) {
        _ = write!(yaml, "'{}'", text.replace('\'', "''"));
    } else {
        write_text(yaml, text);
    }
}

/// The value of `key` in flow style, with its further lines at column `indent`. A list of names or values may have several.
fn flow_value(key: &str, node: &Node, indent: usize) -> Option<String> {
    let is_simple = key == "enum" || node.items().iter().all(Node::is_scalar);
    if node.items().is_empty() || !is_simple {
        return flow(node).filter(|_| key != "properties" && !node.is_scalar());
    }
    let (mut yaml, mut line_start) = (String::from("["), 0);
    for (index, item) in node.items().iter().enumerate() {
        let item = flow(item)?;
        if index > 0 && yaml.len() - line_start + item.len() > WRAP_WIDTH {
            _ = write!(yaml, ",\n{:indent$}", "");
            line_start = yaml.len();
        } else if index > 0 {
            yaml.push_str(", ");
        }
        yaml.push_str(&item);
    }
    Some(yaml + "]")
}

/// Writes `node` from the middle of a line; its further lines start at column `indent`.
fn write_node(yaml: &mut String, node: &Node, indent: usize, is_brief: bool) {
    let start_line = |yaml: &mut String, indent| yaml.extend(std::iter::repeat_n(' ', indent));
    match &node.value {
        Value::Map(entries) if !entries.is_empty() => {
            for (index, entry) in entries.iter().enumerate() {
                start_line(yaml, if index == 0 { 0 } else { indent });
                write_text(yaml, &entry.key);
                if let Some(value) = is_brief.then(|| flow_value(&entry.key, &entry.node, indent + 2)).flatten() {
                    yaml.extend([": ", &value, "\n"]);
                    continue;
                }
                let is_block = !entry.node.items().is_empty() || !entry.node.entries().is_empty();
                let inner = if entry.node.items().is_empty() { indent + 2 } else { indent };
                yaml.push_str(if is_block { ":\n" } else { ": " });
                start_line(yaml, if is_block { inner } else { 0 });
                write_node(yaml, &entry.node, inner, is_brief);
            }
            return;
        }
        Value::List(items) if !items.is_empty() => {
            for (index, item) in items.iter().enumerate() {
                start_line(yaml, if index == 0 { 0 } else { indent });
                yaml.push_str("- ");
                match is_brief.then(|| flow(item)).flatten() {
                    Some(line) => yaml.extend([&line, "\n"]),
                    None => write_node(yaml, item, indent + 2, is_brief),
                }
            }
            return;
        }
        Value::Text(text) if indent > 0 && suits_literal_block(text) => {
            yaml.push_str("|-");
            for line in text.split('\n') {
                yaml.push('\n');
                start_line(yaml, if line.is_empty() { 0 } else { indent });
                yaml.push_str(line);
            }
        }
        Value::Text(_) | Value::Expanded { .. } => write_text(yaml, node.shown()),
        Value::Map(_) => yaml.push_str("{}"),
        Value::List(_) => yaml.push_str("[]"),
        Value::Number(spelling) => yaml.push_str(match spelling.as_str() {
            "INF" => ".inf",
            "-INF" => "-.inf",
            "NaN" => ".nan",
            finite => finite,
        }),
        Value::Null | Value::Bool(_) => yaml.push_str(node.as_str().unwrap_or("null")),
    }
    yaml.push('\n');
}

fn write_text(yaml: &mut String, text: &str) {
    if text.contains(needs_escape) {
        yaml.push('"');
        for character in text.chars() {
            match character {
                '"' | '\\' => yaml.extend(['\\', character]),
                '\n' | '\r' | '\t' => yaml.extend(character.escape_default()),
                _ if needs_escape(character) => _ = write!(yaml, "\\u{:04X}", u32::from(character)),
                _ => yaml.push(character),
            }
        }
        yaml.push('"');
    } else if is_plain(text) {
        yaml.push_str(text);
    } else {
        _ = write!(yaml, "'{}'", text.replace('\'', "''"));
    }
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

fn suits_literal_block(text: &str) -> bool {
    text.contains('\n')
        && text.trim() == text
        && !text.contains(|character| character != '\n' && needs_escape(character))
}

/// Whether `text` is read back as this very string without quotes.
fn is_plain(text: &str) -> bool {
    // YAML 1.1 has many spellings of numbers and dates. Of all that starts like one, only versions are sure to be text.
    let is_version = text.matches('.').count() > 1 && text.split('.').all(|part| part.parse::<u32>().is_ok());
    let is_word = |word: &&str| text.eq_ignore_ascii_case(word);
    (is_version || text.starts_with(|first: char| first.is_alphabetic() || "_^/($".contains(first)))
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !["y", "n", "yes", "no", "on", "off"].iter().any(is_word)
        && resolve(text).is_none()
}
