//! Complex type definitions, and the content that they inherit (XSD 1.1 Structures, 3.4.2).

use super::{Builder, Site};
use crate::codes;
use crate::components::{
    ComplexType, Compositor, Content, Derivations, ElementContent, Occurs, OpenContent, Origin, Particle, Term, Type,
    TypeId, TypeKind,
};
use crate::vocabulary::Construct::{
    self, All, Assert, Choice, ComplexContent, ComplexExtension, DefaultOpenContent, GroupRef, LocalSimpleType,
    OpenAny, Sequence, SimpleContent, TextExtension,
};

/// How a complex type is derived.
#[derive(Clone, Copy)]
pub(super) struct Derivation<'a> {
    /// The `xs:complexType`.
    pub definition: Site<'a>,
    /// The `xs:extension` or `xs:restriction`, or else the definition itself.
    pub body: Site<'a>,
    pub base: TypeId,
    /// Where the base is named.
    pub origin: Origin,
    pub is_extension: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn build_complex_type(&mut self, type_id: TypeId, site: Site<'a>) {
        let damage = self.damage;
        let wrapper = site.child(&[SimpleContent, ComplexContent]);
        let Some(body) = wrapper.map_or(Some(site), |wrapper| wrapper.children().next()) else { return };
        let (base, origin) = match body.value("base") {
            Some(name) => (self.base_type(type_id, body, name), name.origin),
            None => (if wrapper.is_some() { TypeId::UNRESOLVED } else { TypeId::ANY }, site.origin()),
        };
        let is_extension = matches!(body.construct(), TextExtension | ComplexExtension);
        let derivation = Derivation { definition: site, body, base, origin, is_extension };
        let (method, verb) =
            if is_extension { (Derivations::EXTENSION, "extended") } else { (Derivations::RESTRICTION, "restricted") };
        if self.components[base].complex().is_some() || (is_extension && self.components.is_1_1()) {
            self.check_finality(base, method, verb, origin);
        }

        let is_mixed = self.is_mixed(site, wrapper);
        let content = match wrapper.map(|wrapper| wrapper.construct()) {
            Some(SimpleContent) => Content::Simple(self.text_type(derivation).unwrap_or(TypeId::UNRESOLVED_SIMPLE)),
            _ => self.element_content(derivation, is_mixed),
        };
        let (attributes, attribute_wildcard) = self.type_attributes(derivation);
        let mut assertions = self.components[base].complex().map_or(Vec::new(), |base| base.assertions.clone());
        assertions.extend(body.children_of(&[Assert]).filter_map(|assert| self.add_test(assert)));
        let is_abstract = site.flag("abstract") == Some(true);
        let block = site.derivations("block", "blockDefault", Derivations::EXTENSION.with(Derivations::RESTRICTION));

        let built = &mut self.components[type_id];
        (built.base, built.method) = (base, method);
        built.kind =
            TypeKind::Complex(ComplexType { is_abstract, block, attributes, attribute_wildcard, content, assertions });
        self.check_redefined_type(type_id, site);
        self.damage += usize::from(body.is_damaged());
        if self.damage == damage && !is_extension && base != TypeId::ANY && !base.is_unresolved() {
            self.pending.restrictions.push((type_id, origin));
        }
    }

    fn is_mixed(&mut self, site: Site<'a>, wrapper: Option<Site<'a>>) -> bool {
        let (outer, inner) = (site.flag("mixed"), wrapper.and_then(|wrapper| wrapper.flag("mixed")));
        match wrapper.filter(|_| self.components.is_1_1()) {
            Some(wrapper) if wrapper.construct() == SimpleContent && outer == Some(true) => {
                self.contradiction(wrapper, "src-ct.1", "a type with simple content cannot be mixed");
            }
            Some(wrapper) if outer.zip(inner).is_some_and(|(outer, inner)| outer != inner) => {
                self.contradiction(wrapper, "src-ct.5", "`mixed` here contradicts `mixed` on the type");
            }
            _ => {}
        }
        inner.or(outer) == Some(true)
    }

    fn refuse_base(&mut self, derivation: Derivation<'a>, rule: &'static str, reason: &str) {
        if !derivation.base.is_unresolved() {
            let message = format!("{} {reason}", self.components.type_phrase(derivation.base));
            self.report(derivation.origin, codes::INVALID_DERIVATION, rule, message);
        }
    }

    /// The type of the text of a type with `xs:simpleContent`.
    fn text_type(&mut self, derivation: Derivation<'a>) -> Option<TypeId> {
        let Derivation { body, base, is_extension, .. } = derivation;
        let inline = body.child(&[LocalSimpleType]).map(|inline| self.inline_simple_type(inline));
        let is_optional =
            |content: &ElementContent| content.is_mixed && self.components.is_emptiable(&content.particle);
        let restricted = match self.components.content(base) {
            Content::Simple(text) if is_extension => return Some(text),
            Content::Simple(text) if text != base => Ok(inline.unwrap_or(text)),
            Content::Simple(_) => Err("is a simple type, which simple content can extend but not restrict"),
            Content::Elements(content) if !is_extension && is_optional(&content) => {
                inline.ok_or("has mixed content: to restrict that to a value, give an <xs:simpleType> child")
            }
            _ => Err("does not have simple content: use <xs:complexContent>"),
        };
        let restricted = restricted.map_err(|reason| self.refuse_base(derivation, "src-ct.2", reason)).ok()?;
        if restricted.is_unresolved() || self.components[restricted].base.is_unresolved() {
            return None;
        }
        if self.components.is_1_1() {
            self.refuse_special(restricted, "restricted", derivation.origin)?;
        }
        let kind = TypeKind::Simple(self.apply_facets(restricted, body)?);
        let (method, finality) = (Derivations::RESTRICTION, Derivations::NONE);
        Some(self.components.add(Type {
            name: None,
            base: restricted,
            method,
            finality,
            kind,
            origin: Some(body.origin()),
        }))
    }

    /// The particle that the body writes, unless the specification counts it as empty.
    fn own_particle(&mut self, body: Site<'a>) -> Option<Particle> {
        let site = body.child(&[Sequence, Choice, All, GroupRef])?;
        let particle = self.particle(site, None)?;
        let is_bare = site.construct() != GroupRef && site.children().next().is_none();
        (!is_bare || (site.construct() == Choice && particle.occurs.min > 0)).then_some(particle)
    }

    fn particle_of(&mut self, compositor: Compositor, particles: Vec<Particle>, origin: Origin) -> Particle {
        let group = self.add_group(compositor, particles, Some(origin));
        Particle { occurs: Occurs::ONCE, term: Term::Group(group), origin: Some(origin) }
    }

    fn element_content(&mut self, derivation: Derivation<'a>, is_mixed: bool) -> Content {
        let Derivation { body, base, is_extension, .. } = derivation;
        if self.components[base].simple().is_some() {
            self.refuse_base(derivation, "src-ct.1", "is a simple type: use <xs:simpleContent>");
        }
        // The schema for schemas asks this of a restriction alone.
        if let Some(open) =
            body.child(&[Construct::OpenContent]).filter(|_| body.construct() == Construct::ComplexRestriction)
            && body.child(&[Sequence, Choice, All, GroupRef]).is_none()
            && !body.is_damaged()
        {
            let message = "in a restriction, <xs:openContent> must be followed by a particle, if only `<xs:sequence/>`";
            self.report(open.origin(), codes::SCHEMA_SYNTAX, "s4s-elt-must-match", message.into());
        }
        let own = self.own_particle(body);
        let inherited =
            if is_extension && !base.is_unresolved() { self.components.content(base) } else { Content::Empty };
        let content = match (inherited, own) {
            (Content::Elements(inherited), _) if own.is_some() || is_mixed => {
                if inherited.is_mixed != is_mixed {
                    let reason = if is_mixed {
                        "is not mixed, so its extension cannot be"
                    } else {
                        "is mixed, so its extension must be too"
                    };
                    self.refuse_base(derivation, "cos-ct-extends.1.4.3.2.2.1", reason);
                }
                let particle =
                    own.map_or(inherited.particle, |own| self.extended_particle(derivation, inherited.particle, own));
                Content::Elements(ElementContent { particle, is_mixed, ..inherited })
            }
            (Content::Elements(_) | Content::Empty, None) if !is_mixed => inherited,
            (Content::Simple(_), None) if !is_mixed && !self.components.is_1_1() => inherited,
            _ => {
                if matches!(inherited, Content::Simple(text) if text != base) {
                    self.refuse_base(
                        derivation,
                        "cos-ct-extends.1.4",
                        "has simple content: extend it with <xs:simpleContent>",
                    );
                }
                let particle = own.unwrap_or_else(|| self.particle_of(Compositor::Sequence, Vec::new(), body.origin()));
                Content::Elements(ElementContent { particle, is_mixed, open: None })
            }
        };
        self.with_open_content(derivation, content)
    }

    fn extended_particle(&mut self, derivation: Derivation<'a>, inherited: Particle, own: Particle) -> Particle {
        let origin = derivation.body.origin();
        let all_of = |particle: Particle| match particle.term {
            Term::Group(group) if self.components[group].compositor == Compositor::All => {
                Some(&self.components[group].particles)
            }
            _ => None,
        };
        match (all_of(inherited), all_of(own)) {
            (None, None) => {}
            (Some(first), Some(second)) if self.components.is_1_1() => {
                let merged = [first.as_slice(), second].concat();
                if inherited.occurs != own.occurs {
                    self.refuse_base(derivation, "cos-particle-extend.3.1", "has an <xs:all> with another `minOccurs`");
                }
                return Particle { occurs: own.occurs, ..self.particle_of(Compositor::All, merged, origin) };
            }
            (Some(_), _) => self.refuse_base(
                derivation,
                "cos-all-limited",
                "is an <xs:all>: only XSD 1.1 can add to that, with another <xs:all>",
            ),
            (None, Some(_)) => self.refuse_base(
                derivation,
                "cos-all-limited",
                "has ordered content, to which an <xs:all> cannot be added",
            ),
        }
        self.particle_of(Compositor::Sequence, vec![inherited, own], origin)
    }

    /// Adds the type's own open content, or the schema's default, to any that `content` has inherited.
    fn with_open_content(&mut self, derivation: Derivation<'a>, content: Content) -> Content {
        let body = derivation.body;
        let applies =
            |default: &Site| !matches!(content, Content::Empty) || default.flag("appliesToEmpty") == Some(true);
        let default = || self.default_open_content(body).filter(applies);
        let Some(site) =
            self.components.is_1_1().then(|| body.child(&[Construct::OpenContent]).or_else(default)).flatten()
        else {
            return content;
        };
        let (mode, any) = (site.text("mode"), site.child(&[OpenAny]));
        if (mode == Some("none")) == any.is_some() {
            self.contradiction(
                site,
                "src-ct.3",
                "open content needs an <xs:any> unless its mode is `none`, and then has none",
            );
        }
        let Some(mut wildcard) = any.map(|any| self.wildcard(any)) else { return content };
        let is_suffix = mode == Some("suffix");
        let closed = match content {
            Content::Elements(closed) => closed,
            _ => ElementContent {
                particle: self.particle_of(Compositor::Sequence, Vec::new(), body.origin()),
                is_mixed: false,
                open: None,
            },
        };
        if let Some(inherited) = closed.open {
            wildcard = wildcard.union(&self.components[inherited.wildcard], &self.components.names);
            if is_suffix && !inherited.is_suffix {
                self.refuse_base(
                    derivation,
                    "cos-ct-extends.1.4.3.2.2.3",
                    "interleaves its open content, so its extension must too",
                );
            }
        }
        Content::Elements(ElementContent {
            open: Some(OpenContent { wildcard: self.components.add(wildcard), is_suffix }),
            ..closed
        })
    }

    fn default_open_content(&self, site: Site<'a>) -> Option<Site<'a>> {
        site.at(site.schema)
            .children()
            .take_while(|child| child.construct().defines().is_none())
            .find(|child| child.construct() == DefaultOpenContent)
    }

    /// Checks a document's defaults, also when no type uses them.
    pub(super) fn check_defaults(&mut self, schema: Site<'a>) {
        if let Some(name) = schema.value("defaultAttributes") {
            self.resolve(schema, crate::components::Space::AttributeGroup, name);
        }
        if let Some(any) = self.default_open_content(schema).and_then(|open| open.child(&[OpenAny])) {
            self.wildcard(any);
        }
    }
}
