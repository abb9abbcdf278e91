//! Numbers as English words, Roman numerals and letters.

const SMALL: [&str; 20] = [
    "Zero",
    "One",
    "Two",
    "Three",
    "Four",
    "Five",
    "Six",
    "Seven",
    "Eight",
    "Nine",
    "Ten",
    "Eleven",
    "Twelve",
    "Thirteen",
    "Fourteen",
    "Fifteen",
    "Sixteen",
    "Seventeen",
    "Eighteen",
    "Nineteen",
];
const TENS: [&str; 8] = ["Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety"];
const SCALES: [(u64, &str); 5] = [
    (1_000_000_000_000, "Trillion"),
    (1_000_000_000, "Billion"),
    (1_000_000, "Million"),
    (1_000, "Thousand"),
    (100, "Hundred"),
];
const ORDINAL_ENDINGS: [(&str, &str); 8] = [
    ("One", "First"),
    ("Two", "Second"),
    ("Three", "Third"),
    ("Five", "Fifth"),
    ("Eight", "Eighth"),
    ("Nine", "Ninth"),
    ("Twelve", "Twelfth"),
    ("y", "ieth"),
];
const ROMAN: [(u64, &str); 13] = [
    (1000, "M"),
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

/// In title case: `One Hundred and Five`.
pub(super) fn cardinal(number: u64) -> String {
    match SCALES.into_iter().find(|&(scale, _)| number >= scale) {
        Some((scale, name)) => match (cardinal(number / scale), number % scale) {
            (many, 0) => format!("{many} {name}"),
            (many, rest) => format!("{many} {name} {}{}", if rest < 100 { "and " } else { "" }, cardinal(rest)),
        },
        None => match number as usize {
            small @ ..20 => SMALL[small].into(),
            tens if tens % 10 == 0 => TENS[tens / 10 - 2].into(),
            other => format!("{}-{}", TENS[other / 10 - 2], SMALL[other % 10]),
        },
    }
}

pub(super) fn ordinal(number: u64) -> String {
    let words = cardinal(number);
    let irregular =
        ORDINAL_ENDINGS.iter().find_map(|(ending, ordinal)| Some([words.strip_suffix(ending)?, ordinal].concat()));
    irregular.unwrap_or(words + "th")
}

pub(super) fn ordinal_suffix(digits: &str) -> &'static str {
    match digits.as_bytes() {
        [.., b'1', _] => "th",
        [.., b'1'] => "st",
        [.., b'2'] => "nd",
        [.., b'3'] => "rd",
        _ => "th",
    }
}

pub(super) fn roman(mut number: u64) -> String {
    let mut numeral = String::new();
    for (value, letters) in ROMAN {
        numeral += &letters.repeat((number / value) as usize);
        number %= value;
    }
    numeral
}

/// `A` to `Z`, then `AA`.
pub(super) fn letters(number: u64) -> String {
    let before = if number > 26 { letters((number - 1) / 26) } else { String::new() };
    format!("{before}{}", char::from(b'A' + ((number - 1) % 26) as u8))
}
