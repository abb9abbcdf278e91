//! Schematron rule sets, as far as the user has a say in them.

use xmlproof_protocol::Kind;
use xmlproof_protocol::rules::SCHEMATRON_NAMESPACES;

use super::{File, Workspace};

/// Whether `text` is a whole Schematron schema, by its first tag. The page has no XML reader.
pub fn is_schematron(text: &str) -> bool {
    let mut rest = text.trim_start_matches('\u{FEFF}').trim_start();
    while let Some(end) = [("<?", "?>"), ("<!--", "-->"), ("<!", ">")].iter().find(|(start, _)| rest.starts_with(start))
    {
        rest = rest.split_once(end.1).map_or("", |(_, after)| after.trim_start());
    }
    let Some((tag, _)) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>')) else { return false };
    let name = tag.split_whitespace().next().unwrap_or_default();
    let declaration = match name.strip_suffix("schema") {
        Some("") => "xmlns=".to_owned(),
        Some(prefix) if prefix.ends_with(':') => format!("xmlns:{}=", prefix.trim_end_matches(':')),
        _ => return false,
    };
    let tag = String::from_iter(tag.split_whitespace());
    tag.split_once(&declaration)
        .and_then(|(_, value)| value.split(['"', '\'']).nth(1))
        .is_some_and(|uri| SCHEMATRON_NAMESPACES.contains(&uri))
}

impl Workspace {
    /// Adds rules that were pasted into another editor, and shows them in their own.
    pub fn add_pasted_rules(&mut self, text: &str) {
        let path = self.files.free_path(Kind::Rules.default_path());
        self.create(&path, File::new(Kind::Rules, text));
        self.show(&path);
    }

    /// Switches the rule set that starts at `path` on or off.
    pub fn switch_rules(&mut self, path: &str, is_on: bool) {
        let off = &mut self.view.options.rules.off;
        off.retain(|other| other != path);
        off.extend((!is_on).then(|| path.to_owned()));
    }

    /// Has the rule set that starts at `path` run in `phase`, or else in its default one.
    pub fn choose_phase(&mut self, path: &str, phase: Option<String>) {
        let phases = &mut self.view.options.rules.phases;
        match phase {
            Some(phase) => phases.insert(path.to_owned(), phase),
            None => phases.remove(path),
        };
    }

    /// Whether it has rule files, names some, or has had one in its editor.
    pub(super) fn refers_to_rules(&self) -> bool {
        self.shown(Kind::Rules).is_some()
            || self.view.shown.contains_key(&Kind::Rules)
            || self.view.missing.as_ref().is_some_and(|missing| missing.has_rules())
    }
}
