//! Cuts a schema into tokens, and explains notation borrowed from statements and other languages.

use crate::schema::mistake::{Mistake, Span};

/// The most decimal places of a constant, or of a product of decimals.
pub(crate) const MAX_SCALE: u8 = 36;

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 22] = [
    "..", "==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]",
    "{", "}", ",", "|",
];

const LEGACY_ENCODING_HELP: &str = "save the schema as UTF-8";

/// Each wins over a shorter symbol that it starts with.
const FOREIGN: [(&[&str], &str); 22] = [
    (&["...", "..=", "..<", "…", "~"], "a range is LO..HI, and includes both ends"),
    (&[":"], "a range is LO..HI, and a block's lines stand between { and }"),
    (&["\\n"], "a line ends with ; or a real line break"),
    (&["\0"], "if this file is UTF-16, save it with a byte order mark, or as UTF-8"),
    (&["\u{fffd}"], LEGACY_ENCODING_HELP),
    (&["\u{200b}", "\u{200c}", "\u{200d}", "\u{2060}"], "it is invisible; delete it"),
    (&["**"], "a power is written with ^, as in 10^9"),
    (&["<<"], "there are no shifts; write a power, as in 2^30"),
    (&["//", "/*"], "a comment starts with #, and / already rounds down"),
    (&["&&", "&"], "write `and`"),
    (&["||"], "write `or` in a condition, or one | between alternatives"),
    (&["==="], "write =="),
    (&["=<", "≤", "⩽"], "write <="),
    (&["=>", "≥", "⩾"], "write >="),
    (&["<>", "≠"], "write !="),
    (&["!"], "write `not`; if the shell mangled !=, put the schema in single quotes"),
    (&["'", "`", "“", "”", "‘", "’"], "text goes in straight double quotes, as in \"a-z\""),
    (&["·", "⋅", "×", "∗"], "write *"),
    (&["−", "–", "—"], "write .. in a range, and a plain - for a minus"),
    (&["²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", "¹"], "a power is written with ^, as in 10^5"),
    (&["$"], "names have no $; a shell variable is not expanded inside single quotes"),
    (&["."], "a range has two dots, as in 1..5, and a decimal a digit on each side, as in 0.5"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Lexeme<'a> {
    Name(&'a str),
    /// The value times 10^places, and the places.
    Number(i128, u8),
    Quoted(Vec<u8>),
    Symbol(&'static str),
    /// One or more line breaks or `;`.
    LineEnd,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub lexeme: Lexeme<'a>,
    pub span: Span,
    pub follows_blank: bool,
}

/// From the byte `at` on. The last token is [`Lexeme::End`].
pub(super) fn tokenize(source: &str, mut at: usize) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::<Token<'_>>::new();
    loop {
        let start = at + blank_len(&source[at..]);
        let is_pattern = matches!(&tokens[..], [.., function, bracket] if function.is("regex") && bracket.is("("));
        let (lexeme, len) =
            lexeme(&source[start..], is_pattern).map_err(|mistake| mistake.moved(start))?;
        let span = Span { start, end: start + len };
        let is_dropped = match tokens.last().map(|last| &last.lexeme) {
            // A list may go on in the next line.
            Some(Lexeme::Symbol(",")) => source[start..].starts_with(['\n', '\r']),
            // So that the parser looks ahead past a CRLF as it does past an LF.
            Some(Lexeme::LineEnd) => lexeme == Lexeme::LineEnd,
            _ => false,
        };
        if !is_dropped {
            tokens.push(Token { lexeme, span, follows_blank: start > at });
        }
        if start == source.len() {
            return Ok(tokens);
        }
        at = span.end;
    }
}

/// Of the blanks and the comment that `text` starts with.
fn blank_len(text: &str) -> usize {
    let is_blank = |c: char| c == '\u{feff}' || c.is_whitespace() && !matches!(c, '\n' | '\r');
    let rest = text.trim_start_matches(is_blank);
    let comment = rest.starts_with('#').then(|| rest.find(['\n', '\r']).unwrap_or(rest.len()));
    text.len() - rest.len() + comment.unwrap_or(0)
}

/// The token that `text` starts with, and its length.
fn lexeme(text: &str, is_pattern: bool) -> Result<(Lexeme<'_>, usize), Mistake> {
    let Some(first) = text.chars().next() else { return Ok((Lexeme::End, 0)) };
    match first {
        '\n' | '\r' | ';' => Ok((Lexeme::LineEnd, 1)),
        '"' => quoted(text, is_pattern),
        '0'..='9' => number(text),
        'a'..='z' | 'A'..='Z' | '_' => {
            let len = run_len(text, is_name_byte);
            Ok((Lexeme::Name(&text[..len]), len))
        }
        _ => symbol(text, first),
    }
}

fn symbol(text: &str, first: char) -> Result<(Lexeme<'_>, usize), Mistake> {
    let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
    let fits =
        |found: &&&str| text.starts_with(**found) && found.len() > symbol.map_or(0, str::len);
    let foreign = FOREIGN.iter().find_map(|(all, help)| Some((all.iter().find(fits)?, help)));
    match (foreign, symbol) {
        (Some((found, help)), _) => {
            let is_visible = !matches!(first, '\0' | '\u{200b}'..='\u{200d}' | '\u{2060}');
            let shown = if is_visible { format!("`{found}`") } else { format!("{first:?}") };
            Err(Mistake::new(prefix(found.len()), format!("unexpected {shown}")).help(*help))
        }
        (None, Some(symbol)) => Ok((Lexeme::Symbol(symbol), symbol.len())),
        (None, None) => {
            let message = format!("unexpected character {first:?}");
            Err(Mistake::new(prefix(first.len_utf8()), message)
                .help("a name has ASCII letters, digits and _, and other text goes in quotes"))
        }
    }
}

fn number(text: &str) -> Result<(Lexeme<'_>, usize), Mistake> {
    // The length of one of `marks` and the digits after it, if both are at `at`.
    let part = |at: usize, marks: &[&str]| {
        let digits = |mark: &str| Some(run_len(text[at..].strip_prefix(mark)?, u8::is_ascii_digit));
        let len = |mark: &&str| digits(mark).filter(|&len| len > 0).map(|len| mark.len() + len);
        marks.iter().find_map(len).unwrap_or(0)
    };
    let point = part(0, &[""]);
    let mantissa = point + part(point, &["."]);
    let len = mantissa + part(mantissa, &["e", "E", "e-", "E-", "e+", "E+"]);
    let suffix = &text[len..len + run_len(&text[len..], is_name_byte)];
    if !suffix.is_empty() {
        let help = match suffix.as_bytes() {
            [b'_', ..] => "write the digits without separators, or as in 2e5".to_owned(),
            b"e" | b"E" => "an exponent is a plain number, as in 1e9; for more, write 10^k".into(),
            [b'x', b'0'..=b'9', ..] => {
                "numbers are decimal, and a product is written with *".into()
            }
            _ => format!("for a product, write {}*{suffix}", &text[..len]),
        };
        return Err(Mistake::new(prefix(len + suffix.len()), "this is not a number").help(help));
    }
    let exponent = if len > mantissa { Some(&text[mantissa + 1..len]) } else { None };
    let fraction = text.get(point + 1..mantissa).unwrap_or("");
    match scaled(&text[..point], fraction, exponent) {
        Some((value, places)) => Ok((Lexeme::Number(value, places), len)),
        None => Err(Mistake::new(prefix(len), "this number does not fit in 128 bits")),
    }
}

fn scaled(whole: &str, fraction: &str, exponent: Option<&str>) -> Option<(i128, u8)> {
    // `2.50e1` is an integer, but whoever writes `1.0` means a decimal.
    let fraction = if exponent.is_some() { fraction.trim_end_matches('0') } else { fraction };
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let places = fraction.len() as i64 - i64::from(exponent.unwrap_or("0").parse::<i32>().ok()?);
    match u32::try_from(-places) {
        Ok(zeros) => Some((digits.checked_mul(10i128.checked_pow(zeros)?)?, 0)),
        Err(_) => Some((digits, u8::try_from(places).ok().filter(|&places| places <= MAX_SCALE)?)),
    }
}

/// A pattern keeps its own escapes, such as `\d`.
fn quoted(text: &str, is_pattern: bool) -> Result<(Lexeme<'_>, usize), Mistake> {
    let (mut data, mut bytes) = (Vec::new(), text.bytes().enumerate().skip(1));
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Ok((Lexeme::Quoted(data), at + 1)),
            b'\n' | b'\r' => break,
            0xef if text[at..].starts_with(char::REPLACEMENT_CHARACTER) => {
                return Err(Mistake::new(prefix(3).moved(at), "this character is not UTF-8")
                    .help(LEGACY_ENCODING_HELP));
            }
            b'\\' => match bytes.next() {
                Some((_, escaped @ (b'"' | b'\\'))) => data.push(escaped),
                Some((_, escaped @ b' '..=b'~')) if is_pattern => data.extend([byte, escaped]),
                _ => {
                    return Err(Mistake::new(prefix(1).moved(at), "unknown escape")
                        .help(r#"the only escapes are \" and \\; digits are "0-9""#));
                }
            },
            _ => data.push(byte),
        }
    }
    Err(Mistake::new(prefix(1), "this quote is never closed"))
}

fn is_name_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn run_len(text: &str, belongs: fn(&u8) -> bool) -> usize {
    text.bytes().take_while(belongs).count()
}

fn prefix(len: usize) -> Span {
    Span { start: 0, end: len }
}
