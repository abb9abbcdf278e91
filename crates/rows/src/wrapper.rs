//! Finds rows that are an array inside one JSON object, as APIs return them: `{"count": 2, "rows": [...]}`.

use xmlproof_diagnostics::wording::quote;
use xmlproof_diagnostics::{Diagnostic, Location, Range, Setting};
use xmlproof_json::{Parser, skip_space, skip_string};

use crate::codes::ROWS_UNKNOWN;
use crate::{RouteOptions, cut, format, looks, select};

/// Without a path, the array must show XML within so many bytes of the start.
const WINDOW_BYTES: usize = 1024 * 1024;
/// The array is inside no more objects than this.
const DEEPEST: usize = 32;

/// The array that holds the rows.
#[derive(Clone, Debug)]
pub struct Wrapper {
    pub path: String,
    /// How many objects are open around it.
    pub depth: usize,
    /// Where its first item starts.
    pub start: usize,
}

/// What stands in the first object of some bytes.
enum ObjectPart<'a> {
    /// An array that is in no other.
    Array(&'a Wrapper),
    /// A string of XML, with the outermost array around it.
    Xml(Option<&'a Wrapper>),
}

/// Shows `is_enough` what is in the object that `bytes` start with. Returns whether that or the object came to an end.
fn walk(bytes: &[u8], is_enough: &mut dyn FnMut(ObjectPart) -> bool) -> bool {
    let (mut keys, mut array, mut inside, mut last) = (Vec::<&[u8]>::new(), None, 0_usize, b' ');
    for (at, byte) in cut::tokens(bytes) {
        let string = || &bytes[at..skip_string(bytes, at).unwrap_or(bytes.len())];
        let is_done = match byte {
            b'"' if inside == 0 && matches!(last, b'{' | b',') => keys.last_mut().map(|key| *key = string()).is_none(),
            b'"' => {
                looks::like_xml_in_json(string()) && is_enough(ObjectPart::Xml(array.as_ref().filter(|_| inside > 0)))
            }
            b'{' if inside == 0 && keys.len() < DEEPEST => {
                keys.push(b"");
                false
            }
            b'[' | b'{' => {
                inside += 1;
                if inside == 1 {
                    array = (byte == b'[').then(|| Wrapper { path: path(&keys), depth: keys.len(), start: at + 1 });
                }
                inside == 1 && array.as_ref().is_some_and(|array| is_enough(ObjectPart::Array(array)))
            }
            b']' | b'}' if inside > 0 => {
                inside -= 1;
                false
            }
            b']' | b'}' => keys.pop().is_none() || keys.is_empty(),
            _ => false,
        };
        if is_done {
            return true;
        }
        last = byte;
    }
    false
}

fn path(keys: &[&[u8]]) -> String {
    let text = |key: &&[u8]| {
        let written = String::from_utf8_lossy(key);
        Parser::default().parse(&written).map_or_else(|_| written.to_string(), |tree| tree.root().text().into())
    };
    keys.iter().map(text).collect::<Vec<_>>().join(".")
}

/// The array at `path`. `None` asks for more bytes.
pub fn at_path(file: &str, path: &str, bytes: &[u8], is_last: bool) -> Option<Result<Wrapper, Box<Diagnostic>>> {
    let (mut found, mut first_other) = (None, None);
    let has_ended = walk(bytes, &mut |part| {
        if let ObjectPart::Array(array) = part {
            (if array.path == path { &mut found } else { &mut first_other }).get_or_insert_with(|| array.clone());
        }
        found.is_some()
    });
    let refusal = || {
        let error = Diagnostic::error(
            ROWS_UNKNOWN,
            format!("the input has no array at {}", quote(path)),
            Location::new(file, Range::default()),
        );
        let help = match first_other.filter(|other| other.depth > 0) {
            Some(other) => format!("there is one at {}", quote(&other.path)),
            None => "a path is needed only for an array inside one JSON object".into(),
        };
        error.with_help(help).with_setting(Setting::Rows).into()
    };
    (has_ended || is_last).then(|| found.ok_or_else(refusal))
}

/// The array that holds XML, if the input is one object that is no row itself. `None` asks for more bytes.
pub fn guess(file: &str, options: &RouteOptions, bytes: &[u8], is_last: bool) -> Option<Option<Wrapper>> {
    let (is_cut, start) = (bytes.len() > WINDOW_BYTES, skip_space(bytes, 0));
    let (bytes, is_last) = (&bytes[..bytes.len().min(WINDOW_BYTES)], is_last || is_cut);
    if bytes.get(start) != Some(&b'{') {
        return Some(None);
    }
    let row = cut::json_value(&bytes[start..], is_last)?;
    let (text, mut found, mut has_own_xml) = (&bytes[..start + row.text.end], None, false);
    let is_whole = walk(text, &mut |part| {
        match part {
            ObjectPart::Xml(Some(array)) => _ = found.get_or_insert_with(|| array.clone()),
            ObjectPart::Xml(None) => has_own_xml = true,
            ObjectPart::Array(_) => {}
        }
        false
    });
    let Some(array) = found else { return Some(None) };
    let has_more_rows = skip_space(bytes, start + row.next) < bytes.len();
    let has_field = || match options.select.as_str() {
        "" => has_own_xml,
        field if is_whole => {
            let text = String::from_utf8_lossy(text);
            Parser::default()
                .parse(&text)
                .is_ok_and(|tree| select::find(tree.root(), field).value.is_some_and(|value| value.is_scalar()))
        }
        field => {
            has_own_xml
                || field.starts_with(&format!("{}.", array.path))
                || (is_cut && format::has_extension(file, &["jsonl", "ndjson"]))
        }
    };
    if has_more_rows || has_field() { Some(None) } else { is_last.then_some(Some(array)) }
}

/// The error for XML in `rest`, which follows an array that was only guessed to be the rows.
pub fn refuse_further_xml(array: &Wrapper, rest: &[u8], location: Location) -> Result<(), Box<Diagnostic>> {
    if !cut::tokens(rest).any(|(at, byte)| byte == b'"' && looks::like_xml_in_json(&rest[at..])) {
        return Ok(());
    }
    let message =
        format!("there is more XML after the array {}, so it is unclear what the rows are", quote(&array.path));
    let error = Diagnostic::error(ROWS_UNKNOWN, message, location).with_help("give the path of the array of rows");
    Err(error.with_setting(Setting::Rows).into())
}
