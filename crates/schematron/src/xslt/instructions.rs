//! Compiles XSLT's instructions and attribute value templates.

use xmlproof_diagnostics::Diagnostic;
use xmlproof_xpath::NodeKind;
use xmlproof_xpath::embed::Compiled;

use super::{Analysis, Body, Constructor, Instruction, Selection, Sort, Value};
use crate::codes::RULE_NOT_CHECKED;
use crate::compile::Compiler;
use crate::site::{Site, XSLT_NAMESPACE};

/// Where the expression that starts `text` ends with `}`.
fn closing_brace(text: &str) -> Option<usize> {
    let (mut quote, mut depth) = (None, 0);
    text.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            (None, b'{') => depth += 1,
            (None, b'}') => depth -= 1,
            _ => {}
        }
        depth < 0
    })
}

impl<'f> Compiler<'f> {
    /// The content of `site`. Its variables end with it.
    pub(crate) fn body(&mut self, site: Site<'f>) -> Body {
        let (outer, mut body) = (self.frame.in_scope(), Vec::new());
        for node in site.node.children() {
            match node.kind() {
                NodeKind::Text if !node.text().trim_ascii().is_empty() => {
                    body.push(Instruction::Text(node.text().into()))
                }
                NodeKind::Element if self.may_expand(site, 0) => body.extend(self.instruction(site.at(node))),
                _ => {}
            }
        }
        self.frame.keep(outer);
        body
    }

    pub(crate) fn instruction(&mut self, site: Site<'f>) -> Option<Instruction> {
        Some(match if site.xslt_name().is_empty() { site.schematron_name() } else { site.xslt_name() } {
            "" => self.literal_element(site),
            "param" | "sort" | "fallback" => return None,
            "variable" | "let" => self.local_variable(site).map(|(slot, value)| Instruction::Variable(slot, value))?,
            "sequence" | "copy-of" => Instruction::Choose(vec![(None, self.selected_or_body(site))]),
            "text" => Instruction::Text(site.node.text().into()),
            "value-of" => self.value_of(site),
            "if" => Instruction::Choose(vec![(self.compiled(site, "test"), self.body(site))]),
            "choose" => {
                let branch = |branch: Site<'f>| {
                    (
                        (branch.xslt_name() != "otherwise").then(|| self.compiled(branch, "test")).flatten(),
                        self.body(branch),
                    )
                };
                Instruction::Choose(site.elements().map(branch).collect())
            }
            "for-each" => {
                self.required(site, "select");
                Instruction::ForEach(self.selection(site), self.body(site))
            }
            "for-each-group" if site.attribute("group-by").is_some() => {
                Instruction::ForEachGroup(self.selection(site), self.compiled(site, "group-by")?, self.body(site))
            }
            "apply-templates" => Instruction::ApplyTemplates(
                self.selection(site),
                site.word("mode").unwrap_or("#default").into(),
                self.arguments(site),
            ),
            "call-template" => Instruction::CallTemplate(
                self.required(site, "name")?.node.text().trim_ascii().into(),
                self.arguments(site),
            ),
            "analyze-string" => self.analysis(site)?,
            "element" => self.constructor(site, NodeKind::Element),
            "attribute" => self.constructor(site, NodeKind::Attribute),
            "comment" => self.constructor(site, NodeKind::Comment),
            "copy" => Instruction::Copy(self.body(site)),
            "message" if matches!(site.word("terminate"), Some("yes" | "true" | "1")) => {
                Instruction::Terminate(self.selected_or_body(site))
            }
            "message" => return None,
            _ => {
                let name = site.node.qualified_name();
                let message = format!("<{name}> is not supported here, so what needs it cannot be checked");
                self.report(Diagnostic::warning(RULE_NOT_CHECKED, message, site.location()));
                Instruction::Unsupported(name.into())
            }
        })
    }

    fn compiled(&mut self, site: Site<'f>, attribute: &str) -> Option<Compiled> {
        self.required(site, attribute).and_then(|attribute| self.expression(attribute))
    }

    fn selected_or_body(&mut self, site: Site<'f>) -> Body {
        match site.attribute("select") {
            Some(select) => self.expression(select).map(Instruction::Sequence).into_iter().collect(),
            None => self.body(site),
        }
    }

    fn value_of(&mut self, site: Site<'f>) -> Instruction {
        let separator = site.attribute("separator").map(|separator| self.value_template(separator));
        Instruction::ValueOf(
            self.selected_or_body(site),
            separator.or(site.attribute("select").is_none().then(Vec::new)),
        )
    }

    fn selection(&mut self, site: Site<'f>) -> Box<Selection> {
        let select = site.attribute("select").and_then(|select| self.expression(select));
        let sort = |sort: Site<'f>| Sort {
            key: sort.attribute("select").and_then(|key| self.expression(key)),
            is_descending: sort.word("order") == Some("descending"),
            is_numeric: sort.word("data-type") == Some("number"),
        };
        Box::new(Selection {
            select,
            sorts: site.elements().filter(|child| child.xslt_name() == "sort").map(sort).collect(),
        })
    }

    fn arguments(&mut self, site: Site<'f>) -> Vec<(String, Value)> {
        let arguments = site.elements().filter(|child| child.xslt_name() == "with-param");
        arguments
            .map(|argument| (argument.word("name").unwrap_or_default().into(), self.variable_value(argument)))
            .collect()
    }

    fn analysis(&mut self, site: Site<'f>) -> Option<Instruction> {
        let mut part = |name| {
            site.elements().find(|child| child.xslt_name() == name).map(|part| self.body(part)).unwrap_or_default()
        };
        let (matching, other) = (part("matching-substring"), part("non-matching-substring"));
        let flags = site.attribute("flags").map(|flags| self.value_template(flags)).unwrap_or_default();
        let regex = self.required(site, "regex").map(|regex| self.value_template(regex));
        Some(Instruction::AnalyzeString(Box::new(Analysis {
            select: self.compiled(site, "select")?,
            regex: regex?,
            flags,
            matching,
            other,
        })))
    }

    fn constructor(&mut self, site: Site<'f>, kind: NodeKind) -> Instruction {
        let name = if kind == NodeKind::Comment { None } else { self.required(site, "name") };
        let in_scope = site.node.namespaces().into_iter().map(|(prefix, uri)| (prefix.into(), uri.into()));
        Instruction::Node(Box::new(Constructor {
            kind,
            name: name.map(|name| self.value_template(name)).unwrap_or_default(),
            namespace: site.attribute("namespace").map(|namespace| self.value_template(namespace)),
            prefixes: in_scope.chain(self.set.prefixes.iter().cloned()).collect(),
            content: if kind == NodeKind::Element { self.body(site) } else { vec![self.value_of(site)] },
        }))
    }

    fn literal_element(&mut self, site: Site<'f>) -> Instruction {
        let like = |node: xmlproof_xpath::Node<'_>, content| {
            let text = |text: &str| vec![Instruction::Text(text.into())];
            let (kind, name, namespace) = (node.kind(), text(node.qualified_name()), Some(text(node.namespace_uri())));
            Instruction::Node(Box::new(Constructor { kind, name, namespace, prefixes: Vec::new(), content }))
        };
        let attributes = site.node.attributes().filter(|attribute| attribute.namespace_uri() != XSLT_NAMESPACE);
        let mut content: Body =
            attributes.map(|attribute| like(attribute, self.value_template(site.at(attribute)))).collect();
        content.extend(self.body(site));
        like(site.node, content)
    }

    /// Text in which `{…}` is an expression, and a doubled brace stands for itself.
    fn value_template(&mut self, attribute: Site<'f>) -> Body {
        let (text, mut done, mut body) = (attribute.node.text(), 0, Vec::new());
        while let Some(brace) = text[done..].find(['{', '}']).map(|at| done + at) {
            let is_doubled = text.as_bytes().get(brace + 1) == Some(&text.as_bytes()[brace]);
            body.push(Instruction::Text(text[done..brace + usize::from(is_doubled)].into()));
            done = brace + 2;
            if !is_doubled {
                let Some(length) = closing_brace(&text[brace + 1..]).filter(|_| text[brace..].starts_with('{')) else {
                    self.mistake(attribute, "a brace has no partner; write it twice for the character itself".into());
                    return body;
                };
                let select = self.expression_in(attribute, brace + 1..brace + 1 + length);
                body.extend(select.map(|select| Instruction::ValueOf(vec![Instruction::Sequence(select)], None)));
                done += length;
            }
        }
        body.push(Instruction::Text(text[done..].into()));
        body
    }
}
