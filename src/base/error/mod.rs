//! The one error type: where it happened, in which case, and why.

mod cause;
mod hint;
mod scan;
mod token;

use std::{fmt, io};

pub(crate) use cause::Cause;
pub(crate) use hint::Hint;
pub(crate) use scan::ScanFault;
pub(crate) use token::{Excerpt, Flaw};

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

    /// The absolute position of `relative`, which takes `self` for 1:1.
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
    /// An [`io::Error`] of your own was converted, as by `?`.
    Io,
}

/// Bad input, or a failure of the system.
///
/// It prints as `LINE:COLUMN: case N: cause`, without the parts that do not apply. `Debug` prints
/// the same, so `?` in `main` and `unwrap` show a readable message.
///
/// It converts to and from [`io::Error`], and is the same after a round trip. Bad input becomes
/// [`io::ErrorKind::InvalidData`], or [`io::ErrorKind::UnexpectedEof`] where a
/// [`Scanner`](crate::Scanner) found the end of the input.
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
            Cause::Io(_) => ErrorKind::Io,
            _ => ErrorKind::Input,
        }
    }

    /// Where the fault is, or how far reading got. `None` for a failed write, and for
    /// [`ErrorKind::Io`].
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// The case being read, from 1. `None` outside any case.
    pub fn case(&self) -> Option<u64> {
        self.case
    }

    /// How many values [`Scanner::read_into`](crate::Scanner::read_into) or
    /// [`Scanner::fill`](crate::Scanner::fill) stored before this error. For any other call, 0.
    pub fn values_read(&self) -> usize {
        self.values_read
    }

    /// The system's own error, unless the input is at fault.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.cause {
            Cause::Read(error)
            | Cause::Write(error)
            | Cause::Io(error)
            | Cause::Spill { error, .. } => Some(error),
            _ => None,
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Error {
        Error { cause, position: None, case: None, values_read: 0 }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        error.downcast().unwrap_or_else(|error| Cause::Io(error).into())
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> io::Error {
        let kind = match error {
            Error { cause: Cause::Io(original), case: None, .. } => return original,
            Error {
                cause: Cause::Scan(ScanFault::Ended(_) | ScanFault::EndedInList { .. }),
                ..
            } => io::ErrorKind::UnexpectedEof,
            _ => error.io_error().map_or(io::ErrorKind::InvalidData, io::Error::kind),
        };
        io::Error::new(kind, error)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        WithoutHint(self).fmt(f)?;
        self.cause.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

/// An error's message up to its [`Hint`], which the command line words in its own way.
pub(crate) struct WithoutHint<'a>(pub &'a Error);

impl fmt::Display for WithoutHint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.0.position {
            write!(f, "{position}: ")?;
        }
        if let Some(case) = self.0.case {
            write!(f, "case {case}: ")?;
        }
        self.0.cause.fmt(f)
    }
}

impl std::error::Error for Error {}
