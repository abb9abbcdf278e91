//! The values that an attribute in an XSD may take: keywords, the names of definitions, files and namespaces.

use std::ops::Range;

use xmlproof_datatypes::Builtin;
use xmlproof_protocol::hints::{Completion, Completions, Kind};
use xmlproof_xsd::components::{Space, XSD_NAMESPACE};
use xmlproof_xsd::vocabulary::{Construct, ValueKind};

use super::index::{Definition, visible};
use super::{Index, Site, glossary};
use crate::offer::{self, qualified};
use crate::spot::item_at;

impl<'a> Site<'a> {
    /// The definitions in `space` that this file may refer to, each with its namespace.
    pub(super) fn definitions(&self, space: Space) -> Vec<(&'a str, &'a Definition)> {
        let own = self.project.iter().find(|index| *index.path == *self.path);
        own.map(|own| visible(self.project, own, space)).unwrap_or_default()
    }

    pub(super) fn values(&self, attribute: &str, value: &Range<usize>) -> Option<Completions> {
        let words = |words: &[&str]| words.iter().copied().map(offer::value).collect::<Vec<_>>();
        let offers = match (self.rule(attribute).map(|rule| rule.kind), attribute, self.own?) {
            (Some(ValueKind::Reference(space) | ValueKind::References(space)), ..) => self.references(space, attribute),
            (Some(ValueKind::Boolean), ..) => words(&["true", "false"]),
            (Some(ValueKind::Count), ..) => words(&["0", "1"]),
            (Some(ValueKind::MaxCount), ..) => words(&["unbounded", "1"]),
            (Some(ValueKind::Keyword(keywords) | ValueKind::NameList(keywords)), ..) => words(keywords),
            (Some(ValueKind::Keywords(keywords)), ..) => words(&[keywords, &["#all"]].concat()),
            (Some(ValueKind::Namespaces), ..) => words(&["##any", "##other", "##targetNamespace", "##local"]),
            (Some(ValueKind::NamespaceList), ..) => words(&["##targetNamespace", "##local"]),
            (_, "xpathDefaultNamespace", _) => words(&["##targetNamespace", "##defaultNamespace", "##local"]),
            (_, "value", Construct::WhiteSpace) => words(&["collapse", "replace", "preserve"]),
            (_, "value", Construct::ExplicitTimezone) => words(&["required", "prohibited", "optional"]),
            (Some(_), "schemaLocation", _) => return Some(self.place.completions(value.clone(), self.files())),
            (Some(_), "namespace", _) => words(&self.namespaces(|index| *index.path != *self.path)),
            _ if attribute.split(':').next() == Some("xmlns") => words(&self.namespaces(|_| true)),
            _ => return None,
        };
        Some(self.place.completions(item_at(self.place.text, value, self.place.cursor), offers))
    }

    fn references(&self, space: Space, attribute: &str) -> Vec<Completion> {
        use Construct::{
            ComplexExtension, ComplexRestriction, List, LocalAttribute, SimpleRestriction, TopAttribute, Union,
        };
        let wants_simple = matches!(self.own, Some(TopAttribute | LocalAttribute | SimpleRestriction | List | Union));
        let wants_complex =
            matches!(self.own, Some(ComplexExtension | ComplexRestriction | Construct::TextRestriction));
        let suits = |definition: &Definition| match definition.construct {
            Construct::TopSimpleType => !wants_complex,
            Construct::TopComplexType => !wants_simple,
            Construct::KeyRef => attribute != "refer",
            _ => true,
        };
        let kind = match space {
            Space::Element => Kind::Element,
            Space::Attribute => Kind::Attribute,
            Space::Type => Kind::Type,
            _ => Kind::Value,
        };
        let offer = |namespace: &str, local: &str| {
            Some(Completion { kind, ..offer::value(&qualified(self.place.prefix_for(namespace)?, local)) })
        };
        let definitions = self.definitions(space).into_iter().filter(|(_, definition)| suits(definition));
        let mut offers: Vec<_> = definitions
            .filter_map(|(namespace, definition)| {
                Some(Completion { detail: definition.construct.tag().into(), ..offer(namespace, &definition.name)? })
            })
            .collect();
        if space == Space::Type {
            // The two `any` types come first among the built-in ones, and are the least wanted.
            let (vague, builtins) = Builtin::ALL.split_at(2);
            offers.extend(builtins.iter().chain(vague).filter(|_| !wants_complex).filter_map(|&builtin| {
                let description = Some(glossary::builtin(builtin));
                Some(Completion { detail: "built in".into(), description, ..offer(XSD_NAMESPACE, builtin.name())? })
            }));
            offers.extend(offer(XSD_NAMESPACE, "anyType").filter(|_| !wants_simple));
        }
        offers
    }

    /// The other files of the project that the cursor's tag could bring in.
    fn files(&self) -> Vec<Completion> {
        let (tag, root) = (self.place.tag.as_ref(), self.place.ancestors.first());
        let own = root.and_then(|root| root.attribute("", "targetNamespace")).unwrap_or_default();
        let imported = tag.and_then(|tag| tag.attribute("", "namespace")).filter(|uri| !uri.is_empty());
        let suits = |index: &&&Index| match self.own {
            _ if *index.path == *self.path => false,
            Some(Construct::Import) => imported.map_or(index.namespace != own, |uri| index.namespace == uri),
            _ => index.namespace == own || index.namespace.is_empty(),
        };
        let offer = |index: &&Index| Completion {
            detail: index.namespace.clone(),
            ..offer::value(&relative(self.path, &index.path))
        };
        self.project.iter().filter(suits).map(offer).collect()
    }

    fn namespaces(&self, counts: impl Fn(&Index) -> bool) -> Vec<&str> {
        let files = self.project.iter().filter(|index| counts(index) && !index.namespace.is_empty());
        let mut seen = hashbrown::HashSet::new();
        files.map(|index| index.namespace.as_str()).filter(|uri| seen.insert(*uri)).collect()
    }
}

/// The `schemaLocation` that leads from the file `from` to the file `to`.
fn relative(from: &str, to: &str) -> String {
    let folders = || from.split_inclusive('/').filter(|segment| segment.ends_with('/'));
    let shared = folders().zip(to.split_inclusive('/')).take_while(|(one, other)| one == other).count();
    let path = "../".repeat(folders().count() - shared) + &to.split_inclusive('/').skip(shared).collect::<String>();
    path.replace('%', "%25").replace(' ', "%20")
}
