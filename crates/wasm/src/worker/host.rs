//! The browser as the jobs' host: blobs to read and to write, its clock, and progress replies.

use std::io;

use js_sys::{Array, Function, Uint8Array};
use wasm_bindgen::{JsValue, UnwrapThrowExt};
use web_sys::{Blob, FileReaderSync};
use xmlproof::contract::Stamp;
use xmlproof_protocol::{Download, Reply};
use xmlproof_worker::{DownloadWriter, Host, Stream};

/// Each part of a download is a round trip to the browser, so parts are large.
const PART_BYTES: usize = 4 << 20;

pub struct Browser {
    pub post: Function,
}

impl Host for Browser {
    fn progress(&self, share: f64) {
        drop(super::reply(&self.post, &Reply::Progress(share), &JsValue::UNDEFINED));
    }

    fn now(&self) -> Stamp {
        crate::clock::now()
    }

    fn download(&self) -> Box<dyn DownloadWriter> {
        Box::<BlobWriter>::default()
    }
}

/// A file on the user's disk.
#[derive(Debug)]
pub struct BlobStream(pub Blob);

impl Stream for BlobStream {
    fn size(&self) -> u64 {
        self.0.size() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let slice = self.0.slice_with_f64_and_f64(offset as f64, (offset + buffer.len() as u64) as f64);
        let read = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let read = read.map_err(|_| io::Error::other("it was changed or removed after it was added; add it again"))?;
        let bytes = Uint8Array::new(&read);
        let length = bytes.length() as usize;
        bytes.copy_to(&mut buffer[..length]);
        Ok(length)
    }
}

/// Collects an output with the browser, which can keep it on disk, rather than in the module's memory.
#[derive(Default)]
struct BlobWriter {
    parts: Vec<Blob>,
    buffer: Vec<u8>,
}

impl BlobWriter {
    fn flush(&mut self) {
        self.parts.push(Download::Bytes(std::mem::take(&mut self.buffer)).to_blob());
    }
}

impl DownloadWriter for BlobWriter {
    fn write(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= PART_BYTES {
            self.flush();
        }
    }

    fn finish(mut self: Box<Self>) -> Download {
        self.flush();
        Download::Blob(Blob::new_with_blob_sequence(&self.parts.iter().collect::<Array>()).unwrap_throw())
    }
}
