//! Makes a piece an input of its own: the head before its cases, and the closing line after them.

use std::io::{self, Read, Write};
use std::ops::{Range, RangeInclusive};

use super::block::{CaseBlock, CaseCount};
use super::reader::CaseError;
use crate::base::error::Cause;
use crate::base::escape::Explained;
use crate::base::spool::Spool;
use crate::base::text::counted;

pub(super) const ALL_CASES: RangeInclusive<u64> = 1..=u64::MAX;

/// How much of the head, or of a piece that waits for its count, stays in memory.
pub(super) const SPOOL_MEMORY: usize = 2 << 20;

/// Where a piece ends, unless the cases end first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceSize {
    Cases(u64),
    /// It ends with the first case that brings the whole piece to this size.
    Bytes(u64),
}

/// Where a piece comes from.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub cases: RangeInclusive<u64>,
    /// The line of the input on which its first case starts.
    pub line: u64,
}

impl Origin {
    pub fn count(&self) -> u64 {
        self.cases.end() - self.cases.start() + 1
    }
}

/// Takes pieces, one after another. A piece that was begun is whole only if it is ended.
/// Its errors are whole messages.
pub(crate) trait Sink: Write {
    /// Sees each block before it is cut.
    fn observe(&mut self, _block: &dyn CaseBlock) {}

    /// The case, from `case` on, with which the next piece is to start. It may be asked again, with
    /// a later block.
    fn next_wanted(&mut self, case: u64, _block: &dyn CaseBlock) -> u64 {
        case
    }

    /// Called before each piece, to change its size or the text around it.
    fn plan(&mut self, _wrapper: &mut Wrapper, size: PieceSize) -> PieceSize {
        size
    }

    /// Whether the whole cases before bad input make a last, short piece. Otherwise the piece that
    /// the bad input falls in is dropped.
    fn takes_short_piece(&self) -> bool {
        false
    }

    /// Whether [`Origin::line`] is wanted. It takes longer to find than a tiny piece does to cut.
    fn needs_lines(&self) -> bool {
        true
    }

    fn begin(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn end(&mut self, origin: Origin) -> io::Result<()>;
}

/// Words a failure to write to the caller's output, and keeps its kind.
pub(super) fn write_error(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write: {}", Explained(&error)))
}

pub(super) fn no_such_case(case: u64, found: u64) -> CaseError {
    let why = format!("there is no case {case}: the input has {}", counted(found, "case"));
    CaseError::Input(Cause::Input(why).into())
}

/// The text around the cases of every piece.
pub(crate) struct Wrapper {
    /// The lines that the user skips are left empty, so that a piece reads the same whether they
    /// are skipped again or not.
    pub skipped_lines: u64,
    pub head: Spool,
    /// Its `token` is counted from the start of `head`.
    pub case_count: Option<CaseCount>,
    pub closing_line: Vec<u8>,
}

impl Wrapper {
    pub fn new(skipped_lines: u64, closing_line: Vec<u8>) -> Wrapper {
        Wrapper { skipped_lines, head: Spool::new(SPOOL_MEMORY), case_count: None, closing_line }
    }

    /// The bytes that it adds to a piece with this many cases.
    pub fn len(&self, cases: u64) -> u64 {
        let len = self.skipped_lines + self.head.len() + self.closing_line.len() as u64;
        self.case_count.as_ref().map_or(len, |CaseCount { token, .. }| {
            len - (token.end - token.start) + u64::from(cases.max(1).ilog10() + 1)
        })
    }

    pub fn write_head(&mut self, cases: u64, output: &mut dyn Write) -> io::Result<()> {
        write_newlines(self.skipped_lines, output)?;
        let mut rest = 0;
        if let Some(CaseCount { token: Range { start, end }, .. }) = self.case_count {
            self.head.copy(0..start, output)?;
            output.write_all(itoa::Buffer::new().format(cases).as_bytes())?;
            rest = end;
        }
        self.head.copy(rest..self.head.len(), output)
    }
}

pub(super) fn write_newlines(count: u64, output: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut io::repeat(b'\n').take(count), output).map(drop)
}
