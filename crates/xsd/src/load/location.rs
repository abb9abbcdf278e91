//! What a `schemaLocation` names.

use percent_encoding::percent_decode_str;

/// The path that `location` names when it is written in the file `base`, or `None` if it is a URL or a network share.
///
/// Paths use `/`, and `.` and `..` are resolved, so that one file has one path.
///
/// ```
/// use xmlproof_xsd::resolve_location;
///
/// assert_eq!(resolve_location("xsd/main/a.xsd", r"..\common\b%20c.xsd").unwrap(), "xsd/common/b c.xsd");
/// assert_eq!(resolve_location("a.xsd", "https://example.com/b.xsd"), None);
/// ```
pub fn resolve_location(base: &str, location: &str) -> Option<String> {
    let location = decoded(location);
    let scheme = location.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
    let is_drive = scheme.is_some_and(|scheme| scheme.len() == 1);
    if location.starts_with("//") || (scheme.is_some() && !is_drive) {
        None
    } else if location.starts_with('/') || is_drive {
        Some(normalised(&location))
    } else if location.is_empty() {
        Some(normalised(base))
    } else {
        Some(normalised(&format!("{}{location}", folder(base))))
    }
}

fn decoded(location: &str) -> String {
    percent_decode_str(location).decode_utf8_lossy().replace('\\', "/")
}

/// The folder of `path`, with its last separator.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind(std::path::is_separator).map_or(0, |separator| separator + 1)]
}

/// The last segment of a path or URL.
pub fn file_name(location: &str) -> String {
    decoded(location.split(['?', '#']).next().unwrap_or_default()).rsplit('/').next().unwrap_or_default().to_owned()
}

/// `path` with `/` between its segments, and with `.` and `..` resolved.
pub fn normalised(path: &str) -> String {
    let relative = path.trim_start_matches(std::path::is_separator);
    let mut segments = Vec::new();
    for segment in relative.split(std::path::is_separator) {
        match segment {
            "" | "." => {}
            ".." if segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    "/".repeat(path.len() - relative.len()) + &segments.join("/")
}
