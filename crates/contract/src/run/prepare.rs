//! Settles what a test is about before it reads anything: the server, the schemas and the filters.

use xmlproof_diagnostics::Setting;

use super::{Input, TestOptions};
use crate::checks::{Plan, python_list};
use crate::model::{Contract, Types, variables};
use crate::records::{Layout, Scope};
use crate::report::{Check, Offender, Outcome};
use crate::yaml::Node;

/// The check that says why a test cannot start.
type Refusal = Box<Check>;

#[derive(Default)]
pub(super) struct Prepared {
    /// The contract with its variables expanded.
    pub tree: Node,
    /// The server under test, or null.
    pub server: Node,
    pub layout: Layout,
    /// The positions of the schemas under test.
    pub schemas: Vec<usize>,
    /// The positions of the filtered schemas, with their predicates.
    pub filters: Vec<(usize, String)>,
}

fn refusal(name: &str, result: Outcome, reason: String) -> Refusal {
    Box::new(Check::new("general", format!("Check that {name}")).ending(result, reason))
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<_> = names.collect();
    tiny_sort::stable::sort(&mut names);
    names.dedup();
    python_list(&names.into_iter().map(Node::from).collect::<Vec<_>>())
}

pub(super) fn prepare(contract: &Contract, options: &TestOptions) -> Result<Prepared, Refusal> {
    let places = contract.places();
    let mut server = choose_server(&contract.tree, options)?;
    let part = |key| (key, contract.tree.get(key).cloned().into());
    let mut tree = Node::map([part("schema"), part("slaProperties"), part("slaDefaultElement")]);
    let mut types = Types::listed_in(&contract.tree).to_vec();
    for node in [&mut tree].into_iter().chain(&mut types).chain((!options.brings_documents).then_some(&mut server)) {
        variables::expand_tree(node, &options.variables).map_err(|(reason, span)| {
            let offenders = vec![Offender { location: places.at(span), value: None }];
            Check { offenders, ..*refusal("the contract's variables are set", Outcome::Failed, reason) }
        })?;
    }
    let layout = Plan::layout(&tree, types);
    let schemas = choose_schemas(&layout, options)?;
    let filters = choose_filters(&layout, &schemas, options)?;
    require_quality_ids(&contract.tree, options)?;
    Ok(Prepared { tree, server, layout, schemas, filters })
}

fn choose_server(contract: &Node, options: &TestOptions) -> Result<Node, Refusal> {
    let servers = contract.items_of("servers");
    let names = || servers.iter().filter_map(|server| server.text_of("server")).collect::<Vec<_>>().join(", ");
    match options.server.as_deref().filter(|name| *name != "all") {
        Some(name) => servers.iter().find(|server| server.text_of("server") == Some(name)).cloned().ok_or_else(|| {
            let reason = format!("Server '{name}' not found in data contract. Available servers: {}", names());
            refusal("data contract contains valid servers configuration", Outcome::Failed, reason)
        }),
        None if options.brings_documents => Ok(Node::default()),
        None => servers.first().cloned().ok_or_else(|| {
            let reason = "Servers block is missing. Skip executing tests. Add a server, or name the documents".into();
            let check = refusal("data contract contains valid server configuration", Outcome::Warning, reason);
            Box::new(Check { setting: Some(Setting::Data), ..*check })
        }),
    }
}

fn choose_schemas(layout: &Layout, options: &TestOptions) -> Result<Vec<usize>, Refusal> {
    match options.schema_name.as_deref().filter(|name| *name != "all") {
        Some(name) => Ok(vec![find_schema(layout, name, "schema name exists")?]),
        None if layout.declared_schemas().is_empty() => Err(refusal(
            "data contract contains a schema",
            Outcome::Warning,
            "Schema block is missing. Skip executing tests.".into(),
        )),
        None => Ok((0..layout.schemas.len()).collect()),
    }
}

fn find_schema(layout: &Layout, name: &str, check_name: &str) -> Result<usize, Refusal> {
    let found = layout.schema_called(name);
    found.map(|id| layout[id].schema).ok_or_else(|| {
        let available = listed(layout.declared_schemas().iter().map(|&id| layout[id].shown_name().into()));
        refusal(
            check_name,
            Outcome::Failed,
            format!("Schema '{name}' not found in data contract. Available schemas: {available}"),
        )
    })
}

fn choose_filters(layout: &Layout, schemas: &[usize], options: &TestOptions) -> Result<Vec<(usize, String)>, Refusal> {
    match (&options.filter, &schemas[..schemas.len().min(layout.declared_schemas().len())]) {
        (Some(predicate), [only]) if options.filters.is_empty() => Ok(vec![(*only, predicate.clone())]),
        (Some(_), _) => {
            let reason = "A row filter needs a single schema. Choose one, or give each schema its own filter.".into();
            Err(refusal("the row filter is unambiguous", Outcome::Failed, reason))
        }
        (None, _) => {
            let resolve = |(name, predicate): &(String, String)| {
                Ok((find_schema(layout, name, "filter schemas exist")?, predicate.clone()))
            };
            options.filters.iter().map(resolve).collect()
        }
    }
}

fn require_quality_ids(contract: &Node, options: &TestOptions) -> Result<(), Refusal> {
    let nodes = contract.descendants().take_while(|_| !options.quality_ids.is_empty());
    let known: Vec<_> = nodes.flat_map(|node| node.items_of("quality")).filter_map(|rule| rule.text_of("id")).collect();
    let unknown: Vec<_> = options.quality_ids.iter().map(String::as_str).filter(|id| !known.contains(id)).collect();
    if unknown.is_empty() {
        return Ok(());
    }
    let available = listed(known.into_iter().map(str::to_owned));
    let reason = format!(
        "Quality rule id(s) not found in data contract: {}. Available quality rule ids: {available}",
        unknown.join(", ")
    );
    Err(refusal("quality rule id exists", Outcome::Failed, reason))
}

impl Prepared {
    /// Why the server's data cannot be read, if it is not local XML.
    pub fn unsupported_server(&self) -> Option<String> {
        let setting = |key| self.server.text_of(key).unwrap_or_default();
        let is_local_xml = setting("type") == "local" && setting("format").eq_ignore_ascii_case("xml");
        let format = self.server.shown_of("format").map(|format| format!(" and format '{format}'")).unwrap_or_default();
        (!is_local_xml).then(|| {
            format!(
                "xmlproof tests servers of type 'local' and format 'xml', and this one has type '{}'{format}.",
                self.server.shown_of("type").unwrap_or_default()
            )
        })
    }

    /// Where to find the records of `schemas`. Those that share a path are read in one pass.
    pub fn inputs(&self, schemas: impl Iterator<Item = usize>, brings_documents: bool) -> Vec<Input> {
        let path = self.server.text_of("path").filter(|_| !brings_documents);
        let mut inputs = Vec::<Input>::new();
        for schema in schemas {
            let field = &self.layout[self.layout.schemas[schema]];
            if field.scope == Scope::DocumentRoot && path.is_some_and(|path| path.contains("{model}")) {
                continue;
            }
            let path = path.map(|path| path.replace("{model}", &field.name));
            match inputs.iter_mut().find(|input| input.path == path) {
                Some(input) => input.schemas.push(schema),
                None => inputs.push(Input { path, schemas: vec![schema] }),
            }
        }
        inputs
    }
}
