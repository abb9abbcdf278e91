//! What the internal DTD subset declares, as far as it changes what a document says: entities and attribute defaults.
//!
//! Documents are not validated against their DTD, and nothing external is ever opened (5.1).

mod declarations;
mod doctype;
mod expansion;

use std::sync::Arc;

use hashbrown::HashMap;

pub use doctype::read_doctype;
pub use expansion::{Expansion, Frame, collapse_spaces};

#[derive(Debug)]
enum Replacement {
    Internal(Arc<str>),
    External,
    Unparsed,
}

#[derive(Debug)]
struct Entity {
    replacement: Replacement,
    is_declared_in_entity: bool,
}

/// The attributes that are declared for one element name.
#[derive(Debug, Default)]
pub struct AttributeList {
    /// Whether each has a type other than CDATA, in which spaces only separate tokens.
    pub is_tokenized: HashMap<Box<str>, bool>,
    /// Names and normalised values.
    pub defaults: Vec<(Box<str>, Box<str>)>,
}

#[derive(Debug, Default)]
pub struct Dtd {
    entities: Vec<Entity>,
    general: HashMap<Box<str>, usize>,
    parameter: HashMap<Box<str>, usize>,
    attribute_lists: HashMap<Box<str>, AttributeList>,
    is_standalone: bool,
    has_external_subset: bool,
    has_parameter_reference: bool,
    /// A parameter entity was not read, and might have overridden the declarations after it.
    has_unread_entity: bool,
    /// A malformed declaration was skipped, so a missing one is no new mistake.
    is_damaged: bool,
    /// Whether any attribute has a default or a type that changes its value.
    pub changes_attributes: bool,
}

impl Dtd {
    pub fn is_unparsed(&self, name: &str) -> bool {
        self.general.get(name).is_some_and(|&index| matches!(self.entities[index].replacement, Replacement::Unparsed))
    }

    pub fn attribute_list(&self, element: &str) -> Option<&AttributeList> {
        self.changes_attributes.then(|| self.attribute_lists.get(element))?
    }

    fn accepts_declarations(&self) -> bool {
        self.is_standalone || !self.has_unread_entity
    }
}
