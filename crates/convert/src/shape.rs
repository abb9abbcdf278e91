//! What a type allows, arranged for looking up by local name: which children and attributes, and which of them repeat.

use std::sync::Arc;

use hashbrown::HashMap;
use xmlproof_xsd::Schema;
use xmlproof_xsd::components::{Components, Content, ElementId, NameId, Process, SameName, Symbol, TypeId, WildcardId};

/// An element that a type's content model names.
#[derive(Clone, Copy)]
pub struct Child {
    pub name: NameId,
    pub element: ElementId,
    /// The element's declared type.
    pub type_id: TypeId,
    /// The place of its first particle, in the order written.
    pub rank: u32,
    /// Whether it can occur more than once.
    pub repeats: bool,
    /// The rank at which the repeating group around it starts, if it is in one.
    pub repeat_start: Option<u32>,
}

/// The children and attributes of one type.
#[derive(Default)]
pub struct Shape {
    children: HashMap<String, Vec<Child>>,
    /// Indices into the type's attribute uses.
    attributes: HashMap<String, Vec<usize>>,
    /// Each with its rank among the children.
    wildcards: Vec<(WildcardId, u32)>,
    /// The one child that repeats, if there is just one: what the items of an array in this element's place become.
    pub item: Option<Child>,
    /// Whether the order written is the only order, so that there is no use in searching for another.
    pub has_one_order: bool,
}

/// The shapes of a schema's types, each worked out when it is first needed.
pub struct Shapes {
    pub schema: Schema,
    by_type: HashMap<TypeId, Arc<Shape>>,
}

impl Shapes {
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), by_type: HashMap::new() }
    }

    pub fn of(&mut self, type_id: TypeId) -> Arc<Shape> {
        self.by_type.entry(type_id).or_insert_with(|| Shape::new(self.schema.components(), type_id).into()).clone()
    }
}

impl Shape {
    fn new(components: &Components, type_id: TypeId) -> Self {
        let mut shape = Self { has_one_order: true, ..Self::default() };
        for (index, attribute) in components[type_id].attributes().iter().enumerate() {
            shape.attributes.entry_ref(components.names.local(attribute.name)).or_default().push(index);
        }
        let Content::Elements(content) = components.content(type_id) else { return shape };
        let children = components.children(content, SameName::Expanded);
        for child in &children.named {
            let mut elements = child.declarations.iter().map(|&(element, _)| element);
            if let Some(element) = elements.find(|&element| !components[element].is_abstract) {
                let (name, type_id) = (components[element].name, components[element].type_id);
                let found = Child {
                    name,
                    element,
                    type_id,
                    rank: child.rank,
                    repeats: child.occurs.max > 1,
                    repeat_start: child.repeat_start,
                };
                shape.children.entry_ref(child.name).or_default().push(found);
            }
        }
        shape.wildcards = children.wildcards.iter().map(|any| (any.wildcard, any.rank)).collect();
        shape.has_one_order = !children.has_repeating_group
            && children.wildcards.len() <= 1
            && children.named.iter().all(|child| child.declarations.len() == 1);
        let repeating: Vec<Child> = shape.children.values().flatten().filter(|child| child.repeats).copied().collect();
        shape.item = if let [only] = repeating[..] { Some(only) } else { None };
        shape
    }

    /// Whether a key means the same child whatever namespaces the JSON declares.
    pub fn has_one_child_for_each_key(&self) -> bool {
        self.wildcards.is_empty() && self.children.values().all(|namesakes| namesakes.len() == 1)
    }

    /// The children with this local name. They differ in namespace, so there is rarely more than one.
    pub fn children(&self, local: &str) -> &[Child] {
        self.children.get(local).map_or(&[], Vec::as_slice)
    }

    /// The attributes with this local name, as indices into the type's attribute uses.
    pub fn attributes(&self, local: &str) -> &[usize] {
        self.attributes.get(local).map_or(&[], Vec::as_slice)
    }

    /// The local names of the children in the order written, then those of the attributes.
    pub fn names(&self) -> Vec<&str> {
        let children = self.children.iter().map(|(local, children)| (0, children[0].rank as usize, local.as_str()));
        let attributes = self.attributes.iter().map(|(local, uses)| (1, uses[0], local.as_str()));
        let mut names: Vec<_> = children.chain(attributes).collect();
        tiny_sort::stable::sort(&mut names);
        names.into_iter().map(|(.., local)| local).collect()
    }

    /// The rank of the wildcard that admits `symbol`, and the declaration that then governs it.
    pub fn wildcard(&self, components: &Components, symbol: Symbol) -> Option<(u32, Option<ElementId>)> {
        let &(wildcard, rank) = self.wildcards.iter().find(|(wildcard, _)| components[*wildcard].admits(symbol))?;
        let name = symbol.name.filter(|_| components[wildcard].process != Process::Skip);
        Some((rank, name.and_then(|name| components.global_element(name))))
    }
}

/// The global elements that have this local name, in any namespace.
pub fn global_namesakes<'a>(components: &'a Components, local: &'a str) -> impl Iterator<Item = ElementId> + 'a {
    let names =
        components.target_namespaces.iter().filter_map(move |&namespace| components.names.find(namespace, local));
    names.filter_map(|name| components.global_element(name)).filter(|&element| !components[element].is_abstract)
}
