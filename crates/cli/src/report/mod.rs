//! Diagnostics as terminals and CI systems read them.
