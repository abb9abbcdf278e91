//! Finds the assertions that name what their type cannot hold. Such a test is legal, and mostly holds whatever the document says.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_xpath::PathStep;

use super::selectors::{Explorer, Reach};
use crate::components::{NameId, NamespaceId, TypeId};
use crate::{codes, phrases};

/// Types that are explored for all assertions of a schema together.
const MOST_EFFORT: usize = 200_000;

impl Explorer<'_> {
    /// A warning for each assertion that has a path which leads nowhere.
    pub(super) fn assertion_warnings(&self) -> Vec<Diagnostic> {
        let (components, mut effort, mut warnings) = (self.components, 0, Vec::new());
        let assertions = |type_id: TypeId| components[type_id].complex().map_or(&[][..], |complex| &complex.assertions);
        // An extension inherits its base's assertions, and may add what they name. Anonymous ones are not among `derived`.
        let mut holders = HashMap::<_, Vec<_>>::new();
        for type_id in components.type_ids() {
            assertions(type_id).iter().for_each(|&test| holders.entry(test).or_default().push(type_id));
        }
        for (test, types) in components.test_ids().filter_map(|test| Some((&components[test], holders.get(&test)?))) {
            let paths = test.expression.iter().flat_map(|expression| expression.named_paths());
            let mut misses = paths.filter_map(|path| self.follow_steps(types.clone(), &path, &mut effort).err());
            if let Some((named, help)) = misses.next() {
                let text = test.text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
                let message = format!("the assertion {} {named}, so that part of it matches nothing", quote(&text));
                let warning =
                    Diagnostic::warning(codes::NEVER_MATCHES, message, components.sources.location(test.origin));
                warnings.push(Diagnostic { help, ..warning });
            }
        }
        warnings
    }

    /// The error says what the path names in vain, and has the help to give.
    fn follow_steps(
        &self,
        mut types: Vec<TypeId>,
        path: &[PathStep],
        effort: &mut usize,
    ) -> Result<(), (String, Option<String>)> {
        let (components, names) = (self.components, &self.components.names);
        for step in path {
            *effort += types.len();
            let (reach, uri, local) = match step {
                _ if *effort > MOST_EFFORT => break,
                PathStep::Child(uri, local) => (self.children_of(&types), uri, local),
                PathStep::Descendant(uri, local) => (self.descendants_of(&types, effort), uri, local),
                PathStep::Attribute(uri, local) => {
                    let is_open =
                        |&one: &TypeId| components[one].complex().is_some_and(|one| one.attribute_wildcard.is_some());
                    if names.find_namespace(uri) == NamespaceId::XSI || types.iter().any(is_open) {
                        break;
                    }
                    let held: Vec<_> =
                        types.iter().flat_map(|&one| components[one].attributes()).map(|one| one.name).collect();
                    return self.require_name(uri, local, &held, &format!("the attribute {}", quote(local)));
                }
                PathStep::Outside => {
                    let help = "an assertion sees only its own element and what is in it: move it to the parent's type";
                    return Err(("looks outside its element".into(), Some(help.into())));
                }
            };
            let (mut elements, wanted) = (reach.elements, names.find(names.find_namespace(uri), local));
            let held: Vec<_> = elements.iter().map(|&element| components[element].name).collect();
            if reach.is_open {
                break;
            }
            self.require_name(uri, local, &held, &format!("<{local}>"))?;
            elements.retain(|&element| Some(components[element].name) == wanted);
            types = self.types(&Reach { elements, is_open: false });
        }
        Ok(())
    }

    fn descendants_of(&self, types: &[TypeId], effort: &mut usize) -> Reach {
        let (mut all, mut seen) = (Reach::default(), HashSet::new());
        let mut level = self.children_of(types);
        while !level.elements.is_empty() && !level.is_open && *effort <= MOST_EFFORT {
            let mut types = self.types(&level);
            *effort += types.len();
            types.retain(|&type_id| seen.insert(type_id));
            all.elements.extend(std::mem::replace(&mut level, self.children_of(&types)).elements);
        }
        Reach { is_open: level.is_open || *effort > MOST_EFFORT, ..all }
    }

    fn require_name(
        &self,
        uri: &str,
        local: &str,
        held: &[NameId],
        shown: &str,
    ) -> Result<(), (String, Option<String>)> {
        let names = &self.components.names;
        let mut namesakes = held.iter().copied().filter(|&name| names.local(name) == local);
        if namesakes.clone().any(|name| names.namespace_uri(name) == uri) {
            return Ok(());
        }
        let help = namesakes.next().map(|meant| {
            let [written, declared] = [uri, names.namespace_uri(meant)].map(phrases::namespace);
            let advice = if uri.is_empty() && shown.starts_with('<') {
                "give it a prefix, or set `xpathDefaultNamespace`"
            } else {
                "check its prefix"
            };
            format!("it names `{local}` in {written}, but that is declared in {declared}: {advice}")
        });
        let meant = || near_miss(local, held.iter().map(|&name| names.local(name)), |local| local);
        Err((
            format!("names {shown}, which cannot be there"),
            help.or_else(|| Some(format!("did you mean `{}`?", meant()?))),
        ))
    }
}
