//! A sample document from a schema, and a schema from documents.

pub mod codes;
mod infer;
mod prefixes;
mod sample;

pub use infer::{Inference, InferredFile, Inferrer, Split};
pub use sample::{Sample, SampleOptions, sample};

type IndexMap<K, V> = indexmap::IndexMap<K, V, hashbrown::DefaultHashBuilder>;
