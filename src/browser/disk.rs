//! Files on the user's disk, by way of `www/glue/disk.ts`.

use js_sys::{Array, Promise, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DataTransfer, HtmlElement, HtmlInputElement};
use xmlproof_diagnostics::limits::{FILE_SET_BYTES, FILE_SET_COUNT};
use xmlproof_protocol::Kind;

use super::{settle, to_js};
use crate::state::{Content, File, Files, clean_path, file_name};

mod glue {
    use super::*;

    #[wasm_bindgen(raw_module = "#glue/disk.ts")]
    extern "C" {
        pub fn picked(input: &HtmlInputElement, limits: JsValue) -> Promise;
        pub fn dropped(transfer: &DataTransfer, limits: JsValue) -> Promise;
        pub fn zip(entries: Array) -> Promise;
    }
}

#[derive(Serialize)]
struct Limits {
    count: usize,
    bytes: usize,
}

pub(super) fn limits() -> JsValue {
    to_js(&Limits { count: FILE_SET_COUNT, bytes: FILE_SET_BYTES })
}

#[derive(Deserialize)]
struct Entry(String, #[serde(with = "serde_wasm_bindgen::preserve")] Blob);

/// One of the browser's dialogs for choosing files.
#[derive(Clone, Copy, Debug)]
pub enum Picker {
    /// Files and zips.
    Files,
    /// A folder.
    Folder,
}

impl Picker {
    /// The id of the hidden input that has this dialog.
    pub const fn id(self) -> &'static str {
        match self {
            Self::Files => "pick-files",
            Self::Folder => "pick-folder",
        }
    }

    /// Opens the dialog.
    pub fn open(self) {
        if let Some(input) = gloo::utils::document().get_element_by_id(self.id()) {
            input.unchecked_into::<HtmlElement>().click();
        }
    }
}

/// Files that are being gathered from a drop, a picker or the host.
pub struct Incoming(pub(super) Promise);

impl Incoming {
    /// What was picked in `input`.
    pub fn picked(input: &HtmlInputElement) -> Self {
        Self(glue::picked(input, limits()))
    }

    /// What was dropped. It must be called while the event is being handled.
    pub fn dropped(transfer: &DataTransfer) -> Self {
        Self(glue::dropped(transfer, limits()))
    }

    /// The files, not yet read: what kind each is stays a guess until then. Also the paths that were passed over.
    pub async fn files(self) -> Result<(Files, Vec<String>), String> {
        let (mut files, (entries, skipped)) = (Files::default(), settle::<(Vec<Entry>, _)>(self.0).await?);
        for Entry(path, blob) in entries {
            let Some(path) = clean_path(&path) else { continue };
            if files.get(&path).is_some() {
                return Err(format!("two files have the path `{path}`"));
            }
            files.insert(&path, File::opaque(Kind::Document, Content::Blob(blob)));
        }
        Ok((files, skipped))
    }
}

/// Saves the file at `path` to the user's disk.
pub fn download_file(path: &str, file: &File) {
    super::download_blob(file_name(path), &blob(file));
}

/// Saves `files` to the user's disk as `name.zip`.
pub async fn download_zip(name: &str, files: &Files) -> Result<(), String> {
    if files.iter().map(|(_, file)| file.size()).sum::<u64>() > FILE_SET_BYTES as u64 {
        return Err(format!("the files are larger than the limit of {} MB", FILE_SET_BYTES / 1_000_000));
    }
    let entries = files.iter().map(|(path, file)| Array::of2(&path.into(), &blob(file)));
    for Entry(_, zip) in settle::<Vec<Entry>>(glue::zip(entries.collect())).await? {
        super::download_blob(&format!("{name}.zip"), &zip);
    }
    Ok(())
}

/// The bytes of `file`.
pub fn blob(file: &File) -> Blob {
    if let Content::Blob(blob) = &file.content {
        return blob.clone();
    }
    let bytes = Uint8Array::from(&*file.bytes().unwrap_or_default());
    Blob::new_with_u8_array_sequence(&Array::of1(&bytes)).expect("bytes make a blob")
}
