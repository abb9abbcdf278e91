//! Line icons on a grid of 16.

use yew::prelude::*;

/// An icon, as the path that draws it. It is decoration: whatever holds it has a name in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Icon(&'static str);

#[expect(missing_docs, reason = "each name says what is drawn")]
impl Icon {
    pub const CHECK: Self = Self("M3.5 8.5l3 3 6-7");
    pub const CROSS: Self = Self("M4.5 4.5l7 7M11.5 4.5l-7 7");
    pub const ALERT: Self = Self("M8 3.5v5.5M8 12.2v.1");
    pub const DASH: Self = Self("M4.5 8h7");
    pub const PLUS: Self = Self("M8 3v10M3 8h10");
    pub const CHEVRON: Self = Self("M6 4l4 4-4 4");
    pub const COPY: Self = Self("M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3");
    pub const DOWNLOAD: Self = Self("M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10");
    pub const UPLOAD: Self = Self("M8 11V3M4.5 6L8 2.5 11.5 6M3 13.5h10");
    pub const FILE: Self = Self("M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3");
    pub const FOLDER: Self = Self("M1.5 3.5H6l1.5 2h7v7.5h-13z");
    pub const FORMAT: Self = Self("M2.5 3h7M6 6.3h7.5M6 9.7h5.5M2.5 13h7");
    pub const LINK: Self =
        Self("M6.5 9.5l3-3M7 4.5l1-1a3.18 3.18 0 014.5 4.5l-1 1M9 11.5l-1 1A3.18 3.18 0 013.5 8l1-1");
    pub const PENCIL: Self = Self("M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8z");
    pub const TRASH: Self = Self("M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9");
    pub const SPARK: Self = Self("M8 2l1.5 4.5L14 8l-4.5 1.5L8 14 6.5 9.5 2 8l4.5-1.5z");
    pub const REFRESH: Self = Self("M13 8a5 5 0 11-1.5-3.6M12 1.5v3.3H8.7");
    pub const SIDEBAR: Self = Self("M2 3h12v10H2zM6 3v10");
    pub const TERMINAL: Self = Self("M3 4.5L6.5 8 3 11.5M8.5 12H13");
    pub const GRID: Self = Self("M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z");
    pub const KEYBOARD: Self = Self("M1.5 4h13v8.5h-13zM4.5 7h.1M8 7h.1M11.4 7h.1M5.5 10h5");
    pub const MOON: Self = Self("M13.5 9.5A5.7 5.7 0 016.5 2.5a5.7 5.7 0 107 7z");
    pub const DISK: Self = Self("M1.5 9l2-5.5h9l2 5.5v4h-13zM1.5 9h13M11.5 11h.1");
    pub const BOOKS: Self = Self("M2.5 3v10.5M6 3v10.5M9 3.8l4 9.7M1.5 13.5h13");
    pub const TARGET: Self = Self("M8 3.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4");
    pub const LOCK: Self = Self("M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 015 0v2");
}

impl Icon {
    /// The icon, in the colour of the text around it.
    pub fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
