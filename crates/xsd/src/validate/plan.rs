//! All that validating an element of one type needs, worked out once.

use std::sync::Arc;

use xmlproof_datatypes::Datatype;

use crate::components::{Components, Content, ElementId, NameTable, NamespaceId, TypeId};
use crate::content::{ContentModel, Leaf};

/// What is done with an element's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TextRule {
    /// Nothing: any text is fine, or it has been judged.
    Free,
    /// It must be white space.
    Blank,
    /// There must be none.
    Forbidden,
    /// There must be none, and there has been white space. That is a mistake unless a child follows and is the real one.
    Overdue,
    /// It is checked as one value.
    Value,
}

#[derive(Debug)]
pub(super) struct PlannedAttribute {
    /// Its index among the type's attribute uses.
    pub index: usize,
    pub datatype: Arc<Datatype>,
    pub is_required: bool,
    /// Whether checking its text is all there is to do.
    pub is_plain: bool,
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) model: ContentModel,
    pub(super) type_id: TypeId,
    pub(super) text: TextRule,
    pub(super) datatype: Option<Arc<Datatype>>,
    /// Whether checking the text is all there is to do with the value.
    pub(super) has_plain_value: bool,
    /// The children whose name only one leaf of the model accepts.
    pub(super) children: NameTable<(Leaf, ElementId)>,
    pub(super) attributes: NameTable<PlannedAttribute>,

    pub(super) required_attributes: usize,
    pub(super) has_defaults: bool,
    /// Whether an absent attribute's default can matter outside keys and assertions.
    pub(super) has_live_defaults: bool,
    pub(super) has_assertions: bool,
    pub(super) is_abstract: bool,
}

fn is_plain(datatype: &Datatype) -> bool {
    !datatype.has_identifiers() && !datatype.needs_scope()
}

impl Plan {
    pub fn new(components: &Components, type_id: TypeId) -> Self {
        let (complex, uses) = (components[type_id].complex(), components[type_id].attributes());
        let datatype = components.datatype(type_id).cloned();
        let (text, children) = match components.content(type_id) {
            Content::Empty => (TextRule::Forbidden, None),
            Content::Simple(_) if datatype.as_ref().is_some_and(|datatype| datatype.accepts_everything()) => {
                (TextRule::Free, None)
            }
            Content::Simple(_) => (TextRule::Value, None),
            Content::Elements(children) => {
                (if children.is_mixed { TextRule::Free } else { TextRule::Blank }, Some(children))
            }
        };
        let mut plan = Self {
            model: ContentModel::new(components, children.as_ref()),
            type_id,
            text,
            has_plain_value: datatype.as_deref().is_some_and(is_plain),
            datatype,
            children: NameTable::default(),
            attributes: NameTable::default(),
            required_attributes: uses.iter().filter(|one| one.is_required).count(),
            has_defaults: uses.iter().any(|one| !one.is_required && one.value.is_some()),
            has_live_defaults: false,
            has_assertions: complex.is_some_and(|complex| !complex.assertions.is_empty()),
            is_abstract: complex.is_some_and(|complex| complex.is_abstract),
        };
        let elements: Vec<_> = plan.model.elements().collect();
        for named in elements.chunk_by(|a, b| components[a.1].name == components[b.1].name) {
            if let [only] = named {
                plan.children.insert(&components.names, components[only.1].name, *only);
            }
        }
        for (index, one) in uses.iter().enumerate() {
            let Some(datatype) = components.datatype(components[one.attribute].type_id).cloned() else { continue };
            plan.has_live_defaults |= one.value.is_some() && (datatype.has_identifiers() || one.is_inheritable);
            let is_xsi = components.names.namespace(one.name) == NamespaceId::XSI;
            let is_plain = is_plain(&datatype)
                && !is_xsi
                && !one.is_inheritable
                && !one.value.as_ref().is_some_and(|value| value.is_fixed);
            plan.attributes.insert(
                &components.names,
                one.name,
                PlannedAttribute { index, datatype, is_required: one.is_required, is_plain },
            );
        }
        plan
    }
}
