//! A document as JSON will show it. Whether a name repeats is known only at its parent's end, so it is all held.

use std::ops::Range;

use hashbrown::HashMap;
use xmlproof_json::{new_line, push_quoted};
use xmlproof_xml::push_short;

use crate::names::Role;

/// The number of a JSON key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(u32);

/// What a [`OutlineNode`] is written as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// Its range is JSON text in [`Outline::scalars`].
    Scalar,
    /// Its range is nodes, those with one key side by side.
    Object,
    /// Its range is nodes, whose keys are not written.
    Array,
}

/// An element, an attribute or an element's text.
#[derive(Clone)]
pub struct OutlineNode {
    pub key: Key,
    pub form: Form,
    /// Whether it is written inside an array even when it is the only one with its key.
    pub repeats: bool,
    pub range: Range<usize>,
}

struct KeyEntry {
    /// The key in quotes, with a colon and a space.
    label: String,
    role: Role,
    /// The last grouping that met this key, and the number of its group there.
    seen: (usize, usize),
}

/// The nodes of all finished elements.
#[derive(Default)]
pub struct Outline {
    scalars: String,
    nodes: Vec<OutlineNode>,
    keys: Vec<KeyEntry>,
    /// Those of elements, and those of attributes and text. An element can have a key that starts with `@` too.
    key_numbers: [HashMap<String, Key>; 2],
    groupings: usize,
}

/// Which kinds of array some JSON has.
#[derive(Clone, Copy, Default)]
pub struct Written {
    /// Those that are an element's repeats.
    pub has_repeats: bool,
    /// Those that are items of an array.
    pub has_nested_arrays: bool,
}

/// An array or object that is being written.
struct Frame<'a> {
    rest: &'a [OutlineNode],
    form: Form,
    is_first: bool,
}

impl Outline {
    pub fn key(&mut self, text: &str, role: Role) -> Key {
        *self.key_numbers[usize::from(role != Role::Element)].entry_ref(text).or_insert_with(|| {
            let mut label = String::new();
            push_quoted(&mut label, text);
            self.keys.push(KeyEntry { label: label + ": ", role, seen: (0, 0) });
            Key(self.keys.len() as u32 - 1)
        })
    }

    pub fn is_element(&self, key: Key) -> bool {
        self.keys[key.0 as usize].role == Role::Element
    }

    /// What an array or object node holds.
    pub fn inner(&self, node: &OutlineNode) -> &[OutlineNode] {
        &self.nodes[node.range.clone()]
    }

    /// A scalar node, whose JSON text `write` appends.
    #[inline]
    pub fn scalar(&mut self, key: Key, write: impl FnOnce(&mut String)) -> OutlineNode {
        let start = self.scalars.len();
        write(&mut self.scalars);
        OutlineNode { key, form: Form::Scalar, repeats: false, range: start..self.scalars.len() }
    }

    /// Brings the nodes of each key together, in the order of first appearance. Returns whether any had to move.
    pub fn group(&mut self, nodes: &mut [OutlineNode]) -> bool {
        self.groupings += 1;
        let mut has_moved = false;
        for (number, run) in nodes.chunk_by(|a, b| a.key == b.key).enumerate() {
            let seen = &mut self.keys[run[0].key.0 as usize].seen;
            if seen.0 == self.groupings {
                has_moved = true;
            } else {
                *seen = (self.groupings, number);
            }
        }
        if has_moved {
            tiny_sort::stable::sort_by_key(nodes, |node| self.keys[node.key.0 as usize].seen.1);
        }
        has_moved
    }

    /// An array or object node that holds `inner`.
    pub fn container(&mut self, key: Key, form: Form, inner: &[OutlineNode]) -> OutlineNode {
        let start = self.nodes.len();
        self.nodes.extend_from_slice(inner);
        OutlineNode { key, form, repeats: false, range: start..self.nodes.len() }
    }

    /// Appends the value of `root` as JSON.
    pub fn write(&self, root: &OutlineNode, indent: usize, json: &mut String) -> Written {
        let (mut frames, mut written) = (Vec::new(), Written::default());
        self.begin(root, &mut frames, json);
        loop {
            let depth = frames.len();
            let Some(frame) = frames.last_mut() else {
                json.push('\n');
                return written;
            };
            let Some(node) = frame.rest.first() else {
                if !frame.is_first {
                    new_line(json, indent, depth - 1);
                }
                json.push(if frame.form == Form::Array { ']' } else { '}' });
                frames.pop();
                continue;
            };
            if !std::mem::take(&mut frame.is_first) {
                json.push(',');
            }
            new_line(json, indent, depth);
            let is_member = frame.form == Form::Object;
            let count = if is_member { frame.rest.iter().take_while(|next| next.key == node.key).count() } else { 1 };
            let (run, rest) = frame.rest.split_at(count);
            frame.rest = rest;
            if is_member {
                let label = &self.keys[node.key.0 as usize].label;
                push_short(json, if indent > 0 { label } else { label.trim_ascii_end() });
            }
            if is_member && (count > 1 || node.repeats) {
                written.has_repeats = true;
                json.push('[');
                frames.push(Frame { rest: run, form: Form::Array, is_first: true });
            } else {
                written.has_nested_arrays |= !is_member && node.form == Form::Array;
                self.begin(node, &mut frames, json);
            }
        }
    }

    /// Writes a scalar, or opens an array or object.
    #[inline(always)]
    fn begin<'a>(&'a self, node: &OutlineNode, frames: &mut Vec<Frame<'a>>, json: &mut String) {
        if node.form == Form::Scalar {
            return push_short(json, &self.scalars[node.range.clone()]);
        }
        json.push(if node.form == Form::Array { '[' } else { '{' });
        frames.push(Frame { rest: self.inner(node), form: node.form, is_first: true });
    }
}
