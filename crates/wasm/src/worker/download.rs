//! Collects a long output with the browser, which can keep it on disk, rather than in the module's memory.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;
use xmlproof_protocol::Download;

/// Each part is a round trip to the browser, so parts are large.
const PART_BYTES: usize = 4 << 20;

/// A [`Download`] in the making.
#[derive(Default)]
pub struct DownloadWriter {
    parts: Vec<Blob>,
    buffer: Vec<u8>,
}

impl DownloadWriter {
    pub fn write(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= PART_BYTES {
            self.flush();
        }
    }

    pub fn finish(mut self) -> Download {
        self.flush();
        Download(Blob::new_with_blob_sequence(&self.parts.iter().collect::<Array>()).unwrap_throw())
    }

    fn flush(&mut self) {
        let bytes = Array::of1(&Uint8Array::from(&self.buffer[..]));
        self.parts.push(Blob::new_with_u8_array_sequence(&bytes).unwrap_throw());
        self.buffer.clear();
    }
}
