//! Which XML nodes fill which properties.
//!
//! A shared type may contain itself, so its properties become fields only at the places where something needs them.

use std::ops::Index;
use std::rc::Rc;

use hashbrown::HashSet;
use xmlproof_diagnostics::limits::{CONTRACT_PROPERTIES, CONTRACT_TYPE_NESTING};
use xmlproof_xml::Name;

use super::by_name::ByName;
use super::{Field, FieldId, Scope};
use crate::model::{Property, Types, XmlNode, custom};

/// The fields of every schema of a contract. Parents come before their children.
#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub fields: Vec<Field>,
    /// The field of each schema of the contract, and then of each element that a shared type lists.
    pub schemas: Vec<FieldId>,
    /// The namespaces that matter. The position of each is its number.
    pub namespaces: Vec<String>,
    pub types: Rc<Types>,
    /// In the order in which they were made.
    pub expansions: Vec<Expansion>,
    /// [`Self::schemas`] by the names of their elements.
    records: ByName,
}

/// The properties of a shared type, as children of one field.
#[derive(Debug)]
pub(crate) struct Expansion {
    pub field: FieldId,
    /// The position of the type.
    pub shared_type: usize,
    /// The field of each of its properties. One that the object describes itself has none.
    pub children: Vec<Option<FieldId>>,
}

impl Layout {
    /// The number of the namespace of `xsi:nil`.
    pub const XSI: u32 = 1;

    pub fn new<'a>(schemas: impl Iterator<Item = Property<'a>>, types: Types) -> Self {
        let namespaces = vec![String::new(), "http://www.w3.org/2001/XMLSchema-instance".into()];
        let mut layout = Self { namespaces, types: types.into(), ..Self::default() };
        for schema in schemas {
            let scope = match schema.custom_text(custom::RECORDS) {
                Some("outermost") => Scope::Outermost,
                Some("alternative") => Scope::Alternative,
                _ => Scope::Anywhere,
            };
            let namespace = schema.custom_text(custom::NAMESPACE).unwrap_or_default();
            let id = layout.add_schema(Field { scope, ..Field::named(schema) }, namespace);
            layout.add_object(id, schema, namespace);
            // Only a contract that is itself past the limit can fail here, and the data then meets the limit too.
            _ = layout.expand(id);
        }
        layout.add_listed_elements();
        layout
    }

    pub fn add_schema(&mut self, field: Field, namespace: &str) -> FieldId {
        let (id, namespace) = (self.fields.len(), Some(self.number(namespace)));
        self.records.add(&field.physical_name, id);
        self.fields.push(Field { schema: self.schemas.len(), namespace, ..field });
        self.schemas.push(id);
        id
    }

    /// Whether an element of this local name may be a record.
    #[inline(always)]
    pub fn names_a_schema(&self, local: &str) -> bool {
        !self.records.get(local).is_empty()
    }

    fn add_listed_elements(&mut self) {
        let types = self.types.clone();
        // The reader asks for the number of a namespace only once, which may be before a type is expanded.
        let nodes = types.iter().flat_map(|shared| shared.0.descendants());
        for node in nodes.filter(|node| node.text_of("property") == Some(custom::NAMESPACE)) {
            self.number(node.text_of("value").unwrap_or_default());
        }
        for (position, namespace, name) in types.listed_elements() {
            let field = Field { scope: Scope::DocumentRoot, unexpanded: Some(position), ..Field::called(name) };
            self.add_schema(field, namespace);
        }
    }

    /// Expands each shared type once, on its own, as if it were the root of a document.
    pub fn expand_each_type(&mut self) {
        for (position, shared) in self.types.clone().iter().enumerate() {
            let field = Field { scope: Scope::DocumentRoot, ..Field::named(shared) };
            let id = self.add_schema(field, "");
            self.add_type(id, position);
        }
    }

    /// Makes the properties of the shared type of `field` its children, or names the limit that forbids it.
    pub fn expand(&mut self, field: FieldId) -> Result<(), String> {
        let Some(position) = self.fields[field].unexpanded.take() else { return Ok(()) };
        if self.ancestry(field).len() > CONTRACT_TYPE_NESTING {
            return Err(format!("the contract's types nest here beyond the limit of {CONTRACT_TYPE_NESTING} levels"));
        }
        if self.fields.len() > CONTRACT_PROPERTIES {
            return Err(format!(
                "the contract's types expand here beyond the limit of {CONTRACT_PROPERTIES} properties"
            ));
        }
        self.types.with_bases(position).into_iter().for_each(|position| self.add_type(field, position));
        Ok(())
    }

    fn add_type(&mut self, field: FieldId, position: usize) {
        let types = self.types.clone();
        let shared = types.get(position);
        let children = self.add_children(field, shared, shared.custom_text(custom::NAMESPACE).unwrap_or_default());
        self.expansions.push(Expansion { field, shared_type: position, children });
    }

    fn add_object(&mut self, id: FieldId, object: Property<'_>, namespace: &str) {
        self.fields[id].unexpanded = self.types.position_for(object);
        self.add_children(id, object, namespace);
    }

    /// Adds the properties of `object` to `parent`, apart from those whose names it had before.
    fn add_children(&mut self, parent: FieldId, object: Property<'_>, namespace: &str) -> Vec<Option<FieldId>> {
        let options = ["required", "minProperties", "maxProperties"];
        self.fields[parent].keeps_undeclared |= options.into_iter().any(|key| object.option(key).is_some());
        let types = self.types.clone();
        self.fields[parent].is_exact |= object.custom_text(custom::MATCH) == Some("exact");
        let is_exact = self[parent].is_exact;
        let is_attribute = |property: &Property<'_>| property.xml_node() == Some(XmlNode::Attribute);
        let claimed: HashSet<&str> = object.properties().filter(is_attribute).map(Property::xml_name).collect();
        let earlier = || self[parent].children.iter().map(|&id| &self[id]);
        let own: HashSet<String> = earlier().map(|field| field.physical_name.clone()).collect();
        let mut columns: HashSet<String> = earlier().map(|field| field.column.to_lowercase()).collect();
        let mut added = Vec::new();
        for property in object.properties() {
            let (id, slot) = (self.fields.len(), self[parent].children.len());
            if added.push_mut((!own.contains(property.physical_name())).then_some(id)).is_none() {
                continue;
            }
            let mut field = Field { schema: self[parent].schema, parent: Some(parent), slot, ..Field::of(property) };
            field.is_sensitive |= self[parent].is_sensitive || object.is_sensitive();
            while !columns.insert(field.column.to_lowercase()) || field.column.is_empty() {
                field.column += &format!("_{slot}");
            }
            let name = property.xml_name();
            let may_be_attribute = field.scalar.is_some() && !field.is_array && !is_exact && !claimed.contains(name);
            let node = property.xml_node().or((!may_be_attribute).then_some(XmlNode::Element));
            if is_exact {
                let implied = if node == Some(XmlNode::Attribute) { "" } else { namespace };
                field.namespace = Some(self.number(types.namespace_of(property).unwrap_or(implied)));
            }
            // A record of simple type is described as one property with the record's own name.
            let holder = &mut self.fields[parent];
            let is_whole_record =
                holder.parent.is_none() && holder.scope == Scope::Anywhere && object.properties().count() == 1;
            if node == Some(XmlNode::Text) || (node.is_none() && is_whole_record && name == holder.physical_name) {
                holder.texts.push(id);
            }
            if matches!(node, None | Some(XmlNode::Attribute)) {
                holder.attributes.add(name, id);
            }
            if matches!(node, None | Some(XmlNode::Element)) {
                holder.elements.add(name, id);
            }
            holder.children.push(id);
            self.fields.push(field);
            property.occurrence().inspect(|&each| self.add_object(id, each, namespace));
        }
        added
    }

    fn number(&mut self, namespace: &str) -> u32 {
        let known = self.namespaces.iter().position(|known| known == namespace);
        known.unwrap_or_else(|| {
            self.namespaces.push(namespace.into());
            self.namespaces.len() - 1
        }) as u32
    }

    /// The fields of the schemas that the contract itself has.
    pub fn declared_schemas(&self) -> &[FieldId] {
        &self.schemas[..self.schemas.partition_point(|&id| self[id].scope != Scope::DocumentRoot)]
    }

    /// The schema of an element that is inside no record. Of several with its name, one with its namespace comes first.
    pub(super) fn record_named(&self, name: &Name<'_>, is_root: bool) -> Option<FieldId> {
        let has_namespace = |id: FieldId| self[id].namespace == Some(name.namespace_id);
        let namesakes = self.records.get(name.local).iter().copied();
        namesakes
            .filter(|&id| self[id].scope != Scope::DocumentRoot || (is_root && has_namespace(id)))
            .min_by_key(|&id| !has_namespace(id))
    }

    /// The fields from the top level of the schema down to `id`.
    pub fn ancestry(&self, id: FieldId) -> Vec<FieldId> {
        let mut chain: Vec<_> = std::iter::successors(Some(id), |&id| self[id].parent).collect();
        chain.pop();
        chain.reverse();
        chain
    }

    /// The path of `id` as reports show it, as in `line_item[].sku`. It is empty for a schema.
    pub fn path(&self, id: FieldId) -> String {
        let step = |step: FieldId| self[step].label.clone() + if step != id && self[step].is_array { "[]" } else { "" };
        self.ancestry(id).into_iter().map(step).collect::<Vec<_>>().join(".")
    }

    /// Whether any value may have to stay out of reports.
    pub fn has_sensitive(&self) -> bool {
        let mut shared = self.types.iter().flat_map(|shared| shared.0.descendants());
        self.fields.iter().any(|field| field.is_sensitive) || shared.any(|node| Property(node).is_sensitive())
    }
}

impl Index<FieldId> for Layout {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id]
    }
}
