//! A schema's structure as a tree, for the diagram.
//!
//! The tree may be endless, as types can hold themselves, so only what is open is worked out. A node's key is its
//! path of names: the same nodes stay open while the schema is edited.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::limits;
use xmlproof_protocol::hints::{Description, Kind, Outline, OutlineNode, OutlineView};
use xmlproof_xsd::Schema;
use xmlproof_xsd::components::{
    AttributeUse, Components, Compositor, Content, ElementId, Occurs, Origin, Particle, Term, TypeId, WildcardId,
};

use crate::describe::{Describer, note, titled};

/// How many children a node shows at first. Each "more" shows as many again.
const PAGE: usize = 100;
/// Once so many nodes are in view, groups are closed until they are toggled.
const OPEN_NODES: usize = 400;

/// The part of `schema` that `view` asks for.
pub fn outline(schema: &Schema, view: &OutlineView) -> Outline {
    let components = schema.components();
    let toggled = view.toggled.iter().map(String::as_str).collect();
    let mut outliner =
        Outliner { components, describe: Describer(components), view, toggled, nodes: 0, outline: Outline::default() };
    let roots = outliner.nodes_of(&outliner.top(), "", 0);
    Outline { roots, ..outliner.outline }
}

/// What a node stands for.
#[derive(Clone)]
enum Subject<'s> {
    Global(ElementId),
    Particle(Particle),
    Attribute(&'s AttributeUse),
    AnyAttribute(WildcardId),
    Type(TypeId),
    Folder(&'static str, Vec<Subject<'s>>),
}

struct Outliner<'s> {
    components: &'s Components,
    describe: Describer<'s>,
    view: &'s OutlineView,
    toggled: HashSet<&'s str>,
    nodes: usize,
    outline: Outline,
}

impl<'s> Outliner<'s> {
    fn top(&self) -> Vec<Subject<'s>> {
        let components = self.components;
        let types = components.type_ids().filter(|&id| {
            components[id].origin.is_some()
                && components[id].name.and_then(|name| components.global_type(name)) == Some(id)
        });
        let filter = self.view.filter.trim().to_lowercase();
        if !filter.is_empty() {
            let all = components.global_elements().map(Subject::Global).chain(self.local_elements());
            let all = all.chain(types.map(Subject::Type));
            let named = all.map(|subject| (self.node(&subject).label.to_lowercase(), subject));
            let (exact, others): (Vec<_>, _) =
                named.filter(|(name, _)| name.contains(&filter)).partition(|(name, _)| *name == filter);
            return exact.into_iter().chain(others).map(|(_, subject)| subject).collect();
        }
        let roots = components.likely_roots();
        let shown: HashSet<_> = roots.iter().copied().collect();
        let others = components.global_elements().filter(|element| !shown.contains(element)).map(Subject::Global);
        let folders = [folder("other elements", others.collect()), folder("types", types.map(Subject::Type).collect())];
        roots.into_iter().map(Subject::Global).chain(folders.into_iter().flatten()).collect()
    }

    /// Each local element, as the particle that declares it.
    fn local_elements(&self) -> impl Iterator<Item = Subject<'s>> {
        let components = self.components;
        let mut seen: HashSet<_> = components.global_elements().collect();
        let particles = components.group_ids().flat_map(move |group| &components[group].particles);
        particles
            .filter(move |particle| matches!(particle.term, Term::Element(id) if seen.insert(id)))
            .map(|&particle| Subject::Particle(particle))
    }

    fn nodes_of(&mut self, subjects: &[Subject<'s>], parent: &str, depth: usize) -> Vec<OutlineNode> {
        let (mut nodes, mut namesakes) = (Vec::new(), HashMap::<_, usize>::new());
        for (index, subject) in subjects.iter().enumerate() {
            if index > 0 && index % PAGE == 0 {
                let key = format!("{parent}/+{index}");
                if !self.toggled.contains(key.as_str()) {
                    let label = format!("{} more", subjects.len() - index);
                    nodes.push(OutlineNode { key, kind: Kind::More, label, ..OutlineNode::default() });
                    break;
                }
            }
            let mut node = self.node(subject);
            let sigil = match node.kind {
                Kind::Attribute => "@",
                Kind::Type => "~",
                _ => "",
            };
            node.key = format!("{parent}/{sigil}{}", node.label);
            let earlier = namesakes.entry(node.key.clone()).and_modify(|count| *count += 1).or_default();
            if *earlier > 0 {
                node.key = format!("{}[{earlier}]", node.key);
            }
            self.nodes += 1;
            let is_group = matches!(node.kind, Kind::Sequence | Kind::Choice | Kind::All);
            let starts_open = is_group && self.nodes < OPEN_NODES || depth + index == 0;
            self.fill(&mut node, subject, starts_open, depth);
            nodes.push(node);
        }
        nodes
    }

    fn fill(&mut self, node: &mut OutlineNode, subject: &Subject<'s>, starts_open: bool, depth: usize) {
        let children = if depth < limits::SCHEMA_NESTING { self.children(subject) } else { Vec::new() };
        node.can_open = !children.is_empty();
        if self.view.selected.as_ref() == Some(&node.key) {
            let (description, origin) = self.description(subject, &node.label);
            self.outline.selected = Some((description, origin.map(|origin| self.components.sources.location(origin))));
        }
        if starts_open != self.toggled.contains(node.key.as_str()) {
            node.children = self.nodes_of(&children, &node.key, depth + 1);
        }
    }

    fn node(&self, subject: &Subject<'s>) -> OutlineNode {
        let (components, describe) = (self.components, self.describe);
        let element = |id: ElementId| {
            (Kind::Element, describe.name(components[id].name), describe.type_name(components[id].type_id))
        };
        let (kind, label, detail) = match *subject {
            Subject::Global(id) | Subject::Particle(Particle { term: Term::Element(id), .. }) => element(id),
            Subject::Particle(Particle { term: Term::Wildcard(_), .. }) => {
                (Kind::Any, "any element".into(), String::new())
            }
            Subject::Particle(Particle { term: Term::Group(id), .. }) => match components[id].compositor {
                Compositor::Sequence => (Kind::Sequence, "sequence".into(), String::new()),
                Compositor::Choice => (Kind::Choice, "choice".into(), String::new()),
                Compositor::All => (Kind::All, "all".into(), String::new()),
            },
            Subject::Attribute(used) => {
                (Kind::Attribute, describe.name(used.name), describe.type_name(components[used.attribute].type_id))
            }
            Subject::AnyAttribute(_) => (Kind::Any, "any attribute".into(), String::new()),
            Subject::Type(id) => {
                let base = Some(components[id].base).filter(|base| ![TypeId::ANY, TypeId::ANY_SIMPLE].contains(base));
                (Kind::Type, describe.type_name(id), base.map(|base| describe.type_name(base)).unwrap_or_default())
            }
            Subject::Folder(label, ref held) => (Kind::Folder, label.into(), held.len().to_string()),
        };
        let Occurs { min, max } = match subject {
            Subject::Particle(particle) => particle.occurs,
            Subject::Attribute(used) => Occurs { min: used.is_required.into(), max: 1 },
            _ => Occurs::ONCE,
        };
        let occurs = match (min, max) {
            (1, 1) => String::new(),
            (_, Occurs::UNBOUNDED) => format!("{min}..*"),
            _ if min == max => min.to_string(),
            _ => format!("{min}..{max}"),
        };
        OutlineNode { kind, label, detail, occurs, is_optional: min == 0, repeats: max > 1, ..OutlineNode::default() }
    }

    fn children(&self, subject: &Subject<'s>) -> Vec<Subject<'s>> {
        let components = self.components;
        match *subject {
            Subject::Global(id) | Subject::Particle(Particle { term: Term::Element(id), .. }) => {
                let element = &components[id];
                let substitutes = components.stand_ins(id).filter(|&other| other != id).map(Subject::Global);
                let alternatives = element.alternatives.iter().map(|alternative| Subject::Type(alternative.type_id));
                let is_abstract = components[element.type_id].complex().is_some_and(|complex| complex.is_abstract);
                let derived = is_abstract.then(|| components.xsi_types(id)).into_iter().flatten().map(Subject::Type);
                let folders = [
                    folder("substitutes", substitutes.collect()),
                    folder("alternatives", alternatives.collect()),
                    folder("xsi:type", derived.collect()),
                ];
                self.parts(element.type_id).into_iter().chain(folders.into_iter().flatten()).collect()
            }
            Subject::Particle(Particle { term: Term::Group(id), .. }) => {
                // An extension is a sequence of two sequences, which reads better as one.
                let (mut members, mut pending) = (Vec::new(), Vec::from_iter(components[id].particles.iter().rev()));
                while let Some(&particle) = pending.pop() {
                    match particle.term {
                        Term::Group(inner)
                            if particle.occurs == Occurs::ONCE
                                && components[inner].compositor == components[id].compositor =>
                        {
                            pending.extend(components[inner].particles.iter().rev());
                        }
                        _ => members.push(Subject::Particle(particle)),
                    }
                }
                members
            }
            Subject::Type(id) => self.parts(id),
            Subject::Folder(_, ref held) => held.clone(),
            Subject::Particle(_) | Subject::Attribute(_) | Subject::AnyAttribute(_) => Vec::new(),
        }
    }

    /// The attributes and content of a type.
    fn parts(&self, type_id: TypeId) -> Vec<Subject<'s>> {
        let Some(complex) = self.components[type_id].complex().filter(|_| type_id != TypeId::ANY) else {
            return Vec::new();
        };
        let mut parts: Vec<_> = complex.attributes.iter().map(Subject::Attribute).collect();
        parts.extend(complex.attribute_wildcard.map(Subject::AnyAttribute));
        if let Content::Elements(content) = complex.content {
            parts.extend(self.components.leaves(content.particle).next().map(|_| Subject::Particle(content.particle)));
            let open = content.open.map(|open| Particle {
                occurs: Occurs::ANY,
                term: Term::Wildcard(open.wildcard),
                origin: None,
            });
            parts.extend(open.map(Subject::Particle));
        }
        parts
    }

    fn description(&self, subject: &Subject<'s>, label: &str) -> (Description, Option<Origin>) {
        let (components, describe) = (self.components, self.describe);
        let element = |id: ElementId, particle| {
            (describe.element(id, label, particle, components[id].type_id), Some(components[id].origin))
        };
        match *subject {
            Subject::Global(id) => element(id, None),
            Subject::Particle(ref particle @ Particle { term: Term::Element(id), .. }) => element(id, Some(particle)),
            Subject::Particle(Particle { term: Term::Wildcard(id), .. }) | Subject::AnyAttribute(id) => {
                (describe.wildcard(id, label), components[id].origin)
            }
            Subject::Particle(Particle { occurs, origin, .. }) => {
                let mut description = titled(label.into(), describe.documentation(&[origin]));
                note(&mut description, "occurs", occurs.to_string());
                (description, origin)
            }
            Subject::Attribute(used) => (describe.attribute(used.attribute, label, Some(used)), Some(used.origin)),
            Subject::Type(id) => (describe.named_type(id), components[id].origin),
            Subject::Folder(..) => (titled(label.into(), None), None),
        }
    }
}

fn folder<'s>(label: &'static str, held: Vec<Subject<'s>>) -> Option<Subject<'s>> {
    (!held.is_empty()).then_some(Subject::Folder(label, held))
}
