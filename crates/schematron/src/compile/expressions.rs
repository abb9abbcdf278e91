//! Compiles the XPath in an attribute, with the names that its place gives it, and says where its mistakes are written.

use std::cell::RefCell;
use std::ops::Range;

use hashbrown::HashMap;
use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Fix, LIMIT_EXCEEDED, Location, limits};
use xmlproof_xpath::embed::{Compiled, Frame, HostFunction, Pattern, Program, SequenceType};
use xmlproof_xpath::{CompileError, Dialect, FUNCTION_NAMESPACE, STANDARD_PREFIXES, StaticContext};

use super::Compiler;
use crate::codes::{INVALID_RULES, RULE_NOT_CHECKED};
use crate::documents::{Document, locate};
use crate::site::{Site, XSLT_NAMESPACE};
use crate::xslt::Callee;

/// The name of a parameter is sought among so many bytes after a `$`.
const LONGEST_NAME: usize = 200;

/// A namespace and a local name.
pub(crate) type Name = (String, String);

/// An expression with the parameters of its pattern put in.
struct Written<'f> {
    text: String,
    /// Where each stretch of the text starts, the attribute that it is from, and where it starts in that.
    origins: Vec<(usize, Site<'f>, usize)>,
}

impl Written<'_> {
    fn locate(&self, bytes: Range<usize>) -> Location {
        let (start, site, offset) =
            *self.origins.iter().rfind(|origin| origin.0 <= bytes.start).unwrap_or(&self.origins[0]);
        site.part(bytes.start - start + offset..bytes.end - start + offset)
    }
}

struct Context<'c, 'f> {
    site: Site<'f>,
    dialect: Dialect,
    prefixes: &'c [(String, String)],
    globals: &'c [(Name, Option<usize>, Site<'f>)],
    pattern: Option<usize>,
    functions: &'c HashMap<(Name, usize), u32>,
    lacking: &'c RefCell<Vec<String>>,
}

/// Schematron's own elements see what `ns` declares, and XSLT's see what XML does. Each falls back on the other, as in the usual processors.
fn namespace_at<'a>(site: Site<'a>, prefixes: &'a [(String, String)], prefix: &str) -> Option<&'a str> {
    let declared = || prefixes.iter().rfind(|(own, _)| own == prefix).map(|(_, uri)| uri.as_str());
    let is_xslt = site.node.ancestors_or_self().any(|node| node.namespace_uri() == XSLT_NAMESPACE);
    let standard = || {
        STANDARD_PREFIXES.iter().chain(&[("xsl", XSLT_NAMESPACE)]).find(|(own, _)| *own == prefix).map(|(_, uri)| *uri)
    };
    is_xslt
        .then(|| site.node.namespace_for(prefix))
        .flatten()
        .or_else(declared)
        .or_else(|| site.node.namespace_for(prefix))
        .or_else(standard)
}

impl StaticContext for Context<'_, '_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        namespace_at(self.site, self.prefixes, prefix)
    }

    fn default_element_namespace(&self) -> &str {
        let mut xslt = self.site.node.ancestors_or_self().filter(|node| node.namespace_uri() == XSLT_NAMESPACE);
        xslt.find_map(|node| node.attribute("xpath-default-namespace")).map_or("", |attribute| attribute.text())
    }

    fn base_uri(&self) -> Option<&str> {
        Some(&self.site.file.path)
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn prefixes(&self) -> Vec<(String, String)> {
        self.prefixes
            .iter()
            .cloned()
            .chain(STANDARD_PREFIXES.map(|(prefix, uri)| (prefix.into(), uri.into())))
            .collect()
    }

    /// A pattern's variables are seen everywhere, but its own come first.
    fn global(&self, namespace: &str, local: &str) -> Option<u32> {
        let mut named =
            self.globals.iter().zip(0..).filter(|((name, ..), _)| (&*name.1, &*name.0) == (local, namespace));
        named.clone().find(|((_, owner, _), _)| *owner == self.pattern).or(named.next()).map(|(_, id)| id)
    }

    fn global_names(&self) -> Vec<&str> {
        self.globals.iter().map(|(name, ..)| name.1.as_str()).collect()
    }

    fn function(&self, namespace: &str, local: &str, arity: usize) -> Option<HostFunction> {
        if let Some(callee) = Callee::of_xslt(namespace, local, arity) {
            return Some(callee.announce());
        }
        let is_standard = STANDARD_PREFIXES.iter().any(|(_, uri)| *uri == namespace);
        if !is_standard && let Some(&number) = self.functions.get(&((namespace.into(), local.into()), arity)) {
            return Some(Callee::Declared(number).announce());
        }
        // Where the rule set declares functions, an unknown one is a slip. Elsewhere it is some processor's extension.
        let is_extension = !is_standard && !self.functions.keys().any(|(name, _)| name.0 == namespace);
        (is_extension || namespace == FUNCTION_NAMESPACE && Callee::is_lacking(local)).then(|| {
            self.lacking.borrow_mut().push(local.into());
            Callee::Lacking(self.lacking.borrow().len() as u32 - 1).announce()
        })
    }

    fn has_current(&self) -> bool {
        true
    }
}

type Compile<T> = fn(&mut Program, &str, &dyn StaticContext, &mut Frame) -> Result<T, CompileError>;

impl<'f> Compiler<'f> {
    pub(crate) fn expression(&mut self, attribute: Site<'f>) -> Option<Compiled> {
        self.expression_in(attribute, 0..attribute.node.text().len())
    }

    /// The expression in some bytes of an attribute.
    pub(crate) fn expression_in(&mut self, attribute: Site<'f>, bytes: Range<usize>) -> Option<Compiled> {
        let written = self.with_parameters(attribute, bytes)?;
        self.compile(attribute, &written, Program::compile)
    }

    /// A pattern, and its text.
    pub(crate) fn match_pattern(&mut self, attribute: Site<'f>) -> Option<(Pattern, String)> {
        let written = self.with_parameters(attribute, 0..attribute.node.text().len())?;
        let pattern =
            self.compile(attribute, &written, |program, text, context, _| program.compile_pattern(text, context));
        Some((pattern?, written.text))
    }

    /// The type in the `as` of `site`.
    pub(crate) fn declared_type(&mut self, site: Site<'f>) -> Option<SequenceType> {
        let attribute = site.attribute("as")?;
        let written = self.with_parameters(attribute, 0..attribute.node.text().len())?;
        self.compile(attribute, &written, |program, text, context, _| program.compile_type(text, context))
    }

    /// The name in the `name` of `site`.
    pub(crate) fn name_of(&mut self, site: Site<'f>) -> Option<Name> {
        let attribute = self.required(site, "name")?;
        let (prefix, local) = xmlproof_xml::split_qname(attribute.node.text().trim_ascii());
        let namespace = if prefix.is_empty() { Some("") } else { namespace_at(site, &self.set.prefixes, prefix) };
        let name = namespace.map(|namespace| (namespace.into(), local.into()));
        if name.is_none() {
            self.mistake(attribute, format!("the prefix {} is not declared", quote(prefix)));
        }
        name
    }

    /// Parameters are replaced as text, the longest name first.
    fn with_parameters(&mut self, attribute: Site<'f>, bytes: Range<usize>) -> Option<Written<'f>> {
        let (source, mut done) = (&attribute.node.text()[..bytes.end], bytes.start);
        let mut written = Written { text: String::new(), origins: vec![(0, attribute, done)] };
        for (dollar, _) in source.match_indices('$').filter(|(at, _)| *at >= bytes.start && !self.parameters.is_empty())
        {
            let rest = &source[dollar + 1..];
            let name = &rest[..rest.find(|next| !xmlproof_xml::is_name_char(next)).unwrap_or(rest.len())];
            let Some((length, &value)) = (1..=name.len().min(LONGEST_NAME))
                .rev()
                .find_map(|length| Some((length, self.parameters.get(name.get(..length)?)?)))
            else {
                continue;
            };
            written.text += &source[done..dollar];
            written.origins.push((written.text.len(), value, 0));
            written.text += value.node.text();
            done = dollar + 1 + length;
            written.origins.push((written.text.len(), attribute, done));
            if written.text.len() > limits::RULES_EXPRESSION_BYTES {
                break;
            }
        }
        written.text += &source[done..];
        self.expression_bytes += written.text.len();
        if self.expression_bytes <= limits::RULES_EXPRESSION_BYTES {
            return Some(written);
        }
        if self.expression_bytes - written.text.len() <= limits::RULES_EXPRESSION_BYTES {
            let message = format!(
                "the expressions of the rules are past the limit of {} MB",
                limits::RULES_EXPRESSION_BYTES / 1_000_000
            );
            self.report(Diagnostic::error(LIMIT_EXCEEDED, message, attribute.location()));
        }
        self.expanded += limits::RULES_ELEMENTS;
        None
    }

    fn compile<T>(&mut self, site: Site<'f>, written: &Written<'f>, compile: Compile<T>) -> Option<T> {
        let known = (
            self.set.program.documents().len(),
            self.set.program.unprefixed_names().len(),
            self.lacking.borrow().len(),
        );
        let Self { set, globals, functions, lacking, frame, .. } = self;
        let context = Context {
            site,
            dialect: set.dialect,
            prefixes: &set.prefixes,
            globals,
            pattern: self.pattern,
            functions,
            lacking,
        };
        let compiled = compile(&mut set.program, &written.text, &context, frame);
        self.note_discoveries(site, written, known);
        compiled.map_err(|mistake| self.report(mistaken(mistake, written))).ok()
    }

    /// Deals with the documents, unprefixed names and unsupported functions beyond the numbers that were `known`.
    fn note_discoveries(&mut self, site: Site<'f>, written: &Written<'f>, known: (usize, usize, usize)) {
        let place = |word: &str| {
            let is_whole = |&(at, _): &(usize, &str)| {
                !written.text[..at].ends_with(xmlproof_xml::is_name_char)
                    && !written.text[at + word.len()..].starts_with(xmlproof_xml::is_name_char)
            };
            written
                .text
                .match_indices(word)
                .find(is_whole)
                .map_or_else(|| site.location(), |(at, _)| written.locate(at..at + word.len()))
        };
        let documents = self.set.program.documents()[known.0..].to_vec();
        for location in documents {
            let paths = [&site.file.path, &*self.set.path].map(|base| locate(&self.set.path, base, &location));
            let [beside_file, beside_entry] = paths.map(|path| || Document::read(&path?, self.resolver));
            match beside_file().or_else(|_| beside_entry()) {
                Ok(document) => _ = self.set.documents.insert(location, document),
                Err(error) if !written.text.contains("doc-available") => {
                    self.report(Diagnostic::warning(RULE_NOT_CHECKED, error.message, place(&location)))
                }
                _ => {}
            }
        }
        let unprefixed =
            self.set.program.unprefixed_names()[known.1..].iter().map(|local| (local.clone(), place(local)));
        self.set.unprefixed.extend(unprefixed);
        let lacking = self.lacking.borrow()[known.2..].to_vec();
        for name in lacking {
            let message = format!("the function {} is not supported, so what needs it cannot be checked", quote(&name));
            self.report(Diagnostic::warning(RULE_NOT_CHECKED, message, place(&name)));
        }
    }
}

fn mistaken(mistake: CompileError, written: &Written<'_>) -> Diagnostic {
    let (code, location) =
        (if mistake.is_limit() { LIMIT_EXCEEDED } else { INVALID_RULES }, written.locate(mistake.range.clone()));
    let is_exact = location.range.span().indices().len() == mistake.range.len();
    let mut error = Diagnostic::error(code, mistake.message, location).with_rule(mistake.code);
    if let Some(meant) = mistake.suggestion {
        error.help = Some(format!("did you mean `{meant}`?"));
        error
            .fixes
            .extend(is_exact.then(|| Fix::replace(format!("replace it with `{meant}`"), error.location.range, meant)));
    }
    error
}
