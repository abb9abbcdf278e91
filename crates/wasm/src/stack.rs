//! Lets XPath find out how much of the host's stack is left, so that deep recursion is refused and throws nothing.

use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;

/// A call puts its arguments on the stack, at eight bytes each, or throws if they do not fit.
const ARGUMENTS: u32 = 12_000;

#[wasm_bindgen(start, private)]
fn install_probe() {
    xmlproof::query::set_stack_probe(|| {
        let any_function: Function = Object::new().constructor();
        Reflect::apply(&any_function, &JsValue::UNDEFINED, &Array::new_with_length(ARGUMENTS)).is_ok()
    });
}
