//! `--json-schema`: a JSON Schema that takes the place of the built-in rules of ODCS.

use std::path::Path;

use boon::{CompileError, Compiler, ErrorKind, Schemas, SchemeUrlLoader, ValidationError};
use xmlproof::contract::{Breach, Node};

use crate::exit::Failure;
use crate::files::RunFiles;

/// Reads the schema at `path`, and gives what holds a contract against it. Its references may not leave the file.
pub fn load(path: &Path, files: &RunFiles) -> Result<impl Fn(&Node) -> Vec<Breach> + use<>, Failure> {
    const ADDRESS: &str = "urn:xmlproof:json-schema";
    let input = files.input(path)?;
    let unusable = |why: String| Failure::new(format!("{} is not a usable JSON Schema: {why}", input.name()));
    let json = serde_json::from_str(
        &xmlproof::xml::decode(input.name(), &input.read()?).map_err(|error| unusable(error.message))?,
    );
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    let refused = |error: CompileError| unusable(format!("{error:#}"));
    compiler.add_resource(ADDRESS, json.map_err(|error| unusable(error.to_string()))?).map_err(refused)?;
    let root = compiler.compile(ADDRESS, &mut schemas).map_err(refused)?;
    Ok(move |contract: &Node| {
        let contract = serde_json::to_value(contract).unwrap_or_default();
        schemas.validate(&contract, root).err().iter().flat_map(breaches).collect()
    })
}

/// The innermost errors. Where one of several alternatives had to hold, that is the error.
fn breaches(error: &ValidationError<'_, '_>) -> Vec<Breach> {
    if error.causes.is_empty() || matches!(error.kind, ErrorKind::AnyOf | ErrorKind::OneOf(_)) {
        vec![Breach { pointer: error.instance_location.to_string(), message: error.kind.to_string() }]
    } else {
        error.causes.iter().flat_map(breaches).collect()
    }
}
