//! The one error type: where it happened, in which case, and why.

mod cause;
mod hint;
mod token;

use std::{fmt, io};

pub(crate) use cause::Cause;
pub(crate) use hint::Hint;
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
