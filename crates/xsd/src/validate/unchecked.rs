//! Keeps count of the content that was let through unchecked, and words one warning for each of its namespaces.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{all_of, near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics};
use xmlproof_xml::{Attribute, Context, StartTag, split_qname};

use super::plan::Plan;
use super::report::{Spot, Wording};
use super::run::Run;
use crate::components::{NameId, NamespaceId, Process, Space, WildcardId};
use crate::{codes, phrases};

/// So many namespaces of a document get a warning each. The rest share one.
const MOST_NAMESPACES: usize = 100;
/// So many different names of a document are compared with those of the schema.
const MOST_COMPARED: usize = 200;

/// Why something was not checked.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Wildcard(WildcardId),
    InEnvelope,
}

/// One unchecked element or attribute.
struct Item<'a> {
    space: Space,
    uri: &'a str,
    qualified: &'a str,
    spot: Spot,
    reason: Reason,
    /// The type whose wildcard admitted it.
    holder: Option<&'a Plan>,
}

/// The unchecked content of one namespace.
struct Tally {
    /// At its first near miss, or else its first item. Its message is only that item's name so far.
    warning: Diagnostic,
    shown: Space,
    has_near_miss: bool,
    elements: u64,
    attributes: u64,
    compared: HashSet<Box<str>>,
}

#[derive(Default)]
pub(super) struct Unchecked {
    tallies: HashMap<String, Tally>,
    /// Stands for all namespaces past the limit.
    rest: Option<Tally>,
    compared: usize,
}

impl Unchecked {
    /// Adds the warnings, whatever the number of errors, and is then ready for another document.
    pub fn finish(&mut self, diagnostics: &mut Diagnostics) {
        if self.tallies.is_empty() {
            return;
        }
        let named = self.tallies.drain().map(|(uri, tally)| (phrases::namespace(&uri), tally));
        for (namespace, tally) in named.chain(self.rest.take().map(|rest| ("further namespaces".into(), rest))) {
            let others =
                [(tally.elements, Space::Element, "element"), (tally.attributes, Space::Attribute, "attribute")];
            let others = others.into_iter().filter_map(|(number, space, noun)| {
                let (number, more) = if space == tally.shown { (number - 1, "more ") } else { (number, "") };
                (number > 0).then(|| format!("{number} {more}{noun}{}", if number == 1 { "" } else { "s" }))
            });
            let subject = all_of([tally.warning.message.clone()].into_iter().chain(others));
            let verb = if tally.elements + tally.attributes == 1 { "was" } else { "were" };
            let message = format!("{subject} in {namespace} {verb} not checked");
            diagnostics.kept.push(Diagnostic { message, ..tally.warning });
        }
        self.compared = 0;
    }
}

/// The words of a namespace name, without the numbers and marks in which its versions differ.
fn stem(uri: &str) -> String {
    let words = uri.split(|character: char| !character.is_alphabetic()).map(str::to_lowercase);
    words
        .filter(|word| !matches!(&**word, "" | "v" | "version" | "http" | "https" | "www"))
        .collect::<Vec<_>>()
        .join(" ")
}

impl Wording<'_> {
    /// Help that names what the schema has in place of an unchecked item, if something is close.
    fn near_miss_of(self, item: &Item) -> Option<String> {
        let (components, names, local) = (self.components, &self.components.names, split_qname(item.qualified).1);
        let is_element = item.space == Space::Element;
        let own: Vec<NameId> = match item.holder {
            Some(plan) if is_element => plan.model.elements().map(|(_, one)| components[one].name).collect(),
            Some(plan) => components[plan.type_id].attributes().iter().map(|one| one.name).collect(),
            None => Vec::new(),
        };
        let shown = |name| if is_element { self.tag(name) } else { quote(&self.attribute_name(name)) };
        let namespace = names.find_namespace(item.uri);
        let global = |namespace| {
            names.find(namespace, local).filter(|&name| components.globals.contains_key(&(item.space, name)))
        };
        if let Some(&name) = own.iter().find(|&&name| Some(name) == names.find(namespace, local)) {
            return Some(format!(
                "{} is declared for another place in its parent, so only a wildcard admits it here",
                shown(name)
            ));
        } else if global(namespace).is_some() {
            return None;
        }
        let globals = components.global_names(item.space).into_iter().map(|(name, _)| name);
        let neighbours = own.iter().copied().chain(globals).filter(|&name| names.namespace(name) == namespace);
        if let Some((meant, _)) = near_miss(local, neighbours.map(|name| (name, names.local(name))), |(_, local)| local)
        {
            return Some(format!("did you mean {}?", shown(meant)));
        }
        let own_stem = stem(item.uri);
        let is_version = |other: NamespaceId| !own_stem.is_empty() && stem(names.uri(other)) == own_stem;
        let is_alike = |other: NamespaceId| {
            item.uri.is_empty() || near_miss(&own_stem, [stem(names.uri(other))], |stem| stem).is_some()
        };
        let others = || components.target_namespaces.iter().copied().filter(|&other| other != namespace);
        let namesakes =
            own.iter().copied().filter(|&name| names.local(name) == local).chain(others().filter_map(global));
        let namesake = namesakes.map(|name| names.namespace(name)).find(|&other| is_version(other) || is_alike(other));
        let namesake = namesake.map(|other| {
            format!("the schema declares {} in {}: was that meant?", quote(local), phrases::namespace(names.uri(other)))
        });
        namesake.or_else(|| {
            let other =
                others().find(|&other| is_version(other) && !components.target_namespaces.contains(&namespace))?;
            Some(format!(
                "the schema is for {}, which may be another version of it",
                phrases::namespace(names.uri(other))
            ))
        })
    }

    fn unchecked(self, item: &Item, near_miss: Option<String>) -> Diagnostic {
        let components = self.components;
        let wildcard = if let Reason::Wildcard(wildcard) = item.reason { Some(&components[wildcard]) } else { None };
        let is_covered = components.target_namespaces.contains(&components.names.find_namespace(item.uri));
        let help = match wildcard {
            Some(wildcard) if wildcard.process == Process::Skip => "a wildcard of the schema says to skip it",
            Some(wildcard) if wildcard.origin.is_none() => "the type `xs:anyType` allows anything here",
            Some(_) if is_covered || item.uri.is_empty() => {
                "a lax wildcard admits it, and it has no global declaration"
            }
            Some(_) => "a lax wildcard admits it: add the schema of its namespace to check it",
            None => "it is in the envelope: add the schema that declares it to check it",
        };
        let name = match item.space {
            Space::Element => format!("<{}>", item.qualified),
            _ => format!("the attribute {}", quote(item.qualified)),
        };
        let warning = Diagnostic::warning(codes::UNCHECKED_CONTENT, name, self.location(item.spot.range(self.context)));
        let schema_location = wildcard.and_then(|one| one.origin).map(|origin| components.sources.location(origin));
        Diagnostic {
            schema_location,
            ..warning.with_help(near_miss.unwrap_or(help.into())).with_path(self.context.path())
        }
    }
}

impl Run<'_> {
    /// Notes the element that starts. All that it holds counts with it.
    pub(super) fn note_unchecked_element(&mut self, reason: Reason, tag: &StartTag, context: &Context) {
        let (uri, qualified) = (context.namespace_of(&tag.name), tag.name.qualified);
        let holder = self.frames.last().map(|parent| parent.plan);
        self.note_unchecked(
            &Item { space: Space::Element, uri, qualified, spot: Spot::Element, reason, holder },
            context,
        );
    }

    /// Notes the element of an envelope that ends.
    pub(super) fn note_unchecked_wrapper(&mut self, uri: &str, context: &Context) {
        let (qualified, reason) = (context.current().map_or("", |current| current.name()), Reason::InEnvelope);
        self.note_unchecked(
            &Item { space: Space::Element, uri, qualified, spot: Spot::Element, reason, holder: None },
            context,
        );
    }

    pub(super) fn note_unchecked_attribute(&mut self, wildcard: WildcardId, attribute: &Attribute, context: &Context) {
        // Those of an unchecked element count with it, and `xml:lang` and its kin are XML's own.
        let Some(frame) = self.frames.last().filter(|frame| !frame.is_unchecked()) else { return };
        if attribute.name.namespace_id != NamespaceId::XML.0 {
            let item = Item {
                space: Space::Attribute,
                uri: context.namespace_of(&attribute.name),
                qualified: attribute.name.qualified,
                spot: Spot::Near(attribute.name.span),
                reason: Reason::Wildcard(wildcard),
                holder: Some(frame.plan),
            };
            self.note_unchecked(&item, context);
        }
    }

    #[inline(never)]
    fn note_unchecked(&mut self, item: &Item, context: &Context) {
        if context.is_recovered() {
            return;
        }
        let (Unchecked { tallies, rest, compared }, say) =
            (&mut self.unchecked, Wording { components: self.components, context });
        let new = || Tally {
            warning: say.unchecked(item, None),
            shown: item.space,
            has_near_miss: false,
            elements: 0,
            attributes: 0,
            compared: HashSet::new(),
        };
        let tally = if tallies.len() < MOST_NAMESPACES || tallies.contains_key(item.uri) {
            tallies.entry_ref(item.uri).or_insert_with(new)
        } else {
            rest.get_or_insert_with(new)
        };
        *if item.space == Space::Element { &mut tally.elements } else { &mut tally.attributes } += 1;
        if !tally.has_near_miss && *compared < MOST_COMPARED && !tally.compared.contains(item.qualified) {
            *compared += 1;
            tally.compared.insert(item.qualified.into());
            if let Some(help) = say.near_miss_of(item) {
                (tally.warning, tally.shown, tally.has_near_miss) = (say.unchecked(item, Some(help)), item.space, true);
            }
        }
    }
}
