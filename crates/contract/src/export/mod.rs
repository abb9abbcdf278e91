//! Writes an XSD for a contract. The XSD always compiles: what would stop that is changed or left out, with a warning.

mod shared;
mod simple;

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::wording::{one_of, quote};
use xmlproof_diagnostics::{Diagnostic, Diagnostics, Span};
use xmlproof_xml::{XML_NAMESPACE, XMLNS_NAMESPACE, is_name_char, is_ncname};
use xmlproof_xsd::components::XSD_NAMESPACE;

use crate::codes::{CONTRACT_NO_SCHEMA, EXPORT_DIFFERS};
use crate::model::{self, Contract, LogicalType, Property, Types, XmlNode, custom};
use crate::xml_out::XmlOut;
use crate::yaml::Places;
use simple::SimpleType;

/// An XSD made from a contract.
#[derive(Clone, Debug)]
pub struct Exported {
    /// The schema document.
    pub xsd: String,
    /// Where it differs from the contract.
    pub warnings: Vec<Diagnostic>,
}

impl Contract {
    /// An XSD with a global element for each schema, or only for the one called `schema_name`.
    pub fn export(&self, schema_name: Option<&str>) -> Result<Exported, Diagnostics> {
        let (places, wanted) = (self.places(), schema_name.filter(|name| *name != "all"));
        let schemas: Vec<_> =
            model::schemas(&self.tree).filter(|schema| wanted.is_none_or(|name| schema.name() == name)).collect();
        let Some(first) = schemas.first() else {
            let message = format!(
                "the contract has no schema{}",
                wanted.map(|name| format!(" called {}", quote(name))).unwrap_or_default()
            );
            let error = Diagnostic::error(CONTRACT_NO_SCHEMA, message, places.at(self.tree.span));
            let names = one_of(model::schemas(&self.tree).map(|schema| quote(schema.name())));
            return Err(if names.is_empty() { error } else { error.with_help(format!("choose {names}")) }.into());
        };
        let is_usable =
            |uri: &&str| ![XSD_NAMESPACE, XML_NAMESPACE, XMLNS_NAMESPACE].contains(uri) && simple::is_uri(uri);
        let target = first.custom_text(custom::NAMESPACE).map(str::trim).filter(is_usable).unwrap_or_default();
        let types = Types::new(Types::listed_in(&self.tree).to_vec());
        let mut exporter = Exporter {
            xml: XmlOut::new(),
            places,
            target,
            types: &types,
            used_types: Vec::new(),
            names_of_types: HashMap::new(),
            enclosing_namespace: None,
            foreign_namespaces: HashSet::new(),
            value_types: Vec::new(),
            type_names: HashSet::new(),
            warnings: Vec::new(),
        };
        exporter.document(&schemas, wanted.is_none());
        Ok(Exported { xsd: exporter.xml.finish(), warnings: exporter.warnings })
    }
}

struct Exporter<'a> {
    xml: XmlOut,
    places: Places<'a>,
    /// Empty for none.
    target: &'a str,
    types: &'a Types,
    /// The positions of the shared types that have been referred to, and the name of each in the XSD.
    used_types: Vec<usize>,
    names_of_types: HashMap<usize, String>,
    /// The namespace of the shared type that is being written.
    enclosing_namespace: Option<&'a str>,
    /// The namespaces that have been warned of.
    foreign_namespaces: HashSet<String>,
    /// The types of constrained text, which must be global to be extended.
    value_types: Vec<(String, SimpleType)>,
    type_names: HashSet<String>,
    warnings: Vec<Diagnostic>,
}

impl Exporter<'_> {
    fn warn(&mut self, span: Span, message: String) {
        self.warnings.push(Diagnostic::warning(EXPORT_DIFFERS, message, self.places.at(span)));
    }

    fn document(&mut self, schemas: &[Property<'_>], is_whole: bool) {
        let target = Some(self.target).filter(|target| !target.is_empty());
        let attributes = [
            ("xmlns:xs", Some(XSD_NAMESPACE)),
            ("xmlns", target),
            ("targetNamespace", target),
            ("elementFormDefault", Some("qualified")),
        ];
        self.xml.start("xs:schema", &attributes);
        let mut taken = HashSet::new();
        for &schema in schemas {
            let namespace = schema.custom_text(custom::NAMESPACE).unwrap_or_default();
            if namespace.trim() != self.target {
                self.warn_of_namespace(schema, namespace);
            }
            let Some(name) = self.claim_name(schema, &mut taken) else { continue };
            let shared = self.shared_type(schema);
            self.xml.start("xs:element", &[("name", Some(&name)), ("type", shared.as_deref())]);
            self.annotate(schema);
            if shared.is_none() {
                self.complex_type(schema, None, &name);
            }
            self.xml.end();
        }
        if is_whole {
            self.listed_elements(&mut taken);
        }
        self.shared_types();
        for (name, simple) in std::mem::take(&mut self.value_types) {
            simple.write(&mut self.xml, Some(&name));
        }
    }

    /// A legal name for `property`, unless a sibling has it already: two would make the content model ambiguous.
    fn claim_name(&mut self, property: Property<'_>, taken: &mut HashSet<String>) -> Option<String> {
        let is_attribute = property.xml_node() == Some(XmlNode::Attribute);
        let written = if is_attribute { property.xml_name() } else { property.physical_name() };
        let name = legal_name(written, is_attribute);
        if name != written {
            self.warn(property.span(), format!("{} is not an XML name, so it is written as `{name}`", quote(written)));
        }
        if taken.insert(name.clone()) {
            return Some(name);
        }
        self.warn(property.span(), format!("`{name}` is declared twice, so this one is left out"));
        None
    }

    /// Warns once of each `namespace`, at the first `property` that has it.
    fn warn_of_namespace(&mut self, property: Property<'_>, namespace: &str) {
        if self.foreign_namespaces.insert(namespace.into()) {
            let name = quote(property.name());
            let message =
                format!("one XSD has one target namespace, so {name} and all else in its namespace lose theirs");
            self.warn(property.span(), message);
        }
    }

    /// The `form` of an element or attribute whose namespace is not the usual one.
    fn form(&mut self, property: Property<'_>, is_attribute: bool) -> Option<&'static str> {
        match self.types.namespace_of(property).or(self.enclosing_namespace.filter(|_| !is_attribute))? {
            "" => (!is_attribute && !self.target.is_empty()).then_some("unqualified"),
            namespace if namespace == self.target => is_attribute.then_some("qualified"),
            foreign => {
                self.warn_of_namespace(property, foreign);
                None
            }
        }
    }

    fn annotate(&mut self, property: Property<'_>) {
        if let Some(description) = property.0.text_of("description").filter(|text| !text.trim().is_empty()) {
            self.xml.start("xs:annotation", &[]);
            self.xml.leaf("xs:documentation", &[], description);
            self.xml.end();
        }
    }

    fn element(&mut self, property: Property<'_>, name: &str) {
        let is_array = property.logical_type() == LogicalType::Array;
        let least = property
            .option_count("minItems")
            .filter(|_| is_array)
            .unwrap_or(property.flag("required").is_some().into());
        let most = if is_array { property.option_count("maxItems").map(|most| most.max(least)) } else { Some(1) };
        // Other validators refuse counts beyond 32 bits.
        let count = |count: u64| (count != 1).then(|| count.min(1 << 29).to_string());
        let (least, most) =
            (count(least), most.filter(|most| *most <= 1 << 29).map_or(Some("unbounded".into()), count));
        let form = self.form(property, false);
        let attributes =
            [("name", Some(name)), ("minOccurs", least.as_deref()), ("maxOccurs", most.as_deref()), ("form", form)];
        self.declare("xs:element", &attributes, property, if is_array { property.items() } else { Some(property) });
    }

    /// Declares an element or attribute for `property`, with the type that `content` describes: by default, a string.
    fn declare(
        &mut self,
        tag: &str,
        attributes: &[(&str, Option<&str>)],
        property: Property<'_>,
        content: Option<Property<'_>>,
    ) {
        let complex = content.filter(|content| !content.logical_type().is_scalar());
        let is_open = complex
            .is_some_and(|object| object.logical_type() == LogicalType::Object && object.properties().next().is_none());
        let simple = complex.is_none().then(|| self.simple_type(content));
        let builtin = if is_open { Some("xs:anyType".into()) } else { simple.as_ref().and_then(SimpleType::name) };
        let type_name = complex.and_then(|object| self.shared_type(object)).or(builtin);
        self.xml.start(tag, &[attributes, &[("type", type_name.as_deref())]].concat());
        self.annotate(property);
        match (type_name, complex, simple) {
            (None, Some(complex), _) => self.complex_type(complex, None, attributes[0].1.unwrap_or_default()),
            (None, _, Some(simple)) => simple.write(&mut self.xml, None),
            _ => {}
        }
        self.xml.end();
    }

    fn complex_type(&mut self, content: Property<'_>, name: Option<&str>, element_name: &str) {
        self.xml.start("xs:complexType", &[("name", name)]);
        match content.logical_type() {
            LogicalType::Map => self.map(content),
            LogicalType::Array => self.within("xs:sequence", &[], |this| this.element(content, "item")),
            _ => self.object(&self.with_inherited(content, name.is_some()), element_name),
        }
        self.xml.end();
    }

    fn within(&mut self, tag: &str, attributes: &[(&str, Option<&str>)], inside: impl FnOnce(&mut Self)) {
        self.xml.start(tag, attributes);
        inside(self);
        self.xml.end();
    }

    fn map(&mut self, map: Property<'_>) {
        let entry = [("name", Some("entry")), ("minOccurs", Some("0")), ("maxOccurs", Some("unbounded"))];
        for (tag, attributes) in
            [("xs:sequence", &[][..]), ("xs:element", &entry), ("xs:complexType", &[]), ("xs:sequence", &[])]
        {
            self.xml.start(tag, attributes);
        }
        if let (Some(key), Some(value)) = (map.map_part("key"), map.map_part("value")) {
            self.declare("xs:element", &[("name", Some("key"))], key, Some(key));
            self.element(value, "value");
        }
        (0..4).for_each(|_| self.xml.end());
    }

    fn object(&mut self, properties: &[Property<'_>], element_name: &str) {
        let of_kind = |node| {
            properties.iter().copied().filter(move |property| property.xml_node().unwrap_or(XmlNode::Element) == node)
        };
        let has_children = of_kind(XmlNode::Element).next().is_some();
        let mut texts = of_kind(XmlNode::Text);
        let text = if has_children { None } else { texts.next() };
        for dropped in texts {
            self.warn(
                dropped.span(),
                format!("the text {} stands beside other content, so it is left out", quote(dropped.name())),
            );
        }
        if has_children {
            let mut taken = HashSet::new();
            self.within("xs:sequence", &[], |this| {
                for child in of_kind(XmlNode::Element) {
                    this.claim_name(child, &mut taken).inspect(|name| this.element(child, name));
                }
            });
        }
        let attributes = |this: &mut Self| this.attributes(of_kind(XmlNode::Attribute));
        let Some(text) = text else { return attributes(self) };
        let simple = self.simple_type(Some(text));
        let base = simple.name().unwrap_or_else(|| self.add_value_type(element_name, simple));
        self.within("xs:simpleContent", &[], |this| this.within("xs:extension", &[("base", Some(&base))], attributes));
    }

    fn claim_type_name(&mut self, wanted: &str) -> String {
        let mut candidates = (1..).map(|number| if number == 1 { wanted.into() } else { format!("{wanted}{number}") });
        candidates.find(|name: &String| self.type_names.insert(name.clone())).unwrap_or_default()
    }

    fn add_value_type(&mut self, element_name: &str, simple: SimpleType) -> String {
        let name = self.claim_type_name(&format!("{element_name}Value"));
        self.value_types.push((name.clone(), simple));
        name
    }

    fn attributes<'p>(&mut self, attributes: impl Iterator<Item = Property<'p>>) {
        let (mut taken, mut has_id) = (HashSet::new(), false);
        for property in attributes {
            let Some(name) = self.claim_name(property, &mut taken) else { continue };
            let is_second_id = property.physical_type() == "ID" && std::mem::replace(&mut has_id, true);
            let content = Some(property).filter(|_| property.logical_type().is_scalar() && !is_second_id);
            if content.is_none() {
                self.warn(property.span(), format!("the attribute `{name}` cannot have this type, so it is a string"));
            }
            let required = property.flag("required").map(|_| "required");
            let form = self.form(property, true);
            self.declare(
                "xs:attribute",
                &[("name", Some(&name)), ("use", required), ("form", form)],
                property,
                content,
            );
        }
    }
}

fn legal_name(written: &str, is_attribute: bool) -> String {
    let name = written.replace(|character| character == ':' || !is_name_char(character), "_");
    if is_ncname(&name) && !(is_attribute && name == "xmlns") { name } else { format!("_{name}") }
}
