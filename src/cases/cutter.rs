//! Cuts the blocks of a framer into pieces.
//!
//! A piece runs from the start of its first case's line to the end of its last case's line. Where
//! two cases share a line, the cut is between their tokens. Blank lines and comments between two
//! cases stay if both are in the same piece. None of this depends on where blocks end.

use std::io::{self, Write};
use std::ops::{ControlFlow, RangeInclusive};

use memchr::memchr2;

use super::block::{CaseBlock, CaseCount, HEAD};
use super::piece::{Origin, PieceSize, SPOOL_MEMORY, Sink, Wrapper, write_newlines};
use super::reader::{CaseError, CaseReader};
use crate::base::spool::Spool;
use crate::base::text::BYTE_ORDER_MARK;

/// Longer indentation before a piece is dropped.
const MAX_INDENT: usize = 4096;

impl CaseReader<'_> {
    /// Hands the `wanted` cases to `sink` in pieces, and reads no further. Returns the number of the
    /// last case that it found, which is that of all cases if they end before `wanted` does.
    pub fn cut(
        self,
        wanted: RangeInclusive<u64>,
        size: PieceSize,
        sink: &mut dyn Sink,
    ) -> Result<u64, CaseError> {
        let closing_line = self.format.closing_line();
        let (last, wrapper) = (*wanted.end(), Wrapper::new(self.options.skip_lines, closing_line));
        let (mut cutter, mut written) = (PieceCutter::new(wanted, size, wrapper, sink), Ok(()));
        let found = self.frame(&mut |block| {
            written = cutter.feed(block);
            match written.is_err() || cutter.is_done() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        written.and_then(|()| cutter.finish(found.is_err())).map_err(CaseError::Output)?;
        if cutter.is_done() { Ok(last) } else { found.map_err(CaseError::Input) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No piece is open.
    Outside,
    InCase,
    /// After a case's last token, and before its last line end.
    AfterCase,
    /// After a case of a piece that has room for more.
    BetweenCases,
    Done,
}

struct PieceCutter<'a> {
    wanted: RangeInclusive<u64>,
    size: PieceSize,
    wrapper: Wrapper,
    state: State,
    /// The case that is open or has just ended. Outside a piece, the next one wanted.
    case: u64,
    /// Its `cases` run up to the last that may go into the piece.
    origin: Origin,
    body: Body<'a>,
    /// The line ends that the case which has just ended still lacks.
    missing_line_ends: usize,
    /// Text that belongs to the piece only if more follows.
    gap: Spool,
    /// Outside a piece: the blanks since the start of the line, if nothing else is on it.
    indent: Option<Vec<u8>>,
    /// Where the head's first token is in the head.
    head_start: u64,
    /// The piece as it was before the open case, or `None` if that case is its first. A fault in the
    /// open case can then still leave a piece of the whole ones.
    before_case: Option<PieceEnd>,
}

/// The state that is needed to end a piece at an earlier case.
#[derive(Clone, Copy)]
struct PieceEnd {
    len: u64,
    last_byte: u8,
    missing_line_ends: usize,
}

/// The cases of the open piece.
struct Body<'a> {
    sink: &'a mut dyn Sink,
    /// Takes them in place of `sink`, if they are the head or their number is not known yet.
    spool: Option<Spool>,
    len: u64,
    last_byte: u8,
}

impl Write for Body<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.spool {
            Some(spool) => spool.write_all(bytes)?,
            None => self.sink.write_all(bytes)?,
        }
        self.len += bytes.len() as u64;
        self.last_byte = bytes.last().copied().unwrap_or(self.last_byte);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> PieceCutter<'a> {
    fn new(
        wanted: RangeInclusive<u64>,
        size: PieceSize,
        wrapper: Wrapper,
        sink: &'a mut dyn Sink,
    ) -> PieceCutter<'a> {
        PieceCutter {
            case: *wanted.start(),
            origin: Origin { cases: wanted.clone(), line: 0 },
            wanted,
            size,
            wrapper,
            state: State::Outside,
            body: Body { sink, spool: None, len: 0, last_byte: 0 },
            missing_line_ends: 0,
            gap: Spool::new(64 << 10),
            indent: Some(Vec::new()),
            head_start: 0,
            before_case: None,
        }
    }

    /// Whether the last case wanted has been handed out.
    fn is_done(&self) -> bool {
        self.state == State::Done
    }

    fn feed(&mut self, block: &dyn CaseBlock) -> io::Result<()> {
        self.body.sink.observe(block);
        if block.starts().contains(&HEAD) {
            self.case = HEAD;
        }
        // Each step takes text from `at` on, and leaves the state unchanged at the block's end.
        let mut at = 0;
        loop {
            let state = self.state;
            at = match state {
                State::Outside => self.find_piece(block, at)?,
                State::InCase => self.copy_cases(block, at)?,
                State::AfterCase => self.copy_line_ends(block, at)?,
                State::BetweenCases => self.copy_gap(block, at)?,
                State::Done => at,
            };
            if self.state == state {
                return Ok(());
            }
        }
    }

    /// Ends the last piece. After bad input, most sinks take only a piece that is full.
    fn finish(&mut self, has_fault: bool) -> io::Result<()> {
        let may_be_short = !has_fault || self.body.sink.takes_short_piece();
        match (self.state, self.before_case, &mut self.body.spool) {
            (State::AfterCase | State::BetweenCases, ..) => {
                if may_be_short || self.is_full() {
                    self.end_piece()
                } else {
                    Ok(())
                }
            }
            (State::InCase, Some(end), Some(cases)) if may_be_short => {
                cases.truncate(end.len)?;
                (self.body.last_byte, self.missing_line_ends) =
                    (end.last_byte, end.missing_line_ends);
                self.case -= 1;
                self.end_piece()
            }
            _ => Ok(()),
        }
    }

    fn find_piece(&mut self, block: &dyn CaseBlock, at: usize) -> io::Result<usize> {
        if self.case != HEAD {
            self.case = self.body.sink.next_wanted(self.case, block);
        }
        if self.case > *self.wanted.end() {
            self.state = State::Done;
            return Ok(at);
        }
        let start = block.starts().contains(&self.case).then(|| block.start(self.case));
        let end = start.map_or(block.text().len(), |start| start.offset);
        let (text, blanks) = split_off_blanks(&block.text()[at..end]);
        if let Some(last) = text.last() {
            let starts_line = matches!(last, b'\n' | b'\r') || text.ends_with(BYTE_ORDER_MARK);
            self.indent = starts_line.then(Vec::new);
        }
        self.indent.take_if(|indent| indent.len() + blanks.len() > MAX_INDENT);
        self.indent.iter_mut().for_each(|indent| indent.extend(blanks));

        if let Some(start) = start {
            self.begin_piece(if self.body.sink.needs_lines() { block.line(self.case) } else { 0 })?;
            write_newlines(start.empty_lines as u64, &mut self.body)?;
            self.body.write_all(&self.indent.take().unwrap_or_default())?;
            self.head_start = self.body.len;
        }
        Ok(end)
    }

    fn begin_piece(&mut self, line: u64) -> io::Result<()> {
        if self.case != HEAD {
            self.size = self.body.sink.plan(&mut self.wrapper, self.size);
        }
        let case_count = self.wrapper.case_count.as_ref().map(|count| count.value);
        let last = match self.size {
            _ if self.case == HEAD => HEAD,
            PieceSize::Cases(cases) => self.case.saturating_add(cases - 1),
            PieceSize::Bytes(_) => u64::MAX,
        };
        let last = last.min(*self.wanted.end()).min(case_count.unwrap_or(u64::MAX));
        (self.state, self.origin) = (State::InCase, Origin { cases: self.case..=last, line });
        (self.body.len, self.before_case) = (0, None);
        let lacks_count = matches!(self.size, PieceSize::Bytes(_)) && case_count.is_some();
        if self.case == HEAD || lacks_count || self.body.sink.takes_short_piece() {
            self.body.spool = Some(Spool::new(SPOOL_MEMORY));
            return Ok(());
        }
        self.body.sink.begin()?;
        self.wrapper.write_head(last.saturating_sub(self.case) + 1, self.body.sink)
    }

    /// Copies up to the end of the first case that may fill the piece, or of the block's last.
    fn copy_cases(&mut self, block: &dyn CaseBlock, at: usize) -> io::Result<usize> {
        if !block.ends().contains(&self.case) {
            return self.append(&block.text()[at..]).map(|()| block.text().len());
        }
        let mut last = (block.ends().end - 1).min(*self.origin.cases.end());
        if let PieceSize::Bytes(size) = self.size {
            // Besides its text, a case may need a final line end, and its empty lines.
            let padding = 1 + block.most_empty_lines() as u64;
            let before = self.wrapper.len(u64::MAX) + self.body.len + self.gap.len() + padding;
            // A binary search finds the first case at which the piece could reach `size`.
            while self.case < last {
                let middle = self.case.midpoint(last);
                let most = before + (block.start(middle + 1).offset - at) as u64;
                (self.case, last) =
                    if most < size { (middle + 1, last) } else { (self.case, middle) };
            }
        }
        let end = block.end(last);
        self.append(&block.text()[at..end.offset])?;
        (self.state, self.case) = (State::AfterCase, last);
        self.missing_line_ends = 1 + end.empty_lines;
        if last == HEAD {
            self.wrapper.case_count =
                block.case_count().map(|CaseCount { value, token }| CaseCount {
                    value,
                    token: self.head_start + token.start..self.head_start + token.end,
                });
        }
        Ok(end.offset)
    }

    fn copy_line_ends(&mut self, block: &dyn CaseBlock, mut at: usize) -> io::Result<usize> {
        let next_case = self.next_start(block);
        let text = &block.text()[..next_case.unwrap_or(block.text().len())];
        while self.missing_line_ends > 0
            && let Some(len) = memchr2(b'\n', b'\r', &text[at..])
        {
            self.gap.drain(&mut self.body)?;
            let ends_crlf = self.body.last_byte == b'\r' && text[at] == b'\n';
            self.missing_line_ends -= usize::from(!ends_crlf);
            self.body.write_all(&text[at..=at + len])?;
            at += len + 1;
        }
        if self.missing_line_ends > 0 {
            self.append(&text[at..])?;
            at = text.len();
        }
        if self.missing_line_ends == 0 || next_case.is_some() {
            self.state = State::BetweenCases;
            if self.is_full() {
                self.end_piece()?;
            }
        }
        Ok(at)
    }

    fn copy_gap(&mut self, block: &dyn CaseBlock, at: usize) -> io::Result<usize> {
        if self.next_start(block).is_none() {
            return self.gap.write_all(&block.text()[at..]).map(|()| block.text().len());
        }
        let (Body { len, last_byte, .. }, missing_line_ends) = (&self.body, self.missing_line_ends);
        self.before_case = Some(PieceEnd { len: *len, last_byte: *last_byte, missing_line_ends });
        (self.state, self.case) = (State::InCase, self.case + 1);
        self.gap.drain(&mut self.body).map(|()| at)
    }

    /// Adds `text` to the piece, except for blanks at its end, which wait for what follows.
    fn append(&mut self, text: &[u8]) -> io::Result<()> {
        let (text, blanks) = split_off_blanks(text);
        if !text.is_empty() {
            self.gap.drain(&mut self.body)?;
            self.body.write_all(text)?;
        }
        self.gap.write_all(blanks)
    }

    fn next_start(&self, block: &dyn CaseBlock) -> Option<usize> {
        block.starts().contains(&(self.case + 1)).then(|| block.start(self.case + 1).offset)
    }

    /// The newlines that would end the piece here. A CR gets an LF, whether it had one or not.
    fn padding(&self) -> u64 {
        self.missing_line_ends as u64 + u64::from(self.body.last_byte == b'\r')
    }

    fn cases(&self) -> u64 {
        self.case - self.origin.cases.start() + 1
    }

    fn is_full(&self) -> bool {
        let len = || self.wrapper.len(self.cases()) + self.body.len + self.padding();
        self.case >= *self.origin.cases.end()
            || matches!(self.size, PieceSize::Bytes(size) if len() >= size)
    }

    fn end_piece(&mut self) -> io::Result<()> {
        write_newlines(self.padding(), &mut self.body)?;
        self.gap.clear()?;
        self.indent = (self.missing_line_ends == 0).then(Vec::new);
        match self.body.spool.take() {
            Some(head) if self.case == HEAD => {
                self.wrapper.head = head;
                (self.state, self.case) = (State::Outside, *self.wanted.start());
                return Ok(());
            }
            Some(mut cases) => {
                self.body.sink.begin()?;
                self.wrapper.write_head(self.cases(), self.body.sink)?;
                cases.drain(self.body.sink)?;
            }
            None => {}
        }
        self.body.sink.write_all(&self.wrapper.closing_line)?;
        let origin = Origin { cases: *self.origin.cases.start()..=self.case, ..self.origin };
        self.state = if self.case == *self.wanted.end() { State::Done } else { State::Outside };
        self.case += 1;
        self.body.sink.end(origin)
    }
}

/// Splits `text` before the spaces and tabs at its end.
fn split_off_blanks(text: &[u8]) -> (&[u8], &[u8]) {
    let last = text.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'));
    text.split_at(last.map_or(0, |last| last + 1))
}
