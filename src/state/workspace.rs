//! One set of files, which all four tabs work on, and what the user has chosen about them.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::Location;
use xmlproof_diagnostics::limits::EDITOR_BYTES;
use xmlproof_protocol::Kind;
use xmlproof_protocol::rules::RuleOptions;

use super::named::Missing;
use super::{DiscardReason, File, Files, Text, Trash, contract, convert, rows, schemas, validate};

/// Typing over a shorter text than this is no reason to keep it in the trash.
const WORTH_KEEPING_BYTES: usize = 200;
const COPY_OF_LINK: &str = " (from a link)";

/// A tab of the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    /// Documents against a schema.
    #[default]
    Validate,
    /// Documents against a data contract.
    Contract,
    /// JSON to XML and back.
    Convert,
    /// Rows sorted by the validity of their XML.
    Rows,
}

impl Tab {
    /// Every tab, in the order shown.
    pub const ALL: [Self; 4] = [Self::Validate, Self::Contract, Self::Convert, Self::Rows];

    /// Its name on the page.
    pub const fn label(self) -> &'static str {
        match self {
            Self::Validate => "Validate",
            Self::Contract => "Contract",
            Self::Convert => "Convert",
            Self::Rows => "Rows",
        }
    }

    /// The tab where files of `kind` are at home.
    const fn of(kind: Kind) -> Self {
        match kind {
            Kind::Schema | Kind::Rules | Kind::Document | Kind::Project => Self::Validate,
            Kind::Contract => Self::Contract,
            Kind::Json => Self::Convert,
            Kind::Rows => Self::Rows,
        }
    }
}

/// The options of every tab. They are saved and shared, so a field that is added later needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The choice of schema, for all tabs.
    pub schemas: schemas::Options,
    /// Which rule sets run, for all tabs.
    pub rules: RuleOptions,
    /// Of the Validate tab.
    pub validate: validate::Options,
    /// Of the Contract tab.
    pub contract: contract::Options,
    /// Of the Convert tab.
    pub convert: convert::Options,
    /// Of the Rows tab.
    pub rows: rows::Options,
}

/// Everything about a workspace that is saved and shared, apart from its files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// What the user calls it.
    pub name: String,
    /// The open tab.
    pub tab: Tab,
    /// The file in each editor.
    pub shown: BTreeMap<Kind, String>,
    /// The schemas that the user has picked or opened, the latest first.
    pub preferred: Vec<String>,
    /// Whether the verdict is on all documents, rather than on the shown one.
    pub shows_all: bool,
    /// The options of every tab.
    pub options: Options,
    /// Where the files of each folder that was dropped are now. The top of the workspace is empty.
    pub folders: BTreeMap<String, String>,
    /// The schema files that its link named, until they have been supplied.
    pub missing: Option<Missing>,
    /// What was dropped and not added.
    pub skipped: Vec<String>,
}

impl View {
    /// This view, looking at what `other` looks at.
    pub fn looking_like(self, other: &Self) -> Self {
        Self {
            tab: other.tab,
            shown: other.shown.clone(),
            preferred: other.preferred.clone(),
            shows_all: other.shows_all,
            ..self
        }
    }

    /// Brings the editor for `kind` into view, if the open tab has one.
    fn bring_forward(&mut self, kind: Kind) -> bool {
        let options = &mut self.options;
        match self.tab {
            Tab::Validate => options.validate.bring_forward(kind),
            Tab::Contract => options.contract.bring_forward(kind),
            Tab::Convert => options.convert.bring_forward(kind),
            Tab::Rows => options.rows.bring_forward(kind),
        }
    }
}

/// A request to select a place in an editor. Two requests for one place differ, so that each click has its effect.
#[derive(Clone, Debug)]
pub struct Reveal(pub Rc<Location>);

impl PartialEq for Reveal {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// What to call a workspace of this name, which may be blank.
pub fn display_name(name: &str) -> &str {
    Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("Untitled")
}

/// The files, and the view of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workspace {
    /// What it is saved under in this browser.
    pub id: Rc<str>,
    /// Its files.
    pub files: Files,
    /// Its earlier files.
    pub trash: Trash,
    /// Its tab, open files and options.
    pub view: View,
    /// The place that an editor has yet to select.
    pub reveal: Option<Reveal>,
    /// The file whose editor has yet to take the focus.
    pub focus: Option<String>,
}

impl Workspace {
    /// What to call it.
    pub fn name(&self) -> &str {
        display_name(&self.view.name)
    }

    /// Whether it differs from `earlier` in more than what is being looked at.
    pub fn is_edit_of(&self, earlier: &Self) -> bool {
        self.files != earlier.files
            || self.trash != earlier.trash
            || self.view.clone().looking_like(&earlier.view) != earlier.view
    }

    /// Tells the edited copy of a link named `opened` from the user's own workspaces, unless the user has named it.
    pub fn name_as_copy_of(&mut self, opened: &str) {
        if self.view.name == opened && !opened.ends_with(COPY_OF_LINK) {
            self.view.name = format!("{}{COPY_OF_LINK}", self.name());
        }
    }

    /// The path of the file in the editor for `kind`.
    pub fn shown(&self, kind: Kind) -> Option<&str> {
        self.opened(kind).or_else(|| self.files.paths(kind).next())
    }

    /// The path of the file that was put in the editor for `kind`, if one was.
    pub fn opened(&self, kind: Kind) -> Option<&str> {
        self.view.shown.get(&kind).map(String::as_str).filter(|path| self.files.get(path).is_some())
    }

    /// The path of the file in the editor for `kind`, if that editor is on the screen.
    pub fn in_view(&self, kind: Kind) -> Option<&str> {
        let mut view = self.view.clone();
        self.shown(kind).filter(|_| view.bring_forward(kind) && view == self.view)
    }

    /// The file in the editor for `kind`.
    pub fn shown_file(&self, kind: Kind) -> Option<&File> {
        self.files.get(self.shown(kind)?)
    }

    /// Takes what was typed for `path` in the editor for `kind`, which starts the file if there is none.
    ///
    /// A text that is pasted over goes to the trash, whose id for it is returned.
    pub fn edit(&mut self, kind: Kind, path: &str, text: Text) -> Option<u32> {
        // The XSD editor may have been following the document, and must now stay on the file that is being typed in.
        if kind == Kind::Schema && self.opened(kind).is_none() {
            self.view.shown.insert(kind, path.to_owned());
        }
        match self.files.get(path) {
            Some(file) if file.text().is_some_and(|before| replaces(&text, before)) => {
                return self.replace_text(path, text);
            }
            Some(_) => self.set_text(path, text),
            None => self.create(path, File::new(kind, &text)),
        }
        None
    }

    /// Changes the text of the file at `path`. Its editor can undo that.
    pub fn set_text(&mut self, path: &str, text: Text) {
        if let Some(file) = self.files.get(path) {
            self.files.insert(path, file.with_text(text));
        }
    }

    /// Gives the file at `path` another text. The earlier one goes to the trash, whose id for it is returned.
    pub fn replace_text(&mut self, path: &str, text: Text) -> Option<u32> {
        let earlier = self.files.filtered(|other, file| other == path && file.text() != Some(&text));
        self.set_text(path, text);
        self.trash.keep(DiscardReason::Replaced, earlier)
    }

    /// Gives the focus to the editor of the file at `path`, so that the next keys, and Undo, are for that file.
    pub fn focus(&mut self, path: &str) {
        self.focus = Some(path.to_owned());
    }

    /// Adds a file at `path`, or under a numbered name if that is taken, and puts it in its editor.
    pub fn create(&mut self, path: &str, file: File) {
        let path = self.files.free_path(path);
        self.view.shown.insert(file.kind, path.clone());
        self.files.insert(&path, file);
    }

    /// Shows the file at `path` because the user asks for it. A schema then wins where several could be meant.
    pub fn open(&mut self, path: &str) {
        self.show(path);
        match self.files.get(path).map(|file| file.kind) {
            Some(Kind::Schema) => self.prefer(path),
            Some(Kind::Document) => self.view.shows_all = false,
            _ => {}
        }
    }

    /// Puts the file at `path` in its editor, and goes to a tab that has that editor.
    /// Another document brings its own schema to the XSD editor.
    pub fn show(&mut self, path: &str) {
        let Some(file) = self.files.get(path) else { return };
        let rows_in_json = self.view.tab == Tab::Rows && file.kind == Kind::Json;
        let kind = if rows_in_json { Kind::Rows } else { file.kind };
        if kind == Kind::Document && self.view.tab != Tab::Contract && self.shown(kind) != Some(path) {
            self.view.shown.remove(&Kind::Schema);
        }
        self.view.shown.insert(kind, path.to_owned());
        if !self.view.bring_forward(kind) {
            self.view.tab = Tab::of(kind);
            self.view.bring_forward(kind);
        }
    }

    /// Shows the file of `location` with its range selected. It may be the draft in an editor that has no file yet.
    pub fn reveal(&mut self, location: Location) {
        let draft =
            Kind::ALL.into_iter().find(|&kind| self.shown(kind).is_none() && *location.file == *kind.default_path());
        if self.files.get(&location.file).is_some() || draft.is_some_and(|kind| self.view.bring_forward(kind)) {
            self.show(&location.file);
            self.reveal = Some(Reveal(Rc::new(location)));
        }
    }
}

/// Whether `text` keeps less than half of `before`, or is too large for the editor that could undo the change.
fn replaces(text: &str, before: &str) -> bool {
    let is_same = |(one, other): &(u8, u8)| one == other;
    let head = text.bytes().zip(before.bytes()).take_while(is_same).count();
    let tail = text.bytes().rev().zip(before.bytes().rev()).take_while(is_same).count();
    text.len() > EDITOR_BYTES || (before.len() >= WORTH_KEEPING_BYTES && head + tail < before.len() / 2)
}
