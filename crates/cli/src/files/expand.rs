//! Finds the files that a glob or a folder stands for.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use xmlproof::workspace::Glob;

use super::cannot;

/// The files that a path or glob names. One that exists is taken as it is, even with `[` or `*` in its name.
pub(super) fn matches(argument: &Path) -> io::Result<Vec<PathBuf>> {
    let Some(pattern) = argument.to_str().filter(|text| Glob::is_pattern(text) && !argument.exists()) else {
        return Ok(vec![argument.to_owned()]);
    };
    let glob = Glob::new(pattern);
    if let Some(mistake) = glob.mistake() {
        return Err(io::Error::other(format!("{pattern} is no glob: {mistake}")));
    }
    let is_plain = |segment: &&std::ffi::OsStr| !Glob::is_pattern(&segment.to_string_lossy());
    let folder: PathBuf = argument.iter().take_while(is_plain).collect();
    let segments: Vec<_> = argument.iter().skip_while(is_plain).map(|segment| segment.to_string_lossy()).collect();
    let fixed: Vec<_> =
        segments.iter().take_while(|segment| *segment != "**").map(|segment| Glob::new(segment)).collect();
    let may_be_hidden = segments.iter().any(|segment| segment.starts_with('.'));
    let may_lead_to_match = |entry: &DirEntry| match fixed.get(entry.depth() - 1) {
        Some(segment) => segment.matches(&entry.file_name().to_string_lossy()),
        None => fixed.len() < segments.len() && (may_be_hidden || !is_hidden(entry.path())),
    };
    let depth = if fixed.len() < segments.len() { usize::MAX } else { fixed.len() };
    let mut files = if folder.join(".").is_dir() { walk(&folder, depth, may_lead_to_match)? } else { Vec::new() };
    files.retain(|path| glob.matches(&path.to_string_lossy()));
    if files.is_empty() {
        return Err(io::Error::new(io::ErrorKind::NotFound, format!("no file matches {pattern}")));
    }
    Ok(files)
}

/// The files in `folder` and below it, but for hidden ones.
pub(super) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    walk(folder, usize::MAX, |entry| !is_hidden(entry.path()))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// In the order of their names. Each link to a folder is followed once, and never round a loop.
fn walk(folder: &Path, depth: usize, is_wanted: impl Fn(&DirEntry) -> bool) -> io::Result<Vec<PathBuf>> {
    let is_here = folder.as_os_str().is_empty();
    let walk = WalkDir::new(if is_here { Path::new(".") } else { folder }).follow_links(true).max_depth(depth);
    let (mut files, mut followed) = (Vec::new(), HashSet::new());
    let mut is_new = |entry: &DirEntry| {
        let link =
            || (entry.path().parent().and_then(|parent| parent.canonicalize().ok()), entry.file_name().to_owned());
        !(entry.path_is_symlink() && entry.file_type().is_dir()) || followed.insert(link())
    };
    let as_given = |path: &Path| path.strip_prefix(".").ok().filter(|_| is_here).unwrap_or(path).to_owned();
    for entry in walk
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || (is_wanted(entry) && is_new(entry)))
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => files.push(as_given(entry.path())),
            Err(error) => match error.path().map(as_given) {
                _ if error.loop_ancestor().is_some() => {}
                // A link that leads nowhere is reported when it is read, if it is wanted at all.
                Some(path) if path.is_symlink() && !path.exists() => {
                    files.extend(Some(path).filter(|path| !is_hidden(path)))
                }
                path => {
                    let cause = error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into());
                    return Err(cannot("read", &path.unwrap_or_default().display().to_string(), cause));
                }
            },
        }
    }
    Ok(files)
}
