//! Changes to the set of files: adding, renaming and deleting.

use xmlproof_protocol::Kind;

use super::examples::EXAMPLES;
use super::{DiscardReason, File, Files, Workspace, file_name, is_within};

/// When so many documents are added at once, the verdict on the first would hide those on the others.
const MANY_DOCUMENTS: usize = 10;

/// `path` as the workspace spells it: relative, with `/`, and never leading out of its folder.
pub fn clean_path(path: &str) -> Option<String> {
    let segments = path.split(['/', '\\']).map(str::trim).filter(|segment| !matches!(*segment, "" | "." | ".."));
    Some(segments.collect::<Vec<_>>().join("/").replace(char::is_control, "_")).filter(|path| !path.is_empty())
}

impl Files {
    /// What to call them: by the folder that holds them all, or else by the first, which is a schema if there is one.
    pub fn name(&self) -> &str {
        let first = Kind::ALL.into_iter().find_map(|kind| self.paths(kind).next()).map(file_name);
        let stem = first.map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        self.inside_common_folder().map(|(folder, _)| folder).or(stem).unwrap_or_default()
    }

    /// The name of the folder that holds every file, and the files as seen from inside it.
    pub fn inside_common_folder(&self) -> Option<(&str, Self)> {
        let (folder, _) = self.iter().next()?.0.split_once('/')?;
        let mut inside = Self::default();
        for (path, file) in self.iter() {
            inside.insert(path.strip_prefix(folder)?.strip_prefix('/')?, file.clone());
        }
        Some((folder, inside))
    }
}

impl Workspace {
    /// Whether it holds nothing of the user's: it is blank, or an example as it came.
    pub fn is_disposable(&self) -> bool {
        !self.is_edit_of(&Self::default()) || EXAMPLES.iter().any(|example| !self.is_edit_of(&example.workspace()))
    }

    /// A workspace of its own for `dropped`, if this one is only an example that they should not mix with.
    pub fn make_way_for(&self, dropped: &Files) -> Option<Self> {
        let mut own = Self::default();
        own.view.tab = self.view.tab;
        (self.is_disposable() && !self.files.is_empty()).then(|| {
            own.take_in(dropped);
            own
        })
    }

    /// Adds the files that the user dropped or picked, as [`Self::add`] does.
    ///
    /// A folder that was dropped before goes where it went then, whatever has been renamed since.
    pub fn take_in(&mut self, dropped: &Files) -> Option<u32> {
        let inside = dropped.inside_common_folder();
        let is_first = self.files.is_empty();
        if is_first && self.view.name.is_empty() {
            self.view.name = dropped.name().to_owned();
        }
        let Some((folder, inside)) = inside else { return self.add(dropped) };
        // The zip of a workspace has its name.
        let is_top = is_first || folder == self.name();
        let place =
            self.view.folders.entry(folder.to_owned()).or_insert_with(|| if is_top { "" } else { folder }.into());
        let placed = inside.moved_into(place);
        self.add(&placed)
    }

    /// Adds `files` and shows them. Those that they replace go to the trash, whose id for them is returned.
    pub fn add(&mut self, files: &Files) -> Option<u32> {
        let replaced = self.files.filtered(|path, old| files.get(path).is_some_and(|new| new != old));
        files.iter().for_each(|(path, file)| self.files.insert(path, file.clone()));
        self.view.options.schemas.samples.retain(|sample| files.get(sample).is_none());
        for kind in Kind::ALL {
            if let Some(first) = files.paths(kind).next() {
                self.view.shown.insert(kind, first.to_owned());
            }
        }
        // The file that includes the others lies nearest to the top.
        let schematron = files.paths(Kind::Rules).filter(|path| Kind::of(path) == Some(Kind::Rules));
        if let Some(rules) = schematron.min_by_key(|path| path.matches('/').count()) {
            self.view.shown.insert(Kind::Rules, rules.to_owned());
            if files.paths(Kind::Schema).next().is_none() {
                self.show(rules);
            }
        }
        let (documents, schemas) = (files.paths(Kind::Document).count(), files.paths(Kind::Schema).count());
        // Unless one schema came, the one to show is the document's, which only the engine can find.
        match files.paths(Kind::Schema).next() {
            Some(only) if schemas == 1 => self.prefer(only),
            _ if schemas + documents > 0 => drop(self.view.shown.remove(&Kind::Schema)),
            _ => {}
        }
        if documents > 0 {
            self.view.shows_all = documents >= MANY_DOCUMENTS;
        }
        if let [(only, _)] = files.iter().take(2).collect::<Vec<_>>()[..] {
            self.show(only);
        }
        self.trash.keep(DiscardReason::Replaced, replaced)
    }

    /// Remembers the paths of a drop that were not added, for the view of all files to name.
    pub fn note_skipped(&mut self, mut paths: Vec<String>) {
        paths.retain(|path| !self.view.skipped.contains(path));
        self.view.skipped.append(&mut paths);
    }

    /// Starts an empty file and shows it. The error is a sentence for the user.
    pub fn start_file(&mut self, name: &str) -> Result<(), String> {
        let path = self.vacant(name)?;
        self.files.insert(&path, File::new(Kind::of(&path).unwrap_or(Kind::Document), ""));
        self.show(&path);
        self.focus(&path);
        Ok(())
    }

    /// Moves the file or folder `from`, and returns its new path. The error is a sentence for the user.
    pub fn rename(&mut self, from: &str, to: &str) -> Result<String, String> {
        if clean_path(to).as_deref() == Some(from) {
            return Ok(from.to_owned());
        }
        let to = self.vacant(to)?;
        for (old, file) in self.take_out(from).iter() {
            let new = format!("{to}{}", &old[from.len()..]);
            let kind = Kind::of(&new).filter(|_| Kind::of(&new) != Kind::of(old)).unwrap_or(file.kind);
            self.files.insert(&new, file.with_kind(kind));
            self.view.rename_file(old, &new);
            if kind != file.kind {
                self.view.shown.retain(|_, path| *path != new);
                self.show(&new);
            }
        }
        for place in self.view.folders.values_mut().filter(|place| is_within(place, from)) {
            *place = format!("{to}{}", &place[from.len()..]);
        }
        Ok(to)
    }

    /// Moves the file or folder `place` to the trash, whose id for it is returned.
    pub fn delete(&mut self, place: &str) -> Option<u32> {
        let removed = self.take_out(place);
        self.trash.keep(DiscardReason::Deleted, removed)
    }

    fn take_out(&mut self, place: &str) -> Files {
        let removed = self.files.filtered(|path, _| is_within(path, place));
        self.files = self.files.filtered(|path, _| !is_within(path, place));
        removed
    }

    fn vacant(&self, name: &str) -> Result<String, String> {
        let path = clean_path(name).ok_or("A file needs a name.")?;
        match self.files.iter().find(|(other, _)| is_within(other, &path) || is_within(&path, other)) {
            Some((other, _)) => Err(format!("There is already `{other}`.")),
            None => Ok(path),
        }
    }
}
