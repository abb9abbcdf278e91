//! The other documents that rules read, such as code lists. They can only be in or below the folder of the rules.

use xmlproof_diagnostics::wording::quote;
use xmlproof_xpath::embed::XPathResult;
use xmlproof_xpath::{DynamicError, Node, NodeId, Tree};
use xmlproof_xsd::{Resolver, folder, normalised, resolve_location};

/// A document with the text that its places count in.
#[derive(Debug)]
pub(crate) struct Document {
    pub path: String,
    pub text: String,
    pub tree: Tree,
}

/// The path of `location`, as written in the file `base`, if the rule set at `rules` may read it.
pub(crate) fn locate(rules: &str, base: &str, location: &str) -> XPathResult<String> {
    let rules = normalised(rules);
    let is_inside = |path: &String| {
        path.strip_prefix(folder(&rules)).is_some_and(|rest| {
            !rest.starts_with('/') && !rest.contains(':') && rest.split('/').all(|segment| segment != "..")
        })
    };
    resolve_location(base, location).filter(is_inside).ok_or_else(|| {
        DynamicError::new(
            "FODC0002",
            format!("rules can read only files in or below their own folder, not {}", quote(location)),
        )
    })
}

impl Document {
    pub fn read(path: &str, files: &dyn Resolver) -> XPathResult<Self> {
        let failure = |cause: &dyn std::fmt::Display| {
            DynamicError::new("FODC0002", format!("cannot read {}: {cause}", quote(path)))
        };
        let source = files.read(path).map_err(|error| failure(&error))?;
        let text = source.decode(path).map_err(|problem| failure(&problem.message))?.into_owned();
        let tree = Tree::read(path, &text).map_err(|problems| failure(&problems.kept[0]))?;
        Ok(Self { path: path.into(), text, tree })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.node(NodeId::FIRST)
    }
}
