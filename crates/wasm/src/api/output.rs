//! Hands a long result to JavaScript as a string.
//!
//! Chromium makes a string about twice as fast from small parts as at once, and in Node it is the other way round.

use js_sys::{JsString, Reflect};
use wasm_bindgen::prelude::*;

/// A string of this length is still an ordinary object to the garbage collector.
const PART_BYTES: usize = 32 * 1024;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = JsString)]
    type Rope;
    #[wasm_bindgen(method, catch, js_name = concat)]
    fn followed_by(this: &Rope, text: &str) -> Result<Rope, JsValue>;
}

/// A JavaScript string in the making.
pub struct Output {
    rope: Result<Rope, JsValue>,
    is_in_parts: bool,
}

impl Default for Output {
    fn default() -> Self {
        let is_node = Reflect::has(&js_sys::global(), &"process".into()).unwrap_or_default();
        Self { rope: Ok(JsString::from("").unchecked_into()), is_in_parts: !is_node }
    }
}

impl Output {
    /// Moves `text` to its end, unless that is better left for [`Self::finish`].
    pub fn offer(&mut self, text: &mut String) {
        if !self.is_in_parts {
            return;
        }
        let mut rest = text.as_str();
        while let (Ok(rope), false) = (&self.rope, rest.is_empty()) {
            let (part, later) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
            (self.rope, rest) = (rope.followed_by(part), later);
        }
        text.clear();
    }

    /// The string with `rest` at its end, or JavaScript's error if no string can be so long.
    pub fn finish(mut self, mut rest: String) -> Result<JsString, JsValue> {
        self.offer(&mut rest);
        self.rope?.followed_by(&rest).map(Into::into)
    }
}
