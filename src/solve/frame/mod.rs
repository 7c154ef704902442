//! Framing: finds where cases start and end, from their headers alone. It needs no solver.

mod format;
mod lines;
mod plan;
mod view;

pub(crate) use format::CaseFormat;
pub(crate) use plan::{ChunkPlan, Fragment, FramedBlock};

use super::{Notice, Options};
use crate::base::buffer::grow_and_slice;
use crate::base::error::{Cause, Error, Excerpt, Hint, Position};
use crate::base::number::{Chunk, Element};
use crate::problems::Header;
use crate::tokenize::{Ending, GapCheck, GapFault, with_chunk, with_title_hint};
use lines::{LineCheck, LineFinding};
use plan::Plan;
use view::View;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseCount {
    None,
    Expected,
    Given(u64),
}

/// A case whose header has started and whose last value has not been read.
#[derive(Clone, Copy)]
struct OpenCase {
    position: Position,
    header: Header,
    /// How many of the header's counts have been read.
    header_len: usize,
    value_count: u64,
    values_read: u64,
}

/// Sees the blocks in order, and plans each.
pub(super) struct Framer {
    format: CaseFormat,
    case_count: CaseCount,
    /// How many cases have ended.
    closed: u64,
    open: Option<OpenCase>,
    /// Both are `None` without strict lines.
    lines: Option<LineCheck>,
    gaps: Option<GapCheck>,
    /// The position and the byte offset of the next block.
    position: Position,
    offset: u64,
    /// Whether the next token is the first on its line.
    after_break: bool,
    first_number: Option<Position>,
    title: Option<Position>,
    has_ended: bool,
}

impl Framer {
    pub fn new(format: CaseFormat, options: &Options) -> Framer {
        Framer {
            format,
            case_count: if options.counted { CaseCount::Expected } else { CaseCount::None },
            closed: 0,
            open: None,
            lines: options.strict_lines.then(|| LineCheck::new(format.header.len(), options)),
            gaps: options.strict_lines.then(GapCheck::default),
            position: Position::START,
            offset: 0,
            after_break: true,
            first_number: None,
            title: None,
            has_ended: false,
        }
    }

    /// Plans the next block. After a fault or the end of the input, every plan is empty.
    pub fn frame(&mut self, framed: &mut FramedBlock) {
        let FramedBlock { block, tokens, plan } = framed;
        plan.reset(self.position, self.offset);
        if self.has_ended {
            return;
        }
        let (ending, token_fault) = (block.ending.take(), tokens.fault.take());
        let ends_in_break = tokens.layout.ends_in_break(self.after_break);
        plan.is_last = ending.is_some() || token_fault.is_some();
        let view = &mut View {
            block,
            tokens,
            line_starts: tokens.layout.line_starts(self.after_break),
            len: tokens.values.len(),
            has_breaks: self.after_break || tokens.extent.line > 1,
            may_continue_line: !plan.is_last && !ends_in_break,
            start: self.position,
        };
        let gap_fault = self.gaps.as_mut().and_then(|gaps| gaps.check(view.tokens, view.start));
        if let Some(fault) = &gap_fault {
            (view.len, view.may_continue_line) = (fault.values_before, false);
        }
        self.find_title(view, plan);
        plan.error = self.find_cases(view, plan).err().map(|error| *error).or_else(|| {
            let at = |position, cause| Some(Error::at(position, self.current_case(), cause));
            match (gap_fault, token_fault, ending) {
                (Some(GapFault { position, cause, .. }), ..) => at(position, cause),
                (_, Some((offset, cause)), _) => {
                    let position = view.position_at(offset);
                    at(position, with_title_hint(cause, position, block.looks_like_title))
                }
                (.., Some(Ending::Failure(cause))) => at(view.position_at(block.cut), cause),
                (.., Some(Ending::EndOfInput)) => self.check_end().err(),
                (.., None) => None,
            }
        });
        plan.is_last |= plan.error.is_some();
        plan.values_left = self.open.map_or(0, |open| open.value_count - open.values_read);
        (self.has_ended, self.after_break) = (plan.is_last, ends_in_break);
        self.position = self.position.advanced(tokens.extent);
        self.offset += (block.cut - block.start) as u64;
    }

    fn find_title(&mut self, view: &View<'_>, plan: &mut Plan) {
        self.title = self.title.or(view.block.title.map(|offset| view.position_at(offset)));
        if self.first_number.is_none() && view.len > 0 {
            self.first_number = Some(view.position_of(0));
            plan.notice = self.title.map(Notice::title);
        }
    }

    fn find_cases(&mut self, view: &mut View<'_>, plan: &mut Plan) -> Result<(), Box<Error>> {
        let (values, mut at) = (&view.tokens.values, 0);
        for number in 0..values.chunk_count() {
            let mut found = ChunkPlan::default();
            let result = with_chunk!(values, number, chunk => {
                let chunk = chunk.part(0..chunk.values.len().min(view.len));
                self.frame_chunk(chunk, view, plan, &mut found, &mut at)
            });
            plan.chunks.push(found);
            result?;
        }
        Ok(())
    }

    /// Frames `chunk` from `at` on.
    fn frame_chunk<E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        plan: &mut Plan,
        found: &mut ChunkPlan,
        at: &mut usize,
    ) -> Result<(), Box<Error>> {
        if self.case_count == CaseCount::Expected && !chunk.values.is_empty() {
            let count = view.integer(chunk, 0).and_then(|count| u64::try_from(count).ok());
            let why = || format!("expected the number of cases, found {}", view.excerpt(0));
            let count = count.ok_or_else(|| view.fault(0, None, Cause::Input(why())))?;
            (self.case_count, plan.case_count, *at) = (CaseCount::Given(count), Some(count), 1);
        }
        if let Some(open) = self.open {
            self.read_case(open, chunk, view, &mut found.lead, at)?;
        }
        (found.first_case, found.first_header) = (self.closed + 1, *at);
        self.read_whole_cases(chunk, view, plan, found, at);
        if *at == chunk.values.len() {
            return Ok(());
        }
        if self.case_count == CaseCount::Given(self.closed) {
            let (count, found) = (self.closed, view.excerpt(*at));
            let why = format!("the case count is {count}, but more input follows: {found}");
            return Err(view.fault(*at, None, Cause::Input(why)));
        }
        let offset = view.line_starts.offset_of(*at);
        let position = view.position_at(offset);
        let open =
            OpenCase { position, header: [0; 2], header_len: 0, value_count: 0, values_read: 0 };
        self.read_case(open, chunk, view, &mut found.trail, at)
    }

    /// Lists the cases from `at` on that have a valid header and all their values in `chunk`,
    /// as far as they are sure to keep the rules of strict lines.
    fn read_whole_cases<E: Element>(
        &mut self,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        plan: &mut Plan,
        found: &mut ChunkPlan,
        at: &mut usize,
    ) {
        let listed = plan.chunks.last().map_or(0, |chunk| chunk.whole.end);
        let mut room = (chunk.values.len() - *at) / 2;
        if let CaseCount::Given(count) = self.case_count {
            room = (count - self.closed).min(room as u64) as usize;
        }
        let ends = grow_and_slice(plan.case_ends.get_mut(), listed..listed + room);
        let len = self.format.find_ends(chunk, view, *at, ends);
        let (ends, first) = (&ends[..len], *at);
        let start_of = |case: usize| case.checked_sub(1).map_or(first, |last| ends[last] as usize);
        let mut checked = len;
        if let Some(lines) = &mut self.lines {
            // Most cases pass a quick look. The others are checked one by one.
            checked = lines.count_regular(view, first, ends);
            while checked < len {
                let case = self.closed + checked as u64 + 1;
                let tokens = start_of(checked)..ends[checked] as usize;
                if lines.check(view, case, 0, tokens, true) != LineFinding::Fine {
                    break;
                }
                checked += 1;
            }
        }
        *at = start_of(checked);
        (found.whole, self.closed) = (listed..listed + checked, self.closed + checked as u64);
    }

    /// Reads as much of the case `open` as `chunk` holds from `at` on.
    fn read_case<E: Element>(
        &mut self,
        mut open: OpenCase,
        chunk: Chunk<'_, E>,
        view: &mut View<'_>,
        fragment: &mut Option<Fragment>,
        at: &mut usize,
    ) -> Result<(), Box<Error>> {
        let (case, start) = (self.closed + 1, *at);
        let tokens_before = open.header_len as u64 + open.values_read;
        while open.header_len < self.format.header.len() && *at < chunk.values.len() {
            let count = view.count(chunk, *at);
            self.read_count(&mut open, count, || view.excerpt(*at))
                .map_err(|cause| view.fault(*at, Some(case), cause))?;
            *at += 1;
        }
        let OpenCase { position, header, value_count, values_read: offset, .. } = open;
        let len = (value_count - offset).min((chunk.values.len() - *at) as u64);
        let (mut values, ends) =
            (*at..*at + len as usize, value_count > 0 && offset + len == value_count);
        let (mut is_last, mut result) = (ends, Ok(()));
        if let Some(lines) = &mut self.lines {
            let finding = lines.check(view, case, tokens_before, start..values.end, ends);
            is_last &= finding == LineFinding::Fine;
            if let LineFinding::Fault(fault, index) = finding {
                // The solver still gets the values before it, since one of them may be wrong.
                values.end = index.max(values.start);
                result = Err(Error::at(position, Some(case), lines.explain(fault, case)).into());
            }
        }
        (*at, open.values_read) = (values.end, offset + len);
        (self.open, self.closed) = ((!is_last).then_some(open), self.closed + u64::from(is_last));
        let is_needed = is_last || !values.is_empty();
        *fragment =
            is_needed.then_some(Fragment { case, position, header, offset, values, is_last });
        result
    }

    /// Adds the next count to the header of `open`. It is `None` if the token `found` is no count.
    fn read_count(
        &self,
        open: &mut OpenCase,
        count: Option<u64>,
        found: impl Fn() -> Excerpt,
    ) -> Result<(), Cause> {
        let name = self.format.header[open.header_len];
        let cause = |why: String, may_be_counted: bool| match (self.closed, self.case_count) {
            (1.., _) => Cause::Input(format!("{why}; is the count in the case before right?")),
            (0, CaseCount::None) if may_be_counted => Cause::Hinted(why, Hint::Counted),
            _ => Cause::Input(why),
        };
        let why = || format!("{name} must be an integer from 1 to 2^40, found {}", found());
        open.header[open.header_len] = count.ok_or_else(|| cause(why(), false))?;
        open.header_len += 1;
        if open.header_len == self.format.header.len() {
            open.value_count =
                (self.format.value_count)(open.header).map_err(|why| cause(why, true))?;
        }
        Ok(())
    }

    /// The case that the next token belongs to, if any.
    fn current_case(&self) -> Option<u64> {
        let outside = [CaseCount::Expected, CaseCount::Given(self.closed)];
        (!outside.contains(&self.case_count)).then_some(self.closed + 1)
    }

    /// Fails if the input must not end here.
    fn check_end(&self) -> Result<(), Error> {
        let (position, case, why) = match (self.open, self.first_number, self.case_count) {
            (Some(OpenCase { position, header_len, value_count, values_read, .. }), ..) => {
                let why = match self.format.header.get(header_len) {
                    Some(name) => format!("the input ends in the header, before {name}"),
                    None => format!("the input ends after {values_read} of {value_count} values"),
                };
                (position, self.current_case(), why)
            }
            (_, Some(position), CaseCount::Given(count)) if self.closed < count => {
                (position, None, format!("the input ends after {} of {count} cases", self.closed))
            }
            (_, None, _) if self.title.is_some() => (
                self.title.unwrap_or(Position::START),
                None,
                "the input has a title, but no case follows it".into(),
            ),
            (_, None, CaseCount::Expected) => (
                Position::START,
                None,
                "expected the number of cases, found the end of the input".into(),
            ),
            _ => return Ok(()),
        };
        Err(Error::at(position, case, Cause::Input(why)))
    }
}
