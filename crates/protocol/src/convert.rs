//! Jobs of the Convert tab.
