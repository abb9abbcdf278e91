//! `xs:any` and `xs:anyAttribute` (XSD 1.1 Structures, 3.10.2).

use xmlproof_diagnostics::wording::quote;

use super::{Builder, Site};
use crate::codes;
use crate::components::{NamespaceId, NamespaceSet, Process, Wildcard};

impl<'a> Builder<'a> {
    pub(super) fn wildcard(&mut self, site: Site<'a>) -> Wildcard {
        let own = site.document.namespace;
        if site.value("namespace").and(site.value("notNamespace")).is_some() {
            self.contradiction(site, "src-wildcard.1", "a wildcard cannot have both `namespace` and `notNamespace`");
        }
        let mut listed = |text: &str| {
            let namespace = |word| match word {
                "##targetNamespace" => own,
                "##local" => NamespaceId::NONE,
                uri => self.components.names.intern_namespace(uri),
            };
            text.split_ascii_whitespace().map(namespace).collect()
        };
        let namespaces = match (site.text("namespace"), site.text("notNamespace")) {
            (None, Some(refused)) => NamespaceSet::Not(listed(refused)),
            (None | Some("##any"), _) => NamespaceSet::Not(Vec::new()),
            (Some("##other"), _) => NamespaceSet::Not(vec![own, NamespaceId::NONE]),
            (Some(admitted), _) => NamespaceSet::Only(listed(admitted)),
        };
        let process = match site.text("processContents") {
            Some("skip") => Process::Skip,
            Some("lax") => Process::Lax,
            _ => Process::Strict,
        };
        let origin = Some(site.origin());
        let mut wildcard = Wildcard {
            namespaces,
            excluded_names: Vec::new(),
            excludes_defined: false,
            excludes_siblings: false,
            process,
            origin,
        };
        for item in site.value("notQName").into_iter().flat_map(|names| names.items()) {
            match item.text {
                "##defined" => wildcard.excludes_defined = true,
                "##definedSibling" => wildcard.excludes_siblings = true,
                name if wildcard.namespaces.contains(site.expand(name).0) => {
                    wildcard.excluded_names.push(self.name_in(site, name))
                }
                name => {
                    let message = format!("{} is in a namespace that the wildcard does not admit anyway", quote(name));
                    self.report(item.origin, codes::INVALID_DECLARATION, "w-props-correct.4", message);
                }
            }
        }
        wildcard
    }
}
