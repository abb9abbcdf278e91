//! The standard values of `logicalTypeOptions.format` for strings. Any other format is only a remark.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::records::Scalar;

/// What decides whether a text has the format `name`.
pub(super) fn by_name(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "email" => is_email,
        "uuid" => is_uuid,
        "uri" => is_uri,
        "hostname" => is_hostname,
        "ipv4" => |text| text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => |text| text.parse::<Ipv6Addr>().is_ok(),
        "byte" => is_base64,
        "date" => |text| Scalar::Date.read(text).is_value(),
        "date-time" => |text| text.contains('T') && Scalar::Timestamp.read(text).is_value(),
        _ => return None,
    })
}

/// The dot-atom form of RFC 5322, with the letters of any script (RFC 6531).
fn is_email(text: &str) -> bool {
    let is_atom = |atom: &str| {
        !atom.is_empty() && atom.chars().all(|one| one.is_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(one))
    };
    text.rsplit_once('@').is_some_and(|(local, domain)| local.split('.').all(is_atom) && has_labels(domain))
}

fn is_hostname(text: &str) -> bool {
    text.is_ascii() && has_labels(text.strip_suffix('.').unwrap_or(text))
}

fn has_labels(domain: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.chars().all(|one| one.is_alphanumeric() || one == '-')
    };
    domain.len() <= 253 && domain.split('.').all(is_label)
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// A scheme, then only the characters and escapes of RFC 3986.
fn is_uri(text: &str) -> bool {
    let is_made_of =
        |part: &str, marks: &str| part.chars().all(|one| one.is_ascii_alphanumeric() || marks.contains(one));
    let starts_with_octet =
        |rest: &str| rest.as_bytes().get(..2).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit));
    text.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && is_made_of(scheme, "+-.")
            && is_made_of(rest, "-._~:/?#[]@!$&'()*+,;=%")
            && rest.split('%').skip(1).all(starts_with_octet)
    })
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let padding = text.len() - digits.len();
    let mut digits = digits.bytes().filter(|byte| !byte.is_ascii_whitespace());
    let count = digits.try_fold(0, |count: usize, byte| is_digit(&byte).then_some(count + 1));
    padding <= 2 && count.is_some_and(|count| (count + padding).is_multiple_of(4))
}
