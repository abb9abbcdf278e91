//! Labelled controls for options.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::Narrow;

#[derive(Properties, PartialEq)]
pub struct ChoiceProps<T: PartialEq> {
    pub label: AttrValue,
    /// Each value with its name.
    pub options: Vec<(T, AttrValue)>,
    pub value: T,
    pub onchange: Callback<T>,
}

/// One of many values, in a drop-down list.
#[component]
pub fn Select<T: Clone + PartialEq + 'static>(
    ChoiceProps { label, options, value, onchange }: &ChoiceProps<T>,
) -> Html {
    let values: Vec<T> = options.iter().map(|(value, _)| value.clone()).collect();
    let selected = values.iter().position(|option| option == value);
    let on_pick = onchange.narrow(move |index: usize| values.get(index).cloned());
    let names: Vec<_> = options.iter().map(|(_, name)| name.clone()).collect();
    html! { <DropDown {label} {names} {selected} {on_pick} /> }
}

/// One of two or three values, side by side.
#[component]
pub fn Segmented<T: Clone + PartialEq + 'static>(
    ChoiceProps { label, options, value, onchange }: &ChoiceProps<T>,
) -> Html {
    let segments = options.iter().map(|(option, name)| {
        let picked = option.clone();
        segment(name, option == value, onchange.reform(move |_| picked.clone()))
    });
    html! { <div class="segmented" role="group" aria-label={label}>{ for segments }</div> }
}

fn segment(name: &AttrValue, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" aria-pressed={pressed.to_string()} {onclick}>{ name }</button> }
}

#[derive(Properties, PartialEq)]
struct DropDownProps {
    label: AttrValue,
    names: Vec<AttrValue>,
    selected: Option<usize>,
    on_pick: Callback<usize>,
}

#[component]
fn DropDown(DropDownProps { label, names, selected, on_pick }: &DropDownProps) -> Html {
    let node = use_node_ref();
    let (select, index) = (node.clone(), selected.map_or(-1, |index| index as i32));
    // The `selected` attribute only sets a default, which stops counting once the user has picked.
    use_effect(move || {
        select.cast::<HtmlSelectElement>().into_iter().for_each(|select| select.set_selected_index(index))
    });
    let onchange =
        on_pick.reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="field">
            <span>{ label }</span>
            <select ref={node} aria-label={label} {onchange}>
                { for names.iter().map(|name| html! { <option>{ name }</option> }) }
            </select>
        </label>
    }
}

#[derive(Properties, PartialEq)]
pub struct CheckboxProps {
    pub label: AttrValue,
    pub checked: bool,
    pub onchange: Callback<bool>,
    #[prop_or_default]
    pub disabled: bool,
}

/// An option that is on or off.
#[component]
pub fn Checkbox(CheckboxProps { label, checked, onchange, disabled }: &CheckboxProps) -> Html {
    let onchange = onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! {
        <label class="field">
            <input type="checkbox" checked={*checked} disabled={*disabled} {onchange} />
            <span>{ label }</span>
        </label>
    }
}

#[derive(Properties, PartialEq)]
pub struct TextFieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub placeholder: AttrValue,
}

/// A short text, reported at each keystroke.
#[component]
pub fn TextField(TextFieldProps { label, value, onchange, placeholder }: &TextFieldProps) -> Html {
    let oninput = onchange.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <label class="field">
            <span>{ label }</span>
            <input type="text" spellcheck="false" autocapitalize="off" {value} {placeholder} {oninput} />
        </label>
    }
}
