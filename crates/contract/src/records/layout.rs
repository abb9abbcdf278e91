//! Which XML nodes fill which properties.
//!
//! An array and its items are one field, as in XML they are one name that repeats.

use std::ops::Index;

use hashbrown::{HashMap, HashSet};
use xmlproof_datatypes::{Builtin, Datatype, Version, Whitespace};

use super::Scalar;
use crate::model::{LogicalType, Property, XmlNode, custom};

pub(crate) type FieldId = usize;

/// A schema, which has no parent, or a property.
#[derive(Debug, Default)]
pub(crate) struct Field {
    pub name: String,
    pub physical_name: String,
    /// Its name in SQL, where names that differ only in case would clash.
    pub column: String,
    /// The position of its schema in the contract.
    pub schema: usize,
    pub parent: Option<FieldId>,
    /// Its position among the children of its parent.
    pub slot: usize,
    pub children: Vec<FieldId>,
    pub is_array: bool,
    /// `None` for an object.
    pub scalar: Option<Scalar>,
    /// Whether an integer may need more than 64 bits.
    pub is_wide: bool,
    pub is_sensitive: bool,
    /// For a schema: whether an element of its name inside a record is part of that record.
    pub is_outermost: bool,
    /// `None` trims an element's text and leaves an attribute as it is.
    pub whitespace: Option<Whitespace>,
    /// What an empty element stands for.
    pub default: Option<String>,
    /// The namespace that its node must have, where that is asked for.
    pub namespace: Option<u32>,
    /// The children that elements, attributes and own text fill.
    pub elements: ByName,
    pub attributes: ByName,
    pub texts: Vec<FieldId>,
}

pub(crate) type ByName = HashMap<String, Vec<FieldId>>;

/// The fields of every schema of a contract. Parents come before their children.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    /// The field of each schema.
    pub schemas: Vec<FieldId>,
    /// The namespaces that matter. The position of each is its number.
    pub namespaces: Vec<String>,
}

impl Layout {
    /// The number of the namespace of `xsi:nil`.
    pub const XSI: u32 = 1;

    pub fn new<'a>(schemas: impl Iterator<Item = Property<'a>>) -> Self {
        let namespaces = vec![String::new(), "http://www.w3.org/2001/XMLSchema-instance".into()];
        let mut layout = Self { fields: Vec::new(), schemas: Vec::new(), namespaces };
        for (schema, property) in schemas.enumerate() {
            let id = layout.fields.len();
            let is_outermost = property.custom_text(custom::RECORDS) == Some("outermost");
            layout.schemas.push(id);
            layout.fields.push(Field { schema, is_outermost, ..Field::named(property) });
            layout.add_children(id, property, property.custom_text(custom::NAMESPACE).unwrap_or_default());
        }
        layout
    }

    fn add_children(&mut self, parent: FieldId, object: Property<'_>, schema_namespace: &str) {
        let is_exact = object.custom_text(custom::MATCH) == Some("exact");
        let is_attribute = |property: &Property<'_>| property.xml_node() == Some(XmlNode::Attribute);
        let claimed: HashSet<&str> = object.properties().filter(is_attribute).map(Property::xml_name).collect();
        let mut columns = HashSet::new();
        for (slot, property) in object.properties().enumerate() {
            let id = self.fields.len();
            let mut field = Field { schema: self[parent].schema, parent: Some(parent), slot, ..Field::of(property) };
            field.is_sensitive |= self[parent].is_sensitive;
            while !columns.insert(field.column.to_lowercase()) || field.column.is_empty() {
                field.column += &format!("_{slot}");
            }
            let name = property.xml_name();
            let may_be_attribute = field.scalar.is_some() && !field.is_array && !is_exact && !claimed.contains(name);
            let node = property.xml_node().or((!may_be_attribute).then_some(XmlNode::Element));
            if is_exact {
                let implied = if node == Some(XmlNode::Attribute) { "" } else { schema_namespace };
                field.namespace = Some(self.number(property.custom_text(custom::NAMESPACE).unwrap_or(implied)));
            }
            // A record of simple type is described as one property with the record's own name.
            let holder = &mut self.fields[parent];
            let is_whole_record = holder.parent.is_none() && !holder.is_outermost && object.properties().count() == 1;
            if node == Some(XmlNode::Text) || (node.is_none() && is_whole_record && name == holder.physical_name) {
                holder.texts.push(id);
            }
            if matches!(node, None | Some(XmlNode::Attribute)) {
                holder.attributes.entry_ref(name).or_default().push(id);
            }
            if matches!(node, None | Some(XmlNode::Element)) {
                holder.elements.entry_ref(name).or_default().push(id);
            }
            holder.children.push(id);
            self.fields.push(field);
            occurrence(property).inspect(|&each| self.add_children(id, each, schema_namespace));
        }
    }

    fn number(&mut self, namespace: &str) -> u32 {
        let known = self.namespaces.iter().position(|known| known == namespace);
        known.unwrap_or_else(|| {
            self.namespaces.push(namespace.into());
            self.namespaces.len() - 1
        }) as u32
    }

    /// The fields from the top level of the schema down to `id`.
    pub fn ancestry(&self, id: FieldId) -> Vec<FieldId> {
        let mut chain: Vec<_> = std::iter::successors(Some(id), |&id| self[id].parent).collect();
        chain.pop();
        chain.reverse();
        chain
    }

    /// The child of `parent` that has this name or physical name.
    pub fn child(&self, parent: FieldId, name: &str) -> Option<FieldId> {
        self.among(&self[parent].children, name)
    }

    /// The field that `schema.property` or `schema.property.inner` names. A name may itself hold dots.
    pub fn resolve(&self, reference: &str) -> Option<FieldId> {
        let (mut candidates, mut rest) = (&self.schemas, reference);
        loop {
            if let Some(found) = self.among(candidates, rest) {
                return Some(found);
            }
            let step = |(dot, _)| Some((self.among(candidates, &rest[..dot])?, dot));
            let (found, dot): (FieldId, usize) = rest.match_indices('.').find_map(step)?;
            (candidates, rest) = (&self[found].children, &rest[dot + 1..]);
        }
    }

    fn among(&self, fields: &[FieldId], name: &str) -> Option<FieldId> {
        let find = |spelling: fn(&Field) -> &str| fields.iter().copied().find(|&id| spelling(&self[id]) == name);
        find(|field| &field.name).or_else(|| find(|field| &field.physical_name))
    }
}

/// What describes one occurrence of `property`: its items if it is an array, and else itself.
fn occurrence(property: Property<'_>) -> Option<Property<'_>> {
    if property.logical_type() == LogicalType::Array { property.items() } else { Some(property) }
}

impl Field {
    fn named(property: Property<'_>) -> Self {
        let physical_name = property.physical_name().to_owned();
        Self { name: property.name().into(), column: physical_name.clone(), physical_name, ..Self::default() }
    }

    fn of(property: Property<'_>) -> Self {
        let array = Self {
            is_array: property.logical_type() == LogicalType::Array,
            is_sensitive: property.is_sensitive(),
            ..Self::named(property)
        };
        let Some(value) = occurrence(property) else { return Self { scalar: Some(Scalar::String), ..array } };
        let stated = value.custom_text(custom::WHITE_SPACE).and_then(Whitespace::from_name);
        Self {
            // ODCS 3.0 lets items of any type have properties.
            scalar: Scalar::of(value).filter(|_| value.properties().next().is_none()),
            is_wide: matches!(value.option_text("format"), Some("u64" | "i128" | "u128")),
            is_sensitive: array.is_sensitive || value.is_sensitive(),
            whitespace: stated.or(implied_whitespace(value.physical_type())),
            default: value.custom_text(custom::DEFAULT).map(str::to_owned),
            ..array
        }
    }
}

/// Types such as `token` collapse whitespace by their nature.
pub(crate) fn implied_whitespace(physical_type: &str) -> Option<Whitespace> {
    let builtin = Builtin::from_name(physical_type)?;
    Some(Datatype::builtin(builtin, Version::V1_1).whitespace()).filter(|rule| *rule == Whitespace::Collapse)
}

impl Index<FieldId> for Layout {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}
