//! Some of the cases, as one piece.

use std::io::{self, BufWriter, Write};
use std::mem;
use std::ops::RangeInclusive;

use super::block::CaseBlock;
use super::piece::{Origin, PieceSize, SPOOL_MEMORY, Sink, Wrapper, no_such_case, write_error};
use super::reader::{CaseError, CaseReader};
use crate::base::error::Cause;
use crate::base::spool::Spool;

/// A slice is held back up to this size, so that bad input leaves no half of it in a pipeline.
const HELD_BACK: usize = 4 << 20;

const WRITE_SIZE: usize = 128 << 10;

/// Writes the `wanted` cases to `output`, or those of them that the input has.
pub(crate) fn slice(
    reader: CaseReader<'_>,
    wanted: RangeInclusive<u64>,
    output: &mut dyn Write,
) -> Result<(), CaseError> {
    let first = *wanted.start();
    match reader.cut(wanted, PieceSize::Cases(u64::MAX), &mut HeldBack::new(output))? {
        found if found < first => Err(no_such_case(first, found)),
        _ => Ok(()),
    }
}

/// Writes the cases that are in one of `ranges`, and that the reader selects, in the input's order.
/// There must be a range.
pub(crate) fn select(
    reader: CaseReader<'_>,
    ranges: &[RangeInclusive<u64>],
    output: &mut dyn Write,
) -> Result<(), CaseError> {
    let mut sorted = ranges.to_vec();
    sorted.sort_by_key(|range| *range.start());
    let last = ranges.iter().map(|range| *range.end()).max().unwrap_or(0);
    let mut selection = Selection {
        ranges: &sorted,
        case: 0,
        is_selected: false,
        text: Spool::new(SPOOL_MEMORY),
        count: 0,
        wrapper: None,
        waiting: BufWriter::with_capacity(WRITE_SIZE, Spool::new(SPOOL_MEMORY)),
        output: HeldBack::new(output),
    };
    let found = reader.cut(*sorted[0].start()..=last, PieceSize::Cases(1), &mut selection)?;
    if let Some(missing) = sorted.iter().find(|range| *range.start() > found) {
        return Err(no_such_case(*missing.start(), found));
    }
    if selection.count == 0 {
        return Err(CaseError::Input(Cause::Input("no case meets the condition".into()).into()));
    }
    selection.finish().map_err(CaseError::Output)
}

/// Takes each case as a piece without a wrapper, and puts one wrapper around those that it keeps.
struct Selection<'a> {
    /// In the order of their starts, without those that the reader has passed.
    ranges: &'a [RangeInclusive<u64>],
    /// The case that is being cut or looked for. Only its end shows whether it is selected.
    case: u64,
    is_selected: bool,
    text: Spool,
    count: u64,
    wrapper: Option<Wrapper>,
    /// The cases so far, if the head must say how many they are.
    waiting: BufWriter<Spool>,
    output: HeldBack<'a>,
}

impl Selection<'_> {
    fn finish(mut self) -> io::Result<()> {
        let mut wrapper = self.wrapper.expect("a case was cut");
        if wrapper.case_count.is_some() {
            wrapper.write_head(self.count, &mut self.output)?;
            self.waiting.into_inner()?.drain(&mut self.output)?;
        }
        self.output.write_all(&wrapper.closing_line)?;
        self.output.flush()
    }
}

impl Write for Selection<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Selection<'_> {
    fn observe(&mut self, block: &dyn CaseBlock) {
        if self.case > 0 && block.ends().contains(&self.case) {
            self.is_selected = block.is_selected(self.case);
        }
    }

    fn next_wanted(&mut self, mut case: u64, block: &dyn CaseBlock) -> u64 {
        while let [range, later @ ..] = self.ranges {
            case = case.max(*range.start());
            if case > *range.end() {
                self.ranges = later;
            } else if block.ends().contains(&case) && !block.is_selected(case) {
                case += 1;
            } else {
                break;
            }
        }
        (self.case, self.is_selected) = (case, true);
        case
    }

    fn needs_lines(&self) -> bool {
        false
    }

    fn plan(&mut self, wrapper: &mut Wrapper, size: PieceSize) -> PieceSize {
        self.wrapper.get_or_insert_with(|| mem::replace(wrapper, Wrapper::new(0, Vec::new())));
        size
    }

    fn end(&mut self, _: Origin) -> io::Result<()> {
        let Some(wrapper) = self.wrapper.as_mut().filter(|_| self.is_selected) else {
            return self.text.clear();
        };
        self.count += 1;
        if wrapper.case_count.is_some() {
            return self.text.drain(&mut self.waiting);
        }
        if self.count == 1 {
            wrapper.write_head(1, &mut self.output)?;
        }
        self.text.drain(&mut self.output)
    }
}

/// A buffer that is much larger until it has been written out once.
struct HeldBack<'a> {
    output: &'a mut dyn Write,
    held: Vec<u8>,
    limit: usize,
}

impl HeldBack<'_> {
    fn new(output: &mut dyn Write) -> HeldBack<'_> {
        HeldBack { output, held: Vec::new(), limit: HELD_BACK }
    }
}

impl Write for HeldBack<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() + bytes.len() <= self.limit {
            self.held.extend_from_slice(bytes);
        } else {
            self.flush()?;
            self.output.write_all(bytes).map_err(write_error)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.write_all(&self.held).map_err(write_error)?;
        self.held.clear();
        self.limit = WRITE_SIZE / 2;
        Ok(())
    }
}

impl Sink for HeldBack<'_> {
    fn end(&mut self, _: Origin) -> io::Result<()> {
        self.flush()
    }
}
