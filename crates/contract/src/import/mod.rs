//! Makes a contract from an XSD, soundly: a document that is valid against the XSD passes the contract.
//!
//! Where ODCS cannot say what the XSD says, the contract allows more, and `losses` notes the place. `roots` picks the
//! schemas, `members` flattens one complex type, and `value` maps one simple type. `shapes` links the types up, `usage`
//! narrows them to what documents use, and `write` settles which are written out and which are described once.

mod condense;
mod derived;
mod losses;
mod members;
mod roots;
mod shapes;
mod usage;
mod value;
mod write;

use hashbrown::HashSet;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Severity, limits};
use xmlproof_xml::Reader;
use xmlproof_xsd::Compilation;
use xmlproof_xsd::codes::MISSING_FILE;
use xmlproof_xsd::components::ElementId;

pub use losses::Loss;
use shapes::{ShapeId, ShapeKey, Shapes};
pub use usage::Example;
use usage::Usage;
use write::{Style, Written};

use crate::codes::IMPORT_NO_ROOT;
use crate::model::custom;
use crate::yaml::Node;

/// The options of [`import`].
#[derive(Clone, Debug)]
pub struct ImportOptions {
    /// The only element to make a schema of, global or local. By default a document may start with any global one.
    pub root: Option<String>,
    /// The `id` of the contract.
    pub id: Option<String>,
    /// The name of its team.
    pub owner: Option<String>,
    /// The most properties for which a shared type is written out at each use. Beyond that, each is described once.
    pub max_properties: usize,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self { root: None, id: None, owner: None, max_properties: limits::IMPORT_PROPERTIES }
    }
}

/// A contract made from an XSD.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The contract.
    pub yaml: String,
    /// What it does not say as the XSD does, by kind.
    pub losses: Vec<Loss>,
    /// Whether it has too many properties to have shared types written out at each use.
    pub is_large: bool,
}

/// Makes a contract from a schema.
///
/// # Errors
/// The schema has errors or lacks a file, which would leave the contract weaker than it seems, or it lacks the root element.
pub fn import(schema: &Compilation, options: &ImportOptions) -> Result<Imported, Diagnostics> {
    Importer::new(schema, options)?.finish()
}

/// An [`import`] that keeps only the properties which some example documents use, and the required ones.
pub struct Importer<'a> {
    usage: Usage<'a>,
    options: ImportOptions,
}

impl<'a> Importer<'a> {
    /// Starts an import.
    ///
    /// # Errors
    /// As for [`import`].
    pub fn new(schema: &'a Compilation, options: &ImportOptions) -> Result<Self, Diagnostics> {
        let components = schema.schema.as_ref().ok_or_else(|| schema.diagnostics.clone())?.components();
        // A validator can do without a file that nothing refers to, but that may hold substitutes and derived types.
        let missing = schema.diagnostics.kept.iter().filter(|warning| warning.is(MISSING_FILE));
        let missing: Vec<_> =
            missing.map(|warning| Diagnostic { severity: Severity::Error, ..warning.clone() }).collect();
        if !missing.is_empty() {
            return Err(missing.into());
        }
        let shapes = Shapes::new(components);
        roots::outermost(components)?;
        let chosen = options.root.as_ref().map(|name| roots::named(&shapes.types, name)).transpose()?;
        Ok(Self { usage: Usage::new(shapes, chosen.unwrap_or_default()), options: options.clone() })
    }

    /// Starts an example document, which diagnostics will call `name`.
    pub fn example(&mut self, name: &str) -> Example<'_, 'a> {
        Example { reader: Reader::new(name), usage: &mut self.usage }
    }

    /// The contract. Without any example it keeps every property.
    ///
    /// # Errors
    /// An example is not well formed or has no element of the schema, or none has the root that was asked for.
    pub fn finish(self) -> Result<Imported, Diagnostics> {
        let Self { usage: Usage { mut shapes, chosen, roots: used, documents, errors, .. }, options } = self;
        let (components, has_examples) = (shapes.types.components, documents > 0);
        if !errors.is_valid() {
            return Err(errors);
        }
        if has_examples && used.is_empty() {
            let message = format!("no document has an element {}", quote(options.root.as_deref().unwrap_or_default()));
            return Err(Diagnostic::error(IMPORT_NO_ROOT, message, roots::entry(components)).into());
        }
        let is_open = !has_examples && chosen.is_empty();
        let mut with_shapes = |elements: Vec<ElementId>| -> Vec<(ElementId, ShapeId)> {
            elements
                .into_iter()
                .map(|element| (element, shapes.shared(ShapeKey::of_record(components, element))))
                .collect()
        };
        let (mut roots, mut others) = match () {
            () if has_examples => (used, Vec::new()),
            () if is_open => (Vec::new(), with_shapes(components.possible_roots())),
            () => (with_shapes(chosen), Vec::new()),
        };
        shapes.complete(has_examples);
        let fit =
            |roots: &[(ElementId, ShapeId)]| shapes.fit_in(roots.iter().map(|root| root.1), options.max_properties);
        let is_in_full = if is_open {
            let among = |elements: &[ElementId]| -> (Vec<_>, Vec<_>) {
                let elements: HashSet<_> = elements.iter().collect();
                others.iter().partition(|(element, _)| elements.contains(element))
            };
            let outermost = roots::outermost(components)?;
            let for_other_tools = among(&roots::with_substitutes(components, &outermost));
            let is_in_full = fit(&for_other_tools.0);
            (roots, others) = if is_in_full { for_other_tools } else { among(&outermost) };
            is_in_full
        } else {
            fit(&roots)
        };
        match (is_in_full, has_examples) {
            (true, _) => {}
            (false, true) => shapes.merge_alike(),
            (false, false) => {
                shapes.find_bases(&roots);
                shapes.drop_abstract();
            }
        }
        let style = Style { is_in_full, is_brief: has_examples || !is_in_full };
        let name = match roots[..] {
            [(only, _)] => components.names.local(components[only].name),
            _ => components.sources.main_file().map_or("", |entry| stem(&entry.path)),
        };
        let Written { schemas, types, losses } = write::write(&shapes, &roots, &others, style);
        let types = (!types.is_empty()).then(|| Node::list([custom_property(custom::TYPES, Node::list(types))]));
        let contract = Node::map([
            ("version", "1.0.0".into()),
            ("kind", "DataContract".into()),
            ("apiVersion", "v3.2.0".into()),
            ("id", options.id.map_or("my-data-contract".into(), Node::from)),
            ("name", name.to_owned().into()),
            ("status", "draft".into()),
            ("schema", Node::list(schemas)),
            ("team", options.owner.map(|owner| Node::map([("name", owner.into())])).into()),
        ]);
        let mut yaml = if style.is_brief { contract.to_brief_yaml() } else { contract.to_yaml() };
        // Only xmlproof reads the types, so they are brief in either style.
        yaml.extend(types.map(|types| Node::map([("customProperties", types)]).to_brief_yaml()));
        Ok(Imported { yaml, losses, is_large: !is_in_full })
    }
}

/// The names that are worth offering as [`ImportOptions::root`]: the global elements, those of the main namespace first,
/// and then the local ones that repeat and have children.
pub fn root_names(schema: &Compilation) -> Vec<String> {
    let (components, mut seen) = (schema.lenient.components(), HashSet::new());
    let elements = components.possible_roots().into_iter().chain(roots::repeating(components));
    let names = elements.map(|element| components.names.local(components[element].name));
    names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// An entry of `customProperties`.
fn custom_property(name: &'static str, value: impl Into<Node>) -> Node {
    Node::map([("property", name.into()), ("value", value.into())])
}
