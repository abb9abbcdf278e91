//! The command, run as users run it.

#[cfg(unix)]
mod arrival;
mod confinement;
mod contract;
mod convert;
mod files;
mod format;
mod generate;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod outputs;
mod project;
mod reports;
mod route;
mod rules;
mod sandbox;
mod saved;
mod schema_files;
mod table;
mod usage;
mod validate;
