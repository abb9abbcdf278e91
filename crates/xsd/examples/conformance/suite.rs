//! Reads a folder in the format of the W3C XML Schema Test Suite.

use std::error::Error;
use std::path::Path;

use roxmltree::{Document, Node};
use xmlproof_xsd::{Version, resolve_location};

const XLINK_HREF: (&str, &str) = ("http://www.w3.org/1999/xlink", "href");

/// A schema, or a document and its schema, with the verdict that one version of XSD demands.
pub struct Case {
    pub name: String,
    pub version: Version,
    pub schemas: Vec<String>,
    pub document: Option<String>,
    pub is_valid: bool,
}

fn children<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

fn links<'a>(base: &'a str, parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = String> {
    children(parent, name).filter_map(|link| resolve_location(base, link.attribute(XLINK_HREF)?))
}

fn applies_to(node: Node, version: Version) -> bool {
    let other = if version == Version::V1_0 { "1.1" } else { "1.0" };
    node.attribute("version").is_none_or(|versions| !versions.split(' ').all(|one| one == other))
}

/// The verdict of a test, if it has a definite one for `version`.
fn verdict(test: Node, version: Version) -> Option<bool> {
    let expected =
        children(test, "expected").find(|expected| expected.ancestors().all(|one| applies_to(one, version)))?;
    match expected.attribute("validity")? {
        "valid" => Some(true),
        "invalid" => Some(false),
        _ => None,
    }
}

/// Every case that `folder/suite.xml` lists.
pub fn read(folder: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let index_path = folder.join("suite.xml").display().to_string();
    let index = std::fs::read_to_string(&index_path).map_err(|cause| format!("cannot read {index_path}: {cause}"))?;
    let mut cases = Vec::new();
    for path in links(&index_path, Document::parse(&index)?.root_element(), "testSetRef") {
        let text = std::fs::read_to_string(&path)?;
        let set = Document::parse(&text)?;
        for group in children(set.root_element(), "testGroup") {
            let schemas: Vec<_> =
                children(group, "schemaTest").flat_map(|test| links(&path, test, "schemaDocument")).collect();
            for test in children(group, "schemaTest").chain(children(group, "instanceTest")) {
                let document = links(&path, test, "instanceDocument").next();
                let owners = [
                    set.root_element().attribute("contributor"),
                    set.root_element().attribute("name"),
                    group.attribute("name"),
                ];
                let parts: Vec<_> =
                    owners.into_iter().chain([document.as_ref().and(test.attribute("name"))]).flatten().collect();
                cases.extend([Version::V1_0, Version::V1_1].into_iter().filter_map(|version| {
                    let is_valid = verdict(test, version)?;
                    Some(Case {
                        name: parts.join("/"),
                        version,
                        schemas: schemas.clone(),
                        document: document.clone(),
                        is_valid,
                    })
                }));
            }
        }
    }
    Ok(cases)
}
