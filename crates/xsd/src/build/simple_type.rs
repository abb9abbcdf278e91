//! Simple type definitions (XSD 1.1 Structures, 3.16.2).

use std::sync::Arc;

use hashbrown::HashMap;
use xmlproof_datatypes::{Builtin, Datatype, FacetKind, FacetSource, Scope};
use xmlproof_diagnostics::{Severity, limits};

use super::{Builder, Site};
use crate::codes;
use crate::components::{Derivations, FacetSite, NameId, Names, Origin, SimpleType, Space, TypeId, TypeKind, Variety};
use crate::vocabulary::Construct::{self, LocalSimpleType};

struct FacetScope<'a> {
    site: Site<'a>,
    names: &'a Names,
    definitions: &'a HashMap<(Space, NameId), usize>,
}

impl Scope for FacetScope<'_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.site.namespace_of(prefix).map(|namespace| self.names.uri(namespace))
    }

    fn has_notation(&self, namespace: &str, local: &str) -> bool {
        let name = self.names.find(self.names.find_namespace(namespace), local);
        name.is_some_and(|name| self.definitions.contains_key(&(Space::Notation, name)))
    }
}

impl<'a> Builder<'a> {
    pub(super) fn inline_simple_type(&mut self, site: Site<'a>) -> TypeId {
        let type_id = self.reserve_type(site, None);
        self.nested(site.origin(), |builder| builder.build_simple_type(type_id, site));
        type_id
    }

    pub(super) fn build_simple_type(&mut self, type_id: TypeId, site: Site<'a>) {
        let built = site.children().next().and_then(|body| match body.construct() {
            Construct::List => Some((TypeId::ANY_SIMPLE, self.list(body)?)),
            Construct::Union => Some((TypeId::ANY_SIMPLE, self.union(body)?)),
            _ => self.restriction(type_id, body),
        });
        if let Some((base, simple)) = built {
            (self.components[type_id].base, self.components[type_id].kind) = (base, TypeKind::Simple(simple));
        }
        let is_final_for_extension = site.text("final").is_some_and(|methods| methods.contains("extension"));
        if is_final_for_extension && !self.components.is_1_1() {
            self.reject(
                site,
                codes::NEEDS_XSD_1_1,
                "s4s-att-invalid-value",
                "in XSD 1.0 a simple type cannot be final for extension".into(),
            );
        }
        self.check_redefined_type(type_id, site);
    }

    /// `type_id` if it is a simple type that resolved. A complex one is reported.
    pub(super) fn require_simple(&mut self, type_id: TypeId, origin: Origin) -> Option<TypeId> {
        let is_simple = self.components[type_id].simple().is_some();
        if !is_simple && !type_id.is_unresolved() {
            let message =
                format!("{} is a complex type, but a simple one is needed here", self.components.type_phrase(type_id));
            self.report(origin, codes::INVALID_DERIVATION, "src-resolve", message);
        }
        is_simple.then_some(type_id)
    }

    /// The datatype of a built type that another simple type is to be made of.
    fn ingredient(&mut self, type_id: TypeId, origin: Origin) -> Option<Arc<Datatype>> {
        let type_id = self.require_simple(type_id, origin)?;
        self.components.datatype(type_id).filter(|_| !self.components[type_id].base.is_unresolved()).cloned()
    }

    /// The one type that `site` names in `attribute` or holds, with where it does so.
    fn named_or_inline(
        &mut self,
        site: Site<'a>,
        attribute: &str,
        derived: Option<TypeId>,
    ) -> Option<(TypeId, Origin)> {
        match (site.value(attribute), site.child(&[LocalSimpleType]), derived) {
            (Some(name), None, Some(derived)) => Some((self.base_type(derived, site, name), name.origin)),
            (Some(name), None, None) => Some((self.built_type(site, name), name.origin)),
            (None, Some(inline), _) => Some((self.inline_simple_type(inline), inline.origin())),
            _ => {
                self.contradiction(
                    site,
                    "src-simple-type",
                    &format!("give either `{attribute}` or an <xs:simpleType> child"),
                );
                None
            }
        }
    }

    /// Whether it is `xs:anySimpleType` or `xs:anyAtomicType`, which have no facets of their own.
    fn is_special(&self, type_id: TypeId) -> bool {
        let is_any = |datatype: &Arc<Datatype>| {
            matches!(datatype.nearest_builtin(), Builtin::AnySimpleType | Builtin::AnyAtomicType)
        };
        self.components[type_id]
            .simple()
            .is_some_and(|simple| matches!(simple.variety, Variety::Atomic) && is_any(&simple.datatype))
    }

    pub(super) fn refuse_special(&mut self, type_id: TypeId, verb: &str, origin: Origin) -> Option<()> {
        let is_special = self.is_special(type_id);
        if is_special {
            let message =
                format!("{} cannot be {verb}: use a type such as `xs:string`", self.components.type_phrase(type_id));
            self.report(origin, codes::INVALID_DERIVATION, "cos-st-restricts.1.1", message);
        }
        (!is_special).then_some(())
    }

    fn restriction(&mut self, type_id: TypeId, site: Site<'a>) -> Option<(TypeId, SimpleType)> {
        let (base, origin) = self.named_or_inline(site, "base", Some(type_id))?;
        self.ingredient(base, origin)?;
        self.refuse_special(base, "restricted", origin)?;
        self.check_finality(base, Derivations::RESTRICTION, "restricted", origin);
        Some((base, self.apply_facets(base, site)?))
    }

    fn list(&mut self, site: Site<'a>) -> Option<SimpleType> {
        let (item, origin) = self.named_or_inline(site, "itemType", None)?;
        let datatype = self.ingredient(item, origin)?;
        self.refuse_special(item, "the item of a list", origin)?;
        self.check_finality(item, Derivations::LIST, "the item of a list", origin);
        if datatype.contains_list() {
            self.report(
                origin,
                codes::INVALID_DERIVATION,
                "cos-st-restricts.2.1",
                "the items of a list cannot be lists".into(),
            );
            return None;
        }
        Some(SimpleType { datatype: Datatype::list(datatype), variety: Variety::List(item), has_facets: false })
    }

    fn union(&mut self, site: Site<'a>) -> Option<SimpleType> {
        let named = site.value("memberTypes").into_iter().flat_map(|names| names.items());
        let mut members: Vec<_> = named.map(|name| (self.built_type(site, name), name.origin)).collect();
        members.extend(site.children().map(|inline| (self.inline_simple_type(inline), inline.origin())));
        if members.is_empty() {
            self.contradiction(site, "src-simple-type.4", "a union needs `memberTypes` or an <xs:simpleType> child");
        }
        let datatypes: Vec<_> = members.iter().filter_map(|&(member, origin)| self.member(member, origin)).collect();
        let variety = Variety::Union(members.iter().map(|(member, _)| *member).collect());
        let is_whole = !members.is_empty() && datatypes.len() == members.len();
        is_whole.then(|| SimpleType { datatype: Datatype::union(datatypes), variety, has_facets: false })
    }

    fn member(&mut self, member: TypeId, origin: Origin) -> Option<Arc<Datatype>> {
        let datatype = self.ingredient(member, origin)?;
        if self.components.is_1_1() {
            self.refuse_special(member, "a member of a union", origin)?;
        }
        self.check_finality(member, Derivations::UNION, "a member of a union", origin);
        // Checking a value recurses through the members, and a member used twice at each level doubles the work.
        let (mut pending, mut size) = (vec![(&datatype, 1)], 0);
        while let Some((inner, depth)) = pending.pop() {
            size += 1;
            if depth >= limits::SCHEMA_NESTING || size > limits::UNION_MEMBERS {
                let (members, levels) = (limits::UNION_MEMBERS, limits::SCHEMA_NESTING);
                self.report_limit(
                    origin,
                    format!("the union is past the limit of {members} members in {levels} levels"),
                );
                return None;
            }
            pending.extend(inner.members().iter().chain(inner.item_type()).map(|member| (member, depth + 1)));
        }
        Some(datatype)
    }

    /// `base` restricted by the facets among the children of `site`.
    pub(super) fn apply_facets(&mut self, base: TypeId, site: Site<'a>) -> Option<SimpleType> {
        let base = self.components[base].simple()?.clone();
        let first = self.components.facets.len() as u32;
        let given = |facet: Site<'a>| {
            Some((facet, FacetKind::from_name(facet.construct().tag())?, facet.value("value").or(facet.value("test"))?))
        };
        let facets: Vec<_> = site.children().filter_map(given).collect();
        if facets.is_empty() {
            return Some(base);
        }
        for &(facet, kind, _) in &facets {
            let assertion = (kind == FacetKind::Assertion).then(|| self.add_test(facet)).flatten();
            let rule = if kind == FacetKind::Enumeration { site.origin() } else { facet.origin() };
            self.components.facets.push(FacetSite { origin: facet.origin(), rule, assertion });
        }
        let scope = |site| FacetScope { site, names: &self.components.names, definitions: &self.by_name };
        let scopes: Vec<_> = facets.iter().map(|(facet, ..)| scope(*facet)).collect();
        let sources = facets.iter().zip(&scopes).zip(first..).map(|(((facet, kind, value), scope), origin)| {
            FacetSource { kind: *kind, value: value.text, fixed: facet.flag("fixed") == Some(true), origin, scope }
        });
        let (datatype, problems) = Datatype::restrict(&base.datatype, &sources.collect::<Vec<_>>(), self.is_strict);
        for problem in problems {
            let at_fault = problem.origin.checked_sub(first).and_then(|index| facets.get(index as usize));
            let origin = at_fault.map_or(site.origin(), |(.., value)| value.origin);
            let mut diagnostic = self.components.error(origin, problem.code, problem.rule, problem.message);
            diagnostic.help = problem.help;
            diagnostic.severity = if problem.is_warning { Severity::Warning } else { Severity::Error };
            self.findings.push(diagnostic);
        }
        Some(SimpleType { datatype, has_facets: true, ..base })
    }
}
