//! A schema as the specification sees it: components that refer to each other by number.
//!
//! References are resolved and inheritance is applied, so a complex type lists all its attributes. Index
//! [`Components`] with an id to get the component. Nothing here changes once a schema is compiled.

mod children;
mod declaration;
mod identity;
mod name_table;
mod names;
mod particle;
mod reach;
mod roots;
mod sources;
mod types;
mod wildcard;

use hashbrown::HashMap;
use xmlproof_datatypes::Version;

pub use children::{Children, NamedChild, SameName, WildcardChild};
pub use declaration::{Alternative, Attribute, AttributeUse, Element, ValueConstraint};
pub use identity::{ConstraintKind, IdentityConstraint, NameTest, Path, Paths};
pub(crate) use name_table::NameTable;
pub use names::{NameId, Names, NamespaceId, Symbol, XML_NAMESPACE, XSD_NAMESPACE, XSI_NAMESPACE};
pub use particle::{Compositor, ModelGroup, Occurs, Particle, Term};
pub use reach::TypeGraph;
pub use sources::{Origin, SourceFile, Sources};
pub use types::{ComplexType, Content, Derivations, ElementContent, OpenContent, SimpleType, Type, TypeKind, Variety};
pub use wildcard::{NamespaceSet, Process, Wildcard};

/// The XPath test of an assertion or of a type alternative.
#[derive(Debug)]
pub struct Test {
    /// The expression as written.
    pub text: Box<str>,
    /// Where its `xs:assert`, `xs:assertion` or `xs:alternative` is written.
    pub origin: Origin,
    /// The compiled expression, which is missing only in a broken schema.
    pub expression: Option<xmlproof_xpath::Expression>,
}

/// The kinds of top-level definition that do not share names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    /// `xs:element`
    Element,
    /// `xs:attribute`
    Attribute,
    /// `xs:simpleType` and `xs:complexType`
    Type,
    /// `xs:group`
    Group,
    /// `xs:attributeGroup`
    AttributeGroup,
    /// `xs:key`, `xs:keyref` and `xs:unique`
    Constraint,
    /// `xs:notation`
    Notation,
}

/// Where a facet is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FacetSite {
    pub origin: Origin,
    /// What an error points at: the whole restriction for an enumeration, else the facet.
    pub rule: Origin,
    pub assertion: Option<TestId>,
}

/// All components of one schema.
#[derive(Debug)]
pub struct Components {
    /// The version of XSD that the schema was read as.
    pub version: Version,
    /// Its names.
    pub names: Names,
    /// Its files.
    pub sources: Sources,
    /// The target namespaces of its files, that of the first entry file first.
    pub target_namespaces: Vec<NamespaceId>,
    /// The namespaces that some file imports.
    pub(crate) imported_namespaces: Vec<NamespaceId>,
    pub(crate) elements: Vec<Element>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) types: Vec<Type>,
    pub(crate) groups: Vec<ModelGroup>,
    pub(crate) wildcards: Vec<Wildcard>,
    pub(crate) constraints: Vec<IdentityConstraint>,
    pub(crate) tests: Vec<Test>,
    /// Whether some test looks at the prefixes that are in scope in a document.
    pub(crate) tests_read_prefixes: bool,
    pub(crate) facets: Vec<FacetSite>,
    /// By name, whether some selector or field has it as its last step to an element.
    pub(crate) path_ends: Vec<bool>,
    /// Each global name, with the number of its component and where that is written.
    pub(crate) globals: HashMap<(Space, NameId), (u32, Option<Origin>)>,
}

macro_rules! arenas {
    ($($id:ident => $arena:ident: $component:ident, $ids:ident;)*) => {$(
        #[doc = concat!("The number of a [`", stringify!($component), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(crate) u32);

        impl $id {
            /// The number itself, for tables beside the components.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for Components {
            type Output = $component;

            #[inline]
            fn index(&self, id: $id) -> &$component {
                &self.$arena[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for Components {
            fn index_mut(&mut self, id: $id) -> &mut $component {
                &mut self.$arena[id.index()]
            }
        }

        impl Component for $component {
            type Id = $id;

            fn add_to(self, components: &mut Components) -> $id {
                components.$arena.push(self);
                $id(components.$arena.len() as u32 - 1)
            }
        }

        impl Components {
            #[doc = concat!("Every [`", stringify!($component), "`], global or not.")]
            pub fn $ids(&self) -> impl ExactSizeIterator<Item = $id> + use<> {
                (0..self.$arena.len() as u32).map($id)
            }
        }
    )*};
}

/// Something that [`Components`] holds and numbers.
pub(crate) trait Component {
    type Id;

    fn add_to(self, components: &mut Components) -> Self::Id;
}

arenas! {
    ElementId => elements: Element, element_ids;
    AttributeId => attributes: Attribute, attribute_ids;
    TypeId => types: Type, type_ids;
    GroupId => groups: ModelGroup, group_ids;
    WildcardId => wildcards: Wildcard, wildcard_ids;
    ConstraintId => constraints: IdentityConstraint, constraint_ids;
    TestId => tests: Test, test_ids;
}

impl TypeId {
    /// `xs:anyType`.
    pub const ANY: Self = Self(0);
    /// Stands for a type that a broken schema fails to define. It allows what `xs:anyType` does.
    pub const UNRESOLVED: Self = Self(1);
    /// Stands for a simple type that a broken schema fails to define. It allows any text.
    pub const UNRESOLVED_SIMPLE: Self = Self(2);
    /// `xs:error`, which has no valid value.
    pub const ERROR: Self = Self(3);
    /// `xs:anySimpleType`.
    pub const ANY_SIMPLE: Self = Self(4);

    /// Whether it stands for a type that a broken schema fails to define.
    pub fn is_unresolved(self) -> bool {
        self == Self::UNRESOLVED || self == Self::UNRESOLVED_SIMPLE
    }
}

impl Components {
    pub(crate) fn new(version: Version, names: Names, sources: Sources, target_namespaces: Vec<NamespaceId>) -> Self {
        Self {
            version,
            names,
            sources,
            target_namespaces,
            imported_namespaces: Vec::new(),
            elements: Vec::new(),
            attributes: Vec::new(),
            types: Vec::new(),
            groups: Vec::new(),
            wildcards: Vec::new(),
            constraints: Vec::new(),
            tests: Vec::new(),
            tests_read_prefixes: false,
            facets: Vec::new(),
            path_ends: Vec::new(),
            globals: HashMap::new(),
        }
    }

    /// Whether an attribute wildcard admits a name.
    pub fn admits_attribute(&self, wildcard: WildcardId, symbol: Symbol) -> bool {
        let is_defined = || symbol.name.and_then(|name| self.global_attribute(name)).is_some();
        self[wildcard].admits(symbol) && !(self[wildcard].excludes_defined && is_defined())
    }

    pub(crate) fn add<C: Component>(&mut self, component: C) -> C::Id {
        component.add_to(self)
    }

    pub(crate) fn is_1_1(&self) -> bool {
        self.version == Version::V1_1
    }

    /// The global element of this name.
    pub fn global_element(&self, name: NameId) -> Option<ElementId> {
        self.globals.get(&(Space::Element, name)).map(|global| ElementId(global.0))
    }

    /// The global attribute of this name.
    pub fn global_attribute(&self, name: NameId) -> Option<AttributeId> {
        self.globals.get(&(Space::Attribute, name)).map(|global| AttributeId(global.0))
    }

    /// The type of this name, built in or not.
    pub fn global_type(&self, name: NameId) -> Option<TypeId> {
        self.globals.get(&(Space::Type, name)).map(|global| TypeId(global.0))
    }

    /// The global elements in the order written, those of the first entry file first.
    pub fn global_elements(&self) -> impl Iterator<Item = ElementId> + '_ {
        self.element_ids().take_while(|&element| self[element].is_global)
    }

    /// The global names of one kind, each with where it is defined. Built-in ones come first.
    pub fn global_names(&self, space: Space) -> Vec<(NameId, Option<Origin>)> {
        let in_space = self.globals.iter().filter(|((other, _), _)| *other == space);
        let mut names: Vec<_> = in_space.map(|((_, name), (_, origin))| (*name, *origin)).collect();
        tiny_sort::stable::sort_by_key(&mut names, |&(name, origin)| (origin, name));
        names
    }

    /// Where the global of this kind and name is written.
    pub fn global_origin(&self, space: Space, name: NameId) -> Option<Origin> {
        self.globals.get(&(space, name))?.1
    }

    /// Where a facet is written, given the origin that its datatype reports.
    pub fn facet_origin(&self, facet: u32) -> Option<Origin> {
        self.facets.get(facet as usize).map(|site| site.origin)
    }

    /// The elements that may appear where `element` is expected: itself and its substitutes, unless abstract.
    pub fn stand_ins(&self, element: ElementId) -> impl Iterator<Item = ElementId> + '_ {
        [element].into_iter().chain(self[element].substitutes.iter().copied()).filter(|&one| !self[one].is_abstract)
    }

    /// The named types that `xsi:type` may choose for `element`, its own included, unless abstract.
    pub fn xsi_types(&self, element: ElementId) -> impl Iterator<Item = TypeId> + '_ {
        let declared = self[element].type_id;
        self.type_ids().filter(move |&candidate| {
            self[candidate].name.is_some_and(|name| self.global_type(name) == Some(candidate))
                && candidate != TypeId::ERROR
                && !self[candidate].complex().is_some_and(|complex| complex.is_abstract)
                && self.may_replace(candidate, declared, self[element].block)
        })
    }

    /// Whether a particle can match nothing.
    pub fn is_emptiable(&self, particle: &Particle) -> bool {
        particle.occurs.min == 0 || matches!(particle.term, Term::Group(group) if self[group].is_emptiable)
    }

    /// The element and wildcard particles under `particle`, in the order written.
    pub fn leaves(&self, particle: Particle) -> impl Iterator<Item = Particle> + '_ {
        let mut pending = vec![particle];
        std::iter::from_fn(move || {
            loop {
                let particle = pending.pop()?;
                let Term::Group(group) = particle.term else { return Some(particle) };
                pending.extend(self[group].particles.iter().rev());
            }
        })
    }
}
