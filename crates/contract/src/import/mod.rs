//! Makes a contract from an XSD, soundly: a document that is valid against the XSD passes the contract.
//!
//! Where ODCS cannot say what the XSD says, the contract allows more, and `losses` notes the place. `roots` picks the
//! schemas, `members` flattens one complex type, `value` maps one simple type, and `tree` expands types within a budget.

mod losses;
mod members;
mod roots;
mod tree;
mod value;

use xmlproof_diagnostics::{Diagnostic, limits};
use xmlproof_xsd::Compilation;
use xmlproof_xsd::components::TypeGraph;

pub use losses::Loss;

use crate::yaml::Node;

/// The options of [`import`].
#[derive(Clone, Debug)]
pub struct ImportOptions {
    /// The only global element to make a schema of. By default, each that nothing refers to gets one.
    pub root: Option<String>,
    /// The `id` of the contract.
    pub id: Option<String>,
    /// The name of its team.
    pub owner: Option<String>,
    /// The most properties that it may have. Shallow ones come first.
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
    /// The errors in the XSD. What they leave undefined allows anything.
    pub flaws: Vec<Diagnostic>,
}

/// Makes a contract from a schema, as far as that could be understood. It fails only if it finds no root element.
pub fn import(schema: &Compilation, options: &ImportOptions) -> Result<Imported, Vec<Diagnostic>> {
    let components = schema.lenient.components();
    let flaws: Vec<_> = schema.diagnostics.kept.iter().filter(|flaw| flaw.is_error()).cloned().collect();
    let types = TypeGraph::new(components);
    let roots = match roots::choose(components, options.root.as_deref()) {
        Ok(roots) => roots,
        Err(_) if !flaws.is_empty() && components.global_elements().next().is_none() => return Err(flaws),
        Err(error) => return Err(flaws.into_iter().chain([*error]).collect()),
    };
    let (schemas, losses) = tree::expand(&types, &roots, options.max_properties);
    let name = match roots[..] {
        [only] => components.names.local(components[only].name),
        _ => components.sources.main_file().map_or("", |entry| stem(&entry.path)),
    };
    let contract = Node::map([
        ("version", "1.0.0".into()),
        ("kind", "DataContract".into()),
        ("apiVersion", "v3.2.0".into()),
        ("id", options.id.clone().map_or("my-data-contract".into(), Node::from)),
        ("name", name.to_owned().into()),
        ("status", "draft".into()),
        ("schema", Node::list(schemas)),
        ("team", options.owner.clone().map(|owner| Node::map([("name", owner.into())])).into()),
    ]);
    Ok(Imported { yaml: contract.to_yaml(), losses, flaws })
}

/// The local names of the global elements that can start a document, those of the target namespace first.
pub fn root_names(schema: &Compilation) -> Vec<String> {
    let components = schema.lenient.components();
    let mut seen = hashbrown::HashSet::new();
    components
        .possible_roots()
        .into_iter()
        .map(|element| components.names.local(components[element].name))
        .filter(|name| seen.insert(*name))
        .map(str::to_owned)
        .collect()
}

fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// An entry of `customProperties`.
fn custom_property(name: &'static str, value: impl Into<Node>) -> Node {
    Node::map([("property", name.into()), ("value", value.into())])
}
