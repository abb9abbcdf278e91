//! Writes shapes as the schemas of a contract, and as the shared types that these refer to.

use hashbrown::{HashMap, HashSet};
use xmlproof_xsd::components::{Components, ElementId, NamespaceId, Origin, TypeId, ValueConstraint};

use super::custom_property;
use super::losses::{Loss, Losses, Note};
use super::members::{Holds, Member};
use super::roots::has_different_namesake;
use super::shapes::{Shape, ShapeId, ShapeKey, Shapes};
use super::value::Value;
use crate::model::{XmlNode, custom};
use crate::yaml::Node;

/// Levels of properties in one schema or type. Each takes up to three levels of YAML, whose nesting is limited.
const DEEPEST: usize = 40;

/// How a contract is written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// Whether a schema has each object written out at each use, as other tools need it.
    pub is_in_full: bool,
    /// Whether keys that only repeat others are left out.
    pub is_brief: bool,
}

/// The parts of a contract.
pub(super) struct Written {
    pub schemas: Vec<Node>,
    pub types: Vec<Node>,
    pub losses: Vec<Loss>,
}

struct SharedType {
    shape: ShapeId,
    name: String,
    namespace: NamespaceId,
    /// Where the XSD first uses it.
    origin: Origin,
    /// The global elements of this type that may start a document.
    elements: Vec<Node>,
}

struct Writer<'a, 's> {
    shapes: &'s Shapes<'a>,
    components: &'a Components,
    style: Style,
    /// See [`Shapes::uses`].
    uses: Vec<usize>,
    /// The shapes that are being written, from the outermost.
    path: Vec<ShapeId>,
    /// By shape: whether it has been written.
    is_written: Vec<bool>,
    /// Whether the losses of what is being written are already known.
    is_repeat: bool,
    shared: Vec<SharedType>,
    positions: HashMap<ShapeId, usize>,
    type_names: Names,
    values: HashMap<TypeId, Value>,
    losses: Losses,
    /// The namespace of the schema or type that is being written.
    namespace: NamespaceId,
}

/// A schema for each of `roots`, and the types that these and the `others` need. A document may start with any of them.
pub(super) fn write(
    shapes: &Shapes<'_>,
    roots: &[(ElementId, ShapeId)],
    others: &[(ElementId, ShapeId)],
    style: Style,
) -> Written {
    let components = shapes.types.components;
    let mut writer = Writer {
        shapes,
        components,
        style,
        uses: shapes.uses(roots.iter().chain(others).map(|(_, shape)| *shape)),
        path: Vec::new(),
        is_written: vec![false; shapes.list.len()],
        is_repeat: false,
        shared: Vec::new(),
        positions: HashMap::new(),
        type_names: Names::default(),
        values: HashMap::new(),
        losses: Losses::default(),
        namespace: NamespaceId::NONE,
    };
    let (mut names, is_alternative) = (Names::default(), roots.len() + others.len() > 1);
    let schemas = roots.iter().map(|&(root, shape)| writer.schema(root, shape, &mut names, is_alternative)).collect();
    writer.style = Style { is_in_full: false, is_brief: true };
    // The types that the schemas need come first, from the nearest.
    let mut properties = Vec::new();
    writer.describe_types(&mut properties);
    for &(element, shape) in others {
        let member = Member::element(components, element, components[element].origin);
        let shared = writer.share(shape, member.name, member.namespace, member.origin);
        let uri = components.names.uri(member.namespace);
        let qualifier = if member.namespace == shared.namespace { String::new() } else { format!("{{{uri}}}") };
        shared.elements.push((qualifier + member.name).into());
    }
    writer.describe_types(&mut properties);
    let types = writer.shared.into_iter().zip(properties).map(|(shared, (mut custom, properties))| {
        custom.extend(
            (!shared.elements.is_empty()).then(|| custom_property(custom::ELEMENTS, Node::list(shared.elements))),
        );
        Node::map([
            ("name", shared.name.into()),
            ("customProperties", Node::list(custom).unless_empty()),
            ("properties", Node::list(properties).unless_empty()),
        ])
    });
    Written { schemas, types: types.collect(), losses: writer.losses.finish() }
}

/// Gives out each name once.
#[derive(Default)]
struct Names {
    taken: HashSet<String>,
    /// How often each has been asked for.
    wishes: HashMap<String, usize>,
}

impl Names {
    fn claim(&mut self, wanted: &str) -> String {
        loop {
            let wishes = self.wishes.entry_ref(wanted).or_default();
            *wishes += 1;
            let name = if *wishes == 1 { wanted.into() } else { format!("{wanted}_{wishes}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

impl<'a> Writer<'a, '_> {
    /// The shared type for `shape`, which an element of this `name` and `namespace` holds at `origin`.
    fn share(&mut self, shape: ShapeId, name: &str, namespace: NamespaceId, origin: Origin) -> &mut SharedType {
        let position = *self.positions.entry(shape).or_insert(self.shared.len());
        if position == self.shared.len() {
            let (Holds::Object(id) | Holds::Value(id)) = self.shapes.list[shape].basis.holds;
            let name = self.components[id].name.map_or(name, |name| self.components.names.local(name));
            let suffix = if self.shapes.list[shape].is_base { "_base" } else { "" };
            let name = self.type_names.claim(&format!("{name}{suffix}"));
            self.shared.push(SharedType { shape, name, namespace, origin, elements: Vec::new() });
        }
        &mut self.shared[position]
    }

    /// Adds the custom properties and the properties of each shared type that `described` lacks.
    fn describe_types(&mut self, described: &mut Vec<(Vec<Node>, Vec<Node>)>) {
        while let Some(&SharedType { shape, ref name, namespace, origin, .. }) = self.shared.get(described.len()) {
            let (name, mut custom) = (name.clone(), self.enter(namespace));
            self.is_repeat = self.is_written[shape];
            let properties = self.properties(shape, origin, &name, &mut custom);
            described.push((custom, properties));
        }
    }

    /// Starts a schema or a type in `namespace`, and gives the custom properties that say so.
    fn enter(&mut self, namespace: NamespaceId) -> Vec<Node> {
        self.namespace = namespace;
        Vec::from_iter((namespace != NamespaceId::NONE).then(|| self.namespace_property(namespace)))
    }

    fn note(&mut self, notes: &[Note], fallback: Origin, path: &str) {
        for &(kind, origin) in notes.iter().filter(|_| !self.is_repeat) {
            self.losses.add(self.components, kind, origin.unwrap_or(fallback), path);
        }
    }

    fn description(&self, member: &Member<'_>) -> Node {
        let origins = [member.origin].into_iter().chain(member.declared_at).filter(|_| member.node != XmlNode::Text);
        origins.into_iter().find_map(|origin| self.components.sources.documentation(origin)).map(str::to_owned).into()
    }

    fn namespace_property(&self, namespace: NamespaceId) -> Node {
        custom_property(custom::NAMESPACE, self.components.names.uri(namespace).to_owned())
    }

    fn schema(&mut self, root: ElementId, shape: ShapeId, names: &mut Names, is_alternative: bool) -> Node {
        let member = Member::element(self.components, root, self.components[root].origin);
        let (name, description, mut custom) =
            (names.claim(member.name), self.description(&member), self.enter(member.namespace));
        self.note(&member.occurrence_notes, member.origin, &name);
        let scope = if is_alternative {
            Some("alternative")
        } else {
            has_different_namesake(&self.shapes.types, root).then_some("outermost")
        };
        custom.extend(scope.map(|scope| custom_property(custom::RECORDS, scope)));
        let physical_name = member.name.to_owned();
        let properties = match member.holds {
            Holds::Value(_) => vec![self.property(&member.whole_text(), None, self.shapes.list[shape].basis, &name)],
            Holds::Object(_) => self.properties(shape, member.origin, &name, &mut custom),
        };
        Node::map([
            ("name", name.into()),
            ("physicalType", "object".into()),
            ("description", description),
            ("customProperties", Node::list(custom).unless_empty()),
            ("logicalType", "object".into()),
            ("physicalName", physical_name.into()),
            ("properties", Node::list(properties).unless_empty()),
        ])
    }

    /// The properties of the shape `id`, which is used at `origin`. What the object itself must say is added to `custom`.
    fn properties(&mut self, id: ShapeId, origin: Origin, path: &str, custom: &mut Vec<Node>) -> Vec<Node> {
        let shape = &self.shapes.list[id];
        let members = || shape.members.list.iter().zip(&shape.kept);
        self.note(&shape.members.notes, origin, path);
        // An attribute that is left out, or is listed apart from its namesake, must not be taken for that element.
        let is_apart =
            |(member, kept): (&Member<'_>, &Option<_>)| member.is_renamed && (kept.is_none() || shape.base.is_some());
        let has_lookalikes = !shape.is_base && (shape.members.has_lookalikes || members().any(is_apart));
        custom.extend(has_lookalikes.then(|| custom_property(custom::MATCH, "exact")));
        if let Some(base) = shape.base {
            let name = self.share(base, path.rsplit('.').next().unwrap_or(path), self.namespace, origin).name.clone();
            custom.push(custom_property(custom::TYPE, name));
        }
        self.is_written[id] = true;
        self.path.push(id);
        let properties = members().filter_map(|(member, &kept)| Some(self.property(member, kept?, shape.basis, path)));
        let properties = properties.collect();
        self.path.pop();
        properties
    }

    /// Whether the shape `id` is written here, rather than referred to.
    fn is_written_out(&self, id: ShapeId) -> bool {
        let Shape { kept, base: None, .. } = &self.shapes.list[id] else { return false };
        let is_empty = kept.iter().all(Option::is_none);
        let is_wanted = if self.style.is_in_full { !self.path.contains(&id) } else { self.uses[id] == 1 };
        is_empty || (is_wanted && self.path.len() < DEEPEST)
    }

    /// `inner` is the object that `member` holds, and `owner` is the basis of the object that has it.
    fn property(
        &mut self,
        member: &Member<'a>,
        inner: Option<ShapeId>,
        owner: ShapeKey<'a>,
        owners_path: &str,
    ) -> Node {
        let path = format!("{owners_path}.{}", member.name);
        self.note(&member.notes, member.origin, &path);
        let shared = inner
            .filter(|&inner| !self.is_written_out(inner))
            .map(|inner| self.share(inner, member.name, member.namespace, member.origin));
        let (type_name, type_namespace) = shared.map(|shared| (shared.name.clone(), shared.namespace)).unzip();
        let (node, usual_namespace) = match member.node {
            XmlNode::Element => {
                (None, type_namespace.filter(|one| *one != NamespaceId::NONE).unwrap_or(self.namespace))
            }
            XmlNode::Attribute => (Some("attribute"), NamespaceId::NONE),
            XmlNode::Text => (Some("text"), member.namespace),
        };
        let mut custom = Vec::from_iter(node.map(|node| custom_property(custom::NODE, node)));
        custom.extend((member.namespace != usual_namespace).then(|| self.namespace_property(member.namespace)));
        let head = Head {
            name: format!("{}{}", if member.is_renamed { "@" } else { "" }, member.name).into(),
            description: self.description(member),
            custom,
            is_required: member.is_required && (member.node == XmlNode::Attribute || !owner.may_be_nil),
        };
        let default = member.default.or(owner.default.filter(|_| member.node == XmlNode::Text));
        let each = |this: &mut Self, head: Head, path: &str| {
            this.note(&member.occurrence_notes, member.origin, path);
            match member.holds {
                Holds::Value(type_id) => this.value(head, member, type_id, default, path),
                Holds::Object(_) => this.object(head, member, inner, type_name, path),
            }
        };
        let Some([least, most]) = member.items else { return each(self, head, &path) };
        let items = Head {
            name: self.unless_brief("items"),
            description: Node::default(),
            custom: Vec::new(),
            is_required: false,
        };
        let options = Node::map([("minItems", least.into()), ("maxItems", most.into())]);
        let mut array = head.finish(self.unless_brief("array"), "array", options);
        array.set("items", each(self, items, &format!("{path}[]")));
        array
    }

    fn unless_brief(&self, word: &'static str) -> Node {
        (!self.style.is_brief).then_some(word).into()
    }

    fn object(
        &mut self,
        mut head: Head,
        member: &Member<'a>,
        shape: Option<ShapeId>,
        type_name: Option<String>,
        path: &str,
    ) -> Node {
        let written_out = shape.filter(|_| type_name.is_none());
        let properties =
            written_out.map(|id| self.properties(id, member.origin, path, &mut head.custom)).unwrap_or_default();
        head.custom.extend(type_name.map(|name| custom_property(custom::TYPE, name)));
        let mut node = head.finish(self.unless_brief("object"), "object", Node::default());
        node.set("properties", Node::list(properties).unless_empty());
        node
    }

    fn value(
        &mut self,
        mut head: Head,
        member: &Member<'a>,
        type_id: TypeId,
        default: Option<&ValueConstraint>,
        path: &str,
    ) -> Node {
        let is_attribute = member.node == XmlNode::Attribute;
        let mut value = self.values.entry(type_id).or_insert_with(|| Value::of(self.components, type_id)).clone();
        default.inspect(|default| value.constrain(self.components, type_id, default, is_attribute));
        self.note(&value.notes, member.origin, path);
        head.custom.extend(value.whitespace_property(is_attribute).into_iter().chain(value.custom));
        let is_implied = self.style.is_brief && value.physical_type == value.logical_type.name();
        let mut node =
            head.finish((!is_implied).then_some(value.physical_type).into(), value.logical_type.name(), value.options);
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
