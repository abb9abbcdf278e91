//! `sample` and `infer`.
