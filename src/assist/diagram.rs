//! The diagram of the entry schema. The engine works out only the boxes that are in view.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::Element;
use xmlproof_diagnostics::Location;
use xmlproof_protocol::assist::Draw;
use xmlproof_protocol::hints::{Description, Kind, OutlineNode, OutlineView};
use yew::prelude::*;

use crate::components::{Button, Empty, Icon, Look, TextField};
use crate::hooks::{Store, use_job, use_store};
use crate::state::file_name;

thread_local! {
    /// The last workspace's view, so that going to the source and back loses nothing.
    static LAST_VIEW: RefCell<(Rc<str>, OutlineView)> = RefCell::default();
}

/// What the user does to the diagram.
#[derive(Clone)]
enum Action {
    Toggle(String),
    /// Describes a node, and opens it if that is asked for.
    Select {
        key: String,
        opens: bool,
    },
    Deselect,
    Filter(String),
    Collapse,
}

impl Action {
    fn apply(self, view: &mut OutlineView) {
        match self {
            Self::Toggle(key) if view.toggled.contains(&key) => view.toggled.retain(|other| *other != key),
            Self::Toggle(key) => view.toggled.push(key),
            Self::Select { key, opens } => {
                view.selected = Some(key.clone());
                if opens {
                    Self::Toggle(key).apply(view);
                }
            }
            Self::Deselect => view.selected = None,
            Self::Filter(filter) => *view = OutlineView { filter, ..OutlineView::default() },
            Self::Collapse => *view = OutlineView::default(),
        }
    }
}

/// The diagram of the entry schema, which fills the body of a pane.
#[component]
pub fn Diagram() -> Html {
    let (store, redraw, canvas) = (use_store(), use_force_update(), use_node_ref());
    let view = LAST_VIEW.with_borrow_mut(|last| {
        if last.0 != store.id {
            *last = (store.id.clone(), OutlineView::default());
        }
        last.1.clone()
    });
    let act = Callback::from(move |action: Action| {
        LAST_VIEW.with_borrow_mut(|last| action.apply(&mut last.1));
        redraw.force_update();
    });
    let state = use_job(Some(Draw(store.schema_choice(), view.clone())));
    let drawn = state.answer.as_ref().map(|answer| answer.job.1.clone());
    let scrolled = canvas.clone();
    use_effect_with(drawn, move |_| scrolled.cast::<Element>().as_ref().map_or((), follow_selection));

    let Some(answer) = &state.answer else { return Html::default() };
    let Some(outline) = &answer.output else {
        return html! { <Empty>{ Icon::GRID.html() }<p>{ "Add a schema to see its diagram." }</p></Empty> };
    };
    html! {
        <div class="diagram">
            <div class="diagram-tools">
                <TextField label="Find" value={view.filter.clone()} placeholder="element or type"
                    onchange={act.reform(Action::Filter)} />
                <Button label="Collapse" onclick={act.reform(|()| Action::Collapse)} disabled={view == OutlineView::default()} />
            </div>
            if outline.roots.is_empty() {
                <Empty>{ "No element or type to show." }</Empty>
            } else {
                <div class="diagram-canvas" role="group" aria-label="Schema diagram" ref={canvas}>
                    { branches(&outline.roots, view.selected.as_deref(), &act) }
                </div>
            }
            if let Some((description, location)) = &outline.selected {
                { details(description, location.as_ref(), &store, &act) }
            }
        </div>
    }
}

#[wasm_bindgen::prelude::wasm_bindgen(raw_module = "#glue/diagram.ts")]
extern "C" {
    /// Scrolls to the box that was last used, and to its first children.
    #[wasm_bindgen(js_name = followSelection)]
    fn follow_selection(canvas: &Element);
}

fn branches(nodes: &[OutlineNode], selected: Option<&str>, act: &Callback<Action>) -> Html {
    let branch = |node: &OutlineNode| {
        html! {
            <li key={node.key.clone()} class={kind_class(node.kind)}>
                { node_box(node, selected == Some(&node.key), act) }
                if !node.children.is_empty() {
                    { branches(&node.children, selected, act) }
                }
            </li>
        }
    };
    html! { <ul>{ for nodes.iter().map(branch) }</ul> }
}

fn node_box(node: &OutlineNode, is_selected: bool, act: &Callback<Action>) -> Html {
    let on = |action: Action| act.reform(move |_: MouseEvent| action.clone());
    let (key, is_open) = (node.key.clone(), !node.children.is_empty());
    let choose = match node.kind {
        Kind::Folder | Kind::More => Action::Toggle(key.clone()),
        _ => Action::Select { key: key.clone(), opens: node.can_open && !is_open },
    };
    let class = classes!("node", node.is_optional.then_some("optional"), node.repeats.then_some("repeats"));
    html! {
        <div {class}>
            <button type="button" class="box" aria-current={is_selected.then_some("true")} onclick={on(choose)}
                title={format!("{} {}", node.label, node.detail)}>
                <span class="name">{ &node.label }</span>{ " " }
                <span class="occurs">{ &node.occurs }</span>{ " " }
                <span class="type">{ &node.detail }</span>
            </button>
            if node.can_open {
                <button type="button" class="toggle" aria-label={format!("Inside {}", node.label)}
                    aria-expanded={if is_open { "true" } else { "false" }} onclick={on(Action::Toggle(key))}>
                    { if is_open { Icon::DASH } else { Icon::PLUS }.html() }
                </button>
            }
        </div>
    }
}

const fn kind_class(kind: Kind) -> &'static str {
    match kind {
        Kind::Element | Kind::Value => "is-element",
        Kind::Attribute => "is-attribute",
        Kind::Type => "is-type",
        Kind::Sequence | Kind::All => "is-group",
        Kind::Choice => "is-group is-choice",
        Kind::Any => "is-any",
        Kind::Folder | Kind::More => "is-folder",
    }
}

fn details(description: &Description, location: Option<&Location>, store: &Store, act: &Callback<Action>) -> Html {
    let source = location.cloned().map(|location| {
        let label = format!("{}:{}", file_name(&location.file), location.range.start.line);
        let onclick = store.on(move |workspace, ()| workspace.reveal(location.clone()));
        html! { <Button {label} title="Show the source" icon={Icon::FILE} class="source" {onclick} /> }
    });
    html! {
        <section class="diagram-details" aria-label="Details" tabindex="0">
            <div class="heading">
                <h3>{ &description.title }</h3>
                { source }
                <Button label="Close the details" icon={Icon::CROSS} look={Look::IconOnly} onclick={act.reform(|()| Action::Deselect)} />
            </div>
            if let Some(documentation) = &description.documentation {
                <p>{ documentation }</p>
            }
            <dl>{ for description.facts.iter().map(|(name, value)| html! { <><dt>{ name }</dt><dd>{ value }</dd></> }) }</dl>
        </section>
    }
}
