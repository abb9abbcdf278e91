//! Rules on a content model as a whole: it is unambiguous, and one name has one type in it.

use super::Checker;
use crate::codes;
use crate::components::{Components, Content, Element, ElementContent, ElementId, Process, Term};
use crate::content::ContentModel;

impl Components {
    /// Whether two elements choose their types by the same alternatives.
    pub(crate) fn has_same_alternatives(&self, one: &Element, other: &Element) -> bool {
        let table = |element: &Element| -> Vec<_> {
            element.alternatives.iter().map(|one| (one.test.map(|test| &self[test].text), one.type_id)).collect()
        };
        table(one) == table(other)
    }
}

impl Checker<'_> {
    pub(super) fn check_content_models(&mut self) {
        let components = self.components;
        let mut last_seen_in = vec![usize::MAX; components.names.count()];
        for (index, complex) in
            components.types.iter().enumerate().filter_map(|(index, one)| Some((index, one.complex()?)))
        {
            let Content::Elements(content) = complex.content else { continue };
            // Most models use each name once and have no wildcard, and then there is nothing to work out.
            let mut is_repeated =
                |one: &ElementId| std::mem::replace(&mut last_seen_in[components[*one].name.index()], index) == index;
            let has_rivals = components.leaves(content.particle).any(|leaf| match leaf.term {
                Term::Element(head) => is_repeated(&head) || components[head].substitutes.iter().any(&mut is_repeated),
                _ => true,
            });
            if has_rivals || content.open.is_some() {
                let model = ContentModel::new(components, Some(&content));
                if self.check_consistency(&model, &content) {
                    self.check_ambiguity(&model);
                }
            }
        }
    }

    fn check_ambiguity(&mut self, model: &ContentModel) {
        let components = self.components;
        let Some(ambiguity) = model.ambiguity(components) else { return };
        let [first, second] = ambiguity.leaves.map(|leaf| *model.particle(leaf));
        let child = ambiguity.name.map_or("one element".into(), |name| components.tag(name));
        let message = format!("the content model is ambiguous: {child} could match two of its particles");
        let Some(origin) = second.origin.or(first.origin) else { return };
        let mut error = components.error(origin, codes::AMBIGUOUS_CONTENT, "cos-nonambig", message);
        if let Some(other) = first.origin.filter(|other| *other != origin) {
            error = error.with_related("the other particle", components.sources.location(other));
        }
        let is_mixed_pair = matches!(first.term, Term::Wildcard(_)) != matches!(second.term, Term::Wildcard(_));
        self.findings.push(error.with_help(if is_mixed_pair {
            "narrow the wildcard, or read the schema as XSD 1.1, in which the declared element wins"
        } else {
            "a validator must know which particle a child matches without looking further ahead"
        }));
    }

    fn check_consistency(&mut self, model: &ContentModel, content: &ElementContent) -> bool {
        let components = self.components;
        let mut wildcards: Vec<_> = content.open.iter().map(|open| open.wildcard).collect();
        wildcards.extend(model.wildcards());
        wildcards.retain(|&wildcard| components[wildcard].process != Process::Skip);
        let global_rival = |element: &Element| {
            let is_admitted = wildcards
                .iter()
                .any(|&wildcard| model.admits(components, wildcard, components.names.symbol_of(element.name)));
            let global = &components[components.global_element(element.name).filter(|_| is_admitted)?];
            (!components.has_same_alternatives(global, element)).then_some(global)
        };
        let mut previous: Option<&Element> = None;
        for element in model.elements().map(|(_, element)| &components[element]) {
            let has_other_type = |other: &Element| {
                other.type_id != element.type_id && !other.type_id.is_unresolved() && !element.type_id.is_unresolved()
            };
            let rival = previous.filter(|other| {
                other.name == element.name
                    && (has_other_type(other) || !components.has_same_alternatives(other, element))
            });
            if let Some(rival) = rival.or_else(|| global_rival(element)) {
                let (first, second) = (rival.origin.min(element.origin), rival.origin.max(element.origin));
                let message = format!("{} has two different types in one content model", components.tag(element.name));
                let error = components.error(second, codes::INCONSISTENT_ELEMENTS, "cos-element-consistent", message);
                let error = error.with_help("give both declarations the same named type");
                self.findings.push(error.with_related("the other declaration", components.sources.location(first)));
                return false;
            }
            previous = Some(element);
        }
        true
    }
}
