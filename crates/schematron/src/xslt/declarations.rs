//! Compiles what XSLT declares at the top of a rule set, and variables wherever they are.

use xmlproof_diagnostics::wording::quote;
use xmlproof_xpath::embed::DecimalFormat;

use super::{Key, Parameter, Template, Value};
use crate::compile::Compiler;
use crate::site::Site;

fn parameters_of(site: Site<'_>) -> impl Iterator<Item = Site<'_>> {
    site.elements().filter(|child| child.xslt_name() == "param")
}

fn decimal_format(site: Site<'_>) -> DecimalFormat {
    let usual = DecimalFormat::default();
    let text = |name| site.attribute(name).map(|attribute| attribute.node.text());
    let sign = |name, usual| text(name).and_then(|text| text.chars().next()).unwrap_or(usual);
    DecimalFormat {
        decimal_separator: sign("decimal-separator", usual.decimal_separator),
        grouping_separator: sign("grouping-separator", usual.grouping_separator),
        exponent_separator: sign("exponent-separator", usual.exponent_separator),
        minus_sign: sign("minus-sign", usual.minus_sign),
        percent: sign("percent", usual.percent),
        per_mille: sign("per-mille", usual.per_mille),
        zero_digit: sign("zero-digit", usual.zero_digit),
        digit: sign("digit", usual.digit),
        pattern_separator: sign("pattern-separator", usual.pattern_separator),
        infinity: text("infinity").map_or(usual.infinity, String::from),
        nan: text("NaN").map_or(usual.nan, String::from),
    }
}

impl<'f> Compiler<'f> {
    /// Makes the functions known, so that they can be called from anywhere.
    pub(crate) fn declare_xslt(&mut self, sites: &[Site<'f>]) {
        for (&site, number) in sites.iter().filter(|site| site.xslt_name() == "function").zip(0..) {
            let Some(name) = self.name_of(site) else { continue };
            if name.0.is_empty() {
                self.mistake(site, format!("the name of the function {} needs a prefix", quote(&name.1)));
            }
            self.set.xslt.function_names.push(name.1.clone());
            // Of two with one name the later counts, as where a stylesheet is imported or included twice.
            self.functions.insert((name, parameters_of(site).count()), number);
        }
    }

    pub(crate) fn compile_xslt(&mut self, sites: &[Site<'f>]) {
        for &site in sites {
            match site.xslt_name() {
                "function" => {
                    let function = self.template(site);
                    self.set.xslt.functions.push(function);
                }
                "template" => {
                    let template = self.template(site);
                    self.set.xslt.templates.push(template);
                }
                "key" => {
                    let key = self.key(site);
                    self.set.xslt.keys.extend(key);
                }
                "decimal-format" => self
                    .set
                    .xslt
                    .decimal_formats
                    .push((site.word("name").unwrap_or_default().into(), decimal_format(site))),
                _ => {}
            }
        }
    }

    fn key(&mut self, site: Site<'f>) -> Option<Key> {
        let (name, pattern) =
            (self.required(site, "name"), self.required(site, "match").and_then(|pattern| self.match_pattern(pattern)));
        let (value, frame_size) = self.in_new_frame(|compiler| match site.attribute("use") {
            Some(select) => compiler.expression(select).map(Value::Select),
            None => Some(Value::Content(compiler.body(site), None)),
        });
        Some(Key { name: name?.node.text().trim_ascii().into(), pattern: pattern?.0, value: value?, frame_size })
    }

    fn template(&mut self, site: Site<'f>) -> Template {
        let ((parameters, body), frame_size) = self.in_new_frame(|compiler| {
            let parameter = |parameter: Site<'f>| {
                let (slot, default) = compiler.local_variable(parameter)?;
                Some(Parameter {
                    name: parameter.word("name")?.into(),
                    slot,
                    declared: compiler.declared_type(parameter),
                    default,
                })
            };
            (parameters_of(site).filter_map(parameter).collect(), compiler.body(site))
        });
        let pattern = site.attribute("match").and_then(|pattern| self.match_pattern(pattern)).map(|(pattern, _)| {
            let priority =
                site.word("priority").and_then(|priority| priority.parse().ok()).unwrap_or(pattern.priority());
            (pattern, priority)
        });
        let modes = site.word("mode").unwrap_or("#default").split_ascii_whitespace().map(String::from).collect();
        Template {
            name: site.word("name").map(String::from),
            pattern,
            modes,
            parameters,
            result: self.declared_type(site),
            frame_size,
            body,
        }
    }

    /// Compiles a variable, and then brings it into scope.
    pub(crate) fn local_variable(&mut self, site: Site<'f>) -> Option<(u32, Value)> {
        let value = self.variable_value(site);
        let (namespace, local) = self.name_of(site)?;
        if self.frame.in_scope() >= xmlproof_diagnostics::limits::RULES_VARIABLES {
            self.too_many_variables(site);
            return None;
        }
        Some((self.frame.declare(&namespace, &local), value))
    }

    /// The value of a `let`, or of XSLT's `variable`, `param` or `with-param`.
    pub(crate) fn variable_value(&mut self, site: Site<'f>) -> Value {
        let declared = self.declared_type(site);
        match site
            .attribute(if site.xslt_name().is_empty() { "value" } else { "select" })
            .map(|select| self.expression(select))
        {
            Some(Some(select)) => {
                Value::Select(if let Some(declared) = declared { select.converted(declared) } else { select })
            }
            _ => Value::Content(self.body(site), declared),
        }
    }
}
