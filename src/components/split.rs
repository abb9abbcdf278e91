//! Two panes with a divider that is dragged, or moved with the arrow keys. On a phone they are stacked.

use web_sys::Element;
use yew::prelude::*;

use super::Narrow;
use crate::browser::{preference, set_preference};
use crate::hooks::use_style;

const SMALLEST_PERCENT: u32 = 12;
const KEY_STEP_PERCENT: u32 = 3;

#[derive(Properties, PartialEq)]
pub struct SplitProps {
    /// What this browser remembers the divider's place under.
    pub id: &'static str,
    /// Whether the first pane is above the second, rather than to its left.
    #[prop_or_default]
    pub stacked: bool,
    /// The first pane's share, until the user moves the divider.
    #[prop_or(50)]
    pub percent: u32,
    pub first: Html,
    pub second: Html,
}

/// Two resizable panes.
#[component]
pub fn Split(props: &SplitProps) -> Html {
    let &SplitProps { id, stacked, percent: initial, .. } = props;
    let node = use_node_ref();
    let percent = use_state_eq(|| preference(id).and_then(|saved| saved.parse().ok()).unwrap_or(initial));
    use_style(&node, "--first", format!("{}%", *percent));

    let setter = percent.setter();
    let resize = Callback::from(move |percent: u32| {
        let percent = percent.clamp(SMALLEST_PERCENT, 100 - SMALLEST_PERCENT);
        set_preference(id, &percent.to_string());
        setter.set(percent);
    });
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let container = node.clone();
    let onpointermove = resize.narrow(move |event: PointerEvent| {
        let dragging = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        let area = container.cast::<Element>().filter(|_| dragging)?.get_bounding_client_rect();
        let (x, y) = (f64::from(event.client_x()) - area.left(), f64::from(event.client_y()) - area.top());
        Some((100.0 * if stacked { y / area.height() } else { x / area.width() }).round() as u32)
    });
    let now = *percent;
    let onkeydown = resize.narrow(move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => Some(now.saturating_sub(KEY_STEP_PERCENT)),
        "ArrowRight" | "ArrowDown" => Some(now + KEY_STEP_PERCENT),
        _ => None,
    });

    html! {
        <div ref={node} class={classes!("split", if stacked { "stacked" } else { "side-by-side" })}>
            <div class="split-side">{ props.first.clone() }</div>
            <div class="divider" role="separator" tabindex="0" aria-label="Resize panes" aria-valuenow={now.to_string()}
                aria-orientation={if stacked { "horizontal" } else { "vertical" }}
                {onpointerdown} {onpointermove} {onkeydown} ondblclick={resize.reform(move |_| initial)} />
            <div class="split-side">{ props.second.clone() }</div>
        </div>
    }
}
