//! Takes the repetition out of the shapes of a contract that is too large to be written in full.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use xmlproof_xsd::components::{ElementId, TypeId};

use super::members::{Holds, Member, Members};
use super::shapes::{ShapeId, ShapeKey, Shapes};

/// The fewest members that are worth a reference to a base.
const FEWEST_INHERITED: usize = 6;

impl<'a> Shapes<'a> {
    /// Leaves out the abstract elements, which no document can have.
    pub fn drop_abstract(&mut self) {
        for shape in &mut self.list {
            let members = shape.kept.iter_mut().zip(&shape.members.list);
            members.filter(|(_, member)| member.is_abstract).for_each(|(kept, _)| *kept = None);
        }
    }

    /// Makes one shape of those that documents have used alike at different places.
    pub fn merge_alike(&mut self) {
        let (mut merged, mut known) = (Vec::from_iter(0..self.list.len()), HashMap::new());
        // A shape is nearly always made before those inside it, so these are merged first.
        for (id, shape) in self.list.iter_mut().enumerate().rev() {
            shape.kept.iter_mut().flatten().flatten().for_each(|inner| *inner = merged[*inner]);
            merged[id] = *known.entry((shape.basis.key(), shape.kept.clone())).or_insert(id);
        }
    }

    /// Lets each shape inherit from the nearest base of its type that has many of its members.
    pub fn find_bases(&mut self, roots: &[(ElementId, ShapeId)]) {
        let (mut bases, mut inherited) = (HashMap::new(), Vec::new());
        while let Some(id) = Some(inherited.len()).filter(|&id| id < self.list.len()) {
            // A schema keeps all its properties, for other tools to see.
            let is_schema = roots.iter().any(|(_, root)| *root == id);
            inherited.push(if is_schema { Vec::new() } else { self.find_base(id, &mut bases) });
        }
        self.complete(false);
        for (shape, positions) in self.list.iter_mut().zip(inherited) {
            positions.into_iter().for_each(|position| shape.kept[position] = None);
        }
    }

    /// Gives the shape `id` its base, if it has one, and returns the positions of the members that it inherits.
    fn find_base(&mut self, id: ShapeId, bases: &mut HashMap<TypeId, ShapeId>) -> Vec<usize> {
        let (components, shape) = (self.types.components, &self.list[id]);
        let ShapeKey { holds: Holds::Object(own), default: None, may_be_nil: false } = shape.basis else {
            return Vec::new();
        };
        let (members, is_base) = (Rc::clone(&shape.members), shape.is_base);
        let positions: HashMap<_, _> = members
            .list
            .iter()
            .enumerate()
            .map(|(position, member)| ((member.name, member.node, member.is_renamed), position))
            .collect();
        // Its own type is a base for it too, as that lacks what derived types add.
        let ancestors = std::iter::successors(Some(own), |&step| Some(components[step].base));
        for ancestor in ancestors.take_while(|&step| step != TypeId::ANY).skip(is_base.into()) {
            let base = *bases.entry(ancestor).or_insert_with(|| {
                let basis = ShapeKey { holds: Holds::Object(ancestor), default: None, may_be_nil: false };
                let base = self.add_with(basis, Members::declared(&self.types, ancestor, &HashSet::new()).into());
                self.list[base].is_base = true;
                base
            });
            let offered = &self.list[base].members.list;
            let namesakes =
                offered.iter().map(|one| Some((one, *positions.get(&(one.name, one.node, one.is_renamed))?)));
            // A member can be replaced, but not taken away.
            let Some(namesakes) = namesakes.collect::<Option<Vec<_>>>() else { continue };
            let alike = namesakes.into_iter().filter(|(one, position)| one.is_like(&members.list[*position]));
            let alike: Vec<_> = alike.map(|(_, position)| position).collect();
            let adds_nothing = ancestor == own && alike.len() == members.list.len();
            if alike.len() >= FEWEST_INHERITED.max(offered.len() / 2) && !adds_nothing {
                self.list[id].base = Some(base);
                return alike;
            }
        }
        Vec::new()
    }
}

impl Member<'_> {
    /// Whether it is written just as its namesake `other` is.
    fn is_like(&self, other: &Self) -> bool {
        let essence = |one: &Self| {
            let default = one.default.map(|value| value.origin);
            (one.origin, one.namespace, one.holds, default, one.is_required, one.items, one.is_abstract)
        };
        essence(self) == essence(other)
    }
}
