//! Reads the tokens of an output in fixed memory, however long they are.

use std::io::{self, Read};

use crate::base::text::BYTE_ORDER_MARK;
use crate::input::uninterrupted;

/// A longer token is read in parts of this many bytes, and is never taken for a number. Printed
/// exactly, a double has fewer digits.
const MAX_PART: usize = 4 << 10;

const BUFFER: usize = 8 * MAX_PART;

/// The white space before a token, without the blanks at the ends of lines.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Gap {
    pub line_breaks: u64,
    /// A hash of the blanks after the last line break, of which there can be any number.
    blanks: u64,
}

/// A token, or a part of a long one.
#[derive(Clone, Copy)]
pub(super) struct TokenPart<'a> {
    pub text: &'a [u8],
    /// How many bytes of the token came before this part.
    pub offset: u64,
    pub is_last: bool,
    pub gap: Gap,
    /// From 0.
    pub line: u64,
}

impl<'a> TokenPart<'a> {
    /// The token, unless it is split.
    pub fn whole(self) -> Option<&'a [u8]> {
        (self.offset == 0 && self.is_last).then_some(self.text)
    }
}

pub(super) struct TokenReader<'a> {
    source: &'a mut dyn Read,
    buffer: Box<[u8]>,
    /// `buffer[start..end]` is still to be read.
    start: usize,
    end: usize,
    has_ended: bool,
    /// How much of the current token has been read, if it has more parts.
    offset: u64,
    line: u64,
    /// The tokens that have been started.
    pub count: u64,
    /// The lines up to the last of those tokens.
    pub lines: u64,
}

impl<'a> TokenReader<'a> {
    /// Skips a byte order mark.
    pub fn new(source: &'a mut dyn Read) -> io::Result<TokenReader<'a>> {
        let mut reader = TokenReader {
            source,
            buffer: vec![0; BUFFER].into(),
            start: 0,
            end: 0,
            has_ended: false,
            offset: 0,
            line: 0,
            count: 0,
            lines: 0,
        };
        if reader.window()?.starts_with(BYTE_ORDER_MARK) {
            reader.start = BYTE_ORDER_MARK.len();
        }
        Ok(reader)
    }

    /// The next bytes: more than a part, unless the output ends sooner.
    pub fn window(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start <= MAX_PART && !self.has_ended {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            while self.end <= MAX_PART && !self.has_ended {
                let len = uninterrupted(|| self.source.read(&mut self.buffer[self.end..]))?;
                self.has_ended = len == 0;
                self.end += len;
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn is_between_tokens(&self) -> bool {
        self.offset == 0
    }

    /// Passes over the start of the window, which must end where a token ends.
    pub fn skip(&mut self, skipped: Skipped) {
        self.start += skipped.bytes;
        self.count += skipped.tokens;
        self.line += skipped.line_breaks;
        self.lines = self.line + 1;
    }

    /// `None` at the end of the output.
    pub fn next(&mut self) -> io::Result<Option<TokenPart<'_>>> {
        let gap = self.read_gap()?;
        let window = self.window()?;
        let window = &window[..window.len().min(MAX_PART + 1)];
        let len = window.iter().position(u8::is_ascii_whitespace).unwrap_or(window.len());
        if len == 0 {
            return Ok(None);
        }
        let (start, offset, is_last) = (self.start, self.offset, len <= MAX_PART);
        self.start += len.min(MAX_PART);
        self.offset = if is_last { 0 } else { offset + MAX_PART as u64 };
        self.count += u64::from(offset == 0);
        self.lines = self.line + 1;
        let text = &self.buffer[start..self.start];
        Ok(Some(TokenPart { text, offset, is_last, gap, line: self.line }))
    }

    fn read_gap(&mut self) -> io::Result<Gap> {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let mut gap = Gap::default();
        while let Some(&byte) = self.window()?.first().filter(|byte| byte.is_ascii_whitespace()) {
            gap = match byte {
                b'\n' => Gap { line_breaks: gap.line_breaks + 1, blanks: 0 },
                _ => Gap { blanks: (gap.blanks ^ u64::from(byte)).wrapping_mul(FNV_PRIME), ..gap },
            };
            self.start += 1;
        }
        self.line += gap.line_breaks;
        Ok(gap)
    }
}

/// The size of a text of whole tokens.
#[derive(Clone, Copy)]
pub(super) struct Skipped {
    bytes: usize,
    tokens: u64,
    line_breaks: u64,
}

impl Skipped {
    /// `text` is not empty, and its last byte is that of a token.
    pub fn of(text: &[u8]) -> Skipped {
        let ends_token = |(byte, next): (&u8, &u8)| u32::from((*byte > b' ') & (*next <= b' '));
        // Control characters other than white space are rare, and need the slower test.
        let is_plain = |all, byte: &u8| all & ((*byte >= b' ') | matches!(byte, b'\n' | b'\r'));
        let tokens = match text.iter().fold(true, is_plain) {
            true => u64::from(text.iter().zip(&text[1..]).map(ends_token).sum::<u32>()) + 1,
            false => crate::base::text::tokens(text).count() as u64,
        };
        let line_breaks = memchr::memchr_iter(b'\n', text).count() as u64;
        Skipped { bytes: text.len(), tokens, line_breaks }
    }
}

pub(crate) fn count_tokens(source: &mut dyn Read) -> io::Result<u64> {
    let mut reader = TokenReader::new(source)?;
    while reader.next()?.is_some() {
        if reader.is_between_tokens() {
            let tokens = whole_tokens(reader.window()?);
            if !tokens.is_empty() {
                let skipped = Skipped::of(tokens);
                reader.skip(skipped);
            }
        }
    }
    Ok(reader.count)
}

/// `text` up to the end of the last token that white space follows.
pub(super) fn whole_tokens(text: &[u8]) -> &[u8] {
    text[..text.iter().rposition(u8::is_ascii_whitespace).unwrap_or(0)].trim_ascii_end()
}
