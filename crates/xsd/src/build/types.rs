//! What simple and complex types share: their numbers, references to them, and the rules on any base.

use xmlproof_diagnostics::limits;

use super::{Builder, Site, Target};
use crate::codes;
use crate::components::{Derivations, NameId, Origin, Space, Type, TypeId};
use crate::syntax::Value;
use crate::vocabulary::Construct::{LocalComplexType, LocalSimpleType, TopSimpleType};

impl<'a> Builder<'a> {
    /// Adds a type that is a stand-in until it is built, and stays one if that fails.
    pub(super) fn reserve_type(&mut self, site: Site<'a>, name: Option<NameId>) -> TypeId {
        let is_simple = matches!(site.construct(), TopSimpleType | LocalSimpleType);
        let base = if is_simple { TypeId::UNRESOLVED_SIMPLE } else { TypeId::UNRESOLVED };
        let methods =
            Derivations::EXTENSION.with(Derivations::RESTRICTION).with(Derivations::LIST).with(Derivations::UNION);
        let finality = site.derivations("final", "finalDefault", methods);
        self.components.add(Type { name, base, finality, origin: Some(site.origin()), ..self.components[base].clone() })
    }

    pub(super) fn build_type(&mut self, type_id: TypeId, site: Site<'a>) {
        if site.construct() == TopSimpleType {
            self.build_simple_type(type_id, site)
        } else {
            self.build_complex_type(type_id, site)
        }
    }

    /// The type that `reference` names, which may not be built yet.
    pub(super) fn named_type(&mut self, site: Site<'a>, reference: Value<'a>) -> TypeId {
        let number = self.resolve(site, Space::Type, reference).and_then(|target| match target {
            Target::Definition(index) => self.definitions[index].number,
            Target::Component(number) => Some(number),
        });
        number.map_or(TypeId::UNRESOLVED, TypeId)
    }

    /// The type that `reference` names, built.
    pub(super) fn built_type(&mut self, site: Site<'a>, reference: Value<'a>) -> TypeId {
        let target = self.resolve(site, Space::Type, reference);
        target.and_then(|target| self.built(target, reference.origin)).map_or(TypeId::UNRESOLVED, TypeId)
    }

    /// The built base of `derived`. In a redefinition that is the definition which it replaces.
    pub(super) fn base_type(&mut self, derived: TypeId, site: Site<'a>, reference: Value<'a>) -> TypeId {
        let base =
            match self.redefined(site, Space::Type, reference).filter(|_| self.components[derived].name.is_some()) {
                Some(previous) => {
                    self.built(Target::Definition(previous), reference.origin).map_or(TypeId::UNRESOLVED, TypeId)
                }
                None => self.built_type(site, reference),
            };
        if self.components.ancestry(base).count() > limits::SCHEMA_NESTING {
            self.report_too_deep(reference.origin);
            return TypeId::UNRESOLVED;
        }
        base
    }

    /// The type that an element or alternative names or holds.
    pub(super) fn declared_type(&mut self, site: Site<'a>) -> Option<TypeId> {
        let named = site.value("type").map(|reference| self.named_type(site, reference));
        let Some(inline) = site.child(&[LocalSimpleType, LocalComplexType]) else {
            return named.or(site.is_damaged().then_some(TypeId::UNRESOLVED));
        };
        if named.is_some() {
            self.contradiction(inline, "src-element.3", "a type cannot be both named by `type` and defined in place");
        }
        if inline.construct() == LocalSimpleType {
            return Some(self.inline_simple_type(inline));
        }
        let type_id = self.reserve_type(inline, None);
        self.waiting_types.push((type_id, inline));
        Some(type_id)
    }

    /// Reports a use of `base` that its `final` rules out. `verb` words `method`, as in "extended".
    pub(super) fn check_finality(&mut self, base: TypeId, method: Derivations, verb: &str, origin: Origin) {
        if self.components[base].finality.contains(method) {
            let message = format!("{} is final, so it cannot be {verb}", self.components.type_phrase(base));
            self.report(origin, codes::INVALID_DERIVATION, "st-props-correct.3", message);
        }
    }

    /// Reports a redefined type that is not derived from the one that it replaces.
    pub(super) fn check_redefined_type(&mut self, type_id: TypeId, site: Site<'a>) {
        let Type { name: Some(name), base, .. } = self.components[type_id] else { return };
        let Some(previous) = site.definition.and_then(|own| self.definitions[own].previous) else { return };
        if self.definitions[previous].number != Some(base.0) && !base.is_unresolved() {
            let message = format!("a redefinition of {0} must have {0} as its base", self.components.quoted(name));
            self.reject(site, codes::INVALID_REDEFINITION, "src-redefine.5", message);
        }
    }
}
