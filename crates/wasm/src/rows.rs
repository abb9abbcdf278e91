//! The JavaScript API for routing rows.
