//! Reads each file once, within the limits on a schema set.

use std::io;
use std::rc::Rc;

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, LIMIT_EXCEEDED, Location, limits};
use xmlproof_xml::Source;

use super::location::normalised;
use super::{Loader, SchemaHeader};
use crate::codes;
use crate::components::{Origin, SourceFile};
use crate::syntax::{ParsedFile, Parser};

impl Loader<'_> {
    /// The schemas of the file at `path`; `None` if it is no usable schema, which has then been reported.
    ///
    /// A file that another one names, at `named_at`, is read only if it is a schema. Else its errors would let a schema
    /// put lines of any file into a report.
    pub(super) fn open(&mut self, path: &str, named_at: Option<Origin>) -> io::Result<Option<Rc<ParsedFile>>> {
        if let Some(file) = self.files.get(&normalised(path)) {
            return Ok(file.clone());
        }
        let source = self.resolver.read(path)?;
        if let Some(origin) = named_at.filter(|_| SchemaHeader::read_start(path, &source).is_none()) {
            let message = format!("{} is not an XML Schema", quote(path));
            let error = Diagnostic::error(codes::NOT_A_SCHEMA, message, self.loaded.sources.location(origin));
            self.loaded.findings.push(error.with_help("check that file by itself to see why"));
            self.files.insert(normalised(path), None);
            return Ok(None);
        }
        let file = self.parse(path, &source);
        self.files.insert(normalised(path), file.clone());
        Ok(file)
    }

    pub(super) fn parse(&mut self, path: &str, source: &Source) -> Option<Rc<ParsedFile>> {
        self.bytes_read += source.as_bytes().len();
        if self.bytes_read > limits::FILE_SET_BYTES {
            self.refuse(path, format!("{} MB", limits::FILE_SET_BYTES / 1_000_000));
            return None;
        }
        let text = source.decode(path).map_err(|error| self.loaded.findings.push_malformed(error)).ok()?;
        let super::Loaded { tree, names, sources, findings, .. } = &mut self.loaded;
        source.encoding_warning(path).into_iter().for_each(|warning| findings.push(warning));
        let file = Parser::new(tree, names, findings, self.version, self.is_strict, sources.files.len() as u32)
            .parse(path, &text);
        sources.files.push(SourceFile::new(path.into(), text.into_owned()));
        file.map(Rc::new)
    }

    pub(super) fn refuse(&mut self, path: &str, limit: String) {
        let message = format!("the schema set is larger than the limit of {limit}");
        self.loaded.findings.push_malformed(Diagnostic::error(
            LIMIT_EXCEEDED,
            message,
            Location::new(path, Default::default()),
        ));
        self.is_refused = true;
    }
}
