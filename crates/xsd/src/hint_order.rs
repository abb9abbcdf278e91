//! A hint must come no later than the first use of its namespace (XSD 1.0 and 1.1 Structures, 4.3.2).
//!
//! A validator that loads schemas as it meets their hints would have passed what came before without that schema.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Location, limits};
use xmlproof_xml::{Context, Name, StartTag};

use crate::components::XSI_NAMESPACE;
use crate::{codes, phrases};

/// Reads the hints of a document whose hints are followed, and finds those that come too late.
#[derive(Debug, Default)]
pub struct HintOrder {
    first_uses: HashMap<String, Location>,
    /// The namespace that was used last. The next element mostly has the same.
    last: Option<String>,
    /// Each namespace and location so far. To repeat one, as each record of a feed may, changes nothing.
    seen: HashSet<(String, String)>,
    /// An error for each hint that came too late.
    pub errors: Diagnostics,
}

impl HintOrder {
    /// Notes the next start tag.
    pub fn note(&mut self, tag: &StartTag, context: &Context) {
        for attribute in tag.attributes.iter().filter(|one| context.namespace_of(&one.name) == XSI_NAMESPACE) {
            for (namespace, location) in hints_in(attribute.name.local, attribute.value) {
                let is_new =
                    self.seen.len() < limits::FILE_SET_COUNT && self.seen.insert((namespace.into(), location.into()));
                let Some(first_use) = self.first_uses.get(namespace).filter(|_| is_new) else { continue };
                self.errors.error_with(|| {
                    let message = format!("the hint for {} comes after its first use", phrases::namespace(namespace));
                    Diagnostic::error(codes::LATE_HINT, message, context.location(attribute.name.span))
                        .with_help("move the hint to the root element")
                        .with_related("its first use", first_use.clone())
                        .with_path(context.path())
                });
            }
        }
        self.note_use(&tag.name, context);
        let qualified = tag.attributes.iter().filter(|attribute| !attribute.name.prefix().is_empty());
        qualified.for_each(|attribute| self.note_use(&attribute.name, context));
    }

    fn note_use(&mut self, name: &Name, context: &Context) {
        let namespace = context.namespace_of(name);
        if self.last.as_deref() != Some(namespace) {
            namespace.clone_into(self.last.get_or_insert_default());
            if self.first_uses.len() < limits::FILE_SET_COUNT {
                self.first_uses.entry_ref(namespace).or_insert_with(|| context.location(name.span));
            }
        }
    }
}

/// The namespaces and locations in the value of the `xsi:` attribute `local`. The namespace is empty for none.
pub fn hints_in<'a>(local: &str, value: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let mut words = if local == "schemaLocation" { value } else { "" }.split_ascii_whitespace();
    let lone = (local == "noNamespaceSchemaLocation").then(|| ("", value.trim_ascii()));
    std::iter::from_fn(move || words.next().zip(words.next())).chain(lone)
}
