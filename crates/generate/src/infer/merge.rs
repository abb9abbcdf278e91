//! Joins the shapes of namesakes whose content is alike, so that only those that differ get types of their own.

use hashbrown::HashMap;

use super::model::{Child, Model, Name, Shape};

/// If namesakes still differ so many levels further down, each name gets one type.
const COMPARED_LEVELS: usize = 32;

/// `model` with one shape for each name and content.
pub(super) fn alike(mut model: Model) -> Model {
    let by_name = numbered(model.shapes.iter().map(|shape| vec![shape.name]));
    let classes = if model.has_lax_content() { by_name } else { refined(&model).unwrap_or(by_name) };
    let mut joined: Vec<Shape> = Vec::new();
    for (shape, &class) in std::mem::take(&mut model.shapes).into_iter().zip(&classes) {
        if class == joined.len() {
            joined.push(Shape { name: shape.name, parent_name: shape.parent_name, ..Shape::default() });
        }
        joined[class].join(shape, &classes);
    }
    Model { shapes: joined, ..model }
}

/// The class of each shape, where those of a class have one name, one kind of content, and children of the same classes.
fn refined(model: &Model) -> Option<Vec<usize>> {
    let mut attributes: HashMap<&Name, usize> = HashMap::new();
    let mut classes = numbered(model.shapes.iter().map(|shape| {
        let numbers = shape.attributes.iter().map(|(name, attribute)| {
            let next = attributes.len();
            *attributes.entry(name).or_insert(next) << 8 | attribute.values.builtin() as usize
        });
        let text =
            if shape.has_children() { 256 + usize::from(shape.has_text) } else { shape.values.builtin() as usize };
        description([shape.name, text << 1 | usize::from(shape.has_xsi_type)], numbers)
    }));
    for _ in 0..COMPARED_LEVELS {
        let finer = numbered(model.shapes.iter().zip(&classes).map(|(shape, &class)| {
            let children = shape.children.seen.keys().map(|child| match *child {
                Child::Element(element) => classes[element],
                Child::Foreign(namespace) => usize::MAX - namespace as usize,
            });
            description([class, 0], children)
        }));
        if finer == classes {
            return Some(classes);
        }
        classes = finer;
    }
    None
}

/// `head`, and then `set` in an order of its own.
fn description(head: [usize; 2], set: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut description: Vec<usize> = head.into_iter().chain(set).collect();
    tiny_sort::stable::sort(&mut description[head.len()..]);
    description
}

/// A number for each description, counting the different ones in the order of their first appearance.
fn numbered(descriptions: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let number = |description| {
        let next = numbers.len();
        *numbers.entry(description).or_insert(next)
    };
    descriptions.map(number).collect()
}

impl Shape {
    /// Takes in what was seen of `other`, whose children become their `classes`.
    fn join(&mut self, other: Self, classes: &[usize]) {
        self.instances += other.instances;
        for (name, attribute) in other.attributes {
            let own = self.attributes.entry(name).or_default();
            own.count += attribute.count;
            own.values.join(attribute.values);
        }
        for namespace in other.foreign_attributes {
            if !self.foreign_attributes.contains(&namespace) {
                self.foreign_attributes.push(namespace);
            }
        }
        let (children, mut indices) = (&mut self.children, Vec::new());
        for (child, seen) in other.children.seen {
            let entry = children.seen.entry(if let Child::Element(shape) = child {
                Child::Element(classes[shape])
            } else {
                child
            });
            indices.push(entry.index());
            let own = entry.or_default();
            own.runs += seen.runs;
            own.is_repeated |= seen.is_repeated;
        }
        children
            .successions
            .extend(other.children.successions.iter().map(|&(first, next)| (indices[first], indices[next])));
        children.has_returns |= other.children.has_returns;
        children.parents += other.children.parents;
        children.childless += other.children.childless;
        self.values.join(other.values);
        self.has_text |= other.has_text;
        self.has_whitespace |= other.has_whitespace;
        self.is_unchecked |= other.is_unchecked;
        self.is_global |= other.is_global;
        self.is_nillable |= other.is_nillable;
        self.has_xsi_type |= other.has_xsi_type;
    }
}
