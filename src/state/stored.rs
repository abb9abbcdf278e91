//! The form in which workspaces are saved in the browser. Only what has changed is written.
//!
//! Version 1 had no trash, and kept neither a byte order mark nor an encoding. Version 2 had no rule files. Every later
//! field has a default, so one reader opens all.

use serde::{Deserialize, Serialize};
use xmlproof_protocol::Kind;

use super::library::SchemaSet;
use super::merge::merged;
use super::{DiscardReason, Discarded, File, Files, View, Workspace, clean_path};

const VERSION: u32 = 3;

/// A file as it is saved and shared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredFile {
    path: String,
    kind: Kind,
    /// With its byte order mark and line ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// One character for each byte, where the file is not UTF-8. Unlike base64, this compresses as the text does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bytes: Option<String>,
    /// In version 1, whether each LF of the text stands for CRLF.
    #[serde(default, skip_serializing)]
    crlf: bool,
}

impl StoredFile {
    /// The stored form of `file`, unless it is streamed.
    fn new(path: &str, file: &File) -> Option<Self> {
        let bytes = file.foreign_bytes().map(|bytes| bytes.iter().copied().map(char::from).collect());
        let stored = Self { path: path.to_owned(), kind: file.kind, text: file.saved_text(), bytes, crlf: false };
        (!file.is_streamed()).then_some(stored)
    }

    pub(super) fn all(files: &Files) -> Vec<Self> {
        files.iter().filter_map(|(path, file)| Self::new(path, file)).collect()
    }

    pub(super) fn restore(stored: &[Self], files: &mut Files) {
        for Self { path, kind, text, bytes, crlf } in stored {
            let with_crlf = text.as_ref().filter(|_| *crlf).map(|text| text.replace('\n', "\r\n"));
            let bytes = bytes.as_ref().map(|bytes| bytes.chars().map(|byte| byte as u8).collect());
            let file = File::decoded(*kind, with_crlf.as_deref().or(text.as_deref()), bytes);
            if let Some((path, file)) = clean_path(path).zip(file) {
                files.insert(&path, file);
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredDiscarded {
    id: u32,
    fate: DiscardReason,
    files: Vec<StoredFile>,
}

/// What is saved of a workspace apart from its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Head {
    version: u32,
    /// The workspace's id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// When it last changed, in milliseconds since 1970.
    pub saved_at: f64,
    /// Whether it is in the trash.
    #[serde(default)]
    pub is_deleted: bool,
    /// What the library knows of it, if it is a schema set and no workspace.
    #[serde(default)]
    pub set: Option<SchemaSet>,
    /// Its view, as JSON.
    view: String,
}

impl Head {
    /// Its tab, open files and options.
    pub fn view(&self) -> View {
        read_view(&self.view)
    }
}

/// A saved workspace, or a change to one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stored {
    /// All but its files.
    pub head: Head,
    /// The view before the change, which tells other browser tabs what the change to it is.
    #[serde(default)]
    earlier_view: String,
    files: Vec<StoredFile>,
    removed: Vec<String>,
    #[serde(default)]
    trash: Vec<StoredDiscarded>,
    /// The ids of what has left the trash.
    #[serde(default)]
    purged: Vec<u32>,
}

impl Stored {
    /// What must be written to save `workspace` at the time `now`, where `saved` is stored already.
    pub fn change(workspace: &Workspace, saved: &Workspace, now: f64) -> Self {
        let json = |view| serde_json::to_string(view).expect("options are plain data");
        let (id, name) = (workspace.id.to_string(), workspace.view.name.clone());
        let head = Head {
            version: VERSION,
            id,
            name,
            saved_at: now,
            is_deleted: false,
            set: None,
            view: json(&workspace.view),
        };
        let mut change = Self { earlier_view: json(&saved.view), ..Self::of_head(head) };
        for (path, file) in workspace.files.changes_since(&saved.files) {
            match file.and_then(|file| StoredFile::new(path, file)) {
                Some(file) => change.files.push(file),
                None => change.removed.push(path.to_owned()),
            }
        }
        let (trash, earlier) = (workspace.trash.items(), saved.trash.items());
        change.purged.extend(earlier.iter().filter(|item| !trash.contains(item)).map(|item| item.id));
        for &Discarded { id, fate, ref files } in trash.iter().filter(|item| !earlier.contains(item)) {
            let item = StoredDiscarded { id, fate, files: StoredFile::all(files) };
            change.trash.extend((!item.files.is_empty()).then_some(item));
        }
        change
    }

    /// This change with everything of `workspace`, for when storage may hold nothing of it.
    pub fn with_all_of(self, workspace: &Workspace) -> Self {
        let Self { files, trash, .. } = Self::change(workspace, &Workspace::default(), 0.0);
        Self { files, trash, ..self }
    }

    /// What must be written to move the workspace of `head` into the trash, or out of it.
    pub fn deletion(head: &Head, is_deleted: bool) -> Self {
        Self::of_head(Head { is_deleted, ..head.clone() })
    }

    fn of_head(head: Head) -> Self {
        let earlier_view = head.view.clone();
        Self { head, earlier_view, files: Vec::new(), removed: Vec::new(), trash: Vec::new(), purged: Vec::new() }
    }

    /// The saved workspace, or `None` if a later version saved it.
    pub fn into_workspace(self) -> Option<Workspace> {
        let mut workspace = Workspace { id: self.head.id.as_str().into(), ..Workspace::default() };
        self.apply(&mut workspace).then(|| {
            workspace.view = self.head.view();
            workspace.upgrade_pick();
            workspace
        })
    }

    /// Makes this change to `workspace`, and tells whether it is a change to that one.
    /// The tab and the shown files are left alone, so that two browser tabs can look at different ones.
    pub fn apply(&self, workspace: &mut Workspace) -> bool {
        if self.head.version > VERSION || self.head.id != *workspace.id {
            return false;
        }
        if let Some(view) = merged(&workspace.view, &read_view(&self.earlier_view), &self.head.view()) {
            workspace.view = view.looking_like(&workspace.view);
        }
        self.removed.iter().for_each(|path| drop(workspace.files.remove(path)));
        StoredFile::restore(&self.files, &mut workspace.files);
        self.purged.iter().for_each(|&id| drop(workspace.trash.take(id)));
        for &StoredDiscarded { id, fate, files: ref stored } in &self.trash {
            let mut files = Files::default();
            StoredFile::restore(stored, &mut files);
            workspace.trash.insert(Discarded { id, fate, files });
        }
        true
    }
}

fn read_view(json: &str) -> View {
    serde_json::from_slice(json.as_bytes()).unwrap_or_default()
}
