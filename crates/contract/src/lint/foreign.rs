//! Rules from elsewhere, such as a company's own JSON Schema, that take the place of the standard's.

use xmlproof_diagnostics::Diagnostic;

use crate::codes::CONTRACT_BAD_VALUE;
use crate::model::Contract;
use crate::yaml::Node;

/// What such rules find wrong.
#[derive(Clone, Debug)]
pub struct Breach {
    /// The JSON Pointer of the value, as in `/schema/0/name`.
    pub pointer: String,
    /// What is wrong with it.
    pub message: String,
}

/// An error at the line of each breach.
pub(crate) fn place_breaches(contract: &Contract, breaches: Vec<Breach>) -> Vec<Diagnostic> {
    fn step<'a>(node: &'a Node, token: &str) -> Option<&'a Node> {
        node.get(&token.replace("~1", "/").replace("~0", "~"))
            .or_else(|| node.items().get(token.parse::<usize>().ok()?))
    }
    let places = contract.places();
    let place = |Breach { pointer, message }| {
        let node = pointer.split('/').skip(1).try_fold(&contract.tree, step).unwrap_or(&contract.tree);
        Diagnostic::error(CONTRACT_BAD_VALUE, message, places.at(node.span)).with_path(pointer)
    };
    breaches.into_iter().map(place).collect()
}
