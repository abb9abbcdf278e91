//! What a word of an XSD means, and where a reference in it leads.

use xmlproof_datatypes::Builtin;
use xmlproof_diagnostics::{Location, Range};
use xmlproof_protocol::hints::{Description, Hover};
use xmlproof_xsd::components::{Components, Space, XSD_NAMESPACE};
use xmlproof_xsd::vocabulary::ValueKind;
use xmlproof_xsd::{Schema, resolve_location};

use super::index::Definition;
use super::{Index, Site, glossary};
use crate::describe::{Describer, note, titled};
use crate::spot::{Spot, item_at};

/// The meaning of the name or reference at `offset` in `text`, the file at `path` in `project`.
///
/// With the compiled `schema` that the file is part of, a reference also shows its documentation and facets.
pub fn hover(project: &[&Index], schema: Option<&Schema>, path: &str, text: &str, offset: usize) -> Option<Hover> {
    let site = Site::new(project, path, text, offset);
    let (range, (description, declaration)) = match site.place.spot.clone() {
        Spot::StartName(name) => (name.clone(), (glossary::element(site.own?, &text[name])?, None)),
        Spot::AttributeName(name) => (name.clone(), (glossary::attribute(site.rule(&text[name])?.name)?, None)),
        Spot::AttributeValue { name, value } => match site.rule(&text[name])? {
            rule if let ValueKind::Reference(space) | ValueKind::References(space) = rule.kind => {
                let item = item_at(text, &value, site.place.cursor);
                (item.clone(), site.about_reference(space, &text[item], schema)?)
            }
            rule if rule.name == "schemaLocation" => (value, site.about_file()?),
            _ => return None,
        },
        _ => return None,
    };
    Some(Hover { span: range.into(), description, declaration })
}

impl Site<'_> {
    fn about_file(&self) -> Option<(Description, Option<Location>)> {
        let path = resolve_location(self.path, self.place.tag.as_ref()?.attribute("", "schemaLocation")?)?;
        let file = self.project.iter().find(|index| *index.path == path)?;
        let mut description = titled(path, None);
        note(&mut description, "namespace", if file.namespace.is_empty() { "none" } else { &file.namespace });
        Some((description, Some(Location::new(file.path.clone(), Range::default()))))
    }

    fn about_reference(
        &self,
        space: Space,
        spelling: &str,
        schema: Option<&Schema>,
    ) -> Option<(Description, Option<Location>)> {
        let (namespace, local) = self.place.expand(spelling)?;
        if (space, namespace) == (Space::Type, XSD_NAMESPACE) {
            return Some((glossary::builtin(Builtin::from_name(local)?), None));
        }
        let mut definitions = self.definitions(space).into_iter();
        let (_, definition) = definitions.find(|(uri, definition)| *uri == namespace && definition.name == local)?;
        let compiled = schema.and_then(|schema| describe(schema.components(), namespace, definition, spelling));
        let mut description = compiled.unwrap_or_else(|| titled(spelling.into(), None));
        let Location { file, range } = &definition.location;
        note(&mut description, definition.construct.tag(), format!("{file}, line {}", range.start.line));
        Some((description, Some(definition.location.clone())))
    }
}

/// What the compiled schema says of `definition`, if that is the one that it was compiled from.
fn describe(components: &Components, namespace: &str, definition: &Definition, spelling: &str) -> Option<Description> {
    let name = components.names.find(components.names.find_namespace(namespace), &definition.name)?;
    let origin = components.global_origin(definition.space, name)?;
    let describer = Describer(components);
    (components.sources.files[origin.file as usize].path == definition.location.file).then_some(())?;
    match definition.space {
        Space::Type => components.global_type(name).map(|id| describer.named_type(id)),
        Space::Element => {
            components.global_element(name).map(|id| describer.element(id, spelling, None, components[id].type_id))
        }
        Space::Attribute => components.global_attribute(name).map(|id| describer.attribute(id, spelling, None)),
        _ => Some(titled(spelling.into(), describer.documentation(&[Some(origin)]))),
    }
}
