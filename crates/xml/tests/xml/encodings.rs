//! Files as people save them.

use xmlproof_xml::decode;

use crate::log::Log;

fn declaring(label: &str, content: &[u8]) -> Vec<u8> {
    [format!("<?xml version='1.0' encoding='{label}'?>\n<a>").as_bytes(), content, b"</a>"].concat()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_gives_the_events_of_the_decoded_text() {
    let text = "<?xml version='1.0' encoding='UTF-16'?>\r\n<a>é😀</a>";
    let files = [
        (utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes), "é😀"),
        (utf16(&format!("\u{FEFF}{text}"), u16::to_be_bytes), "é😀"),
        (utf16(text, u16::to_le_bytes), "é😀"),
        ("\u{FEFF}<a>é</a>".into(), "é"),
        (declaring("ISO-8859-1", b"\xE9\x80"), "é\u{80}"),
        (declaring("windows-1252", b"\xE9\x80"), "é€"),
        (declaring("Shift_JIS", b"\x91\x71\x8C\xC9"), "倉庫"),
    ];
    for (bytes, content) in files {
        assert_eq!(Log::content_of(bytes.as_slice()), format!("<a>{content}</>"));
        assert_eq!(Log::of_chunks(bytes.chunks(1)), Log::of(&*decode("", &bytes).unwrap()));
    }
}

#[test]
fn a_wrong_encoding_is_one_error_at_its_first_sign() {
    let files = [
        (
            declaring("UTF-8", b"Z\xFCrich<b>M\xE1laga</b>"),
            "invalid-encoding",
            "2:5: the bytes here are not valid UTF-8",
        ),
        (declaring("US-ASCII", b"\xE9"), "invalid-encoding", "2:4: the bytes here are not valid US-ASCII"),
        (
            declaring("UTF-16", b"x"),
            "invalid-encoding",
            "1:31: the file declares the encoding `UTF-16` but is saved as UTF-8",
        ),
        (declaring("EBCDIC-X", b"\xE9"), "unsupported-encoding", "1:31: the encoding `EBCDIC-X` is not supported"),
        (b"\xFF\xFE\0\0<\0\0\0".to_vec(), "unsupported-encoding", "1:1: the file is saved as UTF-32"),
    ];
    for (bytes, code, words) in files {
        let log = Log::of(bytes.as_slice());
        for diagnostic in [log.only_diagnostic(), &decode("doc.xml", &bytes).unwrap_err()] {
            assert_eq!((&*diagnostic.code, diagnostic.to_string()), (code, format!("doc.xml:{words}")));
        }
    }
}

#[test]
fn text_ignores_the_encoding_that_it_declares() {
    assert_eq!(Log::content_of("\u{FEFF}<?xml version='1.0' encoding='UTF-16'?><a>é</a>"), "<a>é</>");
}
