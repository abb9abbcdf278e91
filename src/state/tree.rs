//! The rows of the file tree.

use std::collections::BTreeMap;

use xmlproof_protocol::Kind;

use super::{Workspace, is_within};

/// In a workspace of more files, only the folders of shown files start open.
const SMALL_WORKSPACE: usize = 40;

/// A visible file or folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its path.
    pub path: String,
    /// What it is.
    pub entry: Entry,
}

/// What a row stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// A folder, and whether it is open.
    Folder(bool),
    /// A file, and whether it is in view.
    File(Kind, bool),
}

/// The visible rows, with each folder's own files before its folders. `toggled` says which folders the user has opened
/// or closed.
pub fn rows(workspace: &Workspace, toggled: &BTreeMap<String, bool>) -> Vec<Row> {
    let mut folders: BTreeMap<Vec<&str>, Vec<(&str, Kind)>> = BTreeMap::new();
    for (path, file) in workspace.files.iter() {
        let ancestors = path.match_indices('/').map(|(end, _)| &path[..end]).collect();
        folders.entry(ancestors).or_default().push((path, file.kind));
    }
    let shown: Vec<&str> = Kind::ALL.into_iter().filter_map(|kind| workspace.in_view(kind)).collect();
    let small = workspace.files.iter().nth(SMALL_WORKSPACE).is_none();
    let is_open = |folder: &str| {
        toggled.get(folder).copied().unwrap_or_else(|| small || shown.iter().any(|path| is_within(path, folder)))
    };

    let (mut rows, mut listed) = (Vec::new(), &[][..]);
    for (ancestors, files) in &folders {
        let closed = ancestors.iter().position(|folder| !is_open(folder));
        let visible = &ancestors[..closed.map_or(ancestors.len(), |index| index + 1)];
        let new = visible.iter().enumerate().filter(|(depth, folder)| listed.get(*depth) != Some(*folder));
        rows.extend(new.map(|(_, folder)| Row { path: (*folder).to_owned(), entry: Entry::Folder(is_open(folder)) }));
        listed = visible;
        let files = files.iter().filter(|_| closed.is_none());
        rows.extend(
            files.map(|&(path, kind)| Row { path: path.to_owned(), entry: Entry::File(kind, shown.contains(&path)) }),
        );
    }
    rows
}
