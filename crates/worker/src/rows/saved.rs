//! Rows are routed from the bytes of their file, as by the command, and not from the text that an editor shows.

use xmlproof::Diagnostic;
use xmlproof::diagnostics::Position;
use xmlproof::rows::Encoding;

/// The encoding in which spreadsheets save CSV, if `bytes` are plainly no UTF-8: they break it, and nowhere use it.
pub(crate) fn legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let is_plain = bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii() && !chunk.valid().contains('\0'));
    // The start of a long file may end inside a character.
    let is_broken = std::str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    (is_plain && is_broken && Encoding::for_bom(bytes).is_none()).then_some(())?;
    xmlproof::diagnostics::require_full_engine();
    Encoding::for_label(b"windows-1252")
}

/// `diagnostic` with the offsets that its lines and columns have in the editor's `text`.
pub(super) fn placed_in(text: &str, mut diagnostic: Diagnostic) -> Diagnostic {
    let place = |position: &mut Position| {
        let start: usize =
            text.split_inclusive('\n').take((position.line as usize).saturating_sub(1)).map(str::len).sum();
        let before = text[start..].chars().take((position.column as usize).saturating_sub(1));
        position.offset = (start + before.map(char::len_utf8).sum::<usize>()) as u64;
    };
    place(&mut diagnostic.location.range.start);
    place(&mut diagnostic.location.range.end);
    Diagnostic { fixes: Vec::new(), ..diagnostic }
}
