//! Share links: a workspace as the text after the `#`, which browsers never send to a server.
//!
//! A link is its version, such as `v2.`, then JSON, compressed with zlib and written in URL-safe base64. The checksum of
//! zlib tells a damaged link from a whole one. Only a link with rules is `v3.`, so the others open in older releases too.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use miniz_oxide::deflate::core::{
    CompressorOxide, TDEFLFlush, TDEFLStatus, compress, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use xmlproof_diagnostics::limits::{FILE_SET_COUNT, SHARE_LINK_BYTES};

use super::{StoredFile, View, Workspace};

const VERSION: u32 = 3;
const VERSION_WITHOUT_RULES: u32 = 2;
/// Characters in a link's text that chat programs leave whole. They cut at 40,000, and the page's address counts too.
pub const USUAL: usize = 39_700;
/// Characters in the longest link that is made, where its documents need more than the usual.
pub const LONGEST: usize = 64_000;

#[derive(Serialize, Deserialize)]
struct Shared {
    view: View,
    files: Vec<StoredFile>,
}

/// Why a link cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    /// It is not what any version wrote.
    Damaged,
    /// A later version wrote it.
    Newer,
    /// It unpacks to more than the limits allow.
    TooLarge,
}

impl fmt::Display for LinkError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Damaged => {
                write!(formatter, "This link is cut short or damaged. Ask for the whole link, or for a zip.")
            }
            Self::Newer => write!(formatter, "This link needs a newer version of xmlproof."),
            Self::TooLarge => write!(
                formatter,
                "This link unpacks to more than the limit of {} MB or {FILE_SET_COUNT} files.",
                SHARE_LINK_BYTES / 1_000_000
            ),
        }
    }
}

/// The link's text after the `#`, or `None` if it would be longer than `longest`. Streamed files are left out.
pub fn encode(workspace: &Workspace, longest: usize) -> Option<String> {
    let texts = workspace.files.iter().filter_map(|(_, file)| file.text());
    if texts.map(|text| text.len()).sum::<usize>() > SHARE_LINK_BYTES {
        return None;
    }
    let files = StoredFile::all(&workspace.files);
    let few_enough = files.len() <= FILE_SET_COUNT;
    // What else lies in the sender's folders is no business of the reader's.
    let view = View { skipped: Vec::new(), folders: Default::default(), ..workspace.view.clone() };
    let json = serde_json::to_vec(&Shared { view, files }).ok()?;

    // Compressing stops when the buffer is full, so a large workspace is refused quickly.
    let mut packed = vec![0; longest / 4 * 3];
    let mut compressor = CompressorOxide::new(create_comp_flags_from_zip_params(6, 15, 0));
    let (status, _, length) = compress(&mut compressor, &json, &mut packed, TDEFLFlush::Finish);
    let fits = few_enough && status == TDEFLStatus::Done && json.len() <= SHARE_LINK_BYTES;
    let version = if workspace.refers_to_rules() { VERSION } else { VERSION_WITHOUT_RULES };
    fits.then(|| format!("v{version}.{}", BASE64.encode(&packed[..length])))
}

/// The workspace in the text after a link's `#`.
pub fn decode(fragment: &str) -> Result<Workspace, LinkError> {
    let (version, data) = fragment.strip_prefix('v').and_then(|rest| rest.split_once('.')).ok_or(LinkError::Damaged)?;
    match version.parse() {
        Ok(1..=VERSION) => {}
        Ok(later) if later > VERSION => return Err(LinkError::Newer),
        _ => return Err(LinkError::Damaged),
    }
    // A link at the end of a sentence often brings its punctuation along.
    let packed = BASE64.decode(data.trim_end_matches(['.', ',', ')'])).map_err(|_| LinkError::Damaged)?;
    let json = decompress_to_vec_zlib_with_limit(&packed, SHARE_LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => LinkError::TooLarge,
        _ => LinkError::Damaged,
    })?;
    let Shared { view, files } = serde_json::from_slice(&json).map_err(|_| LinkError::Damaged)?;
    if files.len() > FILE_SET_COUNT {
        return Err(LinkError::TooLarge);
    }
    let mut workspace = Workspace { view, ..Workspace::default() };
    StoredFile::restore(&files, &mut workspace.files);
    workspace.upgrade_pick();
    Ok(workspace)
}
