//! Reads numbers and separators, allowing only one spelling of each.

use std::io::Read;

use crate::error::{Cause, Error, Excerpt, Flaw, Position};
use crate::input::uninterrupted;
use crate::number::{MAX_TOKEN, Spelling};

const BUFFER: usize = 64 << 10;

/// This much is buffered before a number is read, so that it and its separator are whole.
const LOOKAHEAD: usize = 2 * MAX_TOKEN;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Separator {
    Space = b' ',
    LineEnd = b'\n',
}

impl Separator {
    #[inline(always)]
    pub fn after(last_on_line: bool) -> Separator {
        if last_on_line { Separator::LineEnd } else { Separator::Space }
    }
}

pub(super) struct StrictReader<'a> {
    input: &'a mut dyn Read,
    is_exhausted: bool,
    /// `buffer[at..end]` is unread.
    buffer: Box<[u8]>,
    at: usize,
    end: usize,
    /// The offset in the input of the buffer's first byte.
    base: u64,
    /// Where in the buffer the last number starts.
    number_start: usize,
    line: u64,
    /// The offset in the input of this line's first byte.
    line_start: u64,
}

impl<'a> StrictReader<'a> {
    pub fn new(input: &'a mut dyn Read) -> StrictReader<'a> {
        StrictReader {
            input,
            is_exhausted: false,
            buffer: vec![0; BUFFER].into(),
            at: 0,
            end: 0,
            base: 0,
            number_start: 0,
            line: 1,
            line_start: 0,
        }
    }

    /// Reads a number of at most `decimals` places, and returns it times 10^`decimals`.
    #[inline(always)]
    pub fn number(&mut self, decimals: u8) -> Result<i128, Error> {
        self.look_ahead()?;
        self.number_start = self.at;
        match self.unread().first_chunk().filter(|_| decimals == 0).and_then(short_integer) {
            Some((value, len)) => {
                self.at += len;
                Ok(value.into())
            }
            None => self.any_number(decimals),
        }
    }

    /// Reads the separator that must follow the last number, which `after` names.
    #[inline(always)]
    pub fn separator(
        &mut self,
        wanted: Separator,
        after: impl Fn() -> String,
    ) -> Result<(), Error> {
        if self.unread().first() != Some(&(wanted as u8)) {
            let name = if wanted == Separator::Space { "a space" } else { "the end of the line" };
            return Err(self.unexpected(&format!("{name} after {}", after())));
        }
        self.at += 1;
        if wanted == Separator::LineEnd {
            (self.line, self.line_start) = (self.line + 1, self.base + self.at as u64);
        }
        Ok(())
    }

    pub fn has_ended(&mut self) -> Result<bool, Error> {
        self.look_ahead().map(|()| self.unread().is_empty())
    }

    pub fn is_at_token(&self) -> bool {
        self.unread().first().is_some_and(|byte| !byte.is_ascii_whitespace())
    }

    /// A fault at the next byte.
    #[cold]
    pub fn fault(&self, why: String) -> Error {
        self.error(self.at, Cause::Input(why))
    }

    /// A fault in the number just read.
    #[cold]
    pub fn fault_in_number(&self, why: String) -> Error {
        self.error(self.number_start, Cause::Input(why))
    }

    /// What comes next is not `wanted`.
    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.unread() {
            [] => "the end of the input",
            [b'\n', ..] if self.position_of(self.at).column == 1 => "an empty line",
            [b'\n', ..] => "the end of the line",
            [b'\r', ..] => "a carriage return; lines end with LF alone",
            [b' ', ..] => "a space",
            [b'\t', ..] => "a tab",
            [b'\x0c', ..] => "a form feed",
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte order mark",
            [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => "compressed data; unpack it first",
            _ => &Excerpt::new(self.token()).to_string(),
        };
        self.fault(format!("expected {wanted}, found {found}"))
    }

    #[inline(never)]
    fn any_number(&mut self, decimals: u8) -> Result<i128, Error> {
        let token = self.token();
        let flawed = |flaw| self.error(self.at, Cause::Token(flaw, Excerpt::new(token)));
        if token.len() > MAX_TOKEN {
            return Err(flawed(Flaw::TooLong(MAX_TOKEN)));
        }
        let spelling = Spelling::parse(token).ok_or_else(|| self.unexpected("a number"))?;
        if let Some(why) = misspelling(token, decimals) {
            return Err(self.fault(format!("{} {why}", Excerpt::new(token))));
        }
        let value = spelling.to_decimal().map_err(flawed)?.scaled(decimals);
        self.at += token.len();
        Ok(value)
    }

    #[inline(always)]
    fn unread(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// The next token, or as much of it as shows that it is too long.
    fn token(&self) -> &[u8] {
        let text = &self.unread()[..self.unread().len().min(MAX_TOKEN + 1)];
        &text[..text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len())]
    }

    #[inline(always)]
    fn look_ahead(&mut self) -> Result<(), Error> {
        if self.end - self.at < LOOKAHEAD && !self.is_exhausted { self.refill() } else { Ok(()) }
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.buffer.copy_within(self.at..self.end, 0);
        (self.base, self.at, self.end) = (self.base + self.at as u64, 0, self.end - self.at);
        while self.end < LOOKAHEAD && !self.is_exhausted {
            let len = uninterrupted(|| self.input.read(&mut self.buffer[self.end..]))
                .map_err(|error| self.error(self.at, Cause::Read(error)))?;
            (self.end, self.is_exhausted) = (self.end + len, len == 0);
        }
        Ok(())
    }

    fn position_of(&self, at: usize) -> Position {
        Position { line: self.line, column: self.base + at as u64 - self.line_start + 1 }
    }

    fn error(&self, at: usize, cause: Cause) -> Error {
        Error::at(self.position_of(at), None, cause)
    }
}

/// The value and length of a well-spelled integer of up to seven digits that a space or LF ends.
/// Nearly every token is one. Any other gives `None`, and is left to the general path.
#[inline(always)]
fn short_integer(text: &[u8; 9]) -> Option<(i32, usize)> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let sign = usize::from(text[0] == b'-');
    let word = u64::from_le_bytes(*text[sign..].first_chunk()?) ^ (0x30 * EACH);
    // Adding 0x76 sets the top bit of a byte above 9. A carry spoils only the bytes after it.
    let len = ((word | word.wrapping_add(0x76 * EACH)) & (0x80 * EACH)).trailing_zeros() / 8;
    let end = sign + len as usize;
    let has_needless_zero = (word & 0xff == 0) & (end > 1);
    if !(1..8).contains(&len) || has_needless_zero || !matches!(text[end], b' ' | b'\n') {
        return None;
    }
    // Right-aligned digits combine in pairs, then fours, then all.
    let digits = word << (64 - 8 * len);
    let twos = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let size = fours as i32 * 10_000 + (fours >> 32) as i32;
    Some((if sign == 1 { -size } else { size }, end))
}

/// Why a judge would refuse this spelling of a number, if it would.
fn misspelling(token: &[u8], decimals: u8) -> Option<String> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let point = unsigned.iter().position(|&byte| byte == b'.');
    let places = point.map_or(0, |point| unsigned.len() - point - 1);
    let why = match unsigned {
        [b'+', ..] => "has a plus sign",
        _ if unsigned.iter().any(u8::is_ascii_alphabetic) => "has an exponent",
        [b'0', b'0'..=b'9', ..] => "has a leading zero",
        [b'.', ..] | [.., b'.'] => "needs a digit on each side of its point",
        _ if places > 0 && decimals == 0 => "must be an integer, with no point",
        _ if places > decimals.into() => &format!("has more than {decimals} decimal places"),
        _ if token[0] == b'-' && unsigned.iter().all(|byte| b"0.".contains(byte)) => {
            "is a negative zero"
        }
        _ => return None,
    };
    Some(why.to_owned())
}
