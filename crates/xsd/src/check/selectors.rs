//! Warns of selectors, fields and assertions that can match nothing. Such a constraint is legal, and silently checks nothing.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::{count, near_miss, quote};

use super::Checker;
use crate::components::{Components, Content, ElementId, NameId, NameTest, Path, Paths, Term, TypeId};
use crate::{codes, phrases};

/// A schema that forgets its prefix forgets it in every path, and its users need not read that a hundred times.
const MOST_WARNINGS: usize = 5;

/// The elements that can stand somewhere.
#[derive(Clone, Default)]
pub(super) struct Reach {
    pub elements: Vec<ElementId>,
    /// Whether a wildcard admits others too.
    pub is_open: bool,
}

pub(super) struct Explorer<'a> {
    pub components: &'a Components,
    /// The types derived from each type, which `xsi:type` may choose in its place.
    derived: HashMap<TypeId, Vec<TypeId>>,
    /// Every name that some element or attribute is declared with.
    declared: HashSet<NameId>,
}

impl Checker<'_> {
    pub(super) fn check_selectors(&mut self) {
        let components = self.components;
        if components.constraints.is_empty() && components.tests.is_empty() {
            return;
        }
        let names =
            components.elements.iter().map(|one| one.name).chain(components.attributes.iter().map(|one| one.name));
        let mut explorer = Explorer { components, derived: HashMap::new(), declared: names.collect() };
        for type_id in components.type_ids().filter(|&one| one != TypeId::ANY && components[one].name.is_some()) {
            explorer.derived.entry(components[type_id].base).or_default().push(type_id);
        }
        let mut warnings = explorer.assertion_warnings();
        for element in components.element_ids() {
            let scope = Reach { elements: vec![element], is_open: false };
            for constraint in components[element].constraints.iter().map(|&constraint| &components[constraint]) {
                let misses = match explorer.follow_all(&scope, &constraint.selector) {
                    Ok(selected) => constraint
                        .fields
                        .iter()
                        .filter_map(|field| Some((field, explorer.follow_all(&selected, field).err()?)))
                        .collect(),
                    Err(help) => vec![(&constraint.selector, help)],
                };
                for (paths, help) in misses {
                    let message = format!(
                        "{} can match nothing, so {} has no values to check",
                        quote(&paths.text),
                        components.quoted(constraint.name)
                    );
                    let warning =
                        Diagnostic::warning(codes::NEVER_MATCHES, message, components.sources.location(paths.origin));
                    warnings.push(Diagnostic { help, ..warning });
                }
            }
        }
        let further = warnings.len().saturating_sub(MOST_WARNINGS);
        warnings.truncate(MOST_WARNINGS);
        if let Some(last) = warnings.last_mut().filter(|_| further > 0) {
            last.message += &format!("; the same goes for {}", count(further as u64, "more path"));
        }
        warnings.into_iter().for_each(|warning| self.findings.push(warning));
    }
}

impl Explorer<'_> {
    /// What the paths can reach. If that is nothing, the error is the help to give.
    fn follow_all(&self, from: &Reach, paths: &Paths) -> Result<Reach, Option<String>> {
        let (mut all, mut help, mut is_hit) = (Reach::default(), None, false);
        for path in &paths.branches {
            match self.follow(from, path) {
                Ok(reach) => {
                    (is_hit, all.is_open) = (true, all.is_open || reach.is_open);
                    all.elements.extend(reach.elements);
                }
                Err(advice) => help = help.or(advice),
            }
        }
        if is_hit { Ok(all) } else { Err(help) }
    }

    fn follow(&self, from: &Reach, path: &Path) -> Result<Reach, Option<String>> {
        let components = self.components;
        let anything = Reach { elements: Vec::new(), is_open: true };
        if path.is_deep || from.is_open {
            // Exploring every descendant would cost more than compiling, so only names that exist nowhere are caught.
            let is_unknown = |test: &&NameTest| matches!(test, NameTest::Name(name) if !self.declared.contains(name));
            let advice = path
                .steps
                .iter()
                .chain(&path.attribute)
                .find(is_unknown)
                .and_then(|test| self.namespace_advice(*test, self.declared.iter().copied()));
            return advice.map_or(Ok(anything), |advice| Err(Some(advice)));
        }
        let mut reach = from.clone();
        for &test in &path.steps {
            reach = self.children_of(&self.types(&reach));
            let names: Vec<NameId> = reach.elements.iter().map(|&element| components[element].name).collect();
            if reach.is_open {
                return Ok(anything);
            }
            self.require_match(test, &names)?;
            reach.elements.retain(|&element| test.matches(components.names.symbol_of(components[element].name)));
        }
        let types = || self.types(&reach).into_iter().map(|type_id| &components[type_id]);
        if let Some(test) = path
            .attribute
            .filter(|_| !types().any(|one| one.complex().is_some_and(|one| one.attribute_wildcard.is_some())))
        {
            let own = types().flat_map(|one| one.attributes()).map(|one| one.name);
            self.require_match(
                test,
                &own.chain(components.attributes.iter().filter(|one| one.origin.is_none()).map(|one| one.name))
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(reach)
    }

    fn require_match(&self, test: NameTest, candidates: &[NameId]) -> Result<(), Option<String>> {
        let names = &self.components.names;
        if candidates.iter().any(|&name| test.matches(names.symbol_of(name))) {
            return Ok(());
        }
        let NameTest::Name(written) = test else { return Err(None) };
        let meant = || near_miss(names.local(written), candidates.iter().map(|&name| names.local(name)), |local| local);
        Err(self
            .namespace_advice(test, candidates.iter().copied())
            .or_else(|| Some(format!("did you mean `{}`?", meant()?))))
    }

    fn namespace_advice(&self, test: NameTest, candidates: impl Iterator<Item = NameId>) -> Option<String> {
        let (names, NameTest::Name(written)) = (&self.components.names, test) else { return None };
        let meant = candidates.filter(|&name| names.local(name) == names.local(written)).min()?;
        let [written_in, meant_in] = [written, meant].map(|name| phrases::namespace(names.namespace_uri(name)));
        Some(format!(
            "the path names `{}` in {written_in}, but it is declared in {meant_in}: check its prefix",
            names.local(meant)
        ))
    }

    pub fn types(&self, reach: &Reach) -> Vec<TypeId> {
        let elements = reach.elements.iter().map(|&element| &self.components[element]);
        let mut types: Vec<_> =
            elements.flat_map(|one| one.alternatives.iter().map(|one| one.type_id).chain([one.type_id])).collect();
        tiny_sort::stable::sort(&mut types);
        types.dedup();
        let mut next = 0;
        while let Some(type_id) = types.get(next) {
            types.extend(self.derived.get(type_id).into_iter().flatten());
            next += 1;
        }
        types
    }

    pub fn children_of(&self, parents: &[TypeId]) -> Reach {
        let components = self.components;
        let mut children = Reach::default();
        for &type_id in parents {
            let Content::Elements(content) = components.content(type_id) else { continue };
            children.is_open |= content.open.is_some();
            for leaf in components.leaves(content.particle) {
                match leaf.term {
                    Term::Element(head) => children.elements.extend(components.stand_ins(head)),
                    _ => children.is_open = true,
                }
            }
        }
        children
    }
}
