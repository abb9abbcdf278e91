//! The elements that have started and not yet ended.
//!
//! An element is pushed as a few offsets into the window. Only if it outlives the window, or comes out of an entity,
//! is it *kept*: its name is copied and its lines are worked out. The kept elements are always the outermost.

use xmlproof_diagnostics::{Range, Span};

use crate::context::Window;
use crate::scan;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub tag: Span,
    pub name_length: u32,
    /// How many namespace bindings there were before its own.
    pub outer_bindings: u32,
}

impl Element {
    fn name_span(&self) -> Span {
        Span::new(self.tag.start + 1, self.tag.start + 1 + u64::from(self.name_length))
    }
}

#[derive(Debug)]
struct Kept {
    name: std::ops::Range<usize>,
    name_range: Range,
    tag_range: Range,
}

#[derive(Debug, Default)]
pub(crate) struct OpenElements {
    elements: Vec<Element>,
    kept: Vec<Kept>,
    kept_names: String,
}

impl OpenElements {
    #[inline]
    pub fn depth(&self) -> usize {
        self.elements.len()
    }

    #[inline]
    pub fn get(&self, level: usize) -> Option<&Element> {
        self.elements.get(level)
    }

    #[inline]
    pub fn current(&self) -> Option<&Element> {
        self.elements.last()
    }

    #[inline]
    pub fn push(&mut self, element: Element) {
        self.elements.push(element);
    }

    /// Pushes an element whose name is not in the window, because it comes out of an entity.
    pub fn push_named(&mut self, element: Element, name: &str, window: &Window) {
        self.keep_all(window);
        self.elements.push(element);
        let reference = window.locator.range(element.tag);
        self.keep(name, reference, reference);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Element> {
        if self.kept.len() == self.elements.len() {
            self.kept_names.truncate(self.kept.pop()?.name.start);
        }
        self.elements.pop()
    }

    pub fn clear(&mut self) {
        while self.pop().is_some() {}
    }

    /// Makes every open element independent of `window`.
    pub fn keep_all(&mut self, window: &Window) {
        for level in self.kept.len()..self.depth() {
            let element = self.elements[level];
            let name = window.source(element.name_span()).unwrap_or_default();
            self.keep(name, self.name_range(level, window), self.tag_range(level, window));
        }
    }

    fn keep(&mut self, name: &str, name_range: Range, tag_range: Range) {
        let start = self.kept_names.len();
        self.kept_names.push_str(name);
        self.kept.push(Kept { name: start..self.kept_names.len(), name_range, tag_range });
    }

    /// Whether the current element's name is written at `at` in `bytes`, the text that starts at offset `base`.
    #[inline(always)]
    pub fn is_named_at(&self, current: &Element, bytes: &[u8], base: u64, at: usize) -> bool {
        if self.kept.len() < self.elements.len() {
            scan::repeats(bytes, (current.tag.start - base) as usize + 1, at, current.name_length as usize)
        } else {
            let name = &self.kept_names.as_bytes()[self.kept_names.len() - current.name_length as usize..];
            bytes.get(at..at + name.len()) == Some(name)
        }
    }

    pub fn name<'a>(&'a self, level: usize, window: &Window<'a>) -> &'a str {
        match self.kept.get(level) {
            Some(kept) => &self.kept_names[kept.name.clone()],
            None => window.source(self.elements[level].name_span()).unwrap_or_default(),
        }
    }

    #[inline]
    pub fn name_span(&self, level: usize) -> Span {
        self.kept.get(level).map_or_else(|| self.elements[level].name_span(), |kept| kept.name_range.span())
    }

    pub fn name_range(&self, level: usize, window: &Window) -> Range {
        self.kept.get(level).map_or_else(|| window.locator.range(self.name_span(level)), |kept| kept.name_range)
    }

    pub fn tag_range(&self, level: usize, window: &Window) -> Range {
        self.kept.get(level).map_or_else(|| window.locator.range(self.elements[level].tag), |kept| kept.tag_range)
    }
}
