//! A document, or the elements under an assertion, as arrays in document order.
//!
//! A subtree is a range of the nodes, so nothing recurses on depth. The text of all elements lies in one string, so
//! an element's string value is a slice. Names are numbers, and each has the list of its nodes.

mod axes;
mod names;
mod node;
mod read;
mod text;
mod typing;
mod write;

use std::ops::Range;

use names::Names;
pub use node::Node;
pub use typing::Content;
pub(crate) use typing::Typing;
pub use write::Ranks;
use xmlproof_datatypes::Value;
use xmlproof_diagnostics::limits;

/// No node, or no name.
pub(crate) const NONE: u32 = u32::MAX;

/// An element or attribute of a [`Tree`], until the tree is cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The first node of a tree: in one that was read, the document.
    pub const FIRST: Self = Self(0);
}

/// The kinds of node in XPath's data model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// The parent of the root element.
    Document,
    /// An element.
    Element,
    /// An attribute.
    Attribute,
    /// A run of characters.
    Text,
    /// A comment.
    Comment,
    /// A processing instruction.
    Instruction,
    /// A namespace that is in scope on an element.
    Namespace,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub kind: NodeKind,
    pub nilled: bool,
    /// Its kind, namespace and local name, as one number.
    pub name: u32,
    /// The same with its prefix.
    pub spelling: u32,
    pub parent: u32,
    /// The index past its attributes and descendants.
    pub end: u32,
    pub children: u32,
    /// A range of `text`, or for an attribute of `words`. A comment or a processing instruction has its position in
    /// `text`, and its number in `comments`.
    value: [u32; 2],
}

#[derive(Clone, Debug)]
struct Binding {
    element: u32,
    prefix: [u32; 2],
    uri: [u32; 2],
}

/// A tree of nodes. Clear and reuse it: it keeps its memory.
///
/// [`Self::read`] makes one from XML. To build one, call [`Self::start_element`], then add the element's namespace
/// declarations and attributes, then its text and children, then call [`Self::end_element`]. An element can be the
/// root of an evaluation as soon as it has ended.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub(crate) entries: Vec<Entry>,
    pub(crate) names: Names,
    /// For each node that was read: where it starts, and where its value starts and ends.
    places: Vec<[u32; 3]>,
    /// For each node up to the last that has a type.
    typings: Vec<Typing<u32>>,
    values: Vec<Value>,
    bindings: Vec<Binding>,
    text: String,
    /// The values of attributes, comments, processing instructions and namespace declarations.
    words: String,
    /// Where the value of each comment and processing instruction lies in `words`.
    comments: Vec<[u32; 2]>,
    open: Option<u32>,
    pub(crate) base_uri: String,
    is_full: bool,
}

/// What is said of a document that no tree can hold.
pub fn too_large() -> String {
    let (nodes, megabytes) = (limits::TREE_NODES, limits::TREE_BYTES / 1_000_000);
    format!("the document is past the limit of {nodes} nodes or {megabytes} MB that XPath can hold")
}

fn indices([start, end]: [u32; 2]) -> Range<usize> {
    start as usize..end as usize
}

impl Tree {
    /// A tree without nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says where the document is, for `base-uri()`, until the tree is cleared.
    pub fn set_base_uri(&mut self, uri: &str) {
        uri.clone_into(&mut self.base_uri);
    }

    /// Where the document is.
    pub fn base_uri(&self) -> &str {
        &self.base_uri
    }

    /// The first element with this local name, if all such elements are in a namespace.
    pub fn first_element_only_in_a_namespace(&self, local: &str) -> Option<Node<'_>> {
        let named = self.names.all().filter(|&(_, kind, _, own)| (kind, own) == (NodeKind::Element, local));
        let first = (self.names.find(NodeKind::Element, "", local) == NONE)
            .then(|| named.filter_map(|(name, ..)| self.names.nodes(name).first()).min());
        Some(Node::at(self, *first??))
    }

    /// Forgets every node.
    pub fn clear(&mut self) {
        self.names.forget_nodes(&self.entries);
        self.entries.clear();
        self.places.clear();
        self.typings.clear();
        self.values.clear();
        self.bindings.clear();
        self.text.clear();
        self.words.clear();
        self.comments.clear();
        self.base_uri.clear();
        (self.open, self.is_full) = (None, false);
    }

    /// The first node, which holds all others.
    pub fn root(&self) -> Option<Node<'_>> {
        (!self.entries.is_empty()).then(|| Node::at(self, 0))
    }

    /// The node that a call gave `id` for.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::at(self, id.0)
    }

    /// How many nodes it stores, which leaves out text and namespace nodes.
    pub fn node_count(&self) -> usize {
        self.entries.len()
    }

    /// Opens a document node. [`Self::end_element`] closes it.
    pub fn start_document(&mut self) {
        self.open = self.push(NodeKind::Document, NONE, None).or(self.open);
    }

    /// Opens an element. `namespace` is empty when it has none.
    pub fn start_element(&mut self, namespace: &str, qualified_name: &str) -> NodeId {
        let spelling = self.spell(NodeKind::Element, namespace, qualified_name);
        self.open = self.push(NodeKind::Element, spelling, None).or(self.open);
        NodeId(self.open.unwrap_or(0))
    }

    /// Declares a namespace on the open element. The outermost element needs all that are in scope, if an
    /// expression [reads them](crate::Expression::reads_prefixes).
    ///
    /// The default namespace has the empty prefix. A later declaration of a prefix hides an earlier one.
    pub fn namespace(&mut self, prefix: &str, uri: &str) {
        if let Some(element) = self.open.filter(|_| self.has_room(prefix.len() + uri.len())) {
            let binding = Binding { element, prefix: self.store(prefix), uri: self.store(uri) };
            self.bindings.push(binding);
        }
    }

    /// Adds an attribute to the open element. Without a `typed` value it is `xs:untypedAtomic`.
    pub fn attribute(&mut self, namespace: &str, qualified_name: &str, text: &str, typed: Option<Value>) -> NodeId {
        let spelling = self.spell(NodeKind::Attribute, namespace, qualified_name);
        let index = self.push(NodeKind::Attribute, spelling, Some(text));
        if let Some((index, value)) = index.zip(typed) {
            self.annotate(index, Content::Simple(value));
        }
        NodeId(index.unwrap_or(0))
    }

    /// Adds text to the open element. Leave out the blanks between the children of element-only content.
    #[inline]
    pub fn text(&mut self, text: &str) {
        if text.is_empty() || !self.has_room(text.len()) {
            return;
        }
        // Only a text node without a parent is stored.
        if self.entries.is_empty() {
            self.push_within_limits(NodeKind::Text, NONE, None);
        }
        xmlproof_xml::push_short(&mut self.text, text);
        if self.open.is_none() && self.entries[0].kind == NodeKind::Text {
            self.entries[0].value[1] = self.text.len() as u32;
        }
    }

    /// Adds a comment to the open element.
    pub fn comment(&mut self, text: &str) {
        self.push(NodeKind::Comment, NONE, Some(text));
    }

    /// Adds a processing instruction to the open element.
    pub fn instruction(&mut self, target: &str, data: &str) {
        let spelling = self.spell(NodeKind::Instruction, "", target);
        self.push(NodeKind::Instruction, spelling, Some(data));
    }

    /// Closes the open element.
    #[inline]
    pub fn end_element(&mut self, content: Content, nilled: bool) {
        let (Some(index), end, false) = (self.open, self.entries.len(), self.is_full) else { return };
        let element = &mut self.entries[index as usize];
        (element.end, element.nilled, element.value[1]) = (end as u32, nilled, self.text.len() as u32);
        self.open = Some(element.parent).filter(|&parent| parent != NONE);
        if nilled || !matches!(content, Content::Untyped) {
            self.annotate(index, content);
        }
    }

    /// Why nodes were left out, if the tree has reached a limit.
    pub fn overflow(&self) -> Option<String> {
        self.is_full.then(too_large)
    }

    /// How many nodes and bytes there are to see under `root`.
    pub(crate) fn size_under(&self, root: u32) -> usize {
        let Some(entry) = self.entries.get(root as usize) else { return 0 };
        let words = if root == 0 { self.words.len() } else { 0 };
        2 * (entry.end - root) as usize + indices(entry.value).len() + words
    }

    fn spell(&mut self, kind: NodeKind, namespace: &str, qualified_name: &str) -> u32 {
        if !self.has_room(qualified_name.len()) {
            return NONE;
        }
        let namespace = self.names.namespace_id(namespace);
        self.names.spell(kind, namespace, qualified_name)
    }

    #[inline]
    fn has_room(&mut self, bytes: usize) -> bool {
        self.is_full |= self.entries.len() >= limits::TREE_NODES
            || self.text.len() + self.words.len() + self.names.bytes() + bytes > limits::TREE_BYTES;
        !self.is_full
    }

    #[inline]
    fn store(&mut self, word: &str) -> [u32; 2] {
        xmlproof_xml::push_short(&mut self.words, word);
        [(self.words.len() - word.len()) as u32, self.words.len() as u32]
    }

    /// Adds a node to the open element. Attributes, comments and processing instructions have a `word` as their value.
    #[inline(always)]
    fn push(&mut self, kind: NodeKind, spelling: u32, word: Option<&str>) -> Option<u32> {
        self.has_room(word.map_or(0, str::len)).then(|| self.push_within_limits(kind, spelling, word))
    }

    #[inline(always)]
    fn push_within_limits(&mut self, kind: NodeKind, spelling: u32, word: Option<&str>) -> u32 {
        let (index, parent) = (self.entries.len() as u32, self.open.unwrap_or(NONE));
        let value = match word {
            Some(word) if kind == NodeKind::Attribute => self.store(word),
            Some(word) => {
                let range = self.store(word);
                self.comments.push(range);
                [self.text.len() as u32, self.comments.len() as u32 - 1]
            }
            None => [self.text.len() as u32; 2],
        };
        let parent_name = self.entries.get_mut(parent as usize).map_or(NONE, |parent| {
            parent.children += 1;
            parent.name
        });
        let name = if spelling == NONE { NONE } else { self.names.add_node(spelling, index, parent_name) };
        self.entries.push(Entry { kind, nilled: false, name, spelling, parent, end: index + 1, children: 0, value });
        index
    }
}
