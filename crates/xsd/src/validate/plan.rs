//! All that validating an element of one type needs, worked out once.

use std::sync::Arc;

use xmlproof_datatypes::Datatype;
use xmlproof_diagnostics::uses_fast_paths;
use xmlproof_xml::{Ahead, Rest, StartTag};

use crate::components::{Components, Content, Element, ElementId, NameTable, NamespaceId, TypeId};
use crate::content::{ContentModel, Cursor, Leaf};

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
    is_plain: bool,
    /// Its fixed value, as the schema spells it.
    fixed: Option<Box<str>>,
}

impl PlannedAttribute {
    /// Whether `text` is surely valid, and there is no more to do with it.
    #[inline(always)]
    pub fn plainly_accepts(&self, text: &str) -> bool {
        self.is_plain
            && self.fixed.as_deref().map_or_else(|| self.datatype.check(text, &()).is_ok(), |fixed| fixed == text)
    }
}

#[derive(Debug)]
pub(super) struct PlannedChild {
    /// Its leaf and declaration, unless the model has the name more than once.
    pub only: Option<(Leaf, ElementId)>,
    pub type_id: TypeId,
    /// Whether no declaration of the name adds a rule to those of its type.
    pub is_usual: bool,
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) model: ContentModel,
    pub(super) type_id: TypeId,
    pub(super) text: TextRule,
    pub(super) datatype: Option<Arc<Datatype>>,
    /// Whether checking the text is all there is to do with the value.
    pub(super) has_plain_value: bool,
    /// The children that the model names.
    pub(super) children: NameTable<PlannedChild>,
    pub(super) attributes: NameTable<PlannedAttribute>,

    pub(super) required_attributes: usize,
    pub(super) has_defaults: bool,
    pub(super) has_assertions: bool,
    pub(super) is_abstract: bool,
    /// Whether the attributes and content that are written are all there is to check.
    pub(super) is_usual: bool,
    /// Whether its model allows no child at all to come.
    may_lack_children: bool,
}

fn is_plain(datatype: &Datatype) -> bool {
    uses_fast_paths() && !datatype.has_identifiers() && !datatype.needs_scope()
}

impl Plan {
    pub fn new(components: &Components, type_id: TypeId) -> Self {
        let (complex, uses) = (components[type_id].complex(), components[type_id].attributes());
        let datatype = components.datatype(type_id).cloned();
        let (text, children) = match components.content(type_id) {
            Content::Empty => (TextRule::Forbidden, None),
            Content::Simple(_)
                if uses_fast_paths() && datatype.as_ref().is_some_and(|datatype| datatype.accepts_everything()) =>
            {
                (TextRule::Free, None)
            }
            Content::Simple(_) => (TextRule::Value, None),
            Content::Elements(children) => {
                (if children.is_mixed { TextRule::Free } else { TextRule::Blank }, Some(children))
            }
        };
        let model = ContentModel::new(components, children.as_ref());
        let mut plan = Self {
            may_lack_children: model.can_end(&Cursor::default()),
            model,
            type_id,
            text,
            has_plain_value: datatype.as_deref().is_some_and(is_plain),
            datatype,
            children: NameTable::default(),
            attributes: NameTable::default(),
            required_attributes: uses.iter().filter(|one| one.is_required).count(),
            has_defaults: uses.iter().any(|one| !one.is_required && one.value.is_some()),
            is_usual: complex.is_none_or(|complex| !complex.is_abstract && complex.assertions.is_empty()),
            has_assertions: complex.is_some_and(|complex| !complex.assertions.is_empty()),
            is_abstract: complex.is_some_and(|complex| complex.is_abstract),
        };
        let elements: Vec<_> = plan.model.elements().collect();
        for named in elements.chunk_by(|a, b| components[a.1].name == components[b.1].name) {
            let Element { name, type_id, .. } = components[named[0].1];
            let is_usual = named.iter().map(|&(_, element)| &components[element]).all(|declared| {
                declared.type_id == type_id
                    && !declared.is_abstract
                    && declared.alternatives.is_empty()
                    && declared.constraints.is_empty()
                    && !declared.value.as_ref().is_some_and(|value| value.is_fixed)
            });
            let only = if let [only] = *named { Some(only) } else { None };
            plan.children.insert(&components.names, name, PlannedChild { only, type_id, is_usual });
        }
        for (index, one) in uses.iter().enumerate() {
            let Some(datatype) = components.datatype(components[one.attribute].type_id).cloned() else { continue };
            // The default of an absent attribute matters only to these, and to keys and assertions.
            plan.is_usual &= !(one.value.is_some() && (datatype.has_identifiers() || one.is_inheritable));
            let is_xsi = components.names.namespace(one.name) == NamespaceId::XSI;
            let is_plain = is_plain(&datatype) && !is_xsi && !one.is_inheritable;
            let fixed = one.value.as_ref().filter(|value| value.is_fixed).map(|value| value.text[..].into());
            plan.attributes.insert(
                &components.names,
                one.name,
                PlannedAttribute { index, datatype, is_required: one.is_required, is_plain, fixed },
            );
        }
        plan
    }

    /// The rest of the element that `tag` starts, if that is at hand and surely valid.
    #[inline(always)]
    pub(super) fn valid_rest<'a>(&self, tag: &StartTag, ahead: Ahead<'a>) -> Option<Rest<'a>> {
        let may_be_whole = match self.text {
            TextRule::Value => self.has_plain_value,
            TextRule::Free => self.may_lack_children,
            _ => self.may_lack_children && tag.is_empty,
        };
        let rest = may_be_whole.then_some(ahead)?.rest()?;
        // An empty value may stand for a default.
        let is_value = |datatype: &Datatype| !rest.text.is_empty() && datatype.check(rest.text, &()).is_ok();
        (self.text != TextRule::Value || self.datatype.as_deref().is_some_and(is_value)).then_some(rest)
    }
}
