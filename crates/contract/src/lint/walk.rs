//! The means of linting: kinds of value, and mappings whose keys are ticked off one by one.
//!
//! Which keys ODCS has is said in `odcs`, `property` and `server`.

use xmlproof_diagnostics::wording::{near_miss, one_of, quote};
use xmlproof_diagnostics::{Code, Diagnostic, Diagnostics, Fix, Span};

use super::Version;
use crate::codes::{CONTRACT_BAD_VALUE, CONTRACT_MISSING_KEY, CONTRACT_MISSPELT_KEY, CONTRACT_UNKNOWN_KEY};
use crate::yaml::{Entry, Node, Places, Value};

/// Checks one value.
pub(super) type Rule = fn(&mut Linter<'_>, &Node);

pub(super) struct Linter<'a> {
    pub version: Version,
    pub places: &'a Places<'a>,
    pub diagnostics: Diagnostics,
    /// The key whose value is being checked.
    pub key: &'static str,
}

impl<'a> Linter<'a> {
    /// Reports that `node` is not `what`, unless `holds`. Returns `holds`.
    pub fn expect(&mut self, holds: bool, node: &Node, what: &str) -> bool {
        if !holds {
            let diagnostic = self.mismatch(node, what);
            self.diagnostics.push(diagnostic);
        }
        holds
    }

    fn mismatch(&self, node: &Node, what: &str) -> Diagnostic {
        let found = match &node.value {
            Value::Null => "empty".into(),
            Value::Number(spelling) => format!("the number {}", quote(spelling)),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping".into(),
            Value::Bool(_) | Value::Text(_) | Value::Expanded { .. } => quote(node.shown()),
        };
        self.error(CONTRACT_BAD_VALUE, format!("`{}` takes {what}, but this is {found}", self.key), node.span)
    }

    pub fn error(&self, code: Code, message: String, span: Span) -> Diagnostic {
        Diagnostic::error(code, message, self.places.at(span))
    }

    /// Requires one of the space-separated `words`.
    pub fn word(&mut self, node: &Node, words: &str) {
        self.word_among(node, &words.split(' ').collect::<Vec<_>>());
    }

    pub fn word_among(&mut self, node: &Node, words: &[&str]) {
        let written = node.as_str().unwrap_or_default();
        if words.contains(&written) {
            return;
        }
        let diagnostic = self.mismatch(node, &one_of(words.iter().map(|word| quote(word))));
        self.diagnostics.push(match near_miss(written, words, |word| word) {
            Some(word) => suggest(diagnostic, word),
            None => diagnostic,
        });
    }

    pub fn list(&mut self, node: &Node, item: Rule) {
        self.expect(matches!(node.value, Value::List(_)), node, "a list");
        node.items().iter().for_each(|node| item(self, node));
    }

    /// A list with at least one item, and none twice.
    pub fn set(&mut self, node: &Node, item: Rule) {
        self.list(node, item);
        if matches!(&node.value, Value::List(items) if items.is_empty()) {
            let message = format!("`{}` needs at least one item", self.key);
            self.diagnostics.push(self.error(CONTRACT_BAD_VALUE, message, node.span));
        }
        let mut seen = hashbrown::HashSet::new();
        for repeat in node.items().iter().filter(|item| !seen.insert(item.to_yaml())) {
            let message = format!("`{}` has this item twice", self.key);
            self.diagnostics.push(self.error(CONTRACT_BAD_VALUE, message, repeat.span));
        }
    }

    /// Checks a mapping whose keys `describe` names. `noun` is how messages call it.
    pub fn mapping(&mut self, node: &Node, noun: &str, describe: impl FnOnce(&mut Keys<'_, 'a>)) {
        if self.expect(matches!(node.value, Value::Map(_)), node, "a mapping") {
            let mut keys = Keys {
                linter: self,
                node,
                noun,
                known: Vec::new(),
                inactive: Vec::new(),
                missing: Vec::new(),
                unless: None,
                is_open: false,
            };
            describe(&mut keys);
            keys.finish();
        }
    }
}

fn suggest(diagnostic: Diagnostic, word: &str) -> Diagnostic {
    let fix = Fix::replace(format!("change it to `{word}`"), diagnostic.location.range, word);
    diagnostic.with_help(format!("did you mean `{word}`?")).with_fix(fix)
}

/// The keys that one mapping may have.
pub(super) struct Keys<'l, 'a> {
    pub linter: &'l mut Linter<'a>,
    pub node: &'l Node,
    noun: &'l str,
    known: Vec<&'static str>,
    /// Keys that would be known under a condition, with that condition.
    inactive: Vec<(&'static str, &'static str)>,
    missing: Vec<&'static str>,
    /// The unmet condition of the keys being named.
    unless: Option<&'static str>,
    is_open: bool,
}

impl Keys<'_, '_> {
    /// Allows each of the space-separated `keys`, whose values obey `rule`. A trailing `!` marks a required one.
    pub fn allow(&mut self, keys: &'static str, rule: Rule) -> &mut Self {
        for marked in keys.split(' ') {
            let key = marked.trim_end_matches('!');
            if let Some(condition) = self.unless {
                self.inactive.push((key, condition));
                continue;
            }
            let is_new = !self.known.contains(&key);
            self.known.push(key);
            match self.node.get(key) {
                Some(node) if is_new => {
                    let outer = std::mem::replace(&mut self.linter.key, key);
                    rule(self.linter, node);
                    self.linter.key = outer;
                }
                None if key != marked => self.missing.push(key),
                _ => {}
            }
        }
        self
    }

    /// Allows what `describe` names only if `holds`. Otherwise `condition` is the help for using one of them.
    pub fn when(&mut self, holds: bool, condition: &'static str, describe: impl FnOnce(&mut Self)) -> &mut Self {
        let outer = self.unless;
        self.unless = outer.or((!holds).then_some(condition));
        describe(self);
        self.unless = outer;
        self
    }

    /// [`Self::allow`] from `version` on.
    pub fn since(&mut self, version: Version, keys: &'static str, rule: Rule) -> &mut Self {
        let condition = if version == Version::V3_1 { "`apiVersion: v3.1.0`" } else { "`apiVersion: v3.2.0`" };
        self.when(self.linter.version >= version, condition, |this| _ = this.allow(keys, rule))
    }

    /// Lets any other key pass.
    pub fn open(&mut self) -> &mut Self {
        self.is_open = true;
        self
    }

    /// Lets any other key pass in ODCS 3.0, which closed few of its mappings.
    pub fn open_in_3_0(&mut self) -> &mut Self {
        if self.linter.version == Version::V3_0 { self.open() } else { self }
    }

    pub fn is_active(&self) -> bool {
        self.unless.is_none()
    }

    fn finish(mut self) {
        for entry in self.node.entries() {
            if !self.known.contains(&&*entry.key) && self.linter.diagnostics.has_room() {
                self.unknown(entry);
            }
        }
        for key in self.missing {
            let message = format!("{} needs the key `{key}`", self.noun);
            self.linter.diagnostics.push(self.linter.error(CONTRACT_MISSING_KEY, message, self.node.span));
        }
    }

    fn unknown(&mut self, entry: &Entry) {
        let message = format!("{} is not a key of {}", quote(&entry.key), self.noun);
        let error = |code| self.linter.error(code, message, entry.key_span);
        let unused = self.known.iter().copied().filter(|key| self.node.get(key).is_none());
        let diagnostic = if let Some((_, condition)) = self.inactive.iter().find(|(key, _)| *key == entry.key) {
            if self.is_open {
                return;
            }
            error(CONTRACT_MISSPELT_KEY).with_help(format!("it needs {condition}"))
        } else if let Some(meant) = near_miss(&entry.key, unused, |key| key) {
            let diagnostic = suggest(error(CONTRACT_MISSPELT_KEY), meant);
            // One mistake gives one report: the key that was meant is not also missing.
            let was_required = self.missing.extract_if(.., |key| *key == meant).count() > 0;
            if self.is_open && !was_required { super::as_warning(diagnostic) } else { diagnostic }
        } else if self.is_open {
            return;
        } else {
            error(CONTRACT_UNKNOWN_KEY).with_help("keep keys of your own under `customProperties`")
        };
        self.linter.diagnostics.push(diagnostic);
    }
}

pub(super) fn anything(_: &mut Linter<'_>, _: &Node) {}

pub(super) fn text(linter: &mut Linter<'_>, node: &Node) {
    if node.is_text() {
        return;
    }
    let mut diagnostic = linter.mismatch(node, "text");
    if let Some(written) = node.as_str() {
        let fix = Fix::replace("put it in quotes", diagnostic.location.range, format!("'{written}'"));
        diagnostic = diagnostic.with_help("put it in quotes").with_fix(fix);
    }
    linter.diagnostics.push(diagnostic);
}

pub(super) fn texts(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, text);
}

pub(super) fn truth(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.as_bool().is_some(), node, "`true` or `false`");
}

pub(super) fn number(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.as_f64().is_some(), node, "a number");
}

pub(super) fn integer(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.as_f64().is_some_and(|number| number.fract() == 0.0), node, "a whole number");
}

pub(super) fn count(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.as_count().is_some(), node, "a whole number from 0 up");
}

pub(super) fn scalar(linter: &mut Linter<'_>, node: &Node) {
    linter.expect(node.is_scalar(), node, "a single value");
}

pub(super) fn any_mapping(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a mapping", |keys| _ = keys.open());
}
