//! The components that every schema has.

use std::sync::Arc;

use xmlproof_datatypes::{Builtin, Datatype, Version};

use super::Builder;
use crate::components::{
    Attribute, ComplexType, Compositor, Content, Derivations, ElementContent, NamespaceId, NamespaceSet, Occurs,
    Particle, Process, SimpleType, Space, Term, Type, TypeId, TypeKind, Variety, Wildcard,
};

impl Builder<'_> {
    pub(super) fn is_new_in_1_1(local: &str) -> bool {
        Builtin::from_name(local).is_some_and(|builtin| builtin.since() == Version::V1_1)
    }

    pub(super) fn add_builtins(&mut self) {
        let version = self.components.version;
        let simple = |datatype, variety| TypeKind::Simple(SimpleType { datatype, variety, has_facets: false });
        let any = TypeKind::Complex(self.any_type());
        // In the order of the constants of `TypeId`.
        self.add_builtin(Some("anyType"), TypeId::ANY, any.clone());
        self.add_builtin(None, TypeId::ANY, any);
        self.add_builtin(
            None,
            TypeId::ANY_SIMPLE,
            simple(Datatype::builtin(Builtin::AnySimpleType, version), Variety::Atomic),
        );
        let error = simple(Datatype::builtin(Builtin::Error, version), Variety::Union(Vec::new()));
        self.add_builtin((version == Version::V1_1).then_some("error"), TypeId::ANY_SIMPLE, error);

        let mut ids = vec![TypeId::ANY_SIMPLE; Builtin::ALL.len()];
        for &builtin in Builtin::ALL.iter().filter(|builtin| builtin.since() <= version && **builtin != Builtin::Error)
        {
            let base = builtin.base().map_or(TypeId::ANY, |base| ids[base as usize]);
            let variety = builtin.item().map_or(Variety::Atomic, |item| Variety::List(ids[item as usize]));
            ids[builtin as usize] =
                self.add_builtin(Some(builtin.name()), base, simple(Datatype::builtin(builtin, version), variety));
        }
        let uri = ids[Builtin::AnyUri as usize];
        let uris: Arc<Datatype> = Datatype::list(Datatype::builtin(Builtin::AnyUri, version));
        let uris = self.add_builtin(None, TypeId::ANY_SIMPLE, simple(uris, Variety::List(uri)));
        let (qname, boolean) = (ids[Builtin::QName as usize], ids[Builtin::Boolean as usize]);
        for (local, type_id) in
            [("type", qname), ("nil", boolean), ("schemaLocation", uris), ("noNamespaceSchemaLocation", uri)]
        {
            let name = self.components.names.intern(NamespaceId::XSI, local);
            let attribute =
                self.components.add(Attribute { name, type_id, value: None, is_inheritable: false, origin: None });
            self.components.globals.insert((Space::Attribute, name), (attribute.0, None));
        }
    }

    fn add_builtin(&mut self, local: Option<&str>, base: TypeId, kind: TypeKind) -> TypeId {
        let name = local.map(|local| self.components.names.intern(NamespaceId::XSD, local));
        let (method, finality) = (Derivations::RESTRICTION, Derivations::NONE);
        let type_id = self.components.add(Type { name, base, method, finality, kind, origin: None });
        self.components.globals.extend(name.map(|name| ((Space::Type, name), (type_id.0, None))));
        type_id
    }

    fn any_type(&mut self) -> ComplexType {
        let wildcard = self.components.add(Wildcard {
            namespaces: NamespaceSet::Not(Vec::new()),
            excluded_names: Vec::new(),
            excludes_defined: false,
            excludes_siblings: false,
            process: Process::Lax,
            origin: None,
        });
        let anything = Particle { occurs: Occurs::ANY, term: Term::Wildcard(wildcard), origin: None };
        let group = self.add_group(Compositor::Sequence, vec![anything], None);
        let particle = Particle { occurs: Occurs::ONCE, term: Term::Group(group), origin: None };
        let content = Content::Elements(ElementContent { particle, is_mixed: true, open: None });
        ComplexType { attribute_wildcard: Some(wildcard), content, ..ComplexType::default() }
    }
}
