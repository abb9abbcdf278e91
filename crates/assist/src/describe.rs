//! What a schema says of its components, in words. Hover, completion and the diagram all show these.

use xmlproof_datatypes::{Datatype, FacetKind};
use xmlproof_diagnostics::wording::one_of;
use xmlproof_protocol::hints::Description;
use xmlproof_xsd::components::{
    AttributeId, AttributeUse, Components, Content, Derivations, ElementId, NameId, NamespaceId, NamespaceSet, Origin,
    Particle, Process, Term, TypeId, ValueConstraint, Variety, WildcardId,
};

/// Documentation is cut after so many characters. The rest is at the declaration.
const DOCUMENTATION_CHARACTERS: usize = 1_200;

/// Adds a fact to a description.
pub(crate) fn note(description: &mut Description, name: &str, value: impl Into<String>) {
    description.facts.push((name.into(), value.into()));
}

pub(crate) fn titled(title: String, documentation: Option<&str>) -> Description {
    let documentation = documentation.map(|text| match text.char_indices().nth(DOCUMENTATION_CHARACTERS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    });
    Description { title, documentation, facts: Vec::new() }
}

/// The facets and an example of a simple type.
pub(crate) fn note_values(description: &mut Description, datatype: &Datatype) {
    let facets = datatype.facets().written();
    for alike in facets.chunk_by(|one, other| one.0 == other.0 && one.0 == FacetKind::Enumeration) {
        note(description, alike[0].0.name(), one_of(alike.iter().map(|(_, value)| value.clone())));
    }
    let shows_itself = datatype.facets().enumeration.is_some() || datatype.accepts_everything();
    if !shows_itself && let Some(example) = datatype.example() {
        note(description, "example", example);
    }
}

/// Words for the components of one schema.
#[derive(Clone, Copy)]
pub(crate) struct Describer<'s>(pub &'s Components);

impl<'s> Describer<'s> {
    /// The documentation at the first of `origins` that has any.
    pub fn documentation(self, origins: &[Option<Origin>]) -> Option<&'s str> {
        origins.iter().flatten().find_map(|&origin| self.0.sources.documentation(origin))
    }

    /// A local name; one of XML Schema's own has its usual prefix.
    pub fn name(self, name: NameId) -> String {
        let prefix = match self.0.names.namespace(name) {
            NamespaceId::XSD => "xs:",
            NamespaceId::XSI => "xsi:",
            NamespaceId::XML => "xml:",
            _ => "",
        };
        format!("{prefix}{}", self.0.names.local(name))
    }

    /// The name of a type. An anonymous one goes by what it derives from, or else is empty.
    pub fn type_name(self, type_id: TypeId) -> String {
        let named = self.0.ancestry(type_id).find_map(|ancestor| Some((ancestor, self.0[ancestor].name?)));
        match (named, self.0[type_id].simple().map(|simple| &simple.variety)) {
            (Some((ancestor, name)), _) if ancestor == type_id => self.name(name),
            (Some((TypeId::ANY_SIMPLE, _)), Some(Variety::List(_))) => "list".into(),
            (Some((TypeId::ANY_SIMPLE, _)), Some(Variety::Union(_))) => "union".into(),
            (Some((TypeId::ANY, _)) | None, _) => String::new(),
            (Some((_, name)), _) => self.name(name),
        }
    }

    /// An element, as `particle` uses it and with the type that it has there.
    pub fn element(self, id: ElementId, spelling: &str, particle: Option<&Particle>, type_id: TypeId) -> Description {
        let element = &self.0[id];
        let reference = particle.filter(|particle| particle.term == Term::Element(id));
        let origins = [reference.and_then(|particle| particle.origin), Some(element.origin), self.0[type_id].origin];
        let mut description = titled(format!("<{spelling}>"), self.documentation(&origins));
        self.note_type_name(&mut description, type_id);
        if let Some(particle) = particle {
            note(&mut description, "occurs", particle.occurs.to_string());
        }
        note_constraint(&mut description, element.value.as_deref());
        for (flag, is_set) in [("nillable", element.is_nillable), ("abstract", element.is_abstract)] {
            if is_set {
                note(&mut description, flag, "yes");
            }
        }
        self.note_rules(&mut description, type_id);
        self.note_namespace(&mut description, element.name);
        description
    }

    /// An attribute, as a type uses it unless a wildcard admits it.
    pub fn attribute(self, id: AttributeId, spelling: &str, used: Option<&AttributeUse>) -> Description {
        let attribute = &self.0[id];
        let origins = [used.map(|used| used.origin), attribute.origin, self.0[attribute.type_id].origin];
        let mut description = titled(format!("@{spelling}"), self.documentation(&origins));
        self.note_type_name(&mut description, attribute.type_id);
        if let Some(used) = used {
            note(&mut description, "use", if used.is_required { "required" } else { "optional" });
        }
        note_constraint(&mut description, used.map_or(&attribute.value, |used| &used.value).as_deref());
        self.note_rules(&mut description, attribute.type_id);
        description
    }

    pub fn named_type(self, id: TypeId) -> Description {
        let definition = &self.0[id];
        let mut description = titled(self.type_name(id), self.documentation(&[definition.origin]));
        if ![TypeId::ANY, TypeId::ANY_SIMPLE].contains(&definition.base) {
            let verb = if definition.method == Derivations::EXTENSION { "extends" } else { "restricts" };
            note(&mut description, verb, self.type_name(definition.base));
        }
        self.note_rules(&mut description, id);
        definition.name.into_iter().for_each(|name| self.note_namespace(&mut description, name));
        description
    }

    pub fn wildcard(self, id: WildcardId, title: &str) -> Description {
        let wildcard = &self.0[id];
        let mut description = titled(title.into(), self.documentation(&[wildcard.origin]));
        let listed = one_of(wildcard.namespaces.listed().iter().map(|&namespace| match namespace {
            NamespaceId::NONE => "no namespace".into(),
            _ => self.0.names.uri(namespace).into(),
        }));
        match wildcard.namespaces {
            NamespaceSet::Only(_) => note(&mut description, "in", listed),
            NamespaceSet::Not(_) if listed.is_empty() => note(&mut description, "in", "any namespace"),
            NamespaceSet::Not(_) => note(&mut description, "not in", listed),
        }
        let checked = match wildcard.process {
            Process::Skip => "never",
            Process::Lax => "if it is declared",
            Process::Strict => "always, so it must be declared",
        };
        note(&mut description, "checked", checked);
        description
    }

    /// The name of a type, and the built-in type of its values.
    fn note_type_name(self, description: &mut Description, type_id: TypeId) {
        let name = self.type_name(type_id);
        let builtin = self.0.datatype(type_id).map(|datatype| datatype.nearest_builtin());
        match builtin.filter(|builtin| builtin.base().is_some()).map(|builtin| builtin.to_string()) {
            Some(builtin) if builtin != name => note(description, "type", format!("{name} ({builtin})")),
            _ if name.is_empty() => {}
            _ => note(description, "type", name),
        }
    }

    fn note_rules(self, description: &mut Description, type_id: TypeId) {
        if let Content::Simple(simple) = self.0.content(type_id) {
            match self.0[simple].simple().map(|simple| &simple.variety) {
                Some(Variety::List(item)) => note(description, "list of", self.type_name(*item)),
                Some(Variety::Union(members)) => {
                    note(description, "union of", one_of(members.iter().map(|&member| self.type_name(member))));
                }
                _ => {}
            }
        }
        self.0.datatype(type_id).into_iter().for_each(|datatype| note_values(description, datatype));
        for &test in self.0[type_id].complex().iter().flat_map(|complex| &complex.assertions) {
            note(description, "assert", &*self.0[test].text);
        }
    }

    fn note_namespace(self, description: &mut Description, name: NameId) {
        if self.0.names.namespace(name) != NamespaceId::NONE {
            note(description, "namespace", self.0.names.namespace_uri(name));
        }
    }
}

fn note_constraint(description: &mut Description, constraint: Option<&ValueConstraint>) {
    if let Some(constraint) = constraint {
        note(description, if constraint.is_fixed { "fixed" } else { "default" }, &*constraint.text);
    }
}
