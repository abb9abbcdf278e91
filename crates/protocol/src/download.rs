//! A result that may be too large to copy.

use serde::{Deserialize, Serialize};

/// Bytes for the user to save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Download {
    /// In memory.
    Bytes(Vec<u8>),
    /// With the browser, which can keep them on disk. Sending them costs nothing.
    #[cfg(feature = "browser")]
    Blob(#[serde(with = "serde_wasm_bindgen::preserve")] web_sys::Blob),
}

#[cfg(feature = "browser")]
impl Download {
    /// The bytes as the browser saves them.
    pub fn to_blob(&self) -> web_sys::Blob {
        match self {
            Self::Bytes(bytes) => {
                let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(&bytes[..]));
                web_sys::Blob::new_with_u8_array_sequence(&parts).expect("an array of bytes is a part of a blob")
            }
            Self::Blob(blob) => blob.clone(),
        }
    }
}
