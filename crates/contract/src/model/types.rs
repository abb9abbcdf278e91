//! The shared types of a contract: objects that are described once, and that properties refer to with `xmlType`.

use hashbrown::HashMap;

use super::{Property, custom};
use crate::yaml::Node;

/// The items of the contract's custom property `xmlTypes`. Each is written like a property of type `object`.
#[derive(Debug, Default)]
pub(crate) struct Types {
    nodes: Vec<Node>,
    positions: HashMap<String, usize>,
}

impl Types {
    pub fn new(nodes: Vec<Node>) -> Self {
        let named = nodes.iter().enumerate().rev().map(|(position, node)| (Property(node).name().to_owned(), position));
        Self { positions: named.collect(), nodes }
    }

    /// The types as the tree of a contract lists them.
    pub fn listed_in(contract: &Node) -> &[Node] {
        Property(contract).custom(custom::TYPES).map_or(&[], Node::items)
    }

    pub fn get(&self, position: usize) -> Property<'_> {
        Property(&self.nodes[position])
    }

    pub fn iter(&self) -> impl Iterator<Item = Property<'_>> {
        self.nodes.iter().map(Property)
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// The position of the type that `object` refers to.
    pub fn position_for(&self, object: Property<'_>) -> Option<usize> {
        self.positions.get(object.custom_text(custom::TYPE)?).copied()
    }

    /// The namespace that the element of `property` states, itself or through its type.
    pub fn namespace_of<'a>(&'a self, property: Property<'a>) -> Option<&'a str> {
        let of_type = || self.get(self.position_for(property.occurrence()?)?).custom_text(custom::NAMESPACE);
        property.custom_text(custom::NAMESPACE).or_else(of_type)
    }
}
