//! A diagnostic's help in the command's words.

use std::borrow::Cow;

use xmlproof::Diagnostic;
use xmlproof::diagnostics::Setting;

/// The help, followed by the option that it is about.
pub fn help(diagnostic: &Diagnostic) -> Option<Cow<'_, str>> {
    let help = diagnostic.help.as_deref()?;
    Some(diagnostic.setting.map_or(help.into(), |setting| format!("{help} ({})", option(setting)).into()))
}

/// The option that makes `setting`.
pub fn option(setting: Setting) -> &'static str {
    match setting {
        Setting::AllowRagged => "--allow-ragged",
        Setting::Catalog => "--catalog",
        Setting::Data => "--data",
        Setting::Encoding => "--encoding",
        Setting::FilePerNamespace => "--output-dir",
        Setting::Force => "--force",
        Setting::InMemory => "--in-memory",
        Setting::Lines => "--lines",
        Setting::MaxProperties => "--max-properties",
        Setting::NoHeader => "--no-header",
        Setting::Payload => "--payload",
        Setting::Record => "--record",
        Setting::Root => "--root",
        Setting::Rows => "--rows",
        Setting::Rules => "--rules",
        Setting::Schema => "--schema",
        Setting::XsdVersion => "--xsd-version",
    }
}
