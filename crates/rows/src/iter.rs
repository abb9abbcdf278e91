//! Routes rows that are Rust values, lazily.

use std::borrow::Borrow;

use serde_json::Value;
use xmlproof_xml::Source;
use xmlproof_xsd::{Schema, ValidateOptions};

use crate::select::steps;
use crate::{ROW_NAME, Rejection};

/// A row whose XML is not valid, with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejected<Row> {
    /// The row, unchanged.
    pub record: Row,
    /// Its number and what is wrong with it.
    pub reason: Rejection,
}

/// What a selector may point at: text, bytes, a JSON value, or an `Option` of those.
pub trait XmlField {
    /// The XML, or `None` if the row has none. Bytes obey their encoding declaration, and text ignores it.
    fn xml(&self) -> Option<Source<'_>>;
}

impl XmlField for str {
    fn xml(&self) -> Option<Source<'_>> {
        Some(self.into())
    }
}

impl XmlField for String {
    fn xml(&self) -> Option<Source<'_>> {
        self.as_str().xml()
    }
}

impl XmlField for [u8] {
    fn xml(&self) -> Option<Source<'_>> {
        Some(self.into())
    }
}

impl XmlField for Vec<u8> {
    fn xml(&self) -> Option<Source<'_>> {
        self.as_slice().xml()
    }
}

impl XmlField for Value {
    fn xml(&self) -> Option<Source<'_>> {
        self.as_str()?.xml()
    }
}

impl<Field: XmlField> XmlField for Option<Field> {
    fn xml(&self) -> Option<Source<'_>> {
        self.as_ref()?.xml()
    }
}

impl<Field: XmlField + ?Sized> XmlField for &Field {
    fn xml(&self) -> Option<Source<'_>> {
        Field::xml(self)
    }
}

/// Routing for any iterator. Each row comes out once and in order: as `Ok` if its XML is valid, else as `Err`.
///
/// Nothing is validated before it is asked for, and no row is held back.
pub trait RouteRows: Iterator + Sized {
    /// Routes rows of any type by the field that `select` points at.
    ///
    /// ```
    /// use xmlproof_xsd::Schema;
    /// use xmlproof_rows::RouteRows;
    ///
    /// struct MyXmlRow {
    ///     xml: String,
    /// }
    ///
    /// let schema = Schema::parse(
    ///     "<xsd:schema xmlns:xsd='http://www.w3.org/2001/XMLSchema'>
    ///        <xsd:element name='Root'><xsd:complexType><xsd:sequence>
    ///          <xsd:element name='Child1'/>
    ///          <xsd:element name='Child2'/>
    ///        </xsd:sequence></xsd:complexType></xsd:element>
    ///      </xsd:schema>",
    /// )?;
    /// let source = [
    ///     MyXmlRow { xml: "<Root><Child1>Content1</Child1><Child2>Content2</Child2></Root>".into() },
    ///     MyXmlRow { xml: "<Root><Child1>Content1</Child1><Child3>Content3</Child3></Root>".into() },
    /// ];
    ///
    /// let (mut destination, mut errors) = (Vec::new(), Vec::new());
    /// for routed in source.into_iter().route(&schema, |row| &row.xml) {
    ///     match routed {
    ///         Ok(row) => destination.push(row),
    ///         Err(rejected) => errors.push(rejected),
    ///     }
    /// }
    ///
    /// assert_eq!((destination.len(), errors.len()), (1, 1));
    /// assert!(errors[0].record.xml.contains("Content3"));
    /// assert!(errors[0].reason.error_text.contains("<Child3>"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn route<Field, Select>(
        self,
        schema: &Schema,
        mut select: Select,
    ) -> impl Iterator<Item = Result<Self::Item, Rejected<Self::Item>>>
    where
        Field: XmlField + ?Sized,
        Select: FnMut(&Self::Item) -> &Field,
    {
        let mut validator = schema.validator(ROW_NAME, &ValidateOptions::default());
        self.zip(1..).map(move |(record, row)| match Rejection::of(row, select(&record).xml(), &mut validator) {
            None => Ok(record),
            Some(reason) => Err(Rejected { record, reason }),
        })
    }

    /// Routes dynamic rows by a key, or by a dotted path such as `body.xml`.
    ///
    /// ```
    /// use serde_json::json;
    /// use xmlproof_xsd::Schema;
    /// use xmlproof_rows::RouteRows;
    ///
    /// # let schema = Schema::parse("<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='Root'><complexType>
    /// #   <sequence><element name='Child1'/><element name='Child2'/></sequence></complexType></element></schema>")?;
    /// let source = [
    ///     json!({"Xml": "<Root><Child1>Content1</Child1><Child2>Content2</Child2></Root>"}),
    ///     json!({"Xml": "<Root><Child1>Content1</Child1><Child3>Content3</Child3></Root>"}),
    ///     json!({"Id": 3}),
    /// ];
    ///
    /// let routed: Vec<_> = source.iter().route_field(&schema, "Xml").collect();
    ///
    /// assert_eq!(routed[0], Ok(&source[0]));
    /// assert_eq!(routed[1].as_ref().unwrap_err().reason.row, 2);
    /// assert_eq!(routed[2].as_ref().unwrap_err().reason.diagnostics[0].code, "field-missing");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn route_field(self, schema: &Schema, path: &str) -> impl Iterator<Item = Result<Self::Item, Rejected<Self::Item>>>
    where
        Self::Item: Borrow<Value>,
    {
        self.route(schema, move |row| find(row.borrow(), path).unwrap_or(&Value::Null))
    }
}

impl<Rows: Iterator> RouteRows for Rows {}

fn find<'a>(mut value: &'a Value, path: &str) -> Option<&'a Value> {
    let mut rest = Some(path);
    while let Some(path) = rest {
        let step = |key: &str| value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?));
        (value, rest) = steps(path).find_map(|(key, after)| Some((step(key)?, after)))?;
    }
    Some(value)
}
