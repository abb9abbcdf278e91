//! Finds the schema that a document names for itself with `xsi:schemaLocation` (XSD 1.1 Structures, 4.3.2).
//!
//! A hint is followed only to a file that the resolver has and that is a schema, so a document cannot make a report
//! show lines of any other file.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use xmlproof_diagnostics::wording::{near_miss, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Fix, Location, Severity, limits};
use xmlproof_xml::{Context, EndTag, Handler, Name, Reader, StartTag, Text};
use xmlproof_xsd::codes::UNEXPECTED_ATTRIBUTE;
use xmlproof_xsd::components::XSI_NAMESPACE;
use xmlproof_xsd::{
    Compilation, CompileOptions, Hint, Resolver, Schema, SchemaHeader, ValidateOptions, resolve_location,
};

use super::DocumentReport;
use super::codes::{NO_SCHEMA, UNUSABLE_HINT};

const XSI: u32 = 1;

/// Reads a document for its hints, on whichever elements they are.
pub struct HintReader {
    reader: Reader,
    found: Found,
}

struct Found {
    file: Arc<str>,
    /// The root's namespace and the place of its name.
    root: Option<(String, Location)>,
    /// Each namespace and location as written, with the place where it first is.
    hints: BTreeMap<(String, String), Location>,
    syntax: Diagnostics,
    /// Attributes that the `xsi:` namespace does not have. One may be the hint that was meant.
    unknown: Diagnostics,
}

impl HintReader {
    /// A reader for the document `file`, against whose path the hints are resolved.
    pub fn new(file: &str, options: &ValidateOptions) -> Self {
        let found = Found {
            file: file.into(),
            root: None,
            hints: BTreeMap::new(),
            syntax: Diagnostics::keeping(options.max_errors),
            unknown: Diagnostics::keeping(options.max_errors),
        };
        Self { reader: Reader::new(file), found }
    }

    /// Reads the next bytes.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.reader.feed(bytes, &mut self.found);
    }
}

fn unknown_attribute(name: Name, context: &Context) -> Diagnostic {
    let message = format!("there is no attribute {}", quote(name.qualified));
    let error = Diagnostic::error(UNEXPECTED_ATTRIBUTE, message, context.location(name.span)).with_path(context.path());
    let known = ["type", "nil", "schemaLocation", "noNamespaceSchemaLocation"];
    let Some(meant) = near_miss(name.local, known, |local| local).map(|local| format!("{}:{local}", name.prefix()))
    else {
        return error;
    };
    error.with_help(format!("did you mean `{meant}`?")).with_fix(Fix::replace(
        format!("rename it to `{meant}`"),
        context.range(name.span),
        meant,
    ))
}

impl Handler for Found {
    fn namespace_id(&mut self, uri: &str) -> u32 {
        if uri == XSI_NAMESPACE { XSI } else { 0 }
    }

    #[inline]
    fn start(&mut self, tag: &StartTag, context: &Context) {
        self.root.get_or_insert_with(|| (context.namespace_of(&tag.name).into(), context.location(tag.name.span)));
        for attribute in tag.attributes.iter().filter(|attribute| attribute.name.namespace_id == XSI) {
            let mut add = |namespace: &str, location: &str| {
                if self.hints.len() < limits::FILE_SET_COUNT {
                    self.hints
                        .entry((namespace.into(), location.into()))
                        .or_insert_with(|| context.location(attribute.value_span));
                }
            };
            let mut words = attribute.value.split_ascii_whitespace();
            match attribute.name.local {
                "noNamespaceSchemaLocation" => add("", attribute.value.trim_ascii()),
                "schemaLocation" => std::iter::from_fn(|| words.next().zip(words.next()))
                    .for_each(|(namespace, location)| add(namespace, location)),
                "type" | "nil" => {}
                _ => _ = self.unknown.error_with(|| unknown_attribute(attribute.name, context)),
            }
        }
    }

    fn end(&mut self, _: &EndTag, _: &Context) {}

    fn text(&mut self, _: &Text, _: &Context) {}

    fn error(&mut self, diagnostic: Diagnostic) {
        self.syntax.push(diagnostic);
    }

    fn has_room(&self) -> bool {
        self.syntax.has_room()
    }
}

/// Compiles the schema for each set of hints once, however many documents and threads ask for it.
pub struct HintedSchemas<'a> {
    entries: Vec<&'a str>,
    /// What `entries` compile to on their own.
    given: Option<Schema>,
    resolver: &'a (dyn Resolver + Sync),
    options: CompileOptions,
    compiled: Mutex<HashMap<Vec<Hint>, Arc<OnceLock<Compilation>>>>,
    is_schema: Mutex<HashMap<String, bool>>,
}

impl<'a> HintedSchemas<'a> {
    /// Hints will add to the schema `given`, which was compiled from `entries`. Without those they give all of it.
    pub fn new(
        entries: Vec<&'a str>,
        given: Option<Schema>,
        resolver: &'a (dyn Resolver + Sync),
        options: CompileOptions,
    ) -> Self {
        Self { entries, given, resolver, options, compiled: Mutex::default(), is_schema: Mutex::default() }
    }

    /// The schema for the document that `hints` has read, with warnings about it; or else the report on the document.
    pub fn schema_for(&self, hints: HintReader) -> Result<(Schema, Vec<Diagnostic>), DocumentReport> {
        let HintReader { mut reader, mut found } = hints;
        reader.finish(&mut found);
        let (usable, mut unusable) = self.sort_out(&found);
        let (schema, mut diagnostics) = match &self.given {
            _ if !usable.is_empty() => self.compile(usable),
            given => (given.clone(), Vec::new()),
        };
        unusable.retain(|(namespace, _)| !schema.as_ref().is_some_and(|schema| schema.covers(namespace)));
        // Without the root's own schema, all that could be said is that the root is not declared.
        let is_needed =
            |namespace: &str| self.given.is_none() && found.root.as_ref().is_some_and(|(root, _)| root == namespace);
        diagnostics.extend(unusable.into_iter().map(|(namespace, diagnostic)| {
            if is_needed(namespace) { Diagnostic { severity: Severity::Error, ..diagnostic } } else { diagnostic }
        }));
        let is_explained = diagnostics.iter().any(Diagnostic::is_error);
        match (schema, found.root) {
            (Some(schema), _) if !is_explained => return Ok((schema, diagnostics)),
            _ if found.syntax.is_valid() && !is_explained && !found.unknown.is_valid() => {
                return Err(DocumentReport::new(&*found.file, found.unknown));
            }
            (_, Some((_, root))) if found.syntax.is_valid() && !is_explained => {
                let help = "name one with --schema, or check only the syntax with --well-formed";
                diagnostics
                    .push(Diagnostic::error(NO_SCHEMA, "there is no schema for this document", root).with_help(help));
            }
            _ if found.syntax.is_valid() => {}
            // A malformed document is invalid by any schema.
            _ => return Err(DocumentReport::new(&*found.file, found.syntax)),
        }
        Err(DocumentReport::unchecked(&*found.file, diagnostics))
    }

    /// The hints to follow, in the order written, and a warning for each that cannot be followed.
    fn sort_out<'f>(&self, found: &'f Found) -> (Vec<Hint>, Vec<(&'f str, Diagnostic)>) {
        let is_wanted = |namespace: &str| !self.given.as_ref().is_some_and(|schema| schema.covers(namespace));
        let mut wanted: Vec<_> = found.hints.iter().filter(|((namespace, _), _)| is_wanted(namespace)).collect();
        wanted.sort_by_key(|(_, place)| place.range);
        let (mut usable, mut unusable) = (Vec::new(), Vec::new());
        for ((namespace, location), place) in wanted {
            let (complaint, help) = match resolve_location(&found.file, location) {
                Some(path) if self.is_schema(&path) => {
                    usable.push(Hint { namespace: namespace.clone(), path });
                    continue;
                }
                Some(_) => (
                    "is missing or is not a schema",
                    "the path is relative to the document; or name the schema with --schema",
                ),
                None => ("is not a local file, and nothing is ever fetched", "download it and name it with --schema"),
            };
            let message = format!("the schema {} {complaint}", quote(location));
            unusable
                .push((namespace.as_str(), Diagnostic::warning(UNUSABLE_HINT, message, place.clone()).with_help(help)));
        }
        (usable, unusable)
    }

    fn is_schema(&self, path: &str) -> bool {
        let mut known = self.is_schema.lock().unwrap_or_else(PoisonError::into_inner);
        *known.entry(path.into()).or_insert_with(|| {
            self.resolver.read(path).is_ok_and(|source| SchemaHeader::read_start(path, &source).is_some())
        })
    }

    /// The schema, or its errors. Its warnings are for whoever checks the schema itself, not for each document.
    fn compile(&self, hints: Vec<Hint>) -> (Option<Schema>, Vec<Diagnostic>) {
        let slot =
            self.compiled.lock().unwrap_or_else(PoisonError::into_inner).entry(hints.clone()).or_default().clone();
        let options = CompileOptions { hints, ..self.options.clone() };
        let compilation = slot.get_or_init(|| Schema::compile(&self.entries, self.resolver, &options));
        (
            compilation.schema.clone(),
            compilation.diagnostics.kept.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect(),
        )
    }
}
