//! Loads all the schemas of a WSDL, and of the files that it imports. They know each other by namespace.

use std::rc::Rc;

use hashbrown::HashSet;
use xmlproof_diagnostics::Diagnostic;
use xmlproof_diagnostics::wording::quote;

use super::{Loader, resolve_location};
use crate::codes;
use crate::components::Origin;
use crate::syntax::{NodeId, ParsedFile};

impl Loader<'_> {
    /// The `xs:schema` elements that `file` stands for.
    pub(super) fn schemas_of(&mut self, file: Rc<ParsedFile>) -> Vec<NodeId> {
        let (wsdl_root, errors_before) = (file.wsdl_root, self.loaded.findings.error_count());
        let (mut schemas, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![file]);
        while let Some(file) = pending.pop() {
            if seen.insert(Rc::as_ptr(&file)) && !self.is_refused {
                schemas.extend(&file.schemas);
                pending.extend(
                    file.wsdl_imports.iter().rev().filter_map(|(location, at)| self.open_import(location, *at)),
                );
            }
        }
        if let Some(origin) = wsdl_root.filter(|_| schemas.is_empty() && errors_before == 0) {
            let message = "this WSDL has no XML Schema in its <types>, nor in a file that it imports";
            self.loaded.findings.push(Diagnostic::error(
                codes::NOT_A_SCHEMA,
                message,
                self.loaded.sources.location(origin),
            ));
        }
        schemas
    }

    fn open_import(&mut self, location: &str, origin: Origin) -> Option<Rc<ParsedFile>> {
        let base = self.loaded.sources.files[origin.file as usize].path.clone();
        let path = resolve_location(&base, location).or_else(|| self.resolver.catalog_path(location));
        let path = path.or_else(|| self.only_file_named(location, &base));
        path.and_then(|path| self.open(&path, Some(origin)).ok()).unwrap_or_else(|| {
            let message = format!("{} was not found, so the schemas in it are not used", quote(location));
            let warning = Diagnostic::warning(codes::MISSING_FILE, message, self.loaded.sources.location(origin));
            self.loaded.findings.push(warning.with_help("save it beside the WSDL, and give its path here"));
            None
        })
    }
}
