//! Jobs of the Contract tab.
