//! How often each child can occur in a content model, for those who see names and counts but no groups.

use hashbrown::HashMap;

use super::{
    Components, Compositor, ElementContent, ElementId, NamespaceId, Occurs, Origin, Particle, Term, WildcardId,
};

const NEVER: Occurs = Occurs { min: 0, max: 0 };

/// Which declarations count as one child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SameName {
    /// Those with one local name and one namespace.
    Expanded,
    /// Those with one local name, in any namespace.
    Local,
}

/// The declarations of one name in a content model.
#[derive(Clone, Debug)]
pub struct NamedChild<'a> {
    /// Its local name.
    pub name: &'a str,
    /// Each declaration, with the particle that lets it occur. The head of a substitution group may be abstract.
    pub declarations: Vec<(ElementId, Particle)>,
    /// The number of its first particle among the elements and wildcards of the model, in the order written.
    pub rank: u32,
    /// Whether some group around it repeats.
    pub is_in_repeat: bool,
    /// The rank at which the outermost repeating group around its first particle starts.
    pub repeat_start: Option<u32>,
    /// Whether it is or has a substitute.
    pub is_substitutable: bool,
    /// How often it occurs in all. The least is 0 inside any choice.
    pub occurs: Occurs,
}

/// A wildcard of a content model, or its open content.
#[derive(Clone, Copy, Debug)]
pub struct WildcardChild {
    /// The wildcard.
    pub wildcard: WildcardId,
    /// See [`NamedChild::rank`]. Open content comes last.
    pub rank: u32,
    /// How many of the named children are sure to come before all that it admits.
    pub preceding: usize,
}

/// A content model without its groups.
#[derive(Clone, Debug, Default)]
pub struct Children<'a> {
    /// In the order in which they are first declared.
    pub named: Vec<NamedChild<'a>>,
    /// In the order written.
    pub wildcards: Vec<WildcardChild>,
    /// Where the choices are whose branches exclude each other.
    pub choices: Vec<Option<Origin>>,
    /// Whether some group repeats.
    pub has_repeating_group: bool,
}

struct Counter<'a> {
    components: &'a Components,
    same: SameName,
    children: Children<'a>,
    positions: HashMap<(Option<NamespaceId>, &'a str), usize>,
    leaves: u32,
}

impl Components {
    /// The children that `content` allows, each with how often it can occur.
    pub fn children(&self, content: ElementContent, same: SameName) -> Children<'_> {
        let mut counter =
            Counter { components: self, same, children: Children::default(), positions: HashMap::new(), leaves: 0 };
        for (position, occurs) in counter.count(content.particle, None) {
            counter.children.named[position].occurs = occurs;
        }
        counter.children.wildcards.extend(content.open.map(|open| WildcardChild {
            wildcard: open.wildcard,
            rank: u32::MAX,
            preceding: if open.is_suffix { usize::MAX } else { 0 },
        }));
        counter.children
    }
}

impl Counter<'_> {
    /// How often each child, by position, occurs within `particle`. It recurses, within the limit on a schema's nesting.
    fn count(&mut self, particle: Particle, repeat_start: Option<u32>) -> HashMap<usize, Occurs> {
        let (components, mut counts) = (self.components, HashMap::new());
        match particle.term {
            Term::Wildcard(wildcard) => {
                let preceding = self.children.named.len();
                self.children.wildcards.push(WildcardChild { wildcard, rank: self.leaves, preceding });
                self.leaves += 1;
            }
            Term::Element(head) => {
                let substitutes = components.stand_ins(head).filter(|&element| element != head);
                let elements: Vec<_> = [head].into_iter().chain(substitutes).collect();
                for &element in &elements {
                    let position = self.declare(element, particle, repeat_start);
                    self.children.named[position].is_in_repeat |= repeat_start.is_some();
                    self.children.named[position].is_substitutable |= elements.len() > 1;
                    counts.insert(position, Occurs { min: (elements.len() == 1).into(), max: 1 });
                }
                self.leaves += 1;
            }
            Term::Group(group) => {
                let is_choice = components[group].compositor == Compositor::Choice;
                // A choice that repeats without end excludes nothing.
                if is_choice && components[group].particles.len() > 1 && particle.occurs.max != Occurs::UNBOUNDED {
                    self.children.choices.push(particle.origin);
                }
                self.children.has_repeating_group |= particle.occurs.max > 1;
                let repeat_start = repeat_start.or((particle.occurs.max > 1).then_some(self.leaves));
                for &inner in &components[group].particles {
                    for (position, more) in self.count(inner, repeat_start) {
                        let total = counts.entry(position).or_insert(NEVER);
                        *total =
                            if is_choice { Occurs { min: 0, max: total.max.max(more.max) } } else { total.plus(more) };
                    }
                }
                if components[group].compositor == Compositor::All {
                    self.children.wildcards.iter_mut().for_each(|wildcard| wildcard.preceding = 0);
                }
            }
        }
        counts.values_mut().for_each(|occurs| *occurs = occurs.times(particle.occurs));
        counts
    }

    fn declare(&mut self, element: ElementId, particle: Particle, repeat_start: Option<u32>) -> usize {
        let (names, named) = (&self.components.names, &mut self.children.named);
        let id = self.components[element].name;
        let (namespace, name) = ((self.same == SameName::Expanded).then(|| names.namespace(id)), names.local(id));
        let position = *self.positions.entry((namespace, name)).or_insert(named.len());
        if position == named.len() {
            named.push(NamedChild {
                name,
                declarations: Vec::new(),
                rank: self.leaves,
                is_in_repeat: false,
                repeat_start,
                is_substitutable: false,
                occurs: NEVER,
            });
        }
        named[position].declarations.push((element, particle));
        position
    }
}

impl NamedChild<'_> {
    /// Where its first declaration is used: at a reference to it, or else at the declaration.
    pub fn origin(&self, components: &Components) -> Origin {
        let (element, particle) = self.declarations[0];
        particle.origin.filter(|_| particle.term == Term::Element(element)).unwrap_or(components[element].origin)
    }
}
