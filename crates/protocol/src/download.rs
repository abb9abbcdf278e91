//! A result that may be too large to copy.

use serde::{Deserialize, Serialize};
use web_sys::Blob;

/// Bytes for the user to save. They stay with the browser, so sending them costs nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Download(#[serde(with = "serde_wasm_bindgen::preserve")] pub Blob);
