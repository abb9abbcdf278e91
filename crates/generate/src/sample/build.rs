//! Drafts a document by walking a schema's components from a root element.
//!
//! Near the root it shows optional content and takes the first branch of a choice. Further down it takes the
//! cheapest way out, so recursive schemas end. A part that cannot be filled is undone, and the next way is tried.

use fastrand::Rng;
use hashbrown::HashSet;
use xmlproof_diagnostics::limits;
use xmlproof_xsd::components::{
    AttributeUse, Components, Compositor, ConstraintKind, Content, ElementId, GroupId, NameId, NameTest, NamespaceId,
    NamespaceSet, Origin, Particle, Process, Symbol, Term, TypeId, ValueConstraint, Wildcard,
};

use super::cost::{Costs, IMPOSSIBLE};
use super::draft::{Draft, DraftNode, Kind};
use super::values::{Slot, Values};

/// The branches of a repeatable choice that a sample shows.
const BRANCHES_SHOWN: u64 = 4;

/// How to make the choices that a schema leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    /// The levels of elements that show their optional content.
    fill: usize,
    /// If set, those levels choose at random instead, and so do all values.
    seed: Option<u64>,
}

impl Plan {
    pub fn plain(fill: usize) -> Self {
        Self { fill, seed: None }
    }

    pub fn random(seed: u64) -> Self {
        Self { fill: 1 + seed as usize % 5, seed: Some(seed) }
    }
}

/// Why a part of the schema could not be filled.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    NoValue(NameId, Origin),
    Unfillable(Origin),
    TooLarge(Origin),
    TooDeep(Origin),
}

type Built = Result<(), Obstacle>;

pub(super) struct Builder<'a> {
    components: &'a Components,
    costs: Costs<'a>,
    /// The names in the fields of keys. A key needs its fields even where the content model does not.
    key_fields: HashSet<NameId>,
    pub values: Values<'a>,
    draft: Draft<'a>,
    fill: usize,
    random: Option<Rng>,
    /// The open elements.
    ancestors: Vec<ElementId>,
    /// How many elements and groups are open, which is how deep this walk has recursed.
    nesting: usize,
    option: Option<usize>,
    /// Nodes made for all drafts, undone ones too, and how many of them came before this draft.
    made: usize,
    made_before: usize,
}

impl<'a> Builder<'a> {
    pub fn new(components: &'a Components) -> Self {
        let keys = components.constraint_ids().map(|id| &components[id]).filter(|one| one.kind == ConstraintKind::Key);
        let paths = keys.flat_map(|key| &key.fields).filter_map(|field| field.branches.first());
        let tests = paths.flat_map(|path| path.steps.iter().chain(&path.attribute));
        Self {
            components,
            costs: Costs::new(components),
            key_fields: tests
                .filter_map(|test| if let NameTest::Name(name) = test { Some(*name) } else { None })
                .collect(),
            values: Values::new(components),
            draft: Draft::default(),
            fill: 0,
            random: None,
            ancestors: Vec::new(),
            nesting: 0,
            option: None,
            made: 0,
            made_before: 0,
        }
    }

    pub fn nodes_made(&self) -> usize {
        self.made
    }

    pub fn draft(&mut self, root: ElementId, plan: Plan) -> Result<Draft<'a>, Obstacle> {
        (self.fill, self.random, self.made_before) = (plan.fill, plan.seed.map(Rng::with_seed), self.made);
        self.values.rewind();
        let built = self.element(root);
        let draft = std::mem::take(&mut self.draft);
        built.map(|()| draft)
    }

    fn element(&mut self, element: ElementId) -> Built {
        let origin = self.components[element].origin;
        let types = self.costs.types(element).map(|type_id| (self.costs.of_type(type_id), type_id)).collect();
        self.ancestors.push(element);
        let built = self.first_of(types, origin, |this, type_id| this.typed_element(element, type_id));
        self.ancestors.pop();
        built
    }

    fn typed_element(&mut self, element: ElementId, type_id: TypeId) -> Built {
        let components = self.components;
        let declaration = &components[element];
        let (name, origin) = (declaration.name, declaration.origin);
        let node = self.add(Kind::Element(Some(element)), components.names.symbol_of(name), origin)?;
        if type_id != declaration.type_id && declaration.conditional_types().all(|other| other != type_id) {
            self.draft.nodes[node].xsi_type = components[type_id].name;
        }
        for usage in components[type_id].attributes() {
            if usage.is_required {
                self.attribute(usage)?;
            } else if self.key_fields.contains(&usage.name) || self.shows_optional() {
                self.optional(|this| this.attribute(usage));
            }
        }
        match components.content(type_id) {
            Content::Simple(simple) => {
                self.draft.nodes[node].slot = Some(self.slot(simple, name, declaration.value.as_deref(), origin)?);
            }
            Content::Elements(content) if declaration.value.as_ref().is_none_or(|value| !value.is_fixed) => {
                self.particle(&content.particle)?;
            }
            // An empty element takes its fixed value.
            Content::Elements(_) | Content::Empty => {}
        }
        self.draft.nodes[node].end = self.draft.nodes.len();
        Ok(())
    }

    fn attribute(&mut self, usage: &'a AttributeUse) -> Built {
        let type_id = self.components[usage.attribute].type_id;
        let slot = self.slot(type_id, usage.name, usage.value.as_deref(), usage.origin)?;
        let node = self.add(Kind::Attribute, self.components.names.symbol_of(usage.name), usage.origin)?;
        self.draft.nodes[node].slot = Some(slot);
        Ok(())
    }

    fn slot(
        &mut self,
        type_id: TypeId,
        name: NameId,
        given: Option<&ValueConstraint>,
        origin: Origin,
    ) -> Result<Slot<'a>, Obstacle> {
        let (no_value, word) = (Obstacle::NoValue(name, origin), self.components.names.local(name));
        let datatype = self.components.datatype(type_id).ok_or(no_value)?;
        let given = given.filter(|given| given.is_fixed || (self.random.is_none() && !datatype.needs_scope()));
        let text = match (given, &mut self.random) {
            (Some(given), _) => Some(given.text.to_string()),
            (None, Some(random)) => self.values.random(datatype, word, random),
            (None, None) => self.values.next(datatype, word, 0),
        };
        Ok(Slot { datatype, word, text: text.ok_or(no_value)?, is_fixed: given.is_some_and(|given| given.is_fixed) })
    }

    fn particle(&mut self, particle: &Particle) -> Built {
        let origin = particle.origin.unwrap_or_default();
        if self.nesting == limits::SCHEMA_NESTING {
            return Err(Obstacle::TooDeep(origin));
        }
        self.nesting += 1;
        let built = self.rounds(particle, origin);
        self.nesting -= 1;
        built
    }

    fn rounds(&mut self, particle: &Particle, origin: Origin) -> Built {
        let Particle { occurs, term, .. } = *particle;
        for round in 0..occurs.min {
            let before = self.draft.nodes.len();
            self.term(term, round, origin)?;
            if self.draft.nodes.len() == before {
                // The remaining rounds may be as empty as this one.
                break;
            }
        }
        let wanted = match term {
            Term::Wildcard(_) => 0,
            Term::Element(element) if self.ancestors.contains(&element) => 0,
            Term::Element(element) if self.key_fields.contains(&self.components[element].name) => 1,
            _ if !self.shows_optional() => 0,
            _ if let Some(random) = &mut self.random => occurs.min.saturating_add(random.u64(1..=2)),
            Term::Group(group) if self.components[group].compositor == Compositor::Choice => {
                BRANCHES_SHOWN.min(self.components[group].particles.len() as u64)
            }
            _ => 1,
        };
        for round in occurs.min..wanted.min(occurs.max) {
            self.optional(|this| this.term(term, round, origin));
        }
        Ok(())
    }

    fn term(&mut self, term: Term, round: u64, origin: Origin) -> Built {
        let components = self.components;
        match term {
            Term::Element(head) => self.any_element(components.stand_ins(head), origin),
            Term::Group(group) => self.group(group, round, origin),
            Term::Wildcard(wildcard) => self.wildcard(&components[wildcard], origin),
        }
    }

    fn any_element(&mut self, elements: impl Iterator<Item = ElementId>, origin: Origin) -> Built {
        let elements = elements.map(|element| (self.costs.of_element(element), element)).collect();
        self.first_of(elements, origin, Self::element)
    }

    fn group(&mut self, group: GroupId, round: u64, origin: Origin) -> Built {
        let group = &self.components[group];
        if group.compositor != Compositor::Choice {
            return group.particles.iter().try_for_each(|particle| self.particle(particle));
        }
        let mut branches: Vec<_> =
            group.particles.iter().map(|branch| (self.costs.of_particle(branch), branch)).collect();
        // Later rounds show other branches.
        branches.rotate_left((round as usize).checked_rem(group.particles.len()).unwrap_or(0));
        tiny_sort::stable::sort_by_key(&mut branches, |(_, branch)| matches!(branch.term, Term::Wildcard(_)));
        self.first_of(branches, origin, Self::particle)
    }

    fn wildcard(&mut self, wildcard: &Wildcard, origin: Origin) -> Built {
        let components = self.components;
        if wildcard.process == Process::Strict {
            let is_admitted = |&element: &ElementId| {
                !components[element].is_abstract
                    && wildcard.admits(components.names.symbol_of(components[element].name))
            };
            let is_new = |element: &ElementId| !self.ancestors.contains(element);
            let admitted: Vec<_> = components.global_elements().filter(is_admitted).filter(is_new).collect();
            return self.any_element(admitted.into_iter(), origin);
        }
        let namespace = match &wildcard.namespaces {
            NamespaceSet::Only(listed) => *listed.first().ok_or(Obstacle::Unfillable(origin))?,
            NamespaceSet::Not(_) => NamespaceId::UNKNOWN,
        };
        self.add(Kind::Element(None), Symbol { namespace, name: None }, origin).map(drop)
    }

    /// Builds the first of several ways, each with its cost, that can be built.
    fn first_of<T>(&mut self, mut ways: Vec<(u64, T)>, origin: Origin, build: impl Fn(&mut Self, T) -> Built) -> Built {
        ways.retain(|(cost, _)| *cost != IMPOSSIBLE);
        match (self.is_filling(), &mut self.random) {
            (true, Some(random)) => random.shuffle(&mut ways),
            (true, None) => {}
            (false, _) => tiny_sort::stable::sort_by_key(&mut ways, |(cost, _)| *cost),
        }
        let mut first_obstacle = None;
        for (_, way) in ways {
            match self.attempt(|this| build(this, way)) {
                Err(obstacle @ (Obstacle::NoValue(..) | Obstacle::Unfillable(_))) => {
                    _ = first_obstacle.get_or_insert(obstacle)
                }
                built_or_past_a_limit => return built_or_past_a_limit,
            }
        }
        Err(first_obstacle.unwrap_or(Obstacle::Unfillable(origin)))
    }

    /// Builds something that may be left out, now if it fails or later if the validator objects.
    fn optional(&mut self, build: impl FnOnce(&mut Self) -> Built) {
        let (index, start) = (self.draft.options.len(), self.draft.nodes.len());
        self.draft.options.push(start..start);
        let outer = self.option.replace(index);
        _ = self.attempt(build);
        self.option = outer;
        self.draft.options[index].end = self.draft.nodes.len();
    }

    /// Builds, and undoes it on failure.
    fn attempt(&mut self, build: impl FnOnce(&mut Self) -> Built) -> Built {
        let (nodes, options) = (self.draft.nodes.len(), self.draft.options.len());
        build(self).inspect_err(|_| {
            self.draft.nodes.truncate(nodes);
            self.draft.options.truncate(options);
        })
    }

    fn add(&mut self, kind: Kind, symbol: Symbol, origin: Origin) -> Result<usize, Obstacle> {
        if self.made - self.made_before == limits::SAMPLE_NODES {
            return Err(Obstacle::TooLarge(origin));
        }
        self.made += 1;
        let (index, option) = (self.draft.nodes.len(), self.option);
        self.draft.nodes.push(DraftNode {
            kind,
            symbol,
            xsi_type: None,
            slot: None,
            end: index + 1,
            option,
            is_dropped: false,
        });
        Ok(index)
    }

    fn is_filling(&self) -> bool {
        self.ancestors.len() <= self.fill
    }

    fn shows_optional(&mut self) -> bool {
        self.is_filling() && self.random.as_mut().is_none_or(Rng::bool)
    }
}
