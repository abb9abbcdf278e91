//! What the facade adds to the engines.

mod manual;
