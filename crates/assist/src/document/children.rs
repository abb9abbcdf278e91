//! The elements that may stand at the cursor: after the siblings before it, and before those after it.

use hashbrown::HashSet;
use xmlproof_protocol::hints::Completion;
use xmlproof_xsd::components::{Content, ElementId, NamespaceId, Particle, Symbol, Term, WildcardId};
use xmlproof_xsd::content::{ContentModel, Cursor};

use super::Site;
use super::values::fixed;
use crate::offer::Body;

/// For how many misplaced siblings the missing elements before them are looked for. Each search may take a while.
const SEARCHES: usize = 256;

/// Moves through a model, past children that need not be valid.
struct Walker<'a> {
    site: &'a Site<'a>,
    model: &'a ContentModel,
    searches_left: usize,
}

impl Walker<'_> {
    fn accepts(&self, cursor: &Cursor, child: Symbol) -> bool {
        self.model.step(self.site.components, &mut cursor.clone(), child).is_some()
    }

    /// Takes `child`, if need be as though the elements that are missing before it were there.
    fn take(&mut self, cursor: &mut Cursor, child: Symbol) -> bool {
        if self.model.step(self.site.components, cursor, child).is_some() {
            return true;
        }
        if self.searches_left == 0 || self.model.declarations(child).next().is_none() {
            return false;
        }
        self.searches_left -= 1;
        self.model.shortest_way(cursor, |reached| self.accepts(reached, child)).is_some_and(|(_, reached)| {
            *cursor = reached;
            self.take(cursor, child)
        })
    }
}

impl Site<'_> {
    pub(super) fn children(&self) -> Vec<Completion> {
        let Some((parent, tag)) = self.parent.zip(self.place.ancestors.last()) else {
            let roots = self.components.possible_roots().into_iter();
            return roots.filter(|_| !self.place.is_beside_root).map(|root| self.offer_child(root, None)).collect();
        };
        let model = self.schema.model(parent.type_id);
        let mut walker = Walker { site: self, model, searches_left: SEARCHES };
        let mut cursor = Cursor::default();
        for child in &tag.children {
            walker.take(&mut cursor, self.symbol(child));
        }
        let mut ahead = cursor.clone();
        let followers = self.place.followers.iter().map(|name| self.symbol(name));
        let followers: Vec<_> = followers.filter(|&follower| walker.take(&mut ahead, follower)).collect();
        let is_whole = followers.first().map_or_else(|| model.can_end(&cursor), |&next| walker.accepts(&cursor, next));

        let (mut offers, mut seen) = (Vec::new(), HashSet::new());
        let mut offer = |element: ElementId, particle: Option<&Particle>| {
            let is_required = !is_whole && particle.is_some_and(|particle| particle.occurs.min > 0);
            if seen.insert(self.components[element].name) {
                offers.push(Completion { is_required, ..self.offer_child(element, particle) });
            }
        };
        for leaf in model.expected(&cursor) {
            let (mut after, particle) = (cursor.clone(), model.particle(leaf));
            model.step_to(&mut after, leaf);
            match particle.term {
                _ if !followers.iter().all(|&follower| walker.take(&mut after, follower)) => {}
                Term::Element(head) => self.components.stand_ins(head).for_each(|one| offer(one, Some(particle))),
                Term::Wildcard(wildcard) => self.admitted(model, wildcard).for_each(|one| offer(one, None)),
                Term::Group(_) => {}
            }
        }
        if let Some(open) = model.open_content(&cursor) {
            self.admitted(model, open.wildcard).for_each(|one| offer(one, None));
        }
        offers
    }

    /// The global elements that a wildcard admits.
    fn admitted(&self, model: &ContentModel, wildcard: WildcardId) -> impl Iterator<Item = ElementId> {
        let components = self.components;
        components.global_elements().filter(move |&element| {
            let element = &components[element];
            !element.is_abstract && model.admits(components, wildcard, components.names.symbol_of(element.name))
        })
    }

    fn offer_child(&self, id: ElementId, particle: Option<&Particle>) -> Completion {
        let (components, element) = (self.components, &self.components[id]);
        let mut spelling = self.spelling();
        let name = spelling.element(element.name, self.has_unqualified_children(id));
        let required = components[element.type_id].attributes().iter().filter(|used| used.is_required);
        let mut attributes: Vec<_> = required.map(|used| (spelling.attribute(used.name), fixed(&used.value))).collect();
        if element.alternatives.is_empty() && components[element.type_id].complex().is_some_and(|own| own.is_abstract) {
            attributes.push((spelling.instance_attribute("type"), None));
        }
        let body = match components.content(element.type_id) {
            Content::Empty => Body::Empty,
            Content::Elements(content) if !content.is_mixed => Body::Children,
            _ => fixed(&element.value).map_or(Body::Text, Body::Fixed),
        };
        attributes.splice(..0, spelling.own_declarations());
        Completion {
            detail: self.describe.type_name(element.type_id),
            description: Some(self.describe.element(id, &name, particle, element.type_id)),
            declaration: spelling.root_declarations(),
            ..self.place.offer_element(name, &attributes, body)
        }
    }

    /// Under a default namespace, each such child would have to undeclare it.
    fn has_unqualified_children(&self, element: ElementId) -> bool {
        let is_unqualified =
            |child: ElementId| self.components.names.namespace(self.components[child].name) == NamespaceId::NONE;
        let model = || self.schema.model(self.components[element].type_id);
        self.parent.is_none() && model().elements().any(|(_, child)| is_unqualified(child))
    }
}
