//! Sets of schemas and rules, which all workspaces can draw on.
//!
//! A workspace takes a copy of a set that it uses. So its zip and its command are whole, an edit stays its own, and
//! nothing that happens to the library changes its verdicts.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xmlproof_protocol::Kind;
use xmlproof_protocol::validate::is_settings_file;

use super::rules::is_schematron;
use super::{File, Files, Workspace, clean_path};

const FINGERPRINT_BYTES: usize = 12;
/// The namespaces of a document's root and payloads are looked for in so much of its start.
const HEAD_BYTES: usize = 64 << 10;
/// Stands before the namespaces that a set has rules for, to tell them from those that it has schemas for.
const RULES_MARK: &str = "rules ";
const CATALOG_NAMESPACE: &str = "urn:oasis:names:tc:entity:xmlns:xml:catalog";

/// What is known of a set without loading its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SchemaSet {
    /// The target namespaces of its schemas, and after `rules ` those that its rules declare. An empty one stands for none.
    pub namespaces: BTreeSet<String>,
    /// The fingerprint of each file.
    pub fingerprints: BTreeSet<String>,
    /// For a set that came from the site, the version that its zip had.
    pub hosted_version: Option<String>,
}

impl SchemaSet {
    /// The set that `files` are.
    pub fn of(files: &Files) -> Self {
        let texts = |kind| files.paths(kind).filter_map(|path| files.text(path));
        let of_schemas = texts(Kind::Schema).flat_map(|text| namespaces_after("targetNamespace", text));
        let of_rules =
            texts(Kind::Rules).filter(|text| is_schematron(text)).flat_map(|text| namespaces_after(" uri=", text));
        Self {
            namespaces: of_schemas.chain(of_rules.map(|uri| format!("{RULES_MARK}{uri}"))).collect(),
            fingerprints: files.iter().map(|(_, file)| fingerprint(file)).collect(),
            hosted_version: None,
        }
    }
}

/// The values that follow `attribute` in `text`. It only narrows down the sets to try, so a false one does no harm.
fn namespaces_after(attribute: &str, text: &str) -> Vec<String> {
    let values = text.split(attribute).skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1));
    let found: Vec<_> = values.map(|value| value.trim().to_owned()).collect();
    if found.is_empty() { vec![String::new()] } else { found }
}

/// Those of a set's `namespaces` that it has files of `kind` for.
pub fn namespaces_of(kind: Kind, namespaces: &BTreeSet<String>) -> impl Iterator<Item = &str> {
    namespaces.iter().filter_map(move |uri| match uri.strip_prefix(RULES_MARK) {
        Some(uri) => (kind == Kind::Rules).then_some(uri),
        None => (kind == Kind::Schema).then_some(uri),
    })
}

/// Whether a set with these namespaces could have a file of `kind` for one of `documents`.
pub fn could_serve(kind: Kind, namespaces: &BTreeSet<String>, documents: &Files) -> bool {
    documents.iter().any(|(_, file)| {
        let Some(head) = file.text().map(|text| &text[..text.floor_char_boundary(HEAD_BYTES)]) else { return true };
        let is_used = |uri: &str| if uri.is_empty() { !head.contains("xmlns=") } else { head.contains(uri) };
        namespaces_of(kind, namespaces).any(is_used)
    })
}

/// The same for the same text, whatever its path, encoding and line ends.
pub fn fingerprint(file: &File) -> String {
    let digest = match file.text() {
        Some(text) => Sha256::digest(text.as_bytes()),
        None => Sha256::digest(file.bytes().unwrap_or_default()),
    };
    BASE64.encode(&digest[..FINGERPRINT_BYTES])
}

impl Files {
    /// The schemas, their catalogs and the rules, as seen from the folder that holds them all.
    pub fn schema_set(&self) -> Self {
        let is_catalog = |path: &str, file: &File| {
            is_settings_file(path) && file.text().is_some_and(|text| text.contains(CATALOG_NAMESPACE))
        };
        let mut set =
            self.filtered(|path, file| !file.is_streamed() && (file.kind.judges_documents() || is_catalog(path, file)));
        while let Some((_, inside)) = set.inside_common_folder() {
            set = inside;
        }
        set
    }
}

impl Workspace {
    /// Takes a copy of the set `name`, in a folder of its own.
    pub fn use_set(&mut self, name: &str, files: &Files) {
        let folder = self.files.free_path(&clean_path(&name.replace('.', "_")).unwrap_or_else(|| "schemas".into()));
        self.files.fill_from(&files.moved_into(&folder));
        self.view.shown.remove(&Kind::Schema);
    }
}
