//! Jobs of the Rows tab.
