//! A stack whose items keep their memory after they are popped.

#[derive(Debug, Default)]
pub(super) struct Stack<T> {
    items: Vec<T>,
    length: usize,
}

impl<T: Default> Stack<T> {
    /// The new top, as its last use left it.
    #[inline(always)]
    pub fn push(&mut self) -> &mut T {
        if self.length == self.items.len() {
            self.grow();
        }
        self.length += 1;
        &mut self.items[self.length - 1]
    }

    #[cold]
    fn grow(&mut self) {
        self.items.push(T::default());
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }
}

impl<T> std::ops::Deref for Stack<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

impl<T> std::ops::DerefMut for Stack<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length]
    }
}
