//! What schema-aware editing answers with, as plain data.
//!
//! `xmlproof-assist` works these out, and the page draws them.
//! Every text here is plain: markup from a schema's documentation is never passed on as markup.

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::{Location, Span};

/// What may be written at the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// The text that a completion replaces. Its part before the cursor is left for the editor to filter by.
    pub span: Span,
    /// Where [`Completion::declaration`] goes: in the root's start tag, before `span`.
    pub declare_at: u64,
    /// The required ones first, and otherwise in the schema's order.
    pub items: Vec<Completion>,
}

/// One thing that may be written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// The name or value, with the prefix that it has here.
    pub label: String,
    /// What it is.
    pub kind: Kind,
    /// A few words to show beside it, such as its type.
    pub detail: String,
    /// Whether the document needs it, or one of its alternatives, here.
    pub is_required: bool,
    /// The text to insert, cut where the user will go on typing. A tab after a line end is one level of indentation.
    pub parts: Vec<String>,
    /// A namespace declaration that it needs, to insert at [`Completions::declare_at`].
    pub declaration: Option<String>,
    /// What the schema says of it.
    pub description: Option<Description>,
}

/// What a completion, or a node of an outline, is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An element.
    Element,
    /// An attribute.
    Attribute,
    /// A simple or complex type.
    Type,
    /// A value, or the name of anything else.
    #[default]
    Value,
    /// Children in a fixed order.
    Sequence,
    /// One of several children.
    Choice,
    /// Children in any order.
    All,
    /// A wildcard.
    Any,
    /// A list that only the outline has, such as the substitutes of an element.
    Folder,
    /// The part of a long list that is not shown. Toggling it shows more.
    More,
}

/// What a schema says of an element, attribute, type or value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// What it is about, such as `<price>`.
    pub title: String,
    /// Its documentation.
    pub documentation: Option<String>,
    /// Its type, counts and facets, each as a name and a value.
    pub facts: Vec<(String, String)>,
}

/// A description of the text under the pointer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    /// The text that it is about.
    pub span: Span,
    /// What the schema says of it.
    pub description: Description,
    /// Where that is declared, unless it is built in.
    pub declaration: Option<Location>,
}

/// How much of a schema's outline to work out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutlineView {
    /// The keys of the nodes that the user has opened or closed, against what they are at first.
    pub toggled: Vec<String>,
    /// The key of the node to describe.
    pub selected: Option<String>,
    /// Unless it is empty, the outline starts from the global elements and types whose names hold this text.
    pub filter: String,
}

/// The part of a schema's structure that is in view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    /// The elements that a document can start with, then folders of the other global elements and types.
    pub roots: Vec<OutlineNode>,
    /// What the schema says of the selected node, and where that is written.
    pub selected: Option<(Description, Option<Location>)>,
}

/// One box of a diagram.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutlineNode {
    /// Its path of names, which stays the same while other parts of the schema are edited.
    pub key: String,
    /// What it is.
    pub kind: Kind,
    /// Its local name.
    pub label: String,
    /// Its type, or how many things it holds.
    pub detail: String,
    /// How often it occurs, such as `0..*`; empty for exactly once.
    pub occurs: String,
    /// Whether it may be left out.
    pub is_optional: bool,
    /// Whether it may occur more than once.
    pub repeats: bool,
    /// Whether it has children, be they shown or not.
    pub can_open: bool,
    /// Its children, if it is open.
    pub children: Vec<OutlineNode>,
}
