//! What separates, what is a comment and what is ambiguous: the whole input grammar.
//!
//! [`Lexer`] reads any of it, slowly. The vector path takes only plain numbers between ASCII white
//! space, on which the two agree.

mod spreadsheet;

use memchr::memchr2;

use crate::error::Flaw;
use crate::number::{Decimal, MAX_TOKEN, Spelling};
use spreadsheet::MAX_ERROR_LEN;
#[cfg(any(test, fuzzing))]
pub(crate) use spreadsheet::UNMARKED_ERRORS;
pub(crate) use spreadsheet::is_spreadsheet_error;

/// What a comma before a digit means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Comma {
    /// `1,5` is two values.
    Separator,
    /// `1,5` is one and a half. A point is then an error.
    Decimal,
    /// `1,500` is fifteen hundred. Groups must have three digits.
    Thousands,
}

/// What a no-break or thin space between a digit and exactly three digits means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Nbsp {
    /// It parts two values.
    Separator,
    /// It groups the digits of one value.
    Thousands,
}

/// The user's rulings on what is ambiguous. Without one, an ambiguous mark is an error.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    pub comma: Option<Comma>,
    pub nbsp: Option<Nbsp>,
}

impl Dialect {
    pub fn allows_points(self) -> bool {
        self.comma != Some(Comma::Decimal)
    }

    /// Whether, outside a comment, `byte` separates whatever stands around it.
    pub fn always_separates(self, byte: u8) -> bool {
        byte.is_ascii_whitespace()
            || byte == b';'
            || (byte == b',' && self.comma == Some(Comma::Separator))
    }
}

/// All that the bytes before a stretch of text mean for reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Context {
    LineStart,
    MidLine,
    Comment,
}

/// One step of the lexer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    /// A separator, or a comment up to its line end.
    Gap,
    Number(Decimal),
    /// A token that is no number.
    Flawed(Flaw),
}

/// The meaning of the next bytes depends on bytes that have not arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Unsettled;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Glyph {
    End,
    Blank,
    NarrowSpace,
    Byte(u8),
}

const BYTE_ORDER_MARK: &str = "\u{feff}";
pub(crate) const CONTROL_Z: u8 = 0x1a;

const WIDE_GLYPHS: [(&str, Glyph); 7] = [
    ("\u{2212}", Glyph::Byte(b'-')),
    (BYTE_ORDER_MARK, Glyph::Blank),
    ("\u{3000}", Glyph::Blank),
    ("\u{a0}", Glyph::NarrowSpace),
    ("\u{2007}", Glyph::NarrowSpace),
    ("\u{2009}", Glyph::NarrowSpace),
    ("\u{202f}", Glyph::NarrowSpace),
];

/// Stands for a thousands mark while a token is checked. It cannot otherwise occur in one.
const GROUP_MARK: u8 = b' ';

/// Reads text item by item.
pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    /// The context of `text[0]`.
    opening: Context,
    dialect: Dialect,
    /// Whether the input ends where `text` does.
    complete: bool,
    in_comment: bool,
    /// The start of the next item.
    pub at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], opening: Context, dialect: Dialect, complete: bool) -> Lexer<'a> {
        Lexer { text, opening, dialect, complete, in_comment: opening == Context::Comment, at: 0 }
    }

    /// Moves to `at`, which must lie between items and outside any comment.
    pub fn jump(&mut self, at: usize) {
        (self.at, self.in_comment) = (at, false);
    }

    /// The context of the next item.
    pub fn context(&self) -> Context {
        if self.in_comment {
            return Context::Comment;
        }
        let mut before = &self.text[..self.at];
        while let Some(rest) = before.strip_suffix(BYTE_ORDER_MARK.as_bytes()) {
            before = rest;
        }
        match before.last() {
            None => self.opening,
            Some(b'\n' | b'\r') => Context::LineStart,
            Some(_) => Context::MidLine,
        }
    }

    /// Reads the item at `self.at`, which must be inside the text.
    #[inline]
    pub fn step(&mut self) -> Result<Item, Unsettled> {
        if self.in_comment {
            return Ok(self.skip_comment());
        }
        if self.dialect.always_separates(self.text[self.at]) {
            self.at += 1;
            return Ok(Item::Gap);
        }
        match self.unadorned_number() {
            Some(item) => Ok(item),
            None => self.unusual_item(),
        }
    }

    /// The common case: a token of ASCII that an unconditional separator ends.
    #[inline]
    fn unadorned_number(&mut self) -> Option<Item> {
        let rest = &self.text[self.at..];
        let has_points = self.dialect.allows_points();
        let len = rest.iter().take(MAX_TOKEN + 1).position(|&byte| {
            !(matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'e' | b'E')
                | (has_points & (byte == b'.')))
        })?;
        if !self.dialect.always_separates(rest[len]) {
            return None;
        }
        let value = Spelling::parse(&rest[..len])?.to_decimal().ok()?;
        self.at += len;
        Some(Item::Number(value))
    }

    fn unusual_item(&mut self) -> Result<Item, Unsettled> {
        let (glyph, len) = self.glyph(self.at)?;
        match glyph {
            Glyph::Blank | Glyph::NarrowSpace => {}
            Glyph::Byte(b',') if !self.is_digit(self.at + 1)? => {}
            Glyph::Byte(b'#') if self.opens_comment()? => return Ok(self.skip_comment()),
            _ => return self.token(),
        }
        self.at += len;
        Ok(Item::Gap)
    }

    fn skip_comment(&mut self) -> Item {
        let line_end = memchr2(b'\n', b'\r', &self.text[self.at..]);
        self.in_comment = line_end.is_none();
        self.at = line_end.map_or(self.text.len(), |len| self.at + len + 1);
        Item::Gap
    }

    fn opens_comment(&self) -> Result<bool, Unsettled> {
        if self.is_blank(self.at + 1)? {
            return Ok(true);
        }
        if self.context() != Context::LineStart {
            return Ok(false);
        }
        let mut end = self.at;
        while end - self.at < MAX_ERROR_LEN
            && self.byte(end)?.is_some_and(|byte| !byte.is_ascii_whitespace())
        {
            end += 1;
        }
        Ok(!is_spreadsheet_error(&self.text[self.at..end]))
    }

    /// Reads one token, rewriting it in plain ASCII on the way.
    fn token(&mut self) -> Result<Item, Unsettled> {
        let mut plain = [0; MAX_TOKEN + 1];
        let (mut len, mut end, mut flaw) = (0, self.at, None);
        while end - self.at <= MAX_TOKEN {
            let (glyph, width) = self.glyph(end)?;
            let (byte, objection) = match glyph {
                Glyph::End | Glyph::Blank => break,
                Glyph::Byte(b';') => break,
                Glyph::Byte(b'#') if len > 0 && self.is_blank(end + 1)? => break,
                Glyph::Byte(b',') => match self.dialect.comma {
                    Some(Comma::Separator) => break,
                    _ if !self.is_digit(end + 1)? => break,
                    Some(Comma::Decimal) => (b'.', None),
                    Some(Comma::Thousands) => (GROUP_MARK, None),
                    None => (b',', Some(Flaw::AmbiguousComma)),
                },
                Glyph::NarrowSpace => match self.dialect.nbsp {
                    Some(Nbsp::Separator) => break,
                    _ if !self.groups_digits(end, width)? => break,
                    Some(Nbsp::Thousands) => (GROUP_MARK, None),
                    None => (GROUP_MARK, Some(Flaw::AmbiguousSpace)),
                },
                Glyph::Byte(b'.') if !self.dialect.allows_points() => {
                    (b'.', Some(Flaw::PointBesideDecimalComma))
                }
                Glyph::Byte(byte) => (byte, None),
            };
            plain[len] = byte;
            (len, end, flaw) = (len + 1, end + width, flaw.or(objection));
        }
        let too_long = end - self.at > MAX_TOKEN;
        self.at = end;
        Ok(evaluate(&mut plain[..len], flaw, too_long).map_or_else(Item::Flawed, Item::Number))
    }

    /// Whether the space at `at` stands between a digit and exactly three digits.
    fn groups_digits(&self, at: usize, width: usize) -> Result<bool, Unsettled> {
        let after = at + width;
        Ok(self.text[at - 1].is_ascii_digit()
            && self.is_digit(after)?
            && self.is_digit(after + 1)?
            && self.is_digit(after + 2)?
            && !self.is_digit(after + 3)?)
    }

    fn glyph(&self, at: usize) -> Result<(Glyph, usize), Unsettled> {
        let Some(byte) = self.byte(at)? else { return Ok((Glyph::End, 0)) };
        if byte.is_ascii_whitespace() || (byte == CONTROL_Z && self.byte(at + 1)?.is_none()) {
            return Ok((Glyph::Blank, 1));
        }
        if !byte.is_ascii() {
            for (spelling, glyph) in WIDE_GLYPHS {
                if self.continues_with(at, spelling)? {
                    return Ok((glyph, spelling.len()));
                }
            }
        }
        Ok((Glyph::Byte(byte), 1))
    }

    fn is_blank(&self, at: usize) -> Result<bool, Unsettled> {
        Ok(!matches!(self.glyph(at)?.0, Glyph::Byte(_)))
    }

    fn is_digit(&self, at: usize) -> Result<bool, Unsettled> {
        Ok(self.byte(at)?.is_some_and(|byte| byte.is_ascii_digit()))
    }

    fn continues_with(&self, at: usize, expected: &str) -> Result<bool, Unsettled> {
        for (at, byte) in (at..).zip(expected.bytes()) {
            if self.byte(at)? != Some(byte) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The byte at `at`, or `None` past the end of the input. Every look ahead goes through here.
    fn byte(&self, at: usize) -> Result<Option<u8>, Unsettled> {
        match self.text.get(at) {
            None if !self.complete => Err(Unsettled),
            byte => Ok(byte.copied()),
        }
    }
}

/// The value of a rewritten token, or the most telling thing that is wrong with it.
fn evaluate(token: &mut [u8], objection: Option<Flaw>, too_long: bool) -> Result<Decimal, Flaw> {
    if token.iter().any(u8::is_ascii_control) {
        return Err(Flaw::ControlByte);
    }
    // No ruling on its commas or spaces would make a number of a word.
    let is_numeric = |byte: &u8| *byte == GROUP_MARK || b"0123456789+-.,eE".contains(byte);
    if !too_long && !token.iter().all(is_numeric) {
        return Err(diagnose(token));
    }
    if let Some(flaw) = objection.or(too_long.then_some(Flaw::TooLong(MAX_TOKEN))) {
        return Err(flaw);
    }
    let token = remove_group_marks(token)?;
    Spelling::parse(token).ok_or_else(|| diagnose(token))?.to_decimal()
}

/// Marks may stand only before the point, after one to three digits and then after every three.
fn remove_group_marks(token: &mut [u8]) -> Result<&[u8], Flaw> {
    let Some(first) = token.iter().position(|&byte| byte == GROUP_MARK) else { return Ok(token) };
    let lead = &token[usize::from(matches!(token[0], b'+' | b'-'))..first];
    if !matches!(
        lead,
        [b'1'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'] | [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9']
    ) {
        return Err(Flaw::BadGrouping);
    }
    let (mut kept, mut at) = (first, first);
    while let [GROUP_MARK, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] = token[at..] {
        token.copy_within(at + 1..at + 4, kept);
        (kept, at) = (kept + 3, at + 4);
    }
    if token.get(at).is_some_and(u8::is_ascii_digit) || token[at..].contains(&GROUP_MARK) {
        return Err(Flaw::BadGrouping);
    }
    token.copy_within(at.., kept);
    Ok(&token[..token.len() - (at - kept)])
}

/// Says what a token that is no number looks like.
fn diagnose(token: &[u8]) -> Flaw {
    if is_spreadsheet_error(token) {
        return Flaw::SpreadsheetError;
    }
    let Ok(token) = str::from_utf8(token) else { return Flaw::NotUtf8 };
    if token.contains('#') {
        Flaw::StrayHash
    } else {
        token.chars().find(|c| !c.is_ascii()).map_or(Flaw::NotANumber, Flaw::ForeignCharacter)
    }
}
