//! All that validating an element of one type needs, worked out once.

use std::sync::Arc;

use xmlproof_datatypes::Datatype;

use crate::components::{Components, Content, NameId, TypeId};
use crate::content::ContentModel;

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
    pub name: NameId,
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
    /// Sorted by name.
    pub(super) attributes: Vec<PlannedAttribute>,
    pub(super) required_attributes: usize,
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
        let planned = uses.iter().enumerate().filter_map(|(index, one)| {
            let datatype = components.datatype(components[one.attribute].type_id)?.clone();
            let is_plain =
                is_plain(&datatype) && !one.is_inheritable && !one.value.as_ref().is_some_and(|value| value.is_fixed);
            Some(PlannedAttribute { name: one.name, index, datatype, is_required: one.is_required, is_plain })
        });
        let mut attributes: Vec<_> = planned.collect();
        attributes.sort_unstable_by_key(|attribute| attribute.name);
        let is_live = |one: &PlannedAttribute| {
            uses[one.index].value.is_some() && (one.datatype.has_identifiers() || uses[one.index].is_inheritable)
        };
        Self {
            model: ContentModel::new(components, children.as_ref()),
            type_id,
            text,
            has_plain_value: datatype.as_deref().is_some_and(is_plain),
            datatype,
            required_attributes: attributes.iter().filter(|attribute| attribute.is_required).count(),
            has_live_defaults: attributes.iter().any(is_live),
            attributes,
            has_assertions: complex.is_some_and(|complex| !complex.assertions.is_empty()),
            is_abstract: complex.is_some_and(|complex| complex.is_abstract),
        }
    }

    #[inline]
    pub(super) fn attribute(&self, name: Option<NameId>) -> Option<&PlannedAttribute> {
        let name = name?;
        self.attributes.get(self.attributes.binary_search_by_key(&name, |attribute| attribute.name).ok()?)
    }
}
