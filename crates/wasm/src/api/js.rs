//! How values cross into and out of JavaScript, the same way for every function of the package.

use js_sys::{Error, JsString, Object, Reflect, TypeError, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use xmlproof::Diagnostic;
use xmlproof::validate::FlatDiagnostic;
use xmlproof::xml::Source;

/// What diagnostics call a document that was given no name.
pub const DOCUMENT_NAME: &str = "document.xml";
/// Input is copied in parts of this size, so that memory, which WebAssembly never gives back, stays small.
const PART_BYTES: u32 = 64 * 1024;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types/common.d.ts");

#[wasm_bindgen]
extern "C" {
    /// A string or bytes from JavaScript.
    #[wasm_bindgen(typescript_type = "Input")]
    pub type Input;

    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, destination: &mut [u8]) -> Encoded;

    type Encoded;
    #[wasm_bindgen(method, getter)]
    fn read(this: &Encoded) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &Encoded) -> usize;
}

thread_local! {
    static ENCODER: TextEncoder = TextEncoder::new();
}

impl Input {
    /// All of it, copied.
    pub fn source(&self) -> Result<Source<'static>, JsValue> {
        let Some(text) = self.dyn_ref::<JsString>() else { return Ok(self.bytes()?.to_vec().into()) };
        let mut whole = String::with_capacity(text.length() as usize);
        encode_in_parts(text, |part| {
            whole.push_str(part);
            true
        });
        Ok(whole.into())
    }

    /// Hands it to `take` part by part, without holding all of it.
    pub fn stream(&self, mut take: impl FnMut(Source)) -> Result<(), JsValue> {
        self.stream_while(&mut |part| {
            take(part);
            true
        })
    }

    /// [`Self::stream`], for as long as `take` answers `true`.
    pub fn stream_while(&self, take: &mut dyn FnMut(Source) -> bool) -> Result<(), JsValue> {
        if let Some(text) = self.dyn_ref::<JsString>() {
            encode_in_parts(text, |part| take(part.into()));
            return Ok(());
        }
        let bytes = self.bytes()?;
        let length = bytes.length();
        let mut buffer = vec![0; length.min(PART_BYTES) as usize];
        for start in (0..length).step_by(PART_BYTES as usize) {
            let end = start + (length - start).min(PART_BYTES);
            let part = &mut buffer[..(end - start) as usize];
            bytes.subarray(start, end).copy_to(part);
            if !take((&*part).into()) {
                break;
            }
        }
        Ok(())
    }

    fn bytes(&self) -> Result<Uint8Array, JsValue> {
        // Unlike `instanceof`, this knows the arrays of other realms, such as a test runner's.
        let tag = || Reflect::get(self, &js_sys::Symbol::to_string_tag()).ok().and_then(|tag| tag.as_string());
        match tag().as_deref() {
            Some("Uint8Array") => Ok(self.unchecked_ref::<Uint8Array>().clone()),
            Some("ArrayBuffer") => Ok(Uint8Array::new(self)),
            _ => Err(misuse("expected a string, a Uint8Array or an ArrayBuffer")),
        }
    }
}

fn encode_in_parts(text: &JsString, mut take: impl FnMut(&str) -> bool) {
    let (mut start, length) = (0, text.length());
    let mut buffer = vec![0; length.saturating_mul(3).min(PART_BYTES) as usize];
    while start < length {
        // The buffer is full before the last of these units is reached, should that be half of a pair.
        let units = text.substring(start, start.saturating_add(PART_BYTES));
        let encoded = ENCODER.with(|encoder| encoder.encode_into(&units, &mut buffer));
        if !take(simdutf8::basic::from_utf8(&buffer[..encoded.written()]).expect("TextEncoder writes whole characters"))
        {
            return;
        }
        start += encoded.read();
    }
}

/// Reads an optional object of options. With `#[serde(deny_unknown_fields)]`, a misspelt one is an error.
pub fn options<T: DeserializeOwned + Default>(value: Option<impl Into<JsValue>>) -> Result<T, JsValue> {
    let Some(value) = value.map(Into::into) else { return Ok(T::default()) };
    if !value.is_object() {
        return Err(misuse("options must be an object"));
    }
    // An object is asked only for the fields that `T` has, but every key of a map is seen.
    let map = js_sys::Map::new();
    for entry in Object::entries(value.unchecked_ref::<Object>()) {
        let entry: js_sys::Array = entry.unchecked_into();
        if !entry.get(1).is_undefined() {
            map.set(&entry.get(0), &entry.get(1));
        }
    }
    let fields = serde_wasm_bindgen::from_value::<serde_json::Value>(map.into());
    let options = fields
        .map_err(|error| error.to_string())
        .and_then(|fields| T::deserialize(fields).map_err(|error| error.to_string()));
    options.map_err(|error| misuse(&format!("invalid options: {error}")))
}

/// Plain objects, arrays and `null`, as `JSON.parse` would give them.
pub fn plain(value: &impl Serialize) -> JsValue {
    let converted = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible());
    converted.expect("reports have text for keys and no number beyond 2^53")
}

/// Diagnostics in the shape of the command's JSON report.
pub fn diagnostics(diagnostics: &[Diagnostic]) -> JsValue {
    plain(&diagnostics.iter().map(FlatDiagnostic::from).collect::<Vec<_>>())
}

/// The `XmlproofError` to throw when the input is at fault. Its message is that of the first error.
pub fn failure(all: &[Diagnostic]) -> JsValue {
    let first = all.iter().find(|diagnostic| diagnostic.is_error());
    let error = Error::new(&first.map(ToString::to_string).unwrap_or_default());
    error.set_name("XmlproofError");
    // Setting a property of a new error cannot fail.
    let _ = Reflect::set(&error, &"diagnostics".into(), &diagnostics(all));
    error.into()
}

/// The `TypeError` to throw when the caller is at fault.
pub fn misuse(message: &str) -> JsValue {
    TypeError::new(message).into()
}
