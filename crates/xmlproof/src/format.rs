//! Indents or minifies XML without changing its meaning.
