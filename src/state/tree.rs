//! The rows of the file tree.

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

/// A folder that has files of its own.
struct Folder<'a> {
    /// The paths of the folders that lead to it, and its own.
    ancestors: Vec<&'a str>,
    files: Vec<(&'a str, Kind)>,
}

/// The visible rows, with each folder's own files before its folders. `toggled` lists the folders that the user has
/// opened or closed, the latest last. `schema` is the file in the XSD editor.
pub fn rows(workspace: &Workspace, schema: Option<&str>, toggled: &[(String, bool)]) -> Vec<Row> {
    let mut folders: Vec<Folder> = Vec::new();
    for (path, file) in workspace.files.iter() {
        let ancestors = path.match_indices('/').map(|(end, _)| &path[..end]).collect();
        match folders.binary_search_by(|folder| folder.ancestors.cmp(&ancestors)) {
            Ok(index) => folders[index].files.push((path, file.kind)),
            Err(index) => folders.insert(index, Folder { ancestors, files: vec![(path, file.kind)] }),
        }
    }
    let in_view =
        |kind| workspace.in_view(kind).and_then(|path| if kind == Kind::Schema { schema } else { Some(path) });
    let shown: Vec<&str> = Kind::ALL.into_iter().filter_map(in_view).collect();
    let small = workspace.files.iter().nth(SMALL_WORKSPACE).is_none();
    let is_open = |folder: &str| {
        let chosen = toggled.iter().rfind(|(path, _)| path == folder).map(|&(_, open)| open);
        chosen.unwrap_or_else(|| small || shown.iter().any(|path| is_within(path, folder)))
    };

    let (mut rows, mut listed) = (Vec::new(), &[][..]);
    for Folder { ancestors, files } in &folders {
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
