//! Chooses what the JSON leaves open: the root element, and the type of an element that can have several.

use xmlproof_diagnostics::wording::one_of;
use xmlproof_diagnostics::{Diagnostic, Location, Setting};
use xmlproof_json::{Kind, Member, Value};
use xmlproof_xml::split_qname;
use xmlproof_xsd::components::{Components, Derivations, ElementId, NamespaceId, TypeId};

use super::keys::{self, known_keys};
use crate::Refusal;
use crate::codes::{NO_SUCH_ROOT, UNKNOWN_ROOT};
use crate::shape::Shapes;
use crate::to_xml::namespaces::Namespaces;

/// What the root element is to hold.
#[derive(Clone, Copy)]
pub enum Contents<'a> {
    /// A whole value.
    Value(Value<'a>),
    /// The items of a streamed array, of which this is the first.
    Items(Option<Value<'a>>),
}

/// The root element and, if `contents` is an object whose only key names it, that member. `place` is for the error.
pub fn root<'a>(
    shapes: &mut Shapes,
    wanted: Option<&str>,
    contents: Contents<'a>,
    place: &Location,
) -> Result<(ElementId, Option<Member<'a>>), Refusal> {
    let schema = shapes.schema.clone();
    let components = schema.components();
    let roots = components.possible_roots();
    let only = if let Contents::Value(value) = contents { value.only_member() } else { None };
    let named = only.and_then(|member| Some((by_key(components, &roots, member)?, Some(member))));
    let local = |root: &ElementId| components.names.local(components[*root].name);
    let refuse = |message: String, candidates: &[ElementId]| {
        let names = one_of(candidates.iter().map(|root| format!("<{}>", local(root))));
        let help = format!("name the root, as the only key or on its own: {names}");
        let help = Some(help).filter(|_| !candidates.is_empty());
        Err(Diagnostic {
            help,
            ..Diagnostic::error(UNKNOWN_ROOT, message, place.clone()).with_path("$").with_setting(Setting::Root)
        }
        .into())
    };
    if let Some(wanted) = wanted {
        let root = components.root_named(wanted, NO_SUCH_ROOT, place)?;
        return Ok((root, named.filter(|(named, _)| local(named) == local(&root)).and_then(|(_, member)| member)));
    }
    // One key with an array is more likely to be the repeated child of some root than a root itself.
    if let Some(named) = named.filter(|_| only.is_some_and(|member| member.value.kind() != Kind::Array)) {
        return Ok(named);
    }
    let own = &components.own_roots();
    let fits: Vec<usize> = own.iter().map(|&root| fit(shapes, components[root].type_id, contents)).collect();
    let best = fits.iter().copied().max().unwrap_or(0).max(1);
    let fitting: Vec<ElementId> = own.iter().zip(fits).filter(|(_, fit)| *fit == best).map(|(root, _)| *root).collect();
    match (&fitting[..], named) {
        ([root], _) => Ok((*root, None)),
        (_, Some(named)) => Ok(named),
        ([], None) => refuse("this JSON fits no root element of the schema".into(), own),
        (_, None) => refuse("this JSON fits several root elements of the schema".into(), &fitting),
    }
}

fn by_key(components: &Components, roots: &[ElementId], member: Member) -> Option<ElementId> {
    let key = member.key.text();
    let (prefix, local) = split_qname(&key);
    let given = keys::namespace(components, &Namespaces::new(), prefix, member.value).filter(|&(_, is_own)| is_own);
    let namesakes = roots.iter().copied().filter(|&root| components.names.local(components[root].name) == local);
    namesakes.min_by_key(|&root| Some((components.names.namespace(components[root].name), true)) != given)
}

/// How well `contents` fit an element of this type: 0 for not at all, which includes knowing less than half the keys.
fn fit(shapes: &mut Shapes, type_id: TypeId, contents: Contents) -> usize {
    let shape = shapes.of(type_id);
    let (value, is_item) = match contents {
        Contents::Value(array) if array.kind() == Kind::Array => (array.items().next(), true),
        Contents::Value(value) => (Some(value), false),
        Contents::Items(first) => (first, true),
    };
    let Some(value) = value else { return usize::from(shape.item.is_some()) };
    let mut fit_of = |type_id| match known_keys(&shapes.of(type_id), value) {
        _ if value.is_scalar() => usize::from(shapes.schema.components().datatype(type_id).is_some()),
        (known, all) if 2 * known >= all => known,
        _ => 0,
    };
    if !is_item {
        return fit_of(type_id);
    }
    let names_its_element = usize::from(
        value
            .only_member()
            .is_some_and(|member| shape.children(split_qname(&member.key.text()).1).iter().any(|child| child.repeats)),
    );
    let item_type = shape.item.map(|item| item.type_id);
    item_type.map_or(0, fit_of).max(names_its_element)
}

/// The type that `xsi:type` names. An undeclared prefix, or none, is forgiven if the local name is enough.
pub fn named_type(components: &Components, namespaces: &Namespaces, name: &str) -> Option<TypeId> {
    let (prefix, local) = split_qname(name.trim_ascii());
    let given = namespaces.uri(prefix).map(|uri| components.names.find_namespace(uri));
    let mut namespaces =
        given.into_iter().chain(components.target_namespaces.iter().copied()).chain([NamespaceId::XSD]);
    namespaces.find_map(|namespace| components.global_type(components.names.find(namespace, local)?))
}

/// Among `derived`, the type that knows all keys of `object` and that every other such type derives from.
pub fn derived_type(shapes: &mut Shapes, derived: &[TypeId], object: Value) -> Option<TypeId> {
    let mut knows_all =
        |type_id: &TypeId| matches!(known_keys(&shapes.of(*type_id), object), (known, all) if known == all);
    let fitting: Vec<TypeId> = derived.iter().copied().filter(&mut knows_all).collect();
    let components = shapes.schema.components();
    fitting
        .iter()
        .copied()
        .find(|&base| fitting.iter().all(|&other| components.derives(other, base, Derivations::NONE)))
}
