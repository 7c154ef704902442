//! The one error type: where it happened, in which case, and why.

use std::path::PathBuf;
use std::{fmt, io};

/// A place in the input.
///
/// LF, CRLF and a lone CR each end a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The line, from 1.
    pub line: u64,
    /// The column, from 1, in bytes of UTF-8.
    pub column: u64,
}

impl Position {
    pub(crate) const START: Position = Position { line: 1, column: 1 };

    /// The place that `relative` names when it is counted from `self` and not from 1:1.
    pub(crate) fn advanced(self, relative: Position) -> Position {
        let column = if relative.line == 1 { self.column - 1 } else { 0 } + relative.column;
        Position { line: self.line + relative.line - 1, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// What failed, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not valid.
    Input,
    /// The reader failed.
    Read,
    /// The writer failed.
    Write,
    /// A temporary file could not be made, written or read.
    Spill,
}

/// Bad input, or a failure of the system.
///
/// It prints as `LINE:COLUMN: case N: cause`, without the parts that do not apply.
#[derive(Debug)]
pub struct Error {
    pub(crate) cause: Cause,
    pub(crate) position: Option<Position>,
    pub(crate) case: Option<u64>,
    pub(crate) values_read: usize,
}

impl Error {
    pub(crate) fn at(position: Position, case: Option<u64>, cause: Cause) -> Error {
        Error { position: Some(position), case, ..cause.into() }
    }

    /// What failed, broadly.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Read(_) => ErrorKind::Read,
            Cause::Write(_) => ErrorKind::Write,
            Cause::Spill { .. } => ErrorKind::Spill,
            _ => ErrorKind::Input,
        }
    }

    /// Where the fault is, or how far reading got. `None` for a failed write.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The case being read, from 1. `None` outside any case.
    pub fn case(&self) -> Option<u64> {
        self.case
    }

    /// How many values [`Scanner::read_into`](crate::Scanner::read_into) stored before this error.
    /// For any other call, 0.
    pub fn values_read(&self) -> usize {
        self.values_read
    }

    /// The system's own error, unless the input is at fault.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.cause {
            Cause::Read(error) | Cause::Write(error) | Cause::Spill { error, .. } => Some(error),
            _ => None,
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error { cause, position: None, case: None, values_read: 0 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position {
            write!(f, "{position}: ")?;
        }
        if let Some(case) = self.case {
            write!(f, "case {case}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Why something failed.
#[derive(Debug)]
pub(crate) enum Cause {
    /// One token is wrong in itself. Holds nothing on the heap, so the tokenizer can report it.
    Token(Flaw, Excerpt),
    /// Any other bad input, in words.
    Input(String),
    Read(io::Error),
    Write(io::Error),
    Spill {
        folder: PathBuf,
        error: io::Error,
    },
}

impl Cause {
    /// The same fault, followed by a likely mend.
    pub fn with_mend(self, mend: impl fmt::Display) -> Cause {
        Cause::Input(format!("{self}; {mend}"))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Token(flaw, found) => flaw.describe(found, f),
            Cause::Input(text) => f.write_str(text),
            Cause::Read(error) => write!(f, "cannot read: {error}"),
            Cause::Write(error) => write!(f, "cannot write the answers: {error}"),
            Cause::Spill { folder, error } => write!(
                f,
                "this case needs a temporary file, and {} cannot hold it: {error}; \
                 set TMPDIR to a folder with free space",
                folder.display()
            ),
        }
    }
}

/// What is wrong with a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    NotANumber,
    NotWhole,
    /// Names the range.
    OutOfRange(&'static str),
    /// Gives the limit in bytes.
    TooLong(usize),
    AmbiguousComma,
    AmbiguousSpace,
    BadGrouping,
    PointBesideDecimalComma,
    SpreadsheetError,
    StrayHash,
    ControlByte,
    NotUtf8,
    ForeignCharacter(char),
}

impl Flaw {
    fn describe(self, found: &Excerpt, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let looks_like = |f: &mut fmt::Formatter<'_>, what: fmt::Arguments<'_>| {
            write!(f, "expected a number, found {found}{what}")
        };
        match self {
            Flaw::NotANumber => looks_like(f, format_args!("")),
            Flaw::NotWhole => write!(f, "expected an integer, found {found}"),
            Flaw::OutOfRange(range) => write!(f, "{found} is out of range for {range}"),
            Flaw::TooLong(limit) => {
                write!(f, "the token {found} is longer than {limit} bytes; is a separator missing?")
            }
            Flaw::AmbiguousComma => write!(
                f,
                "the comma in {found} is ambiguous; \
                 say what it means with --comma separator|decimal|thousands"
            ),
            Flaw::AmbiguousSpace => write!(
                f,
                "the no-break or thin space in {found} is ambiguous; \
                 say what it means with --nbsp separator|thousands"
            ),
            Flaw::BadGrouping => {
                write!(f, "a thousands mark must set off groups of three digits, found {found}")
            }
            Flaw::PointBesideDecimalComma => {
                write!(f, "found a point in {found}, but --comma decimal allows none")
            }
            Flaw::SpreadsheetError => looks_like(f, format_args!(", a spreadsheet's error value")),
            Flaw::StrayHash => looks_like(
                f,
                format_args!(
                    "; a # starts a comment only at the start of a line or before a blank"
                ),
            ),
            Flaw::ControlByte => {
                looks_like(f, format_args!(", which looks like binary data, not text"))
            }
            Flaw::NotUtf8 => looks_like(
                f,
                format_args!(
                    ", which looks like binary data or a legacy encoding; save it as UTF-8"
                ),
            ),
            Flaw::ForeignCharacter(character) => {
                let like = match character {
                    '\u{2010}'..='\u{2015}' | '\u{fe63}' | '\u{ff0d}' => {
                        "a dash; write - for minus"
                    }
                    _ if character.is_numeric() => "a digit; write 0 to 9",
                    _ if character.is_whitespace() => "a space; write a plain one",
                    _ if character.is_alphabetic() => "a letter",
                    _ => "a symbol or an invisible mark",
                };
                looks_like(f, format_args!(", where U+{:04X} looks like {like}", character as u32))
            }
        }
    }
}

/// The start of some input, for quoting in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    bytes: [u8; Excerpt::LIMIT],
    len: u8,
    cut_short: bool,
}

impl Excerpt {
    const LIMIT: usize = 40;

    pub fn new(text: &[u8]) -> Excerpt {
        let mut len = text.len().min(Excerpt::LIMIT);
        let splits_character = |at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
        while len > Excerpt::LIMIT - 3 && splits_character(len) {
            len -= 1;
        }
        let mut bytes = [0; Excerpt::LIMIT];
        bytes[..len].copy_from_slice(&text[..len]);
        Excerpt { bytes, len: len as u8, cut_short: len < text.len() }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for chunk in self.bytes[..usize::from(self.len)].utf8_chunks() {
            for character in chunk.valid().chars() {
                match u8::try_from(character) {
                    Ok(b'\'') => f.write_str("'")?,
                    Ok(byte) if byte.is_ascii() => write!(f, "{}", byte.escape_ascii())?,
                    _ => write!(f, "{}", character.escape_debug())?,
                }
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        f.write_str(if self.cut_short { "...\"" } else { "\"" })
    }
}
