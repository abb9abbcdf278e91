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

    /// The elements that may start a document, each as the position of its type, its namespace and its local name.
    pub fn listed_elements(&self) -> impl Iterator<Item = (usize, &str, &str)> {
        self.iter().enumerate().flat_map(|(position, shared)| {
            let names = shared.custom(custom::ELEMENTS).map_or(&[][..], Node::items).iter().filter_map(Node::as_str);
            names.map(move |listed| {
                let usual = (shared.custom_text(custom::NAMESPACE).unwrap_or_default(), listed);
                let (namespace, name) = listed.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(usual);
                (position, namespace, name)
            })
        })
    }

    /// The position of the type that `object` refers to.
    pub fn position_for(&self, object: Property<'_>) -> Option<usize> {
        self.positions.get(object.custom_text(custom::TYPE)?).copied()
    }

    /// The type at `position`, then the type that this refers to for further properties, and so on.
    pub fn with_bases(&self, position: usize) -> Vec<usize> {
        let mut chain = vec![position];
        while let Some(base) = self.position_for(self.get(chain[chain.len() - 1])).filter(|base| !chain.contains(base))
        {
            chain.push(base);
        }
        chain
    }

    /// The namespace that the element of `property` states, itself or through its type.
    pub fn namespace_of<'a>(&'a self, property: Property<'a>) -> Option<&'a str> {
        let of_type = || self.get(self.position_for(property.occurrence()?)?).custom_text(custom::NAMESPACE);
        property.custom_text(custom::NAMESPACE).or_else(of_type)
    }
}
