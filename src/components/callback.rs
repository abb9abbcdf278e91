//! Callbacks for events of which only some matter, such as key presses.

use yew::{Callback, MouseEvent};

/// [`Callback::filter_reform`] in a form that elements accept as a listener.
pub trait Narrow<T> {
    /// A callback that passes on what `pick` makes of its input, if anything.
    fn narrow<I: 'static>(&self, pick: impl Fn(I) -> Option<T> + 'static) -> Callback<I>;
}

impl<T: 'static> Narrow<T> for Callback<T> {
    fn narrow<I: 'static>(&self, pick: impl Fn(I) -> Option<T> + 'static) -> Callback<I> {
        let callback = self.clone();
        Callback::from(move |input| {
            if let Some(picked) = pick(input) {
                callback.emit(picked);
            }
        })
    }
}

/// Passes over the second click of a double click, which would land on whatever the first has put under the pointer.
pub fn single_click(event: MouseEvent) -> Option<()> {
    (event.detail() < 2).then_some(())
}
