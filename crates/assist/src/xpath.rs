//! Completion inside an XPath expression: the names that a document has, variables and functions.

use std::ops::Range;

use xmlproof_protocol::hints::{Completion, Completions};
use xmlproof_xml::{is_name_char, is_name_start_char, split_qname};
use xmlproof_xpath::{Node, NodeKind, Tree, function_names};

use crate::offer::qualified;

/// What an expression may refer to.
pub(crate) struct ExpressionScope<'a> {
    pub document: Option<&'a Tree>,
    /// Each prefix with its namespace. The empty prefix is that of elements without one.
    pub prefixes: Vec<(&'a str, &'a str)>,
    pub variables: Vec<&'a str>,
    /// The local name of the context element, if that is known.
    pub context: Option<&'a str>,
}

/// What may be written at `offset` in the query `expression`, which is for the XML text `document`.
pub fn complete(expression: &str, offset: usize, document: &str) -> Completions {
    let tree = Tree::read("", document).ok();
    let root = tree.as_ref().and_then(|tree| tree.root()?.elements().next());
    let prefixes = root.map(Node::namespaces).unwrap_or_default();
    let bound =
        expression.split('$').skip(1).map(|rest| &rest[..rest.len() - rest.trim_start_matches(is_name_char).len()]);
    let surroundings = ExpressionScope { document: tree.as_ref(), prefixes, variables: bound.collect(), context: None };
    let (span, items) = surroundings.offers(expression, expression.floor_char_boundary(offset));
    Completions { span: span.into(), declare_at: 0, items }
}

/// The local name of the last step of `path`, if that is a name.
pub(crate) fn last_name(mut path: &str) -> Option<&str> {
    path = path.trim_ascii_end();
    while path.ends_with(']') {
        path = path[..opening_bracket(&path[..path.len() - 1])?].trim_ascii_end();
    }
    path[path.trim_end_matches(is_name_char).len()..]
        .rsplit(':')
        .next()
        .filter(|name| name.starts_with(is_name_start_char))
}

/// Where the predicate starts that is open at the end of `text`.
fn opening_bracket(text: &str) -> Option<usize> {
    let mut closed = 0_usize;
    text.rfind(|character| {
        closed += usize::from(character == ']');
        character == '[' && closed.checked_sub(1).map(|left| closed = left).is_none()
    })
}

fn is_in_string(before: &str) -> bool {
    let open = |quote: Option<char>, next| match quote {
        Some(_) => quote.filter(|&quote| quote != next),
        None => matches!(next, '"' | '\'').then_some(next),
    };
    before.chars().fold(None, open).is_some()
}

impl ExpressionScope<'_> {
    /// The part of `expression` that a completion at `cursor` replaces, and the completions.
    pub fn offers(&self, expression: &str, cursor: usize) -> (Range<usize>, Vec<Completion>) {
        let word = crate::spot::word_at(expression, cursor);
        let start = expression[word.start..cursor].rfind("::").map_or(word.start, |axis| word.start + axis + 2);
        let (before, typed) = (&expression[..word.start], &expression[start..cursor]);
        let is_started = typed.starts_with(is_name_start_char)
            || typed.is_empty() && (start > word.start || before.is_empty() || before.ends_with(['/', '@', '$', '[']));
        let items = match before.strip_suffix('@') {
            _ if !is_started || is_in_string(before) => Vec::new(),
            _ if before.ends_with('$') => {
                let others =
                    self.variables.iter().filter(|name| !name.is_empty() && **name != &expression[word.clone()]);
                distinct(others.map(|name| offer((*name).into(), "variable")))
            }
            Some(path) => self.names(path, true),
            None if before.ends_with('/') || start > word.start => self.names(before, false),
            None => self.names(before, false).into_iter().chain(function_names().map(function)).collect(),
        };
        (start..word.end, items)
    }

    /// The names that a step after the text `before` can find.
    fn names(&self, before: &str, only_attributes: bool) -> Vec<Completion> {
        let Some(document) = self.document.and_then(Tree::root) else { return Vec::new() };
        let parent = match before.strip_suffix('/') {
            Some(path) => last_name(path),
            None => opening_bracket(before).map_or(self.context, |predicate| last_name(&before[..predicate])),
        };
        let is_from_root = before
            .strip_suffix('/')
            .is_some_and(|path| !path.ends_with(|last| is_name_char(last) || matches!(last, '/' | ']' | ')' | '*')));
        let is_in_reach = |node: &Node| match node.parent() {
            Some(holder) if is_from_root => holder == document,
            Some(holder) => parent.is_none_or(|parent| holder.local_name() == parent),
            None => false,
        };
        let elements = document.descendants().filter(|node| node.kind() == NodeKind::Element);
        let nodes = elements.flat_map(|element| [element].into_iter().chain(element.attributes())).filter(is_in_reach);
        let mut seen = hashbrown::HashSet::new();
        let spelt = |node: Node| match (node.kind(), only_attributes) {
            (NodeKind::Element, true) => None,
            (NodeKind::Element, false) => Some(offer(self.spelling(node), "element")),
            (_, true) => Some(offer(self.spelling(node), "attribute")),
            (_, false) => Some(offer(format!("@{}", self.spelling(node)), "attribute")),
        };
        let is_new = |node: &_| seen.insert((Node::kind(*node), Node::namespace_uri(*node), Node::local_name(*node)));
        nodes.filter(is_new).filter_map(spelt).collect()
    }

    fn spelling(&self, node: Node) -> String {
        let (uri, is_element) = (node.namespace_uri(), node.kind() == NodeKind::Element);
        let serves = |(prefix, bound): &&(&str, &str)| *bound == uri && (is_element || !prefix.is_empty());
        let has_default = is_element && self.prefixes.iter().any(|(prefix, _)| prefix.is_empty());
        let prefix = match self.prefixes.iter().find(serves) {
            Some((prefix, _)) => prefix,
            None if uri.is_empty() && !has_default => "",
            None if split_qname(node.qualified_name()).0 == "xml" => "xml",
            None => "*",
        };
        qualified(prefix, node.local_name())
    }
}

fn offer(name: String, detail: &str) -> Completion {
    Completion { label: name.clone(), detail: detail.into(), parts: vec![name], ..Completion::default() }
}

fn function((name, takes_arguments): (&str, bool)) -> Completion {
    let parts = if takes_arguments { vec![format!("{name}("), ")".into()] } else { vec![format!("{name}()")] };
    Completion { parts, ..offer(name.into(), "function") }
}

pub(crate) fn distinct(items: impl Iterator<Item = Completion>) -> Vec<Completion> {
    let mut seen = hashbrown::HashSet::new();
    items.filter(|item| seen.insert(item.label.clone())).collect()
}
