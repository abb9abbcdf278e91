//! Starts the page.

fn main() {
    yew::Renderer::<xmlproof_page::App>::new().render();
}
