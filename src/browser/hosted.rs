//! The schema sets that the host has put beside the site, by way of `www/glue/hosted.ts`.

use std::collections::BTreeSet;

use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::disk::{Incoming, limits};
use super::settle;

#[wasm_bindgen(raw_module = "#glue/hosted.ts")]
extern "C" {
    #[wasm_bindgen(js_name = hostedSets)]
    fn hosted_sets() -> Promise;

    #[wasm_bindgen(js_name = fetchSet)]
    fn fetch_set(file: &str, limits: JsValue) -> Promise;
}

/// A zip in the site's `library/`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Hosted {
    /// Its file name.
    pub file: String,
    /// Different for each content, if the host's index says so.
    #[serde(default)]
    pub version: String,
    /// The target namespaces of its schemas, if the host's index lists them.
    #[serde(default)]
    pub namespaces: Option<BTreeSet<String>>,
}

impl Hosted {
    /// Those that the host has. There are none while it cannot be reached.
    pub async fn list() -> Vec<Self> {
        settle(hosted_sets()).await.unwrap_or_default()
    }

    /// The name of the set.
    pub fn name(&self) -> &str {
        self.file.rsplit_once('.').map_or(&self.file, |(name, _)| name)
    }

    /// What it is saved under, once it has been fetched.
    pub fn id(&self) -> String {
        format!("hosted {}", self.file)
    }

    /// Starts fetching its files.
    pub fn fetch(&self) -> Incoming {
        Incoming(fetch_set(&self.file, limits()))
    }
}
