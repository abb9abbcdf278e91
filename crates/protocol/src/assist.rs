//! Jobs of schema-aware editing: completion, hover, declarations and the diagram.
