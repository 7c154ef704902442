//! The many ways to write a value, and what can stand between two.

use fastrand::Rng;

use crate::tests::setup::pick;

pub const PLAIN_GAPS: [&str; 11] =
    [";", ", ", "\u{3000}", " # x\n", " ", "  ", "\t", " \t ", "\x0c", "\n", "\r\n"];
pub const LINE_ENDS: [&str; 7] = ["\n", "\n", "\r\n", " \n", "\r", "\n\n", "\r\r\n"];

pub const ODD_GAPS: [&str; 18] = [
    "\u{200b}",
    ",\u{2060}\u{feff}",
    ";\"\"\u{a0}",
    ";;;\n;;",
    ";",
    ", ",
    " ,; ",
    "\u{3000}",
    "\u{feff}",
    " \u{a0}",
    "\u{202f} ",
    " # 12 -3.5 #N/A\n",
    "# 7\r",
    " #\r\n",
    "\n#1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30\n",
    "\r\u{feff}#é, 1,5\r\n",
    "\n\n\r\r\n",
    "                                                                                      ",
];

/// Bits of text that are wrong, ambiguous or right, depending on their neighbours.
pub const SCRAPS: [&[u8]; 59] = [
    b"\"",
    b"\"\"",
    b";;",
    b",000",
    b"e+2",
    b"\xe2\x80\x8b",
    b"\xe3\x80\x80",
    b"0",
    b"1",
    b"2",
    b"000",
    b" 0 ",
    b" 1 ",
    b" ",
    b"\n",
    b"\r",
    b"\t",
    b"-",
    b"--",
    b"+",
    b".",
    b"..",
    b".5",
    b"e",
    b"E5",
    b"e-19",
    b"e99999999999",
    b",",
    b";",
    b"#",
    b"# ",
    b"\n#",
    b"#N/A",
    b"\n#DIV/0!",
    b"\n#NV",
    b"\n#\xc3\x9c",
    b"?",
    b"/",
    b":",
    b"x",
    b"nan",
    b"inf",
    b"0x1f",
    b"\0",
    b"\x0b",
    b"\x1a",
    b"\x7f",
    b"\x80",
    b"\xb0",
    b"\xff",
    b"\xe2\x80",
    b"\xc2\xa0",
    b"\xe2\x80\xaf",
    b"\xe2\x88\x92",
    b"\xe2\x80\x93",
    b"\xef\xbb\xbf",
    b"\xef\xbc\x91",
    b"9223372036854775808",
    b".0000000000000000001",
];

/// `units` / 10^`places`, with all its places.
pub fn fixed(units: i128, places: u32) -> String {
    let (size, unit) = (units.unsigned_abs(), 10u128.pow(places));
    let sign = if units < 0 { "-" } else { "" };
    match places as usize {
        0 => units.to_string(),
        places => format!("{sign}{}.{:0places$}", size / unit, size % unit),
    }
}

/// Without the zeros that end the fraction.
pub fn trimmed(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

/// Another spelling of the same value.
pub fn unusual(rng: &mut Rng, text: &str) -> String {
    let (sign, size) = text.split_at(usize::from(text.starts_with('-')));
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let len = pick(rng, &[4usize, 5, 8, 9, 16, 17, 19, 20, 21, 33, 63, 64, 65, 129, 255, 256]);
    let padding = "0".repeat(len.saturating_sub(text.len()));
    match rng.u8(..9) {
        0 if whole == "0" && fraction.is_empty() => "-0".into(),
        0 if sign.is_empty() => format!("+{size}"),
        0 => format!("\u{2212}{size}"),
        1 | 2 => format!("{sign}{padding}{size}"),
        3 => format!("{sign}{whole}.{fraction}{}", padding.get(1..).unwrap_or_default()),
        4 if whole == "0" && !fraction.is_empty() => format!("{sign}.{fraction}"),
        4 => format!("{sign}{whole}.{fraction}"),
        5 => format!("{sign}{whole}{fraction}e-{}", fraction.len()),
        6 => format!("{sign}.{whole}{fraction}E{}", whole.len()),
        7 => format!("{sign}{whole}.{fraction}0"),
        _ => format!("{sign}{}.{}{fraction}e+{:02}", &whole[..1], &whole[1..], whole.len() - 1),
    }
}

/// A value near `text` that has more places than are kept. It may be out of range.
pub fn overlong(rng: &mut Rng, text: &str) -> String {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let filler = pick(rng, &["0", "9", "1"]).repeat(18 - fraction.len());
    let excess = pick(rng, &["5", "50", "4999999", "5000000000000000000001", "1", "9", "05"]);
    format!("{whole}.{fraction}{filler}{excess}")
}

/// In scientific notation with `places` places or more, as `%e` writes it.
pub fn scientific(text: &str, places: usize) -> String {
    let (sign, size) = text.split_at(usize::from(text.starts_with('-')));
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let digits = format!("{whole}{fraction}");
    let zeros = digits.bytes().position(|digit| digit != b'0').unwrap_or(0);
    let (first, rest) = digits[zeros..].split_at(1);
    format!("{sign}{first}.{rest:0<places$}e{:+03}", whole.len() as i32 - 1 - zeros as i32)
}

/// With `mark` between the groups of three digits before the point.
pub fn grouped(text: &str, mark: &str) -> String {
    let start = usize::from(text.starts_with('-'));
    let (mut text, point) = (text.to_owned(), text.find('.').unwrap_or(text.len()));
    for at in (start + 1..point).rev().filter(|at| (point - at) % 3 == 0) {
        text.insert_str(at, mark);
    }
    text
}
