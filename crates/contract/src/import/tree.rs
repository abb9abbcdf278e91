//! Expands types into the nested properties of a contract, breadth first and within a budget.

use std::collections::VecDeque;
use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_xsd::components::{Components, ElementId, NamespaceId, Origin, TypeGraph, TypeId, ValueConstraint};

use super::custom_property;
use super::losses::{Kind, Loss, Losses, Note};
use super::members::{Holds, Member, Members};
use super::roots::has_different_namesake;
use super::value::Value;
use crate::model::{XmlNode, custom};
use crate::yaml::Node;

/// How often a type is expanded again inside itself. More would only repeat the same lines, ever further indented.
const REPETITIONS: usize = 2;
/// Levels of properties. Each takes up to three levels of YAML, whose nesting is limited.
const DEEPEST: usize = 40;

/// One use of a complex type.
struct Object<'a> {
    type_id: TypeId,
    parent: Option<usize>,
    depth: usize,
    /// How many of the objects from the root to this one repeat the type of an outer one.
    repetitions: usize,
    members: Option<Rc<Members<'a>>>,
    /// For each member that the budget has room for: its object, if it holds one.
    expanded: Vec<Option<usize>>,
    /// Why not all members are expanded.
    cut: Option<Kind>,
}

struct Tree<'a, 'g> {
    types: &'g TypeGraph<'a>,
    components: &'a Components,
    objects: Vec<Object<'a>>,
    members: HashMap<TypeId, Rc<Members<'a>>>,
    values: HashMap<TypeId, Value>,
    losses: Losses,
    /// The namespace of the root that is being written.
    namespace: NamespaceId,
}

/// The schemas for `roots`, with at most `budget` properties among them.
pub(super) fn expand(types: &TypeGraph<'_>, roots: &[ElementId], budget: usize) -> (Vec<Node>, Vec<Loss>) {
    let components = types.components;
    let mut tree = Tree {
        types,
        components,
        objects: Vec::new(),
        members: HashMap::new(),
        values: HashMap::new(),
        losses: Losses::default(),
        namespace: NamespaceId::NONE,
    };
    roots.iter().for_each(|&root| _ = tree.add_object(components[root].type_id, None));
    tree.spend(budget);
    let schemas = roots.iter().enumerate().map(|(object, &root)| tree.schema(root, object)).collect();
    (schemas, tree.losses.finish())
}

impl<'a> Tree<'a, '_> {
    fn add_object(&mut self, type_id: TypeId, parent: Option<usize>) -> usize {
        let outer = parent.map(|parent| &self.objects[parent]);
        let mut around = std::iter::successors(outer, |object| object.parent.map(|parent| &self.objects[parent]));
        let repetitions =
            outer.map_or(0, |outer| outer.repetitions) + usize::from(around.any(|object| object.type_id == type_id));
        let depth = outer.map_or(0, |outer| outer.depth + 1);
        self.objects.push(Object {
            type_id,
            parent,
            depth,
            repetitions,
            members: None,
            expanded: Vec::new(),
            cut: None,
        });
        self.objects.len() - 1
    }

    /// Expands the objects. Repetitions of a type wait until all else has had its turn.
    fn spend(&mut self, mut budget: usize) {
        let mut queues: [VecDeque<usize>; REPETITIONS + 1] = Default::default();
        queues[0].extend(0..self.objects.len());
        while let Some(id) = queues.iter_mut().find_map(VecDeque::pop_front) {
            let Object { type_id, parent, depth, repetitions, .. } = self.objects[id];
            if budget == 0 && self.components[type_id].complex().is_some() {
                self.objects[id].cut = Some(if repetitions > 0 { Kind::Recursion } else { Kind::Budget });
                continue;
            }
            let members =
                self.members.entry(type_id).or_insert_with(|| Members::of(self.types, type_id).into()).clone();
            let mut count = members.list.len();
            if count > budget || (depth >= DEEPEST && count > 0) {
                self.objects[id].cut = Some(if repetitions > 0 { Kind::Recursion } else { Kind::Budget });
                // A schema without any properties would be of no use, so it takes what is left.
                count = if parent.is_none() { budget } else { 0 };
            }
            budget -= count;
            for member in &members.list[..count] {
                let inner = if let Holds::Object(type_id) = member.holds {
                    Some(self.add_object(type_id, Some(id)))
                } else {
                    None
                };
                if let Some(inner) = inner {
                    match queues.get_mut(self.objects[inner].repetitions) {
                        Some(queue) => queue.push_back(inner),
                        None => self.objects[inner].cut = Some(Kind::Recursion),
                    }
                }
                self.objects[id].expanded.push(inner);
            }
            self.objects[id].members = Some(members);
        }
    }

    fn note(&mut self, notes: &[Note], fallback: Origin, path: &str) {
        notes
            .iter()
            .for_each(|&(kind, origin)| self.losses.add(self.components, kind, origin.unwrap_or(fallback), path));
    }

    fn description(&self, member: &Member<'_>) -> Node {
        let origins = [member.origin].into_iter().chain(member.declared_at).filter(|_| member.node != XmlNode::Text);
        origins.into_iter().find_map(|origin| self.components.sources.documentation(origin)).map(str::to_owned).into()
    }

    fn namespace_property(&self, namespace: NamespaceId) -> Node {
        custom_property(custom::NAMESPACE, self.components.names.uri(namespace).to_owned())
    }

    fn schema(&mut self, root: ElementId, object: usize) -> Node {
        let element = &self.components[root];
        let member = Member::element(self.components, root, element.origin);
        let (name, description) = (member.name, self.description(&member));
        self.namespace = member.namespace;
        self.note(&member.occurrence_notes, member.origin, name);
        let mut custom =
            Vec::from_iter((member.namespace != NamespaceId::NONE).then(|| self.namespace_property(member.namespace)));
        custom.extend(has_different_namesake(self.types, root).then(|| custom_property(custom::RECORDS, "outermost")));
        let properties = match member.holds {
            Holds::Value(_) => vec![self.property(&member.whole_text(), None, None, element.is_nillable, name)],
            Holds::Object(_) => self.properties(&member, object, element.is_nillable, name, &mut custom),
        };
        Node::map([
            ("name", name.to_owned().into()),
            ("physicalType", "object".into()),
            ("description", description),
            ("customProperties", Node::list(custom).unless_empty()),
            ("logicalType", "object".into()),
            ("physicalName", name.to_owned().into()),
            ("properties", Node::list(properties).unless_empty()),
        ])
    }

    /// The properties of `object`, which `owner` holds. What the object itself must say is added to `custom`.
    fn properties(
        &mut self,
        owner: &Member<'a>,
        object: usize,
        may_be_nil: bool,
        path: &str,
        custom: &mut Vec<Node>,
    ) -> Vec<Node> {
        let Object { members, expanded, cut, .. } = &mut self.objects[object];
        let (members, expanded, cut) = (members.take().unwrap_or_default(), std::mem::take(expanded), *cut);
        self.note(Vec::from_iter(cut.map(|kind| (kind, None))).as_slice(), owner.origin, path);
        if cut.is_none() || !expanded.is_empty() {
            self.note(&members.notes, owner.origin, path);
            custom.extend((members.has_lookalikes || cut.is_some()).then(|| custom_property(custom::MATCH, "exact")));
        }
        members
            .list
            .iter()
            .zip(expanded)
            .map(|(member, inner)| self.property(member, inner, owner.default, may_be_nil, path))
            .collect()
    }

    /// `object` is what `member` holds, and `owners_default` the default or fixed value of the element that has it.
    fn property(
        &mut self,
        member: &Member<'a>,
        object: Option<usize>,
        owners_default: Option<&ValueConstraint>,
        may_be_nil: bool,
        owners_path: &str,
    ) -> Node {
        let path = format!("{owners_path}.{}", member.name);
        self.note(&member.notes, member.origin, &path);
        let is_attribute = member.node == XmlNode::Attribute;
        let (node, usual_namespace) = match member.node {
            XmlNode::Element => (None, self.namespace),
            XmlNode::Attribute => (Some("attribute"), NamespaceId::NONE),
            XmlNode::Text => (Some("text"), member.namespace),
        };
        let mut custom = Vec::from_iter(node.map(|node| custom_property(custom::NODE, node)));
        custom.extend((member.namespace != usual_namespace).then(|| self.namespace_property(member.namespace)));
        let head = Head {
            name: format!("{}{}", if member.is_renamed { "@" } else { "" }, member.name).into(),
            description: self.description(member),
            custom,
            is_required: member.is_required && (is_attribute || !may_be_nil),
        };
        let default = member.default.or(owners_default.filter(|_| member.node == XmlNode::Text));
        let Some([least, most]) = member.items else { return self.occurrence(head, member, object, default, &path) };
        let items = Head { name: "items".into(), description: Node::default(), custom: Vec::new(), is_required: false };
        let mut array =
            head.finish("array".into(), "array", Node::map([("minItems", least.into()), ("maxItems", most.into())]));
        array.set("items", self.occurrence(items, member, object, default, &format!("{path}[]")));
        array
    }

    fn occurrence(
        &mut self,
        mut head: Head,
        member: &Member<'a>,
        object: Option<usize>,
        default: Option<&ValueConstraint>,
        path: &str,
    ) -> Node {
        self.note(&member.occurrence_notes, member.origin, path);
        let Holds::Value(type_id) = member.holds else {
            let properties =
                object.map(|object| self.properties(member, object, false, path, &mut head.custom)).unwrap_or_default();
            let mut node = head.finish("object".into(), "object", Node::default());
            node.set("properties", Node::list(properties).unless_empty());
            return node;
        };
        let is_attribute = member.node == XmlNode::Attribute;
        let mut value = self.values.entry(type_id).or_insert_with(|| Value::of(self.components, type_id)).clone();
        default.inspect(|default| value.constrain(self.components, type_id, default, is_attribute));
        self.note(&value.notes, member.origin, path);
        head.custom.extend(value.whitespace_property(is_attribute).into_iter().chain(value.custom));
        let mut node = head.finish(value.physical_type.into(), value.logical_type.name(), value.options);
        node.set(
            "enum",
            value.allowed.map(|values| Node::list(values.into_iter().map(|value| Node::map([("value", value)])))),
        );
        node.set("quality", Node::list(value.rules).unless_empty());
        node
    }
}

/// What a property says before its type is known.
struct Head {
    name: Node,
    description: Node,
    custom: Vec<Node>,
    is_required: bool,
}

impl Head {
    fn finish(self, physical_type: Node, logical_type: &'static str, options: Node) -> Node {
        Node::map([
            ("name", self.name),
            ("physicalType", physical_type),
            ("description", self.description),
            ("customProperties", Node::list(self.custom).unless_empty()),
            ("logicalType", logical_type.into()),
            ("logicalTypeOptions", options.unless_empty()),
            ("required", self.is_required.then_some(true).into()),
        ])
    }
}
