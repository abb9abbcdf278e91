//! The fast path for markup that has been seen before.
//!
//! Documents repeat their tags and differ in their values. So a tag that is right at one point of a content model is
//! kept as a *template*: its exact bytes, with a gap for each value. Where those bytes come again at that point, only the
//! values need checking. The templates form an automaton that is built as it is used, and the schema keeps it between
//! documents.
//!
//! This only ever passes over whole elements that are valid. It reports nothing: at anything else it stops, and the
//! reader and the rest of the validator go on from the last whole element.

mod learn;
mod replay;

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use xmlproof_datatypes::{Datatype, Scope};
use xmlproof_xml::{Binding, Literal, TagReader};

pub(super) use self::replay::Replay;
use crate::components::TypeId;
use crate::content::{Cursor, Leaf};

/// Past so many templates, states and sets of bindings together, they are all forgotten.
const MAX_ENTRIES: usize = 20_000;
/// Where more namespace bindings than this are in scope, or they are longer, no template is used.
const MAX_BINDINGS: u32 = 64;
const MAX_BINDING_BYTES: usize = 4096;

type StateId = u32;
type BindingsId = u32;

/// All that decides what a tag means, but for the counts of repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Point {
    /// The type of the open element, and the leaf that its last child matched.
    type_id: TypeId,
    last: Option<Leaf>,
    bindings: BindingsId,
    /// The depth of the open element. Tags at one depth mostly have one indentation.
    depth: u32,
    /// Whether an identity constraint is in scope.
    has_keys: bool,
}

struct State {
    point: Point,
    /// Whether text may stand before the next tag. If not, a template starts with the white space before its tag.
    is_mixed: bool,
    /// Whether the model counts repeats, so that a real cursor must agree to each child and to the end.
    is_counted: bool,
    templates: Vec<Template>,
}

struct Template {
    /// Its markup up to the first gap.
    start: Literal,
    /// The attributes whose values vary, each with the markup after it.
    attributes: Box<[AttributeGap]>,
    kind: TagKind,
}

struct AttributeGap {
    quote: u8,
    check: ValueCheck,
    after: Literal,
}

enum TagKind {
    /// The end of the open element, up to the `</`.
    End,
    /// The start of a child that needs the whole validator, up to the end of its name.
    Unusual,
    /// The start of a child that matches `leaf`, and leads its parent to the state `next`.
    Child { leaf: Leaf, next: StateId, content: ChildContent },
}

enum ChildContent {
    /// It is an empty-element tag.
    Nothing,
    /// A value, and then this end tag.
    Value(ValueCheck, Literal),
    /// Children, from the state `first` on. Its name has this place, counted from the start of the template.
    Children { first: StateId, name_start: u32, name_end: u32 },
}

enum ValueCheck {
    Anything,
    Plain(Arc<Datatype>),
    QName(Arc<Datatype>, Arc<Bindings>),
    Identifiers(Arc<Datatype>),
}

/// Each prefix in scope, with its namespace.
struct Bindings(Vec<(Box<str>, Box<str>)>);

impl Bindings {
    fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(prefix, uri)| (&**prefix, &**uri))
    }
}

/// Refuses what it cannot know, which leaves the value to the whole validator.
impl Scope for Bindings {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        // Prefixes are too short for a call to pay.
        self.iter().find(|(bound, _)| bound.bytes().eq(prefix.bytes())).map(|(_, uri)| uri)
    }

    fn has_notation(&self, _: &str, _: &str) -> bool {
        false
    }

    fn assertion_holds(&self, _: u32, _: &xmlproof_datatypes::Value) -> bool {
        false
    }
}

/// What has been learnt of the documents of one schema.
#[derive(Default)]
struct Templates {
    states: Vec<State>,
    state_ids: HashMap<Point, StateId>,
    bindings: Vec<Arc<Bindings>>,
    /// By their prefixes and namespaces, each followed by a zero, which XML cannot hold.
    binding_ids: HashMap<String, BindingsId>,
    template_count: usize,
    /// By how much the attempts have lately cost more than they saved, in bytes read.
    loss: u64,
    tag_reader: TagReader,
    /// One for each open element whose model counts repeats.
    cursors: super::stack::Stack<Cursor>,
    scratch: String,
}

impl Templates {
    fn is_full(&self) -> bool {
        self.template_count + self.states.len() + self.bindings.len() > MAX_ENTRIES
    }

    fn bindings_id<'a>(&mut self, in_scope: impl Iterator<Item = Binding<'a>>) -> Option<BindingsId> {
        let text = &mut self.scratch;
        text.clear();
        for (index, Binding { prefix, uri, .. }) in in_scope.filter(|binding| binding.prefix != "xml").enumerate() {
            if index >= MAX_BINDINGS as usize || text.len() + prefix.len() + uri.len() > MAX_BINDING_BYTES {
                return None;
            }
            text.extend([prefix, "\0", uri, "\0"]);
        }
        Some(*self.binding_ids.entry_ref(text.as_str()).or_insert_with(|| {
            let mut parts = text.split('\0').map(Box::from);
            self.bindings.push(Arc::new(Bindings(std::iter::from_fn(|| parts.next().zip(parts.next())).collect())));
            self.bindings.len() as BindingsId - 1
        }))
    }
}

/// The templates of a schema that no validator is using. Validators on several threads each take their own.
#[derive(Default)]
pub(crate) struct TemplatePool(Mutex<Vec<Templates>>);

impl TemplatePool {
    fn take(&self) -> Templates {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).pop().unwrap_or_default()
    }

    fn give_back(&self, templates: Templates) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(templates);
    }
}
