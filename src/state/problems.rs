//! Diagnostics together with the texts that they were found in.

use std::rc::Rc;

use xmlproof_diagnostics::{Diagnostic, Fix, Setting};
use xmlproof_protocol::validate::{Excerpt, XsdVersion};

use super::{Files, Workspace};

/// What a job found wrong. Ranges are only used while the text is still the one that was checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems {
    /// The diagnostics, in the order to list them.
    pub diagnostics: Rc<[Diagnostic]>,
    /// The excerpt of each diagnostic, where its file is streamed.
    pub excerpts: Rc<[Option<Excerpt>]>,
    checked: Files,
}

impl Problems {
    /// The `diagnostics` of a job that was given the files `checked`.
    pub fn new<'a>(checked: &Files, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        Self { diagnostics: diagnostics.into_iter().cloned().collect(), checked: checked.clone(), ..Self::default() }
    }

    /// Those that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(&Diagnostic) -> bool) -> Self {
        let excerpts = self.excerpts.iter().zip(&*self.diagnostics).filter(|(_, found)| keep(found));
        let excerpts = excerpts.map(|(excerpt, _)| excerpt.clone()).collect();
        Self { excerpts, ..Self::new(&self.checked, self.diagnostics.iter().filter(|found| keep(found))) }
    }

    /// Those in the file at `path`, or `None` if `files` holds a newer text of it.
    pub fn in_file(&self, path: &str, files: &Files) -> Option<Rc<[Diagnostic]>> {
        let is_here = |diagnostic: &&Diagnostic| *diagnostic.location.file == *path;
        (self.checked.get(path).is_none() || self.is_current(path, files)).then(|| {
            // Mostly all are, and then they need no copy.
            let all = self.diagnostics.iter();
            if all.clone().all(|found| is_here(&found)) {
                self.diagnostics.clone()
            } else {
                all.filter(is_here).cloned().collect()
            }
        })
    }

    /// Applies a `fix` of `diagnostic` and shows its file, unless the text has changed since it was checked.
    pub fn fix(&self, workspace: &mut Workspace, diagnostic: &Diagnostic, fix: &Fix) {
        let path = &diagnostic.location.file;
        let text = self.checked.text(path).filter(|_| self.is_current(path, &workspace.files));
        if let Some(repaired) = text.and_then(|text| fix.apply(text)) {
            workspace.set_text(path, repaired.into());
            workspace.show(path);
            workspace.focus(path);
        }
    }

    fn is_current(&self, path: &str, files: &Files) -> bool {
        self.checked.get(path) == files.get(path)
    }
}

/// The label of a button that changes an option, and that change.
pub type WayOut = (&'static str, fn(&mut Workspace));

/// The way out of a problem that `setting` would solve, if the page has that setting.
pub fn way_out(setting: Setting) -> Option<WayOut> {
    Some(match setting {
        Setting::Payload => ("Check payloads", |workspace| workspace.view.options.validate.payload = true),
        Setting::XsdVersion => {
            ("Find the version", |workspace| workspace.view.options.validate.version = XsdVersion::Auto)
        }
        Setting::AllowRagged => {
            ("Accept unequal lengths", |workspace| workspace.view.options.convert.settings.allow_ragged = true)
        }
        _ => return None,
    })
}
