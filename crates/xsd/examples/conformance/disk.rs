//! Schema files as they lie on disk.

use std::path::Path;

use xmlproof_xsd::{Resolver, Source};

pub struct Disk;

impl Resolver for Disk {
    fn read(&self, path: &str) -> std::io::Result<Source<'_>> {
        std::fs::read(path).map(Source::from)
    }

    fn siblings(&self, entry: &str) -> Vec<String> {
        let beside =
            Path::new(entry).parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
        let mut paths: Vec<_> =
            beside.map(|file| file.path().display().to_string()).filter(|path| path.ends_with(".xsd")).collect();
        paths.sort();
        paths
    }
}
