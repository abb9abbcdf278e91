//! Schema files that JavaScript reads on demand, for `Schema.fromFile` in `npm/src/schema.ts`.

use std::io;

use js_sys::{Reflect, Symbol};
use wasm_bindgen::prelude::*;
use xmlproof::Source;
use xmlproof::validate::Resolver;
use xmlproof::workspace::is_schema_path;

#[wasm_bindgen]
extern "C" {
    pub type Disk;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_file(this: &Disk, path: &str) -> Result<Vec<u8>, js_sys::Error>;
    #[wasm_bindgen(method)]
    fn beside(this: &Disk, path: &str) -> Vec<String>;
}

impl Disk {
    /// `files`, if it is a disk. A symbol marks that, so no data from JSON can pass for one.
    pub fn of(files: &JsValue) -> Option<&Self> {
        let is_marked = files.is_object() && Reflect::has(files, &Symbol::for_("xmlproof.disk")).unwrap_or_default();
        is_marked.then(|| files.unchecked_ref())
    }
}

impl Resolver for Disk {
    fn read(&self, path: &str) -> io::Result<Source<'_>> {
        self.read_file(path).map(Source::from).map_err(|error| io::Error::other(String::from(error.message())))
    }

    fn siblings(&self, entry: &str) -> Vec<String> {
        self.beside(entry).into_iter().filter(|path| is_schema_path(path)).collect()
    }
}
