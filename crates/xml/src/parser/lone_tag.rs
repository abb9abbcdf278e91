//! Reads one start tag by the whole grammar, apart from any document.

use xmlproof_diagnostics::Span;

use super::attributes::{AttributeBuffers, declare, drop_duplicates, resolve, unresolved};
use super::elements::Recovery;
use crate::dtd::{Dtd, Expansion};
use crate::namespaces::{Binding, Namespaces};
use crate::syntax::cursor::Cursor;
use crate::syntax::tag::{self, Close};
use crate::{Attribute, StartTag};

/// Reads start tags on their own. It keeps its memory from one to the next.
#[derive(Debug, Default)]
pub struct TagReader {
    namespaces: Namespaces,
    buffers: AttributeBuffers,
    no_dtd: Dtd,
}

impl TagReader {
    /// Gives `take` the faultless tag that `text` starts with, and the bindings inside it as prefix and namespace.
    ///
    /// `outer` has the bindings around the tag. Spans are indices into `text`, which must hold no forbidden character.
    pub fn read<'a, T>(
        &mut self,
        text: &str,
        outer: impl Iterator<Item = (&'a str, &'a str)>,
        mut namespace_id: impl FnMut(&str) -> u32,
        take: impl FnOnce(&StartTag, &mut dyn Iterator<Item = Binding>) -> Option<T>,
    ) -> Option<T> {
        let Self { namespaces, buffers, no_dtd } = self;
        let cursor = &mut Cursor::new(text.strip_prefix('<').and(Some(text))?);
        cursor.has_room = false;
        buffers.written.clear();
        let (qualified, close, _) = tag::read_start(cursor, &mut buffers.written);
        if qualified.is_empty() || close == Close::Missing || cursor.findings.is_damaged {
            return None;
        }
        namespaces.restart(&mut namespace_id);
        for (prefix, uri) in outer {
            let nowhere = Span::default();
            namespaces.push(Binding {
                prefix,
                uri,
                namespace_id: namespace_id(uri),
                name_span: nowhere,
                value_span: nowhere,
            });
        }
        let mut name = unresolved(qualified, cursor.span(1..1 + qualified.len()));
        let mut attributes: Vec<Attribute> = buffers.collect(name, no_dtd, &mut Expansion::default(), cursor).collect();
        declare(&mut attributes, namespaces, cursor, &mut namespace_id);
        let recovery = &mut Recovery::default();
        resolve(&mut name, namespaces.default, namespaces, recovery, cursor);
        attributes.retain_mut(|attribute| resolve(&mut attribute.name, namespaces.none, namespaces, recovery, cursor));
        drop_duplicates(&mut attributes, namespaces, cursor);
        let tag =
            StartTag { name, attributes: &attributes, span: cursor.span_from(0), is_empty: close == Close::Empty };
        (!cursor.findings.is_damaged).then(|| take(&tag, &mut namespaces.in_scope()))?
    }
}
