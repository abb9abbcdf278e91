//! `import`, `export`, `lint` and `test`.
