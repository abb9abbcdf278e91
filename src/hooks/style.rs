//! Styles that depend on data. The page's policy forbids `style` attributes, but not the CSS object model.

use web_sys::HtmlElement;
use yew::prelude::*;

/// Keeps the CSS `property` of the element at `node` set to `value`.
#[hook]
pub fn use_style(node: &NodeRef, property: &'static str, value: String) {
    let node = node.clone();
    use_effect(move || {
        if let Some(element) = node.cast::<HtmlElement>() {
            element.style().set_property(property, &value).ok();
        }
    });
}
