//! Sample documents from a schema, and a schema from documents.

pub use xmlproof_generate::{Inference, InferredFile, Inferrer, Sample, SampleOptions, Split, codes, sample};
