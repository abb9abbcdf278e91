//! The functions that XSLT adds to XPath's.

use std::rc::Rc;

use hashbrown::HashMap;
use xmlproof_diagnostics::wording::quote;
use xmlproof_xpath::embed::{
    Atom, DecimalFormat, Evaluator, Focus, Host, HostFunction, Item, Sequence, XPathResult, format_number,
    is_supported, version_1_string,
};
use xmlproof_xpath::{Dialect, DynamicError, FUNCTION_NAMESPACE, Node};

use super::Run;

const EXSLT_NAMESPACES: [&str; 2] = ["http://exslt.org/common", "urn:schemas-microsoft-com:xslt"];

/// XSLT's own, each with the fewest and the most arguments.
const FUNCTIONS: [(&str, usize, usize); 9] = [
    ("key", 2, 3),
    ("document", 1, 2),
    ("format-number", 2, 3),
    ("regex-group", 1, 1),
    ("current-group", 0, 0),
    ("current-grouping-key", 0, 0),
    ("system-property", 1, 1),
    ("function-available", 1, 2),
    ("node-set", 1, 1),
];
const LACKING: [&str; 6] =
    ["unparsed-entity-uri", "unparsed-entity-public-id", "element-available", "type-available", "copy-of", "snapshot"];

/// The nodes for each value of a key.
pub(super) type KeyIndex<'a> = HashMap<String, Sequence<'a>>;

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    /// By its place in [`FUNCTIONS`].
    Xslt(u32),
    /// By its place among the rule set's functions.
    Declared(u32),
    /// By its place among those that are not supported.
    Lacking(u32),
}

impl Callee {
    pub fn of_xslt(namespace: &str, local: &str, arity: usize) -> Option<Self> {
        let number =
            FUNCTIONS.iter().position(|&(name, fewest, most)| name == local && (fewest..=most).contains(&arity))?;
        if local == "node-set" { EXSLT_NAMESPACES.contains(&namespace) } else { namespace == FUNCTION_NAMESPACE }
            .then_some(Self::Xslt(number as u32))
    }

    pub fn is_lacking(local: &str) -> bool {
        LACKING.contains(&local) || is_supported(local) == Some(false)
    }

    pub fn announce(self) -> HostFunction {
        let (id, name) = match self {
            Self::Xslt(number) => (number * 3, FUNCTIONS[number as usize].0),
            Self::Declared(number) => (number * 3 + 1, ""),
            Self::Lacking(number) => (number * 3 + 2, ""),
        };
        HostFunction {
            id,
            reads_root: name == "key",
            is_volatile: matches!(name, "regex-group" | "current-group" | "current-grouping-key"),
        }
    }

    pub(super) fn with_id(id: u32) -> Self {
        [Self::Xslt, Self::Declared, Self::Lacking][id as usize % 3](id / 3)
    }
}

/// Text that is the same for values that are equal as keys. In XSLT 1.0, every key is a string.
pub(super) fn key_text(key: &Atom<'_>, dialect: Dialect) -> String {
    match key.as_str() {
        Some(text) => text.into(),
        None if dialect == Dialect::Version1 => {
            version_1_string(&[Item::Atom(key.clone())]).map(|text| text.text().into()).unwrap_or_default()
        }
        // XML text never has this character.
        None => format!("\0{}", key.as_number().map_or_else(|| key.text().into(), |number| (number + 0.0).to_string())),
    }
}

impl<'a> Run<'a> {
    #[inline(never)]
    pub(super) fn call_xslt(
        &self,
        evaluator: &mut Evaluator<'a>,
        callee: Callee,
        arguments: &[Sequence<'a>],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let argument = |index: usize| arguments.get(index).cloned().unwrap_or_default();
        let text = |index: usize| version_1_string(&argument(index)).map(|text| text.text().into_owned());
        let string = |text: &str| Ok(Atom::string(text).alone());
        let name = match callee {
            Callee::Xslt(number) => FUNCTIONS[number as usize].0,
            Callee::Lacking(number) | Callee::Declared(number) => {
                return Err(DynamicError::limit(format!(
                    "the function {} is not supported",
                    quote(&self.set.xslt.lacking[number as usize])
                )));
            }
        };
        match name {
            "key" => {
                let top = arguments.get(2).map_or_else(|| focus?.item.node()?.tree().root(), |top| top.first()?.node());
                let top = top.ok_or_else(|| {
                    DynamicError::new("XTDE1270", "`key` needs a context node, or a node as its third argument")
                })?;
                let values = evaluator.atomize(argument(1))?;
                self.key(evaluator, text(0)?.trim_ascii(), &values, top)
            }
            "document" => {
                let mut documents = Sequence::Empty;
                for item in argument(0).iter() {
                    let location = item.text()?;
                    let location = location.split('#').next().unwrap_or_default();
                    documents.push(Item::Node(
                        match argument(1).first().unwrap_or(item).node().map(|node| node.tree().base_uri()) {
                            Some(base) if !base.is_empty() => self.read(evaluator, base, location)?.root(),
                            _ => self.document(evaluator, location)?,
                        },
                    ));
                }
                documents.sort_nodes();
                Ok(documents)
            }
            "format-number" => {
                let (name, usual) = (text(2)?, DecimalFormat::default());
                let format =
                    self.set.xslt.decimal_formats.iter().find(|(own, _)| *own == name).map(|(_, format)| format);
                let format = format.or(name.is_empty().then_some(&usual)).ok_or_else(|| {
                    DynamicError::new("FODF1280", format!("there is no decimal format {}", quote(&name)))
                })?;
                let number = evaluator
                    .atomize(argument(0))?
                    .first()
                    .and_then(Item::atom)
                    .map(|atom| if atom.as_number().is_some() { atom.clone() } else { atom.to_double() });
                string(&format_number(number.as_ref(), &text(1)?, format)?)
            }
            "regex-group" => {
                string(self.captured.borrow().get(text(0)?.parse().unwrap_or(usize::MAX)).map_or("", String::as_str))
            }
            "current-group" => Ok(self.group.borrow()[0].clone()),
            "current-grouping-key" => Ok(self.group.borrow()[1].clone()),
            "system-property" => string(match &*text(0)? {
                "xsl:version" if self.set.dialect == Dialect::Version1 => "1.0",
                "xsl:version" => "3.0",
                "xsl:vendor" | "xsl:product-name" => "xmlproof",
                _ => "",
            }),
            "function-available" => {
                let name = text(0)?;
                let (prefix, local) = xmlproof_xml::split_qname(&name);
                let is_builtin =
                    matches!(prefix, "" | "fn") && (local == "current" || is_supported(local) == Some(true));
                let is_added = FUNCTIONS.iter().any(|function| function.0 == local)
                    || self.set.xslt.function_names.iter().any(|own| own == local);
                Ok(Atom::Boolean(is_builtin || is_added).alone())
            }
            _ => Ok(argument(0)),
        }
    }

    fn key(
        &self,
        evaluator: &mut Evaluator<'a>,
        name: &str,
        values: &[Item<'a>],
        top: Node<'a>,
    ) -> XPathResult<Sequence<'a>> {
        let (root, mut found) = (top.tree().root().unwrap_or(top), Sequence::Empty);
        evaluator.spend(self.keys.borrow().len())?;
        let known =
            self.keys.borrow().iter().find(|known| (&*known.0, known.1) == (name, root)).map(|known| known.2.clone());
        let index = if let Some(known) = known { known } else { self.index(evaluator, name, root)? };
        for value in values.iter().filter_map(Item::atom) {
            evaluator.append(&mut found, index.get(&key_text(value, self.set.dialect)).cloned().unwrap_or_default())?;
        }
        if values.len() > 1 {
            found.sort_nodes();
        }
        if top == root {
            return Ok(found);
        }
        evaluator.spend(found.len())?;
        Ok(found.iter().filter(|item| item.node().is_some_and(|node| top.contains(node))).cloned().collect())
    }

    fn index(&self, evaluator: &mut Evaluator<'a>, name: &str, root: Node<'a>) -> XPathResult<Rc<KeyIndex<'a>>> {
        let (mut index, mut keys) =
            (KeyIndex::new(), self.set.xslt.keys.iter().filter(|key| key.name == name).peekable());
        keys.peek().ok_or_else(|| DynamicError::new("XTDE1260", format!("there is no key {}", quote(name))))?;
        for key in keys {
            let mut nodes = Vec::new();
            evaluator.find_matches(&key.pattern, root, &|_| false, &mut nodes, &mut |_, _| {})?;
            for node in nodes {
                let values = evaluator
                    .in_frame(key.frame_size, |evaluator| self.value(evaluator, &key.value, Some(&node.into())))?;
                for value in evaluator.atomize(values)?.iter().filter_map(Item::atom) {
                    let text = key_text(value, self.set.dialect);
                    evaluator.spend(8 + text.len())?;
                    index.entry(text).or_default().push(Item::Node(node));
                }
            }
        }
        index.values_mut().for_each(Sequence::sort_nodes);
        let index = Rc::new(index);
        self.keys.borrow_mut().push((name.into(), root, index.clone()));
        Ok(index)
    }
}
