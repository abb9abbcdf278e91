//! The one diagnostic type.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Fix, Location, Setting};

/// A kind of problem. Its name is stable, so scripts can rely on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// The name in reports, such as `value-not-allowed`.
    pub name: &'static str,
    /// What it means, as listed in `docs/diagnostics.md`.
    pub meaning: &'static str,
    /// Whether such an error says that a check could not be made, rather than that the input is wrong.
    pub prevents_check: bool,
}

/// Declares a crate's [`Code`]s as constants, and `CODES` as the list of them all.
///
/// `(prevents_check)` after a name sets [`Code::prevents_check`].
#[macro_export]
macro_rules! codes {
    (@marked) => { false };
    (@marked prevents_check) => { true };
    ($($constant:ident = $name:literal $(($mark:ident))?: $meaning:literal,)*) => {
        $(
            #[doc = $meaning]
            pub const $constant: $crate::Code =
                $crate::Code { name: $name, meaning: $meaning, prevents_check: $crate::codes!(@marked $($mark)?) };
        )*
        /// Every code declared here.
        pub const CODES: &[$crate::Code] = &[$($constant),*];
    };
}

/// Whether a problem decides the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input is wrong.
    Error,
    /// The input is accepted, but probably not what was meant.
    Warning,
}

/// Another place that explains a problem, such as the first use of a duplicate key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    /// What is there.
    pub message: String,
    /// Where it is.
    pub location: Location,
}

/// One mistake: what is wrong, where, which rule says so, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Whether it decides the verdict.
    pub severity: Severity,
    /// The name of its [`Code`].
    pub code: Cow<'static, str>,
    /// The specification's name for the broken rule, such as `cvc-enumeration-valid`.
    pub rule: Option<Cow<'static, str>>,
    /// One plain sentence, in lower case and without a full stop.
    pub message: String,
    /// What was expected, or a way out.
    pub help: Option<String>,
    /// The setting that the way out needs.
    pub setting: Option<Setting>,
    /// As [`Code::prevents_check`].
    pub prevents_check: bool,
    /// The narrowest range that shows the mistake.
    pub location: Location,
    /// The way from the root to the place: `/order/status` in XML, `$.order[1]` in JSON.
    pub path: Option<String>,
    /// The rule in the schema or contract.
    pub schema_location: Option<Location>,
    /// Other places that explain it.
    pub related: Vec<Related>,
    /// Repairs, best first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    pub(crate) fn start(&self) -> (&str, u64) {
        (&self.location.file, self.location.range.start.offset)
    }

    /// An error at `location`.
    pub fn error(code: Code, message: impl Into<String>, location: Location) -> Self {
        Self {
            severity: Severity::Error,
            code: code.name.into(),
            rule: None,
            message: message.into(),
            help: None,
            setting: None,
            prevents_check: code.prevents_check,
            location,
            path: None,
            schema_location: None,
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }

    /// A warning at `location`.
    pub fn warning(code: Code, message: impl Into<String>, location: Location) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message, location) }
    }

    /// Whether it is an error rather than a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is of the kind `code`.
    pub fn is(&self, code: Code) -> bool {
        self.code == code.name
    }

    /// A text that is the same for all breaches of one rule by one name, in any file. It is for grouping, not for showing.
    pub fn cause(&self) -> String {
        // One type's rule can be broken by several elements, and one element's by several values.
        let name = self.path.as_deref().and_then(|path| path.rsplit('/').next()?.split('[').next()).unwrap_or_default();
        match &self.schema_location {
            Some(rule) => format!("{} {name} {}:{}", self.code, rule.file, rule.range.start.offset),
            None => self.message.clone(),
        }
    }

    /// Names the specification's rule.
    pub fn with_rule(self, rule: &'static str) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    /// Adds help.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names the setting that the help is about.
    pub fn with_setting(self, setting: Setting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// Adds the path from the root.
    pub fn with_path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Points at the rule in the schema or contract.
    pub fn with_schema_location(self, location: Location) -> Self {
        Self { schema_location: Some(location), ..self }
    }

    /// Adds another place that explains it.
    pub fn with_related(mut self, message: impl Into<String>, location: Location) -> Self {
        self.related.push(Related { message: message.into(), location });
        self
    }

    /// Adds a repair.
    pub fn with_fix(mut self, fix: Fix) -> Self {
        self.fixes.push(fix);
        self
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Location { file, range } = &self.location;
        write!(formatter, "{file}:{}:{}: {}", range.start.line, range.start.column, self.message)
    }
}

impl std::error::Error for Diagnostic {}
