//! Names the files that people take for XML, by their first bytes, so that each gets one message rather than hundreds.

use memchr::memmem::find;
use xmlproof_diagnostics::Span;

use crate::codes::NOT_XML;
use crate::encoding::HEAD_BYTES;
use crate::syntax::problem::Problem;

const SAVE_AS_CSV: &str = "save the sheet as CSV, and route its rows if a column holds XML";

/// What `file` is, if it starts like a known binary format. `head` should hold [`HEAD_BYTES`], or all of the file.
pub(crate) fn binary(file: &str, head: &[u8]) -> Option<Problem> {
    let head = &head[..head.len().min(HEAD_BYTES)];
    let extension = || file.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let (what, help) = match head {
        [b'%', b'P', b'D', b'F', ..] => (
            "a PDF",
            "a Factur-X or ZUGFeRD invoice has its XML as an attachment: save that from a PDF reader, or with `pdfdetach -saveall`",
        ),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let is_sheet = ["xl/", "opendocument.spreadsheet"].iter().any(|mark| find(head, mark.as_bytes()).is_some());
            if is_sheet || ["xlsx", "xlsm", "ods"].contains(&&*extension()) {
                ("a spreadsheet", SAVE_AS_CSV)
            } else {
                ("a zip archive", "unzip it, and check the XML files in it")
            }
        }
        [0xD0, 0xCF, 0x11, 0xE0, ..] => ("a spreadsheet or another Office file in the old binary format", SAVE_AS_CSV),
        [0x1F, 0x8B, ..] => ("a gzip archive", "unpack it with `gunzip`"),
        [0x30, 0x80..=0x84, ..] => (
            "a signed envelope (.p7m)",
            "take the XML out with `openssl cms -verify -noverify -inform DER -in FILE -out FILE.xml`",
        ),
        _ => return None,
    };
    Some(problem(what, help))
}

/// As [`binary`], and also a signed envelope that is written as text, which no XML document can start like.
pub(crate) fn not_a_document(file: &str, head: &[u8]) -> Option<Problem> {
    let is_named_p7m = || file.rsplit('.').next().is_some_and(|extension| extension.eq_ignore_ascii_case("p7m"));
    let help = match head {
        _ if head.starts_with(b"-----BEGIN PKCS7") || head.starts_with(b"-----BEGIN CMS") => {
            "take the XML out with `openssl cms -verify -noverify -inform PEM -in FILE -out FILE.xml`"
        }
        [b'M', b'I', ..] if is_named_p7m() => {
            "take the XML out with `base64 -d FILE | openssl cms -verify -noverify -inform DER -out FILE.xml`"
        }
        _ => return binary(file, head),
    };
    Some(problem("a signed envelope (.p7m) in base64", help))
}

fn problem(what: &str, help: &str) -> Problem {
    Problem::new(NOT_XML, Span::at(0), format!("this is {what}, not XML")).help(help)
}
