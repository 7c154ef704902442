//! A piece that waits for its run, and how it is cut into smaller ones.

use std::io::{self, Read, Seek, Write};
use std::mem;
use std::ops::RangeInclusive;

use tempfile::SpooledData;

use crate::base::spool::Spool;
use crate::cases::piece::{ALL_CASES, Origin, PieceSize, Sink, no_such_case};
use crate::cases::reader::{CaseError, CaseReader, InputFormat};
use crate::process::Stdin;
use crate::solve::{Options, Tuning};

/// How much of each smaller piece stays in memory.
const PART_MEMORY: usize = 64 << 10;

pub(super) struct Piece {
    pub origin: Origin,
    pub len: u64,
    text: SpooledData,
}

impl Piece {
    pub fn new(origin: Origin, text: Spool) -> Piece {
        Piece { origin, len: text.len(), text: text.into_data() }
    }

    pub fn stdin(&self) -> Stdin<'_> {
        match &self.text {
            SpooledData::InMemory(bytes) => Stdin::Bytes(bytes.get_ref()),
            SpooledData::OnDisk(file) => Stdin::File(file),
        }
    }

    pub fn reader(&self) -> io::Result<Box<dyn Read + '_>> {
        match &self.text {
            SpooledData::InMemory(bytes) => Ok(Box::new(bytes.get_ref().as_slice())),
            SpooledData::OnDisk(file) => { file }.rewind().map(|()| Box::new(file) as _),
        }
    }
}

/// Reads a piece as its input was read.
pub(super) struct Divider<'a> {
    format: InputFormat<'a>,
    options: Options,
    tuning: &'a Tuning,
}

impl<'a> Divider<'a> {
    pub fn like(reader: &CaseReader<'a>) -> Divider<'a> {
        let options = match reader.format {
            // The rules for line breaks depend on the first case, and a piece has another one.
            InputFormat::BuiltIn(_) => reader.options.clone().strict_lines(false),
            InputFormat::Schema(_) | InputFormat::Filtered(_) => reader.options.clone(),
        };
        Divider { format: reader.format, options, tuning: reader.tuning }
    }

    /// Cuts `piece` into at most `parts` pieces, whose origins are places in the whole input.
    pub fn divide(&self, piece: &Piece, parts: u64) -> Result<Vec<Piece>, CaseError> {
        let mut pieces = self.cut(piece, ALL_CASES, piece.origin.count().div_ceil(parts))?;
        let first_line = pieces.first().map_or(0, |first| first.origin.line);
        for Piece { origin: Origin { line, .. }, .. } in &mut pieces {
            *line = piece.origin.line + (*line - first_line);
        }
        Ok(pieces)
    }

    /// The last case of `piece`. Its line is the one within the piece.
    pub fn last_case(&self, piece: &Piece) -> Result<Piece, CaseError> {
        let last = piece.origin.count();
        self.cut(piece, last..=last, 1)?.pop().ok_or_else(|| no_such_case(last, 0))
    }

    /// Cuts some `cases` of `piece` into pieces of `size` cases, with their numbers in the whole input.
    fn cut(
        &self,
        piece: &Piece,
        cases: RangeInclusive<u64>,
        size: u64,
    ) -> Result<Vec<Piece>, CaseError> {
        let reader = CaseReader {
            format: self.format,
            input: &mut piece.reader().map_err(CaseError::Output)?,
            options: &self.options,
            tuning: self.tuning,
            notify: &mut |_| {},
        };
        let mut sink = Parts { pieces: Vec::new(), text: Spool::new(PART_MEMORY) };
        reader.cut(cases, PieceSize::Cases(size), &mut sink)?;
        let cases_before = piece.origin.cases.start() - 1;
        for Piece { origin: Origin { cases, .. }, .. } in &mut sink.pieces {
            *cases = cases_before + cases.start()..=cases_before + cases.end();
        }
        Ok(sink.pieces)
    }
}

struct Parts {
    pieces: Vec<Piece>,
    text: Spool,
}

impl Write for Parts {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Parts {
    fn end(&mut self, origin: Origin) -> io::Result<()> {
        self.pieces.push(Piece::new(origin, mem::replace(&mut self.text, Spool::new(PART_MEMORY))));
        Ok(())
    }
}
