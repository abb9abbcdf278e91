//! Files as people save them.

use xmlproof_xml::{Source, check, decode};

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
        (declaring("ISO-8859-9", b"\xF0\x80"), "ğ\u{80}"),
        (declaring("ISO8859_9", b"\xF0\x80"), "ğ\u{80}"),
        (declaring("windows-1254", b"\xF0\x80"), "ğ€"),
        (declaring("ISO-8859-11", b"\xA1\x80"), "ก\u{80}"),
        (declaring("cp874", b"\xA1\x80"), "ก€"),
        (declaring("KOI8-U", b"\xA4\xAE"), "є╝"),
        (declaring("Shift_JIS", b"\x81\x60\x81\x91\xB1"), "\u{301C}¢ｱ"),
        (declaring("cp932", b"\x81\x60\x87\x40"), "\u{FF5E}①"),
        (declaring("EUC-JP", b"\xA1\xC1\x8E\xB1"), "\u{301C}ｱ"),
        (declaring("GB2312", b"\xD6\xD0"), "中"),
        (declaring("cp936", b"\x81\x40"), "丂"),
        (declaring("EUC-KR", b"\xB0\xA1"), "가"),
        (declaring("cp949", b"\x81\x41"), "갂"),
        (declaring("cp950", b"\xA4\xA4"), "中"),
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
        (declaring("ISO646-US", b"\xE9"), "invalid-encoding", "2:4: the bytes here are not valid US-ASCII"),
        (declaring("cp1252", b"\xE9 \x81"), "invalid-encoding", "2:6: the bytes here are not valid windows-1252"),
        (declaring("TIS-620", b"\x80"), "invalid-encoding", "2:4: the bytes here are not valid TIS-620"),
        (
            declaring("Shift_JIS", b"\x81\x91\x87\x40"),
            "invalid-encoding",
            "2:5: the bytes here are not valid Shift_JIS",
        ),
        (declaring("GB2312", b"\x81\x40"), "invalid-encoding", "2:4: the bytes here are not valid GB2312"),
        (declaring("EUC-KR", b"\x81\x41"), "invalid-encoding", "2:4: the bytes here are not valid EUC-KR"),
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
fn utf8_that_declares_a_single_byte_encoding_is_read_as_declared_with_a_warning() {
    let bytes = declaring("ISO-8859-1", "Zürich, Málaga".as_bytes());
    let (found, log) = (check("doc.xml", bytes.as_slice()), Log::of(bytes.as_slice()));
    let warning = log.only_diagnostic();
    assert!(found.is_valid());
    assert_eq!(warning.to_string(), "doc.xml:1:31: the file declares ISO-8859-1 but seems to be saved as UTF-8");
    assert_eq!(warning.help.as_deref(), Some("as declared, `ü` is read as `Ã¼`"));
    assert!(warning.fixes[0].apply(&decode("", &bytes).unwrap()).unwrap().contains("encoding='UTF-8'"));
    assert_eq!(Log::of_chunks(bytes.chunks(1)), log);
    assert_eq!(Source::from(bytes).encoding_warning("doc.xml").as_ref(), Some(warning));
    for content in [&b"only ASCII"[..], b"\xC3\xBC and a real \xFC"] {
        assert_eq!(check("", declaring("ISO-8859-1", content)).kept, []);
    }
}

#[test]
fn text_ignores_the_encoding_that_it_declares() {
    assert_eq!(Log::content_of("\u{FEFF}<?xml version='1.0' encoding='UTF-16'?><a>é</a>"), "<a>é</>");
}
