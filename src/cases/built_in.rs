//! Finds the cases of a built-in problem, with the framer of `solve`.

use std::io::{self, Read};
use std::ops::Range;

use super::block::{CaseBlock, CaseCount, HEAD, Mark, Request};
use crate::base::error::{Error, ErrorKind};
use crate::base::text::CONTROL_Z;
use crate::problems::{Problem, with_solver};
use crate::solve::{BlockReader, CaseFormat, FramedBlock, Notice, Options, Tuning};

pub(super) fn frame(problem: Problem, request: Request<'_>) -> Result<u64, Error> {
    let Request { input, options, tuning, notify, on_block } = request;
    let mut blocks = Blocks::new(problem, options, tuning);
    while let Some((block, notice, error)) = blocks.next(input) {
        notice.into_iter().for_each(&mut *notify);
        if on_block(&block).is_break() {
            break;
        }
        error.map_or(Ok(()), Err)?;
    }
    Ok(blocks.first.saturating_sub(1))
}

struct Blocks {
    reader: BlockReader,
    /// The first case that has not ended, and whether it has started.
    first: u64,
    is_open: bool,
    ends: Vec<usize>,
}

impl Blocks {
    fn new(problem: Problem, options: &Options, tuning: &Tuning) -> Blocks {
        let format = with_solver!(problem, S => CaseFormat::of::<S>());
        let first = if options.counted { HEAD } else { 1 };
        Blocks {
            reader: BlockReader::new(format, options, tuning),
            first,
            is_open: false,
            ends: Vec::new(),
        }
    }

    /// The next block, and the fault that follows it.
    fn next(&mut self, input: &mut dyn Read) -> Option<(Block<'_>, Option<Notice>, Option<Error>)> {
        let framed = self.reader.next(input)?;
        let (notice, error) = (framed.plan.notice.take(), framed.plan.error.take());
        self.ends.clear();
        self.ends.extend(framed.plan.case_count.map(|_| 1));
        framed.case_ends().for_each(|end| self.ends.push(end));
        let block = Block { framed, first: self.first, was_open: self.is_open, ends: &self.ends };
        (self.first, self.is_open) = (block.ends().end, block.starts().end > block.ends().end);
        Some((block, notice, error))
    }
}

/// Passes on the text of a decoded input, but the last token of a case only once the framer has
/// accepted that case. At a fault, the reading fails.
pub(super) struct Confirmed<R> {
    input: R,
    blocks: Blocks,
    /// The part `ready` may be read, and what follows it waits.
    text: Vec<u8>,
    ready: Range<usize>,
    fault: Option<Error>,
}

impl<R> Confirmed<R> {
    pub fn new(problem: Problem, input: R, options: &Options, tuning: &Tuning) -> Confirmed<R> {
        let blocks = Blocks::new(problem, options, tuning);
        Confirmed { input, blocks, text: Vec::new(), ready: 0..0, fault: None }
    }

    /// Puts the framer's fault in the place of the failure to read that it has caused.
    pub fn explain<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| {
            self.fault.take_if(|_| error.kind() == ErrorKind::Read).unwrap_or(error)
        })
    }
}

impl<R: Read> Read for Confirmed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.is_empty() {
            if self.fault.is_some() {
                return Err(io::Error::other("the input is not valid"));
            }
            let Some((block, _, fault)) = self.blocks.next(&mut self.input) else { return Ok(0) };
            self.text.drain(..self.ready.end);
            let (waiting, open) = (self.text.len(), block.ends().end);
            self.text.extend_from_slice(block.text());
            let tokens = block.framed.tokens.values.len();
            // While a case is open, text is held back: after a fault, all that is left of the case,
            // and otherwise its last token until the framer has checked what follows that.
            let end = match block.starts().end > open {
                true if fault.is_some() && block.starts().contains(&open) => {
                    waiting + block.start(open).offset
                }
                true if fault.is_some() || tokens == 0 && waiting > 0 => 0,
                true if tokens > 0 && block.framed.plan.values_left == 0 => {
                    waiting + block.framed.token_range(tokens - 1).start
                }
                _ => self.text.len(),
            };
            // The text before a fault may end in a number, which is whole all the same.
            if fault.is_some() {
                self.text.truncate(end);
                self.text.extend((end > 0).then_some(b' '));
            }
            self.ready = 0..if fault.is_some() { self.text.len() } else { end };
            self.fault = fault;
        }
        let len = (&self.text[self.ready.clone()]).read(buffer)?;
        self.ready.start += len;
        Ok(len)
    }
}

struct Block<'a> {
    framed: &'a FramedBlock,
    /// The first case that has not ended before this block, and whether it has started.
    first: u64,
    was_open: bool,
    /// For each case that ends here, the index after its last token.
    ends: &'a [usize],
}

impl Block<'_> {
    /// How many of the block's tokens belong to the cases before `case`, which must have ended.
    fn tokens_before(&self, case: u64) -> usize {
        case.checked_sub(self.first + 1).map_or(0, |index| self.ends[index as usize])
    }
}

impl CaseBlock for Block<'_> {
    fn text(&self) -> &[u8] {
        let text = self.framed.text();
        // Ctrl-Z is allowed only as the last byte, and a piece ends in a newline.
        text.strip_suffix(&[CONTROL_Z]).filter(|_| self.framed.plan.is_last).unwrap_or(text)
    }

    fn starts(&self) -> Range<u64> {
        let unended = self.ends().end;
        let has_started = self.tokens_before(unended) < self.framed.tokens.values.len()
            || (self.was_open && unended == self.first);
        self.first + u64::from(self.was_open)..unended + u64::from(has_started)
    }

    fn ends(&self) -> Range<u64> {
        self.first..self.first + self.ends.len() as u64
    }

    fn start(&self, case: u64) -> Mark {
        Mark { offset: self.framed.token_range(self.tokens_before(case)).start, empty_lines: 0 }
    }

    fn end(&self, case: u64) -> Mark {
        // With strict lines, a case may end in a block after its last token.
        let last = self.tokens_before(case + 1).checked_sub(1);
        Mark { offset: last.map_or(0, |last| self.framed.token_range(last).end), empty_lines: 0 }
    }

    fn line(&self, case: u64) -> u64 {
        self.framed.position_of(self.tokens_before(case)).line
    }

    fn case_count(&self) -> Option<CaseCount> {
        let value = self.framed.plan.case_count?;
        Some(CaseCount { value, token: 0..self.framed.token_range(0).len() as u64 })
    }
}
