//! Help for editors: completion, hover, go to definition and outline.
