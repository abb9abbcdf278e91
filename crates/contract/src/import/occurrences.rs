//! How often each local name can occur in a content model, as a contract knows neither groups nor namespaces.

use hashbrown::HashMap;
use xmlproof_xsd::components::{Components, Compositor, ElementId, Occurs, Origin, Particle, Term, WildcardId};

use super::losses::{Kind, Note};

/// The declarations of one local name.
pub(super) struct Child<'a> {
    pub name: &'a str,
    /// Each declaration, with the particle that lets it occur.
    pub declarations: Vec<(ElementId, Particle)>,
    /// Whether some group around it repeats.
    pub is_in_repeat: bool,
    /// Whether it is or has a substitute.
    pub is_substitutable: bool,
    /// How often it occurs in all. The least is 0 inside any choice.
    pub occurs: Occurs,
}

#[derive(Default)]
pub(super) struct Flattened<'a> {
    /// In the order in which they are first declared.
    pub children: Vec<Child<'a>>,
    /// Each wildcard, with how many children come before it.
    pub wildcards: Vec<(WildcardId, usize)>,
    pub notes: Vec<Note>,
    positions: HashMap<&'a str, usize>,
}

const NEVER: Occurs = Occurs { min: 0, max: 0 };

impl<'a> Flattened<'a> {
    pub fn new(components: &'a Components, particle: Particle) -> Self {
        let mut flattened = Self::default();
        for (position, occurs) in flattened.count(components, particle, false) {
            flattened.children[position].occurs = occurs;
        }
        flattened
    }

    /// How often each child, by position, occurs within `particle`.
    fn count(&mut self, components: &'a Components, particle: Particle, is_in_repeat: bool) -> HashMap<usize, Occurs> {
        let mut counts = HashMap::new();
        match particle.term {
            Term::Wildcard(wildcard) => self.wildcards.push((wildcard, self.children.len())),
            Term::Element(head) => {
                let substitutes = components.stand_ins(head).filter(|&element| element != head);
                let elements: Vec<_> = [head].into_iter().chain(substitutes).collect();
                for &element in &elements {
                    let position = self.declare(components, element, particle);
                    self.children[position].is_in_repeat |= is_in_repeat;
                    self.children[position].is_substitutable |= elements.len() > 1;
                    counts.insert(position, Occurs { min: (elements.len() == 1).into(), max: 1 });
                }
            }
            Term::Group(group) => {
                let is_choice = components[group].compositor == Compositor::Choice;
                // A choice that repeats without end excludes nothing.
                if is_choice && components[group].particles.len() > 1 && particle.occurs.max != Occurs::UNBOUNDED {
                    self.notes.push((Kind::Choice, particle.origin));
                }
                for &inner in &components[group].particles {
                    for (position, more) in self.count(components, inner, is_in_repeat || particle.occurs.max > 1) {
                        let total = counts.entry(position).or_insert(NEVER);
                        *total =
                            if is_choice { Occurs { min: 0, max: total.max.max(more.max) } } else { total.plus(more) };
                    }
                }
                if components[group].compositor == Compositor::All {
                    self.wildcards.iter_mut().for_each(|(_, preceding)| *preceding = 0);
                }
            }
        }
        counts.values_mut().for_each(|occurs| *occurs = occurs.times(particle.occurs));
        counts
    }

    fn declare(&mut self, components: &'a Components, element: ElementId, particle: Particle) -> usize {
        let name = components.names.local(components[element].name);
        let position = *self.positions.entry(name).or_insert(self.children.len());
        if position == self.children.len() {
            self.children.push(Child {
                name,
                declarations: Vec::new(),
                is_in_repeat: false,
                is_substitutable: false,
                occurs: NEVER,
            });
        }
        self.children[position].declarations.push((element, particle));
        position
    }
}

impl Child<'_> {
    /// Where its first declaration is used: at a reference to it, or else at the declaration.
    pub fn origin(&self, components: &Components) -> Origin {
        let (element, particle) = self.declarations[0];
        particle.origin.filter(|_| particle.term == Term::Element(element)).unwrap_or(components[element].origin)
    }
}
